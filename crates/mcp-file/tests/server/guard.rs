use frontagent_testkit::{McpClient, Project, assert_has, assert_lacks};
use serde_json::{Value, json};

const SPEC: &str = "tech_stack:\n  forbidden_packages: [jquery]\nmodification_rules:\n  protected_files: [src/config.ts]\n\
    directory_structure:\n  src/hooks:\n    pattern: use*.ts\n";

fn serve(mode: &str) -> (Project, McpClient) {
    let project = Project::with(&[
        ("package.json", "{}"),
        ("sdd.yaml", SPEC),
        ("src/config.ts", "export const port = 1\n"),
        ("src/sum.ts", "export const sum = 1\n"),
        ("src/main.ts", "import { sum } from './sum'\nimport './old-fault'\nconsole.log(sum)\n"),
    ]);
    let client = McpClient::start("mcp-file", &project, &["--guard", mode]);
    (project, client)
}

fn create(path: &str, content: &str) -> Value {
    json!({ "path": path, "content": content, "overwrite": true })
}

const INVENTED: &str = "import { total } from './sum'\nconsole.log(total)\n";

#[test]
fn warn_writes_as_given_and_reports_only_what_is_new() {
    let (project, mut client) = serve("warn");
    let written = client.call("create_file", create("src/a.ts", INVENTED));
    assert_has(&written.text, "error: src/a.ts:1:10:");
    assert_eq!(written.typed["diagnostics"][0]["rule"], "missing-export");
    assert_eq!(project.read("src/a.ts"), INVENTED);
    let edit = json!({ "path": "src/main.ts", "edits": [{ "oldText": "log", "newText": "info" }] });
    assert_lacks(client.call("apply_patch", edit).text, "guard");
    assert_has(client.call("create_file", create("src/config.ts", "")).text, "sdd/protected");

    project.write("src/sum.ts", "export const sum = 1, total = 2\n");
    assert_lacks(client.call("create_file", create("src/b.ts", INVENTED)).text, "guard");
    let moved = client.call("move_file", json!({ "from": "src/sum.ts", "to": "src/math.ts" })).text;
    assert_has(&moved, "src/main.ts:1:");
    assert_lacks(moved, "old-fault");
    project.write("src/c.ts", "import './math'\n");
    assert_has(client.call("delete_file", json!({ "path": "src/math.ts" })).text, "src/c.ts:1:");
    project.write("sdd.yaml", "tech_stack: [");
    assert_has(client.call("create_file", create("src/d.ts", "")).text, "Not checked:");

    let (_project, mut client) = serve("off");
    assert_lacks(client.call("create_file", create("src/a.ts", INVENTED)).text, "guard");
}

#[test]
fn a_reference_that_the_next_write_may_mend_is_told_and_never_denied() {
    let (project, mut client) = serve("deny");
    let written = client.call("create_file", create("src/a.css", "a { color: var(--ink) }"));
    assert_has(written.text, "warning: src/a.css:1:16: nothing sets `--ink`");
    assert!(project.has("src/a.css"));
    assert_lacks(client.call("create_file", create("src/b.css", ":root { --ink: red }")).text, "guard");
    assert_has(client.call("create_file", create("src/b.css", ":root {}")).text, "src/a.css:1:16");
}

#[test]
fn deny_refuses_each_way_of_making_the_change() {
    let (project, mut client) = serve("deny");
    project.write("draft.txt", INVENTED);
    let checkpoint = client.call("checkpoint", json!({})).typed["snapshotId"].take();
    project.write("src/config.ts", "export const port = 2\n");
    let before = project.contents();
    for (tool, arguments, cause) in [
        ("create_file", create("src/a.ts", INVENTED), "missing-export"),
        ("create_file", create("src/a.ts", "import 'jquery'\n"), "sdd/forbidden-package"),
        ("create_file", create("src/config.ts", ""), "Leave this change to the user"),
        ("create_file", create("sdd.yaml", ""), "only the user"),
        ("create_file", create("src/sdd.yml", ""), "only the user"),
        (
            "apply_patch",
            json!({ "path": "src/sum.ts", "edits": [{ "oldText": "1", "newText": "(" }] }),
            "syntax",
        ),
        ("delete_file", json!({ "path": "src", "recursive": true }), "sdd/protected"),
        ("move_file", json!({ "from": "sdd.yaml", "to": "old.yaml" }), "only the user"),
        (
            "move_file",
            json!({ "from": "src/sum.ts", "to": "src/config.ts", "overwrite": true }),
            "sdd/protected",
        ),
        ("move_file", json!({ "from": "src/sum.ts", "to": "src/hooks/sum.ts" }), "sdd/file-name"),
        ("move_file", json!({ "from": "draft.txt", "to": "src/a.ts" }), "missing-export"),
        ("rollback", json!({ "snapshotId": checkpoint }), "sdd/protected"),
    ] {
        assert_has(client.fail(tool, arguments).text, cause);
    }
    assert_eq!(project.contents(), before);
    assert_has(
        client.call("create_file", create("src/sum.ts", "export const total = 1\n")).text,
        "src/main.ts:1:",
    );
    project.write("sdd.yaml", "tech_stack: [");
    assert_has(client.fail("create_file", create("src/a.ts", "")).text, "the spec can't be read");
}

#[test]
fn each_project_in_a_root_has_its_own_spec() {
    let project = Project::with(&[("one/sdd.yaml", SPEC), ("two/package.json", "{}")]);
    let mut client = McpClient::start("mcp-file", &project, &[]);
    assert_has(
        client.call("create_file", create("one/src/hooks/a.ts", "")).text,
        "error: one/src/hooks/a.ts:1:1",
    );
    assert_lacks(client.call("create_file", create("two/src/hooks/a.ts", "")).text, "guard");
}

#[test]
fn check_code_reads_a_file_a_folder_or_a_proposal() {
    let (project, mut client) = serve("off");
    let mut check = |arguments| client.call("check_code", arguments).text;
    assert_eq!(check(json!({ "path": "src/sum.ts" })), "0 errors in 1 file.");
    assert_has(check(json!({ "path": "src" })), "1 error in 3 files.\nerror: src/main.ts:2:");
    assert_has(check(json!({ "path": "src/a.ts", "content": INVENTED })), "missing-export");
    assert_has(check(json!({ "path": "src/sum.ts", "content": "export {}" })), "src/main.ts:1:");
    assert!(!project.has("src/a.ts"));
    assert_has(client.fail("check_code", json!({ "path": "src/a.ts" })).text, "doesn't exist");
    assert_has(client.fail("check_code", json!({ "path": "a.py", "content": "(" })).text, "not checked");
}

#[test]
fn get_ast_outlines_scripts_and_components() {
    let card = "\u{feff}import React, { memo as keep } from 'react'\r\n\
        interface Base { id: string }\r\n\
        interface Props extends Base, Other { title?: string; onPick(): void }\r\n\
        export const Card = memo(({ title, wide = true }: Props) => (\r\n  <p>{title}</p>\r\n))\r\n\
        export async function load(id: string, ...rest) {}\r\n\
        class Cart { add() {} }\r\n\
        export default function Page({ params }) { return <Card /> }\r\n\
        export * from './more'\r\n";
    let (_project, mut client) = crate::serve(&[
        ("Card.tsx", card),
        (
            "Tag.vue",
            "<template>é</template>\n<script setup lang=\"ts\">\nimport A from './A.vue'\ndefineProps<{ label: string }>()\n</script>\n",
        ),
        ("Old.vue", "<script>\nexport default { props: { size: Number } }\n</script>"),
        ("Tag.svelte", "<script>\nlet { label, tone = 1 } = $props()\nexport let old\n</script>"),
        ("Tag.astro", "---\ninterface Props { label?: string }\n---\n<p/>"),
        ("bad.ts", "\nconst = 1"),
        ("notes.md", ""),
    ]);
    let mut outline = |path: &str| client.call("get_ast", json!({ "path": path }));
    let card = outline("Card.tsx");
    assert_eq!(
        card.text,
        "imports:\n  1 react { default as React, memo as keep }\n\
         exports:\n  4-6 Card\n  7 load\n  9 default\n  10 * from ./more\n\
         components:\n  4-6 Card { title?: string, onPick, id: string, ...Other, wide? }\n  9 Page { params }\n\
         functions:\n  7 load(id: string, ...rest)\nclasses:\n  8 Cart { add }\ntypes:\n  2 Base\n  3 Props\n"
    );
    assert_eq!(
        card.typed["components"][0]["props"][0],
        json!({ "name": "title", "type": "string", "optional": true })
    );
    assert_has(
        outline("Tag.vue").text,
        "3 ./A.vue { default as A }\ncomponents:\n  1-5 Tag { label: string }",
    );
    assert_has(outline("Old.vue").text, "Old { size?: Number }");
    assert_has(outline("Tag.svelte").text, "Tag { label, tone?, old }");
    assert_has(outline("Tag.astro").text, "Tag { label?: string }");
    assert_has(client.fail("get_ast", json!({ "path": "bad.ts" })).text, "syntax error at line 2");
    assert_has(client.fail("get_ast", json!({ "path": "notes.md" })).text, "Use read_file");
}
