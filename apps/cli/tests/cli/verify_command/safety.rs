//! Whatever becomes of `verify`, the project is as it was and no process is left.

use std::time::Duration;

use frontagent_testkit::wait_until;

use super::*;

fn project_with_staged_and_unstaged_work() -> Project {
    let scripts = json!({ "dev": "node serve.js .", "build": "mkdir -p dist && cp *.html dist && sleep 1", "preview": "node serve.js dist" });
    let project = app(&[("package.json", &json!({ "type": "module", "scripts": scripts }).to_string())]);
    project.write("index.html", page("<h1>Staged</h1>"));
    project.git("add index.html");
    project.write("index.html", page("<h1>Edited</h1>"));
    project.write("new.html", page("<h1>Untracked</h1>"));
    project
}

#[test]
fn killed_at_any_point_it_leaves_the_tree_and_git_as_they_were_and_no_process() {
    let project = project_with_staged_and_unstaged_work();
    // That holds every file of `.git` too.
    let before = project.contents();
    for milliseconds in [20, 80, 300, 1_000, 2_500, 4_000] {
        let running = verify(&project).args(&["--fresh"]).start();
        std::thread::sleep(Duration::from_millis(milliseconds));
        running.kill();
        wait_until("no process is left", || project.processes().is_empty());
        assert!(project.contents() == before && !project.has("dist"), "after {milliseconds} ms");
    }
    verify(&project).exits(0);
    assert!(project.contents() == before);
}

#[test]
fn ctrl_c_ends_it_with_130_and_no_process() {
    let project = project_with_staged_and_unstaged_work();
    let running = verify(&project).start();
    wait_until("it serves", || project.processes().iter().any(|line| line.contains("serve.js")));
    running.press_ctrl_c();
    running.exits(130);
    wait_until("no process is left", || project.processes().is_empty());
}
