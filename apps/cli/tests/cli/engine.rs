//! What a model is given, and what it can't get away with, in a run or a chat.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

const TEST: &str = "import assert from 'node:assert'
import { test } from 'node:test'
import { sum } from './sum.js'
test('adds', () => assert.equal(sum(1, 2), 3))
";

fn tested(test_script: &str) -> Project {
    let manifest = json!({ "type": "module", "scripts": { "test": test_script } }).to_string();
    let sum = "export const sum = (a, b) => a + b\n";
    Project::with(&[("package.json", &manifest), ("sum.js", sum), ("sum.test.js", TEST)])
}

fn verifying() -> Call {
    ("verify", json!({}))
}

#[test]
fn a_polite_request_is_planned_and_a_promise_is_no_answer() {
    let project = library();
    let model = ScriptedModel::new([
        ("plan", Reply::text("Yes, I could.")),
        ("plan", submitting(json!({ "type": "refactor", "steps": [write("a.txt", "a")] }))),
    ]);
    let finished = project.frontagent(&["run", "Could you center the logo?", "-y"]).model(&model).exits(0);
    assert!(project.has("a.txt"));
    assert_has(finished.stderr, "a refactor, so every page must look the same");

    let idle = ScriptedModel::new([("plan", Reply::text("I have centered it."))]);
    run(&project, &idle).exits(1);
}

#[test]
fn a_skipped_test_is_refused_whatever_the_task_says_unless_the_plan_allows_it() {
    let skipping = format!("{TEST}test.skip('lists', () => {{}})");
    for (allow, status) in [(json!([]), 1), (json!(["skipped_tests"]), 0)] {
        let project = tested("node --test");
        let model = ScriptedModel::new([
            ("plan", submitting(json!({ "steps": [change("sum.test.js")], "allow": allow }))),
            ("code", Reply::file(&skipping)),
            ("repair", Reply::file(&skipping)),
        ]);
        let arguments = ["run", "Add a todo list", "-y", "--max-recovery-attempts", "0"];
        let finished = project.frontagent(&arguments).model(&model).exits(status);
        assert_eq!(project.read("sum.test.js").contains("skip"), status == 0);
        assert_has(finished.stderr, if status == 0 { "skipping tests" } else { "would skip a test" });
    }
}

#[test]
fn one_rule_in_a_fence_does_not_replace_a_stylesheet() {
    let sheet: String = (0..30).map(|number| format!(".a{number} {{ top: {number}px }}\n")).collect();
    let project = Project::with(&[("app.css", &sheet)]);
    let model = ScriptedModel::new([
        ("plan", plan(&[change("app.css")])),
        ("code", Reply::file(".logo { margin: auto }")),
        ("repair", Reply::calls(&[patching("app.css", ".a0 { top", ".logo { margin: auto }\n.a0 { top")])),
    ]);
    run(&project, &model).exits(0);
    assert_eq!(project.read("app.css"), format!(".logo {{ margin: auto }}\n{sheet}"));
}

#[test]
fn a_file_that_was_read_in_part_is_not_written_whole() {
    let long: String = (0..40_000).map(|number| format!("line {number}\n")).collect();
    let project = Project::with(&[("long.txt", &long)]);
    let model = chatting(&[&[reading("long.txt")], &[creating("long.txt", "line 0\n")]]);
    chat(&project, &model).exits(0);
    assert_has(&model.last("chat").results()[1], "haven't read all of it");
    assert_eq!(project.read("long.txt"), long);
}

#[test]
fn a_chats_failed_check_stays_failed_after_a_command_that_succeeds() {
    let model = chatting(&[&[patching("sum.js", "a + b", "a - b"), verifying()], &[running("true")]]);
    assert_has(chat(&tested("node --test"), &model).exits(1).stderr, "a check fails: tests");
}

#[test]
fn a_chat_is_not_failed_by_a_test_that_failed_before() {
    let project = tested("node --test");
    project.write(
        "old.test.js",
        "import { test } from 'node:test'\ntest('old', () => { throw new Error('old') })\n",
    );
    let model = chatting(&[&[patching("sum.js", "a + b", "b + a"), verifying()]]);
    chat(&project, &model).exits(0);
}

#[test]
fn a_resumed_run_checks_again_before_it_heals() {
    let project = tested("node service.js");
    project.write("service.js", "import { existsSync } from 'node:fs'\nif (existsSync('a.txt') && !existsSync(`${process.env.TMPDIR}/up`)) throw new Error('The service is down')\n");
    let down = ScriptedModel::new([("heal", Reply::error(400, "no credit"))]);
    run_steps(&project, &[write("a.txt", "a")]).model(&down).exits(1);

    project.command("sh").args(["-c", "touch \"$TMPDIR/up\""]).status().unwrap();
    let unasked = ScriptedModel::new([]);
    let finished = project.frontagent(&["resume", "--yes", "--json"]).model(&unasked).exits(0);
    assert_eq!((finished.check("tests").0.as_str(), unasked.labels().len()), ("passed", 0));
}

#[test]
fn a_cause_in_the_middle_of_a_long_log_reaches_the_heal() {
    let project = tested("node noisy.js");
    project.write(
        "noisy.js",
        "import { sum } from './sum.js'
const noise = () => { for (let n = 0; n < 3000; n++) console.log(`setting up fixture ${n}`) }
noise()
if (sum(1, 2) !== 3) { console.log('AssertionError: the sum is off by four'); process.exitCode = 1 }
noise()
",
    );
    let model = ScriptedModel::new([
        ("heal", Reply::calls(&[patching("sum.js", "a - b", "b + a")])),
        ("heal", Reply::text("It adds again.")),
    ]);
    run_steps(&project, &[write("sum.js", "export const sum = (a, b) => a - b\n")]).model(&model).exits(0);
    assert_has(model.prompt("heal"), "the sum is off by four");
}

#[test]
fn the_planner_sees_the_failure_that_it_is_to_fix_once_the_user_allows_the_checks() {
    let project = tested("node --test");
    project.write("sum.js", "export const sum = (a, b) => a - b\n");
    let script = || {
        ScriptedModel::new([
            ("plan", Reply::calls(&[running("npm test")])),
            ("plan", plan(&[change("sum.js")])),
        ])
    };
    let arguments = ["run", "Fix the sum", "--plan-only"];
    let allowed = script();
    project.frontagent(&arguments).args(&["--yes"]).model(&allowed).exits(0);
    assert_has(&allowed.last("plan").results()[0], "-1 == 3");

    let unasked = script();
    project.frontagent(&arguments).model(&unasked).exits(0);
    assert_lacks(&unasked.last("plan").results()[0], "-1 == 3");
}

#[test]
fn edits_may_end_in_the_middle_of_a_line_and_hold_a_markdown_underline() {
    let project = Project::with(&[("README.md", "Shop\n=====\n\nIt sells tea and cake.\n")]);
    let reply = "```\n<<<<<<< SEARCH\nShop\n=====\n=======\nStore\n=====\n>>>>>>> REPLACE\n<<<<<<< SEARCH\nIt sells tea\n=======\nIt sells coffee\n>>>>>>> REPLACE\n```";
    let model = ScriptedModel::new([("code", Reply::text(reply))]);
    run_steps(&project, &[change("README.md")]).model(&model).exits(0);
    assert_eq!(project.read("README.md"), "Store\n=====\n\nIt sells coffee and cake.\n");
}

#[test]
fn what_a_role_saves_passes_the_gate() {
    let project = library();
    let roles = "version: 1\nroles:\n  - { name: notes, prompt: Write., tools: [read_file], hands_on: [notes], saves_to: src/notes.ts }\n  - name: coder\n";
    project.write("team.yaml", roles);
    let model = ScriptedModel::new([("team notes", Reply::text("import { gone } from './gone'"))]);
    assert_has(run(&project, &model).args(&["--team"]).exits(1).stdout, "unresolved-import");
    assert!(!project.has("src/notes.ts"));
}

#[test]
fn a_command_runs_in_the_background_until_the_turn_ends_and_long_output_is_paged() {
    let project = library();
    let waiting = ("run_command", json!({ "command": "echo ready; sleep 600", "waitFor": "ready" }));
    let counting = running("seq 1 100000");
    let model =
        chatting(&[&[waiting], &[counting], &[("read_output", json!({ "id": "c2", "offset": 288_888 }))]]);
    chat(&project, &model).exits(0);
    let results = model.last("chat").results();
    assert_has(&results[0], "It is running");
    assert_has(&results[1], "read_output with id c2");
    assert_lacks(&results[1], "\n50001\n");
    assert_has(&results[2], "\n50001\n");
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn a_call_that_is_repeated_after_each_change_is_no_loop() {
    let project = Project::with(&[("n.txt", "0\n")]);
    let mut rounds = Vec::new();
    for number in 0..6 {
        rounds.push([patching("n.txt", &number.to_string(), &(number + 1).to_string())]);
        rounds.push([running("true")]);
    }
    let rounds: Vec<_> = rounds.iter().map(|calls| &calls[..]).collect();
    chat(&project, &chatting(&rounds)).exits(0);
    assert_eq!(project.read("n.txt"), "6\n");
}

#[test]
fn the_first_prompt_outlines_the_app() {
    let project = Project::shop();
    project.write("src/theme.css", ":root { --brand: #0a7 }\n");
    project.write(
        "src/components/Tag.tsx",
        "export function Tag(props: {\n  // How it looks\n  size: number // In pixels\n  tone: 'calm' | 'loud' }) { return <b>{props.tone}</b> }\n",
    );
    let model = ScriptedModel::new([("plan", plan(&[write("a.txt", "a")]))]);
    project.frontagent(&["run", "Do it", "--plan-only"]).model(&model).exits(0);
    let instructions = model.last("plan").body["messages"][0]["content"].to_string();
    let manifest: serde_json::Value =
        serde_json::from_str(&project.read("node_modules/react/package.json")).unwrap();
    let version = format!("react {}", manifest["version"].as_str().unwrap());
    for told in ["Routes, each with", "--brand: #0a7", "tone: 'calm' | 'loud'", &version] {
        assert_has(&instructions, told);
    }
}

#[test]
fn a_model_whose_first_prompt_would_fill_half_its_context_gets_no_tools() {
    for (context, has_tools) in [("9000", false), ("64000", true)] {
        let model = ScriptedModel::new([("plan", plan(&[change("src/main.ts")]))]);
        let arguments = ["run", "Do it", "--plan-only", "--context-tokens", context];
        Project::shop_without_spec().frontagent(&arguments).model(&model).exits_with_any(&[0, 1]);
        assert_eq!(model.last("plan").tools().is_empty(), !has_tools, "{context}");
    }
}

#[test]
fn a_writers_edits_add_up_and_its_whole_file_may_not_drop_the_rest() {
    let sheet: String = (0..30).map(|number| format!(".a{number} {{ top: {number}px }}\n")).collect();
    let project = Project::with(&[("app.css", &sheet)]);
    let model = ScriptedModel::new([
        ("code", Reply::calls(&[creating("app.css", ".logo { margin: auto }")])),
        ("repair", Reply::calls(&[patching("app.css", ".a1 ", ".one "), patching("app.css", ".absent", "")])),
        (
            "repair",
            Reply::calls(&[patching("app.css", ".a2 ", ".two "), patching("app.css", ".a3 ", ".three ")]),
        ),
    ]);
    run_steps(&project, &[change("app.css")]).model(&model).exits(0);
    let wanted = sheet.replace(".a1 ", ".one ").replace(".a2 ", ".two ").replace(".a3 ", ".three ");
    assert_eq!(project.read("app.css"), wanted);
}

#[test]
fn advice_after_a_refused_edit_is_no_answer() {
    let model = ScriptedModel::new([
        ("plan", Reply::calls(&[patching("src/main.ts", "* 2", "* 3")])),
        ("plan", Reply::text("Write 3 at src/main.ts:2")),
    ]);
    assert_has(run(&library(), &model).exits(1).stderr, "the model gave no plan");
}

#[test]
fn a_heal_that_sends_a_file_back_unchanged_does_not_finish_its_step() {
    let faulty = Reply::file("import { gone } from './gone'\nexport const total = gone");
    let model = ScriptedModel::new([
        ("code", faulty.clone()),
        ("repair", faulty),
        ("heal", Reply::calls(&[creating("src/main.ts", MAIN)])),
        ("heal", Reply::text("Done.")),
    ]);
    run_steps(&library(), &[change("src/main.ts"), write("a.txt", "a")]).model(&model).exits(1);
}

#[test]
fn a_heal_counts_whatever_has_changed_the_files_and_may_not_use_the_plans_exemption() {
    let skipping = patching("sum.test.js", "test('adds'", "test.skip('adds'");
    let mending = running("echo 'export const sum = (a, b) => b + a' > sum.js; false");
    for last in [Reply::text("Done."), submitting(json!({ "steps": [] }))] {
        let project = tested("node --test");
        let model = ScriptedModel::new([
            ("heal", Reply::calls(&[skipping.clone(), mending.clone()])),
            ("heal", last),
        ]);
        let steps = [write("sum.js", "export const sum = (a, b) => a - b\n")];
        run_plan(&project, json!({ "steps": steps, "allow": ["skipped_tests"] })).model(&model).exits(0);
        assert_eq!(project.read("sum.test.js"), TEST);
    }
}

#[test]
fn a_chat_may_not_drop_a_test_that_has_failed_and_a_team_may_be_held_to_an_old_one() {
    let project = tested("node --test");
    project.write("sum.js", "export const sum = (a, b) => a - b\n");
    let dropping = patching("sum.test.js", "test('adds', () => assert.equal(sum(1, 2), 3))", "");
    chat(&project, &chatting(&[&[verifying()], &[dropping]])).exits_with_any(&[0, 1]);
    assert_eq!(project.read("sum.test.js"), TEST);

    let model = ScriptedModel::new([
        (
            "team architect",
            Reply::calls(&[("hand_over", json!({ "text": "Fix it", "mustPass": ["tests"] }))]),
        ),
        ("team coder", Reply::calls(&[creating("other.js", "export {}\n")])),
        ("team coder", Reply::text("Done.")),
    ]);
    assert_has(
        run(&project, &model).args(&["--team", "--rounds", "1"]).exits(1).stderr,
        "still fails: tests",
    );
}

#[test]
fn what_a_background_command_writes_later_is_the_turns_and_is_held_to_the_spec() {
    for (file, is_kept) in [("late.txt", true), ("src/lib/price.ts", false)] {
        let project = library();
        project.write("sdd.yaml", "modification_rules:\n  protected_directories: [src/lib]\n");
        let before = project.contents();
        let line = format!(
            "echo ready; until test -e ../go; do sleep 0.05; done; echo late > {file}; echo written; sleep 600"
        );
        let go = project.path("../go");
        let waiting = ("read_output", json!({ "id": "c1", "waitFor": "written", "timeout": 60_000 }));
        let model = ScriptedModel::new([
            ("chat", Reply::calls(&[("run_command", json!({ "command": line, "waitFor": "ready" }))])),
            ("chat", Reply::calls(&[waiting]).after(move || std::fs::write(&go, "").unwrap())),
            ("chat", Reply::text("Done.")),
        ]);
        chat(&project, &model).exits(0);
        assert_eq!(project.read(file) == "late\n", is_kept);
        if is_kept {
            project.frontagent(&["undo"]).exits(0);
        }
        assert_eq!(project.contents(), before);
    }
}

#[test]
fn a_check_that_the_planner_runs_writes_nothing_into_the_project() {
    let project = tested("touch written.txt");
    let model =
        ScriptedModel::new([("plan", Reply::calls(&[verifying()])), ("plan", plan(&[change("sum.js")]))]);
    project.frontagent(&["run", "Do it", "--plan-only", "--yes"]).model(&model).exits(0);
    assert_has(&model.last("plan").results()[0], "tests: Passed");
    assert!(!project.has("written.txt"));
}

#[test]
fn a_question_is_answered_while_another_run_holds_the_project() {
    let project = library();
    project.write(".frontagent/locks/project", "");
    let lock = std::fs::File::open(project.path(".frontagent/locks/project")).unwrap();
    lock.lock().unwrap();
    run(&project, &ScriptedModel::new([("plan", Reply::text("In src/main.ts:2"))])).exits(0);
    let changing = ScriptedModel::new([("plan", plan(&[write("a.txt", "a")]))]);
    assert_has(run(&project, &changing).exits(1).stderr, "another run is at work");
}

#[test]
fn a_component_is_used_once_a_template_renders_it() {
    for (ending, markup, status) in [
        ("vue", "<template><TodoList /></template>", 0),
        ("vue", "<template><todo-list /></template>", 0),
        ("vue", "<template><p /><!-- <TodoList /> --></template>", 1),
        ("svelte", "<TodoList />", 0),
        ("svelte", "<p>Nothing</p>", 1),
    ] {
        let page = format!("src/Page.{ending}");
        let project = Project::with(&[(&page, "<template><b /></template>")]);
        let setup = if ending == "vue" { " setup" } else { "" };
        let text =
            format!("<script{setup}>\nimport TodoList from './TodoList.{ending}'\n</script>\n{markup}");
        let model = ScriptedModel::new([
            ("code list", Reply::file("<template><ul /></template>")),
            ("code", Reply::file(&text)),
            ("repair", Reply::file(&text)),
        ]);
        let mut list =
            with(create(&format!("src/TodoList.{ending}"), &["default"]), json!({ "stepId": "list" }));
        list["params"]["importedBy"] = json!([page]);
        let run = run_steps(&project, &[list, change(&page)]).args(&["--max-recovery-attempts", "0"]);
        run.model(&model).exits(status);
    }
}
