//! The verdicts of a run.

use frontagent_testkit::{Reply, ScriptedModel, assert_has, assert_lacks};

use super::steps::{DELETES, EVERY_CONTROL, every_step};
use super::*;
use crate::fixtures::{plan, run, run_plan, run_playwright, run_steps, write};

fn accepted(steps: &[Value], acceptance: Value) -> Value {
    json!({ "summary": "The change", "steps": steps, "acceptance": acceptance })
}

#[test]
fn a_run_fails_on_a_page_that_no_step_opens_and_its_base_holds_uncommitted_work() {
    let project = app(&[]);
    project.write("terms.html", page("<p>Terms<script>console.error('Mine')</script>"));
    let broken = page("<p>Terms<script>console.error('Mine'); null.a</script>");
    let (_, detail) = run_steps(&project, &[write("terms.html", &broken)]).exits(1).check("browser");
    assert_has(&detail, "At /terms.html");
    assert_lacks(&detail, "Mine");
}

#[test]
fn a_task_to_fix_the_tests_fails_until_all_of_them_pass() {
    let tests =
        "import assert from 'node:assert'\nimport test from 'node:test'\nimport { fixed } from './a.js'
for (const name of ['one', 'two', 'three']) test(`case ${name}`, () => assert(fixed.includes(name)))\n";
    let project = Project::with(&[
        ("package.json", r#"{ "type": "module", "scripts": { "test": "node --test" } }"#),
        ("a.test.js", tests),
        ("a.js", "export const fixed = []\n"),
    ]);
    let fix = run_steps(&project, &[write("a.js", "export const fixed = ['one']\n")]);
    let (_, detail) = fix.args(&["--type", "debug"]).exits(1).check("tests");
    assert_has(&detail, "case two");
    assert_has(&detail, "case three");

    let fix = [write("a.js", "export const fixed = ['one', 'two']\n")];
    let own = json!({ "summary": "Get it green", "steps": fix, "mustPass": ["tests"] });
    assert_has(run_plan(&project, own.clone()).exits(1).check("tests").1, "case three");
    project.write("a.js", "export const fixed = []\n");
    let model = ScriptedModel::new([("plan", Reply::json(own))]);
    let planned = run(&project, &model).args(&["--max-recovery-attempts", "0"]);
    assert_has(planned.exits(1).check("tests").1, "case three");
}

#[test]
fn a_refactor_fails_if_a_page_reads_differently() {
    let project = app(&[]);
    let refactor = run_steps(&project, &[write("index.html", &page("<h1>Store</h1>"))]);
    assert_has(refactor.args(&["--type", "refactor"]).exits(1).check("browser").1, "as before");
}

#[test]
fn steps_that_held_before_go_back_to_the_planner_or_else_leave_the_run_unverified() {
    let steps = [write("index.html", &page("<h1>Shop</h1><input aria-label=Search>"))];
    let idle = accepted(&steps, json!([{ "expect": "Shop" }]));
    assert_has(run_plan(&app(&[]), idle.clone()).exits(3).check("acceptance").1, "prove nothing");

    let better = accepted(&[], json!([{ "expect": "Shop" }, { "type": "Search", "text": "tea" }]));
    let model = ScriptedModel::new([("plan", Reply::json(idle)), ("heal", Reply::json(better))]);
    run(&app(&[]), &model).exits(0);
    assert_has(model.prompt("heal"), "prove nothing");

    let same =
        accepted(&[write("index.html", &page("<h1 id=title>Shop</h1>"))], json!([{ "expect": "Shop" }]));
    run_plan(&app(&[]), same).args(&["--type", "refactor"]).exits(0);
}

#[test]
fn a_heal_may_correct_a_models_step_that_is_wrong_and_the_report_says_so() {
    let steps = [write("index.html", &page("<h1>Game-2027</h1>"))];
    let wrong = accepted(&steps, json!([{ "expect": "Game-20" }]));
    let corrected = || ("heal", Reply::json(accepted(&[], json!([{ "expect": "Game-2027" }]))));
    let model = ScriptedModel::new([("plan", Reply::json(wrong.clone())), corrected()]);
    let (_, detail) = run(&app(&[]), &model).exits(0).check("acceptance");
    assert_has(detail, "the model corrected `expect \"Game-20\"` to `expect \"Game-2027\"`");

    let model = ScriptedModel::new([corrected()]);
    run_plan(&app(&[]), wrong).model(&model).args(&["--max-recovery-attempts", "1"]).exits(1);
    assert_has(model.prompt("heal"), "must stay");
}

#[test]
fn a_models_step_writes_only_with_the_flag_or_a_yes_at_the_terminal() {
    let drafted = accepted(
        &[write("index.html", &page(DELETES))],
        json!([{ "click": "Delete all" }, { "expect": "No orders" }]),
    );
    let model = ScriptedModel::new([("plan", Reply::json(drafted))]);
    let project = app(&[]);
    assert_has(run(&project, &model).exits(3).check("acceptance").1, "DELETE /api/orders");
    assert_eq!(writes(&project), "");
    project.frontagent(&["resume", "--yes", "--allow-writes"]).exits(0);
    assert_eq!(writes(&project), "DELETE /api/orders\n");

    let project = app(&[]);
    let asked = project.frontagent(&["run", "Do the task", "--yes"]).model(&model).in_terminal("y\n", 0);
    assert_has(asked.stdout + &asked.stderr, "needs to send this");
    assert_eq!(writes(&project), "DELETE /api/orders\n");
}

#[test]
fn a_base_that_could_not_be_served_is_taken_again_on_resume() {
    let manifest =
        json!({ "type": "module", "scripts": { "dev": "test -e $TMPDIR/mended && node serve.js ." } });
    let project = app(&[
        ("package.json", &manifest.to_string()),
        ("index.html", &page("<p>Hi<script>console.error('Old')</script>")),
    ]);
    run_steps(&project, &[write("index.html", &page("<p>Hello<script>console.error('Old')</script>"))])
        .exits(3);
    project.write("../mended", "");
    let finished = project.frontagent(&["resume", "--yes", "--json"]).exits(0);
    assert_has(finished.check("browser").1, "1 console error from before the change");
}

#[test]
fn a_run_formats_only_the_files_that_it_wrote_and_undo_takes_that_back() {
    let project = Project::with(&[
        ("frontagent.toml", "[app]\nformat = \"sed -i.bak 's/  */ /g'\""),
        (".gitignore", "*.bak\n"),
        ("a.js", "export  const a = 1\n"),
        ("b.js", "export  const b = 1\n"),
    ]);
    run_steps(&project, &[write("a.js", "export   const a = 2\n")]).exits(0);
    assert_eq!(
        [project.read("a.js"), project.read("b.js")],
        ["export const a = 2\n", "export  const b = 1\n"]
    );
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.read("a.js"), "export  const a = 1\n");
}

#[test]
fn a_models_edit_to_the_settings_needs_more_than_yes() {
    let project = Project::with(&[("a.js", "")]);
    let model = ScriptedModel::new([("plan", plan(&[write("frontagent.toml", "[app]\ntests = false\n")]))]);
    assert_has(run(&project, &model).exits(1).stderr, "--approve 'frontagent.toml'");
    assert!(!project.has("frontagent.toml"));
    run(&project, &model).args(&["--approve", "frontagent.toml"]).exits(0);
}

#[test]
fn every_kind_of_step_is_emitted_as_a_spec_that_playwright_passes() {
    let server = SERVER.replace("listen(0", &format!("listen({}", frontagent_testkit::free_port()));
    let project = app(&[("serve.js", &server), ("other.html", &page("<p>Elsewhere"))]);
    project.link_test_packages();
    run_plan(&project, accepted(&[write("index.html", &page(EVERY_CONTROL))], every_step()))
        .args(&["--emit-test"])
        .exits(0);
    assert_has(run_playwright(&project), "1 passed");
}
