//! Approval, the deny list, the sandbox, secrets and dry runs.

use frontagent_testkit::{FakeE2b, Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::{Value, json};

use crate::fixtures::*;

#[test]
fn a_command_is_shown_exactly_and_runs_once_always_or_not() {
    for (typed, status, questions, made) in
        [("y\ny\ny\n", 0, 2, 2), ("y\na\n", 0, 1, 2), ("a\n", 0, 0, 2), ("y\ny\nn\n", 1, 2, 1)]
    {
        let project = library();
        let model = ScriptedModel::new([
            ("plan", plan(&[command("test -e two")])),
            ("heal", plan(&[command("touch 'one' # first"), command("touch two")])),
        ]);
        let screen = project
            .frontagent(&["run", "Do it"])
            .model(&model)
            .env("NO_COLOR", "1")
            .in_terminal(typed, status)
            .stdout;
        assert_eq!(screen.matches("Run this command?").count(), questions, "{screen}");
        assert_eq!(screen.contains("  touch 'one' # first\r\n\r\nRun this command?"), questions > 0);
        assert_eq!(["one", "two"].iter().filter(|file| project.has(file)).count(), made);
    }
}

#[test]
fn a_change_that_the_spec_wants_approved_is_shown_as_a_diff() {
    for (typed, status, questions, made) in [("y\ny\n", 0, 2, 2), ("a\n", 0, 1, 2), ("n\nn\n", 1, 2, 0)] {
        let project = library();
        project.write(
            "sdd.yaml",
            "modification_rules: { require_approval: [{ pattern: 'api/*', reason: Shared }] }",
        );
        project.write("../plan.json", json!({ "summary": "Api", "steps": [write("api/a.txt", "alpha\n"), write("api/b.txt", "beta\n")] }).to_string());
        let screen =
            project.frontagent(&["run", "--plan", "../plan.json", "-y"]).in_terminal(typed, status).stdout;
        assert_eq!(screen.matches("asks for your approval (Shared)").count(), questions, "{screen}");
        assert_has(screen.split("asks for your approval").next().unwrap(), "+alpha");
        assert_eq!(["api/a.txt", "api/b.txt"].iter().filter(|file| project.has(file)).count(), made);
    }
}

#[test]
fn a_check_that_the_approved_plan_did_not_list_is_asked_about() {
    let project = library();
    let manifest = r#"{ "scripts": { "build": "touch built" } }"#;
    project.write(
        "../plan.json",
        json!({ "summary": "Build", "steps": [write("package.json", manifest)] }).to_string(),
    );
    assert_has(
        project.frontagent(&["run", "--plan", "../plan.json"]).in_terminal("y\nn\n", 1).stdout,
        "`npm run build` was declined",
    );
    assert!(!project.has("built"));
}

#[test]
fn yes_does_not_lift_the_deny_list() {
    let project = library();
    for line in ["touch made && git stash list", "touch made; date"] {
        assert_has(
            run_steps(&project, &[command(line)]).args(&["--deny", "date"]).exits(1).stderr,
            "Not run",
        );
        assert!(!project.has("made"));
    }
}

#[test]
fn in_a_sandbox_a_command_writes_only_to_the_project_and_the_page_is_still_proved() {
    let project = site(json!({}));
    let steps =
        [command("touch inside; touch ../outside; true"), write("app.js", "document.body.append('Boxed')")];
    assert_has(
        run_steps(&project, &steps).args(&["--sandbox", "bwrap"]).exits(0).check("browser").1,
        "Boxed",
    );
    assert!(project.has("inside") && !project.has("../outside"));
}

#[test]
fn commands_and_the_dev_server_run_in_e2b_only_when_it_is_chosen() {
    let (project, e2b) = (site(json!({})), FakeE2b::start());
    let with_key = |steps: &[Value]| {
        e2b.variables().iter().fold(run_steps(&project, steps), |cli, (name, value)| cli.env(name, value))
    };
    let note_place = command("echo in ${E2B_SANDBOX-no} > place");
    let local = with_key(std::slice::from_ref(&note_place)).args(&["--no-verify"]).exits(0);
    assert_has(local.stderr, "--sandbox e2b");
    assert_eq!((project.read("place").as_str(), e2b.ran("").len()), ("in no\n", 0));

    let steps = [note_place, write("app.js", "document.body.append('Clouded')")];
    let run = with_key(&steps).env("FRONTAGENT_SANDBOX", "e2b").exits(0);
    assert_has(run.check("browser").1, "Clouded");
    assert_has(run.stdout, "E2B's cloud");
    assert_eq!(
        (project.read("place"), e2b.ran("npm run dev").len(), e2b.living_sandboxes()),
        ("in true\n".to_owned(), 2, 0)
    );
}

#[test]
fn a_sandboxed_command_gets_only_the_variables_that_are_named() {
    let project = library();
    let run = run_steps(&project, &[command("echo $CLOUD_TOKEN, $VITE_API > seen")]);
    run.env("CLOUD_TOKEN", "hush")
        .env("VITE_API", "/api")
        .args(&["--sandbox", "bwrap", "--pass-env", "VITE_API"])
        .exits(0);
    assert_eq!(project.read("seen"), ", /api\n");
}

#[test]
fn no_secret_reaches_a_prompt_by_any_road() {
    let (token, key) = ("tok-48213-secret", format!("sk_live_{}", "a1".repeat(12)));
    let project = library();
    project.write(".env.local", format!("\u{feff}SHOP_TOKEN=\"{token}\"\r\n"));
    project.write("server.key", "private-material");
    project.write("src/pay.ts", format!("export const key = '{key}'\n"));
    project.link("notes.txt", ".env.local");
    let looks = json!({ "look": [{ "read": ".env.local" }, { "read": "notes.txt" }, { "read": "server.key" }, { "search": "SHOP_TOKEN|private-" }, { "search": "sk_live" }] });
    let model = ScriptedModel::new([
        ("plan", Reply::json(looks)),
        (
            "plan",
            plan(&[
                change("src/pay.ts"),
                create("src/copy.ts", &[]),
                command("cat .env.local; test -e fixed"),
            ]),
        ),
        ("code pay", Reply::file("export const key = 'HIDDEN_SECRET_1_'\nexport const live = true")),
        ("code copy", Reply::file("export const key = 'HIDDEN_SECRET_1_'")),
        ("repair copy", Reply::file("export {}")),
        ("heal", plan(&[write("fixed", "")])),
    ]);
    project.frontagent(&["run", "Use .env.local and notes.txt in pay.ts", "-y"]).model(&model).exits(0);
    for request in model.requests() {
        [token, &key, "private-material"].iter().for_each(|secret| assert_lacks(request.prompt(), secret));
    }
    assert_has(model.prompt("heal"), "SHOP_TOKEN=\"HIDDEN_SECRET_0_\"");
    assert_has(model.prompt("repair copy"), "may not be copied here");
    assert_eq!(project.read("src/pay.ts"), format!("export const key = '{key}'\nexport const live = true\n"));
}

#[test]
fn a_dry_run_generates_gates_and_shows_the_diff_and_changes_nothing() {
    let project = library();
    let before = project.contents();
    let moved =
        json!({ "action": "move_file", "params": { "from": "src/lib/price.ts", "to": "src/price.ts" } });
    let model = ScriptedModel::new([
        ("plan", plan(&[moved, create("src/tax.ts", &["tax"]), change("src/main.ts"), command("touch ran")])),
        ("code tax", Reply::file("export * from './nowhere'")),
        ("repair tax", Reply::file("export const tax = 2")),
        (
            "code main",
            Reply::file(
                "import { price } from './price'\nimport { tax } from './tax'\nexport const total = price * tax",
            ),
        ),
    ]);
    let finished = project.frontagent(&["run", "Do it", "--dry-run"]).model(&model).exits(0);
    for shown in [
        "+export const tax = 2",
        "-export const price = 5",
        "+export const total = price * tax",
        "4 files would change, and none did",
    ] {
        assert_has(&finished.stdout, shown);
    }
    assert_has(finished.stderr, "left out of a dry run: run_command touch ran");
    assert_eq!(project.contents(), before);
    assert!(!project.has(".frontagent"));
}

#[test]
fn no_move_or_delete_gets_round_the_spec() {
    let project = Project::with(&[
        ("sdd.yaml", "modification_rules: { protected_files: [src/keep.ts] }"),
        ("src/keep.ts", ""),
        ("a.ts", ""),
    ]);
    let before = project.contents();
    for (action, params, status) in [
        ("delete_file", json!({ "path": "src/keep.ts" }), 2),
        ("delete_file", json!({ "path": "." }), 2),
        ("move_file", json!({ "from": "a.ts", "to": "src/keep.ts", "overwrite": true }), 2),
        ("delete_file", json!({ "path": "src" }), 1),
        ("move_file", json!({ "from": "src", "to": "lib" }), 1),
    ] {
        run_steps(&project, &[json!({ "action": action, "params": params })]).exits(status);
        assert_eq!(project.contents(), before, "{action} {params}");
    }
}

#[test]
fn an_ignored_or_new_file_of_secrets_in_any_folder_is_hidden_too() {
    let project = library();
    project.write(".gitignore", ".env*\n");
    project.write("backend/config/.env", "DB_PASSWORD=correct-horse-9\n");
    let line = "echo TOKEN=battery-$((6 * 7))-staple > .env~; cat .env~ backend/config/.env";
    let model = chatting(&[&[running(line)]]);
    chat(&project, &model).exits(0);
    let result = &model.last("chat").results()[0];
    assert_eq!(result.matches("=HIDDEN_SECRET_").count(), 2, "{result}");
}
