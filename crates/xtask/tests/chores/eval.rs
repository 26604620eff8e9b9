//! `cargo xtask eval`, on a folder of other tasks and with a scripted model.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks, binary};
use serde_json::json;

const DOUBLE: &str = "export const double = (n) => n * 2";

/// Each asks for the same function.
fn tasks(names: &[&str]) -> Project {
    let folder =
        Project::with(&[("app/package.json", r#"{ "type": "module" }"#), ("app/main.js", "export {}\n")]);
    for name in names {
        let task =
            json!({ "task": "Add double.js", "project": "../../app", "judge": "node hidden/judge.js" });
        folder.write(&format!("tasks/{name}/task.json"), format!("\u{feff}{task}\r\n"));
        folder.write(
            &format!("tasks/{name}/hidden/judge.js"),
            "import { double } from '../double.js'\nprocess.exit(double(21) - 42)\n",
        );
        folder.write(&format!("tasks/{name}/solution/double.js"), DOUBLE);
    }
    folder
}

#[track_caller]
fn eval(folder: &Project, model: &ScriptedModel, args: &[&str], status: i32) -> String {
    let mut command = folder.command(env!("CARGO_BIN_EXE_xtask"));
    command
        .args(["eval", "--tasks", "tasks", "--results", "results", "--frontagent"])
        .arg(binary("frontagent"))
        .args(args);
    let output = command
        .env("FRONTAGENT_BASE_URL", model.base_url())
        .env("FRONTAGENT_MODEL", "scripted")
        .output()
        .unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn writing(first: &str, repaired: &str) -> ScriptedModel {
    let step =
        json!({ "action": "create_file", "params": { "path": "double.js", "codeDescription": "Doubles" } });
    let plan = Reply::json(json!({ "summary": "Double", "steps": [step] }));
    ScriptedModel::new([("plan", plan), ("code", Reply::file(first)), ("repair", Reply::file(repaired))])
}

#[test]
fn the_gate_wins_a_task_that_is_lost_without_it_and_no_attempt_is_made_twice() {
    let (folder, model) = (tasks(&["a", "b"]), writing("export { double } from './invented.js'", DOUBLE));
    let said = eval(&folder, &model, &["--easiest", "1"], 0);
    assert_has(&said, "a whole passed exit 0 330 tokens");
    assert_has(&said, "a bare failed exit 1 220 tokens");
    model.requests().iter().for_each(|request| assert_lacks(request.prompt(), "judge.js"));

    folder.write("results/results.jsonl", folder.read("results/results.jsonl") + r#"{"setup":"scr"#);
    let said = eval(&folder, &model, &[], 0);
    assert_has(&said, "whole 2 of 2 0 660");
    assert_has(&said, "bare 0 of 2 0 440");
    eval(&folder, &model, &[], 0);
    assert_eq!(model.labels().iter().filter(|label| *label == "plan").count(), 4);
}

#[test]
fn exit_0_over_failing_tests_is_a_false_success() {
    let (folder, model) = (tasks(&["a"]), writing("export const double = (n) => n + 2", ""));
    let said = eval(&folder, &model, &["--mode", "whole"], 0);
    assert_has(&said, "FALSE SUCCESS");
    assert_has(&said, "whole 0 of 1 1 220");
    assert_has(eval(&folder, &writing(DOUBLE, ""), &["--mode", "whole", "--fresh"], 0), "whole 1 of 1 0 220");
}

#[test]
fn an_endpoint_that_refuses_is_an_error_and_no_result() {
    let (folder, model) = (tasks(&["a"]), ScriptedModel::new([("plan", Reply::error(401, "wrong key"))]));
    assert_has(eval(&folder, &model, &[], 1), "a got no reply from the model");
    assert_eq!(folder.read("results/results.jsonl"), "");
}

#[test]
fn a_task_that_cannot_tell_right_from_wrong_is_named() {
    let (folder, model) = (tasks(&["good", "solved", "unsolved"]), ScriptedModel::new([]));
    folder.write("tasks/solved/start/double.js", DOUBLE);
    folder.write("tasks/unsolved/solution/double.js", "export const double = (n) => n");
    assert_has(
        eval(&folder, &model, &["--check"], 1),
        "error: solved passes before any change\nunsolved fails with its solution",
    );
    eval(&folder, &model, &["--check", "--only", "good"], 0);
    folder.write("tasks/good/task.json", r#"{ "task": "Add double.js" }"#);
    assert_has(eval(&folder, &model, &["--check"], 1), "good/task.json: missing field `judge`");
}
