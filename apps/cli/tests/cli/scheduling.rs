//! The order of steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use frontagent_testkit::{Reply, ScriptedModel, assert_has, wait_until};
use serde_json::json;

use crate::fixtures::*;

#[test]
fn files_that_import_each_other_are_generated_side_by_side() {
    let arrived = Arc::new(AtomicUsize::new(0));
    let together = |content: &str| {
        let arrived = arrived.clone();
        Reply::file(content).after(move || {
            arrived.fetch_add(1, Ordering::SeqCst);
            wait_until("both are asked for", || arrived.load(Ordering::SeqCst) == 2);
        })
    };
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/a.ts", &["a"]), create("src/b.ts", &["b"])])),
        ("code a", together("import { b } from './b'\nexport const a = () => b")),
        ("code b", together("import { a } from './a'\nexport const b = () => a")),
    ]);
    let finished = run(&library(), &model).exits(0);
    assert_eq!(finished.report()["changedFiles"], json!(["src/a.ts", "src/b.ts"]));
}

#[test]
fn jobs_bounds_the_requests_in_flight() {
    for jobs in [1, 2] {
        let steps = ["a", "b", "c", "d"].map(|name| create(&format!("{name}.ts"), &[]));
        let slow = Reply::file("export {}").after(|| std::thread::sleep(Duration::from_millis(100)));
        let model = ScriptedModel::new([("plan", plan(&steps)), ("code", slow)]);
        run(&library(), &model).args(&["--jobs", &jobs.to_string()]).exits(0);
        assert!(model.most_in_flight() <= jobs);
    }
}

#[test]
fn phases_and_dependencies_win_over_the_order_written() {
    let project = library();
    let logged =
        |id: &str, fields| with(with(command(&format!("echo {id} >> log")), json!({ "stepId": id })), fields);
    let steps = [
        logged("4", json!({ "phase": "verify" })),
        logged("5", json!({ "phase": "收尾" })),
        logged("3", json!({ "phase": "create", "dependencies": ["2"] })),
        logged("2", json!({ "phase": "create" })),
        logged("1", json!({ "phase": "Analyze" })),
    ];
    run_steps(&project, &steps).exits(0);
    assert_eq!(project.read("log"), "1\n2\n3\n4\n5\n");
}

#[test]
fn two_steps_on_one_file_take_turns() {
    let project = library();
    let model = ScriptedModel::new([
        ("plan", plan(&[change("src/a.ts"), create("src/a.ts", &[])])),
        ("code a-2", Reply::file("export const first = 1")),
        ("code a", Reply::file("export const second = 2")),
    ]);
    run(&project, &model).exits(0);
    assert_has(model.requests()[2].prompt(), "export const first = 1");
    assert_eq!(project.read("src/a.ts"), "export const second = 2\n");
}

#[test]
fn a_failure_blocks_only_what_waits_for_it() {
    let project = library();
    let steps = [
        with(write("bad.ts", "export const = 1"), json!({ "stepId": "bad" })),
        with(write("after.ts", "export {}"), json!({ "dependencies": ["bad"] })),
        write("beside.ts", "export {}"),
    ];
    let finished = run_steps(&project, &steps).exits(1);
    assert_eq!(finished.report()["changedFiles"], json!(["beside.ts"]));
    assert_has(finished.stdout, "step `after` did not run");
}

#[test]
fn what_a_step_has_read_reaches_the_steps_that_wait_for_it() {
    let project = library();
    let look = json!({ "stepId": "look", "action": "search_code", "params": { "query": "price = " } });
    let steps = [look, with(create("a.ts", &[]), json!({ "dependencies": ["look"] }))];
    let model = ScriptedModel::new([("code", Reply::file("export {}"))]);
    run_steps(&project, &steps).model(&model).exits(0);
    assert_has(model.prompt("code"), "src/lib/price.ts:1:export const price = 5");
}
