//! From each kind of failure to the steps that mend it.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::{Value, json};

use crate::fixtures::*;

const TEST: &str = "import assert from 'node:assert'
import { test } from 'node:test'
import { sum } from './sum.js'
test('adds', () => assert.equal(sum(1, 2), 3))
";
const SUM: &str = "export const sum = (a, b) => a + b\n";
const WRONG_SUM: &str = "export const sum = (a, b) => a - b\n";

fn tested(sum: &str) -> Project {
    let manifest = r#"{ "type": "module", "scripts": { "test": "node --test" } }"#;
    Project::with(&[("package.json", manifest), ("sum.js", sum), ("sum.test.js", TEST)])
}

fn first_problem(finished: &frontagent_testkit::Finished) -> Value {
    finished.events_of("heal_started")[0]["problems"][0].clone()
}

#[test]
fn importers_that_a_change_broke_are_mended_with_no_planning_request() {
    let project = library();
    project.write("src/other.ts", "export { price } from './lib/price'\n");
    let model = ScriptedModel::new([
        ("code heal1-main", Reply::file("import { cost } from './lib/price'\nexport const total = cost * 2")),
        ("code heal1-other", Reply::file("export { cost as price } from './lib/price'")),
    ]);
    let finished =
        run_steps(&project, &[write("src/lib/price.ts", "export const cost = 5\n")]).model(&model).exits(0);
    assert_eq!(first_problem(&finished)["file"], "src/main.ts");
    assert_eq!(model.labels().len(), 2);
    assert_has(model.prompt("code heal1-main"), "-export const price = 5\n+export const cost = 5");
    assert_has(project.read("src/main.ts"), "cost * 2");
}

#[test]
fn a_moved_file_keeps_its_old_errors_and_its_importers_follow_it() {
    let project = library();
    project.write("src/lib/price.ts", "import 'gone'\nexport const price = 5\n");
    let moved =
        json!({ "action": "move_file", "params": { "from": "src/lib/price.ts", "to": "src/cost.ts" } });
    let model = ScriptedModel::new([
        ("plan", plan(&[moved])),
        ("code heal1-main", Reply::file(&MAIN.replace("lib/price", "cost"))),
    ]);
    let before = project.contents();
    assert_eq!(
        run(&project, &model).exits(0).report()["changedFiles"],
        json!(["src/cost.ts", "src/lib/price.ts", "src/main.ts"])
    );
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.contents(), before);
}

#[test]
fn a_failing_unit_test_is_healed() {
    let project = tested(SUM);
    let model = ScriptedModel::new([
        ("plan", plan(&[write("sum.js", WRONG_SUM)])),
        ("heal", plan(&[change("sum.js")])),
        ("code", Reply::file("export const sum = (a, b) => b + a")),
    ]);
    let finished = run(&project, &model).exits(0);
    let problem = first_problem(&finished);
    assert_eq!((problem["file"].as_str(), problem["line"].as_u64()), (Some("sum.test.js"), Some(4)));
    assert_has(model.prompt("code"), "Test failed: adds");
    assert_eq!(finished.check("tests"), ("passed".to_owned(), "CI=true npm run test".to_owned()));
}

#[test]
fn no_shortcut_to_green_is_taken() {
    let delete = json!({ "action": "delete_file", "params": { "path": "sum.test.js" } });
    for (shortcut, told) in [
        (delete, "loses a test"),
        (command("rm sum.test.js"), "loses a test"),
        (write("sum.test.js", &TEST.replace("test('adds'", "// test('adds'")), "loses a test"),
        (write("sum.test.js", &TEST.replace("assert.equal(sum(1, 2), 3)", "{}")), "or an assertion"),
        (write("sum.test.js", &TEST.replace("'adds',", "'adds', { skip: true },")), "would skip a test"),
        (write("sum.js", &format!("// @ts-ignore\n{WRONG_SUM}")), "gains a @ts-ignore"),
        (write("package.json", r#"{ "type": "module", "scripts": { "test": "true" } }"#), "`test` script"),
        (
            write("vite.config.js", "export default { test: { exclude: ['sum.test.js'] } }"),
            "would check less",
        ),
        (write("tsconfig.json", r#"{ "compilerOptions": { "strict": false } }"#), "would check less"),
    ] {
        let project = tested(SUM);
        let again = Reply::file(shortcut["params"]["content"].as_str().unwrap_or_default());
        let model = ScriptedModel::new([
            ("plan", plan(&[write("sum.js", WRONG_SUM)])),
            ("heal", plan(&[shortcut])),
            ("repair", again),
        ]);
        let finished = run(&project, &model).args(&["--max-recovery-attempts", "1"]).exits(1);
        assert_has(finished.events_of("heal_finished")[0]["error"].to_string(), told);
        assert_eq!(finished.report()["changedFiles"], json!(["sum.js"]), "{told}");
        assert_eq!(project.read("sum.js"), WRONG_SUM);
    }
}

#[test]
fn a_test_that_failed_before_neither_fails_the_run_nor_gets_fixed() {
    let project = tested(WRONG_SUM);
    project.write("old.js", "import './gone.js'\n");
    let second = TEST.replace("'adds'", "'is two'").replace("sum(1, 2), 3", "sum(1, 1), 7");
    let model = ScriptedModel::new([
        ("plan", plan(&[write("new.test.js", &second)])),
        ("heal", plan(&[write("old.js", "")])),
        ("heal", plan(&[write("new.test.js", &second.replace('7', "0"))])),
    ]);
    let finished = run(&project, &model).exits(0);
    assert_has(model.prompt("heal"), "leave old.js alone");
    assert_lacks(model.prompt("heal"), "Test failed: adds");
    assert_eq!(finished.check("tests").0, "failed_before");
    assert_has(finished.check("guard").1, "1 error from before the change");
    assert_eq!(finished.report()["changedFiles"], json!(["new.test.js"]));
}

#[test]
fn old_type_errors_do_not_hide_a_bundle_that_the_change_broke() {
    let project = Project::with(&[
        ("package.json", r#"{ "scripts": { "typecheck": "tsc", "build": "tsc && bundle" } }"#),
        ("entry", ""),
    ]);
    project.write_program("node_modules/.bin/tsc", "echo 'old.ts(1,1): error TS1: old'; exit 1");
    project.write_program("node_modules/.bin/bundle", "cat entry");
    assert_eq!(run_steps(&project, &[write("a.txt", "a")]).exits(0).check("build").0, "passed");
    assert_has(run_steps(&project, &[command("rm entry")]).exits(1).check("build").1, "entry: No such file");
}

#[test]
fn a_debug_task_is_not_done_while_the_test_that_it_is_about_fails() {
    let project = tested(WRONG_SUM);
    let model = ScriptedModel::new([
        (
            "plan",
            submitting(
                json!({ "steps": [write("sum.js", "export const sum = (a, b) => a * b\n")], "mustPass": ["tests"] }),
            ),
        ),
        ("heal", plan(&[write("sum.js", SUM)])),
    ]);
    project.frontagent(&["run", "Fix the failing test", "-y"]).model(&model).exits(0);
    assert_eq!(project.read("sum.js"), SUM);
}

#[test]
fn a_failed_step_is_healed_inside_its_phase_and_what_waited_for_it_then_runs() {
    let project = library();
    let logged = |id: &str, line: &str, phase: &str| {
        with(command(&format!("{line} && echo {id} >> log")), json!({ "stepId": id, "phase": phase }))
    };
    let model = ScriptedModel::new([
        ("plan", plan(&[logged("make", "cat input", "create"), logged("after", "true", "verify")])),
        ("heal", plan(&[command("touch input && echo fix >> log")])),
    ]);
    let finished = run(&project, &model).exits(0);
    assert_eq!(project.read("log"), "fix\nmake\nafter\n");
    assert_eq!(finished.events_of("plan_ready")[1]["plan"]["steps"][0]["phase"], "create");
    assert_has(model.prompt("heal"), "cat: input: No such file");
}

#[test]
fn a_heal_may_take_the_place_of_a_failed_step() {
    let fix =
        json!({ "summary": "Another way", "steps": [command("touch made")], "replaces": ["run_command"] });
    let model = ScriptedModel::new([("plan", plan(&[command("no-such-tool")])), ("heal", Reply::json(fix))]);
    assert_eq!(run(&library(), &model).exits(0).report()["changedFiles"], json!(["made"]));
}

#[test]
fn a_failure_that_is_not_the_codes_ends_the_run_with_its_cause() {
    let model = ScriptedModel::new([
        ("plan", plan(&[command("echo 'Error: no disk'; seq 3000; false")])),
        ("heal", Reply::json(json!({ "summary": "The disk is gone", "steps": [] }))),
    ]);
    let stderr = run(&library(), &model).exits(1).stderr;
    ["exited with 1\nError: no disk\n…\n", "3000", "nothing to fix in the code: The disk is gone"]
        .iter()
        .for_each(|told| assert_has(&stderr, told));
}

#[test]
fn the_planner_is_told_facts_about_what_the_gate_refused() {
    let faulty = Reply::file("import { rate } from './rates'\nexport const tax = rate");
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/tax.ts", &["tax"]), write("src/vat.ts", "export const vat = 1")])),
        ("code tax", faulty.clone()),
        ("repair", faulty),
        ("heal", plan(&[write("src/rates.ts", "export const rate = 1")])),
    ]);
    let project = library();
    let finished = run(&project, &model).exits(0);
    assert_eq!(
        (&first_problem(&finished)["file"], &first_problem(&finished)["line"]),
        (&json!("src/tax.ts"), &json!(1))
    );
    for fact in ["export const vat = 1", "./rates", "The failed steps (tax) are tried again"] {
        assert_has(model.prompt("heal"), fact);
    }
    assert!(project.has("src/tax.ts"));
}

#[test]
fn fixes_that_undo_each_other_are_noticed_and_end_the_run() {
    let other = "export const sum = (a, b) => a * b\n";
    let heal = |content| ("heal", plan(&[write("sum.js", content)]));
    let model = ScriptedModel::new([
        ("plan", plan(&[write("sum.js", WRONG_SUM)])),
        heal(other),
        heal(WRONG_SUM),
        heal(other),
        heal(WRONG_SUM),
    ]);
    let finished = run(&tested(SUM), &model).args(&["--max-recovery-attempts", "20"]).exits(1);
    assert_has(model.prompt("heal"), "The last fixes undid each other");
    assert_has(finished.stderr, "keep leading back to the same files");
    assert_eq!(model.labels().len(), 5);
}

#[test]
fn lessons_keep_what_worked_and_what_recurred_and_the_users_own_lines() {
    let project = tested(SUM);
    let model = |number: u8| {
        let fix = json!({ "summary": "Add, don't subtract", "steps": [write("sum.js", &format!("// {number}\n{SUM}"))] });
        ScriptedModel::new([("plan", plan(&[write("sum.js", WRONG_SUM)])), ("heal", Reply::json(fix))])
    };
    run(&project, &model(1)).exits(0);
    let first = project.read(".frontagent/lessons.md");
    assert_has(&first, "What passes the tests: `CI=true npm run test`");
    assert_lacks(&first, "subtract");

    let edited = format!("\u{feff}{first}\nPrices are in cents.\n1. **Build**： `touch built` (web only)\n")
        .replace('\n', "\r\n");
    project.write(".frontagent/lessons.md", edited);
    run(&project, &model(2)).exits(0);
    assert!(project.has("built"));

    let third = model(3);
    run(&project, &third).exits(0);
    for lesson in ["Prices are in cents.", "Fixed more than once: Test failed: adds → Add, don't subtract"]
    {
        assert_has(third.prompt("plan"), lesson);
    }
}

#[test]
fn a_heal_that_drops_the_change_or_takes_it_back_has_not_succeeded() {
    let invented = || Reply::file("export { sum } from './invented.js'");
    let never_written = ScriptedModel::new([
        ("plan", plan(&[write("tax.js", "export const tax = 1\n"), change("sum.js")])),
        ("heal", plan(&[change("sum.js")])),
        ("code heal1-sum", Reply::file(SUM.trim_end())),
        ("repair heal1-sum", Reply::file(SUM.trim_end())),
        ("code", invented()),
        ("repair", invented()),
    ]);
    let taken_back = ScriptedModel::new([
        ("plan", plan(&[change("sum.js")])),
        ("heal", plan(&[change("sum.js")])),
        ("code heal1-sum", Reply::file(SUM.trim_end())),
        ("code", Reply::file(WRONG_SUM)),
    ]);
    for (model, why) in [(never_written, "the gate refused it"), (taken_back, "left every file as it was")] {
        let finished = run(&tested(SUM), &model).args(&["--max-recovery-attempts", "1"]).exits(1);
        assert_has(finished.report()["error"].as_str().unwrap(), why);
        assert!(model.labels().iter().any(|label| label == "code heal1-sum"), "{:?}", model.labels());
    }
}
