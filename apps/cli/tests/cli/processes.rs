//! No process outlives a run.

use frontagent_testkit::{Project, Reply, Running, ScriptedModel, wait_until};
use serde_json::json;

use crate::fixtures::*;

fn runs(project: &Project, program: &str) -> bool {
    project.processes().iter().any(|line| line.contains(program))
}

/// A run that is stuck on a page that never loads, with the dev server and the browser both up.
fn stuck_in_the_browser(project: &Project) -> Running {
    let stalls = project
        .read("serve.js")
        .replace("response.end(body)", ";(await import('node:fs')).writeFileSync('asked', '')");
    let running = run_steps(project, &[write("serve.js", &stalls)]).start();
    wait_until("the page is asked for", || project.has("asked"));
    assert!(runs(project, "serve.js") && runs(project, "chromedriver"));
    running
}

#[test]
fn a_daemon_that_a_step_started_ends_with_the_run() {
    let project = library();
    run_steps(&project, &[command("setsid sleep 600 >/dev/null 2>&1 & sleep 600 &")]).exits(0);
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn ctrl_c_ends_the_dev_server_and_the_browser() {
    let project = site(json!({}));
    let running = stuck_in_the_browser(&project);
    running.press_ctrl_c();
    assert_eq!(running.exits(130).report()["status"], "cancelled");
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn even_a_killed_run_leaves_no_process_and_can_be_undone() {
    let project = site(json!({}));
    let server = project.read("serve.js");
    stuck_in_the_browser(&project).kill();
    wait_until("all have ended", || project.processes().is_empty());
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.read("serve.js"), server);
}

#[test]
fn ctrl_c_ends_a_command_and_undo_covers_what_it_wrote() {
    let project = library();
    let running = run_steps(&project, &[command("trap '' INT TERM; touch half; sleep 600")]).start();
    wait_until("it has written", || project.has("half"));
    running.press_ctrl_c();
    assert_eq!(running.exits(130).report()["changedFiles"], json!(["half"]));
    assert_eq!(project.processes(), [""; 0]);
    project.frontagent(&["undo"]).exits(0);
    assert!(!project.has("half"));
}

#[test]
fn ctrl_c_does_not_wait_for_the_model() {
    let model = ScriptedModel::new([("plan", Reply::text("").after(|| wait_until("never", || false)))]);
    let project = library();
    let running = run(&project, &model).start();
    wait_until("the model is asked", || !model.labels().is_empty());
    running.press_ctrl_c();
    running.exits(130);
}
