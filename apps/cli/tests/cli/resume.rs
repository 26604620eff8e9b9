//! Going on after a crash, a failure or a stop.

use std::time::Duration;

use frontagent_testkit::{Cli, Project, Reply, ScriptedModel, assert_has, wait_until};
use serde_json::{Value, json};

use crate::fixtures::*;

fn resume(project: &Project) -> Cli {
    project.frontagent(&["resume", "--yes", "--json"])
}

/// Files side by side, commands that must not run twice, a move, a refusal by the gate, and a heal.
fn eventful() -> (Project, ScriptedModel) {
    let project = library();
    project.write(".frontagent/lessons.md", "- build: `echo built > built; ! grep -qs BAD src/c.ts`");
    let module = |name: &str| Reply::file(&format!("export const {name} = 1"));
    let moved = json!({ "action": "move_file", "params": { "from": "log", "to": "notes/log" } });
    let steps = [
        create("src/a.ts", &["a"]),
        create("src/b.ts", &["b"]),
        create("src/c.ts", &["c"]),
        command("echo one >> log; sleep 0.05; echo two >> log"),
        moved,
        change("src/main.ts"),
    ];
    // Applied twice, it would show.
    let grows = "<<<<<<< SEARCH\nexport const total = price * 2\n=======\n// Grown\nexport const total = price * 2\n>>>>>>> REPLACE";
    let model = ScriptedModel::new([
        ("plan", plan(&steps)),
        ("code a", module("a")),
        ("code b", Reply::file("export * from './nowhere'")),
        ("repair b", module("b")),
        ("code c", Reply::file("export const c = 'BAD'")),
        ("code main", Reply::text(grows)),
        ("heal", plan(&[change("src/c.ts"), command("echo healed >> notes/log")])),
        ("code heal1-c", module("c")),
    ]);
    (project, model)
}

/// The requests that the journal shows to be done with.
fn finished_requests(project: &Project) -> Vec<String> {
    let shown = project.frontagent(&["show", "--json"]).exits(0);
    let events: Vec<Value> =
        shown.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let plans = events
        .iter()
        .filter(|event| event["type"] == "plan_ready")
        .zip(["plan", "heal"])
        .map(|(_, label)| label.to_owned());
    let written = events.iter().filter(|event| event["type"] == "file_written");
    let written = written.flat_map(|event| {
        ["code", "repair"].map(|purpose| format!("{purpose} {}", event["stepId"].as_str().unwrap()))
    });
    plans.chain(written).collect()
}

#[test]
fn killed_at_fifty_points_a_run_resumes_to_the_same_tree_and_asks_for_nothing_finished() {
    let (project, model) = eventful();
    let events = run(&project, &model)
        .exits(0)
        .events()
        .iter()
        .filter(|event| event["type"] != "model_progress")
        .count();
    let unbroken = project.contents();
    assert_eq!(project.read("notes/log"), "one\ntwo\nhealed\n");

    let mut seed = 1_u64;
    let mut killed_midway = 0;
    for point in 0..50 {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let (after, delay) = (
            1 + point * (events - 3) / 50,
            Duration::from_micros((seed >> 33) % [500, 4_000, 40_000][point % 3]),
        );
        let (project, model) = eventful();
        let before = project.contents();
        run(&project, &model).start().kill_after(after, delay);
        killed_midway += usize::from(
            project.frontagent(&["runs", "--json"]).exits(0).json()["runs"][0]["status"] != "succeeded",
        );
        let (finished, asked) = (finished_requests(&project), model.labels().len());

        resume(&project).model(&model).exits(0);
        let at = format!("killed {delay:?} after event {after}");
        assert_eq!(project.contents(), unbroken, "{at}");
        let again: Vec<_> =
            model.labels().split_off(asked).into_iter().filter(|label| finished.contains(label)).collect();
        assert_eq!(again, [""; 0], "{at}");
        project.frontagent(&["undo"]).exits(0);
        assert_eq!(project.contents(), before, "{at}");
    }
    assert!(killed_midway >= 45, "only {killed_midway} runs were cut short");
}

#[test]
fn what_the_user_changed_after_the_crash_stays_and_what_the_command_had_written_goes() {
    for way_on in [&["resume", "--yes"][..], &["undo"]] {
        let project = library();
        ["gone", "old-name", "old-folder/file"].iter().for_each(|file| project.write(file, "Mine"));
        let running =
            run_steps(&project, &[command("rm -f gone; echo half >> log; test -e ../again || sleep 600")])
                .start();
        wait_until("it has written", || project.has("log"));
        running.kill();
        wait_until("its servers have ended", || project.processes().is_empty());
        std::thread::sleep(Duration::from_millis(50));
        project.write("src/main.ts", "// Mine\n");
        for (from, to) in [("old-name", "new-name"), ("old-folder", "new-folder")] {
            std::fs::rename(project.path(from), project.path(to)).unwrap();
        }
        project.write("../again", "");

        let told = project.frontagent(way_on).exits(0).stderr;
        assert_has(&told, "was cut short, so its changes were taken back: gone, log");
        assert_has(&told, "new-folder/file, new-name, old-folder/file, old-name, src/main.ts");
        assert_eq!(
            std::fs::read_to_string(project.path("log")).ok().as_deref(),
            (way_on[0] == "resume").then_some("half\n")
        );
        project.frontagent(&["undo"]).exits_with_any(&[0, 2]);
        assert_eq!(project.read("src/main.ts"), "// Mine\n");
        assert!(!project.has("old-name") && !project.has("old-folder"));
        assert!(["gone", "new-name", "new-folder/file"].iter().all(|file| project.has(file)));
    }
}

#[test]
fn a_command_that_was_cut_short_counts_once_and_takes_nothing_of_a_later_run() {
    for is_killed in [true, false] {
        let project = library();
        let running =
            run_steps(&project, &[command("echo one >> log; test -e ../again || sleep 600")]).start();
        wait_until("it has written", || project.has("log"));
        if is_killed {
            running.kill();
        } else {
            running.press_ctrl_c();
            running.exits(130);
        }
        let first = project.frontagent(&["runs", "--json"]).exits(0).json()["runs"][0]["runId"].clone();
        run_steps(&project, &[write("later", "second")]).exits(0);
        project.write("../again", "");
        assert_eq!(
            resume(&project).args(&[first.as_str().unwrap()]).exits(0).report()["changedFiles"],
            json!(["log"])
        );
        assert_eq!([project.read("log"), project.read("later")], ["one\n", "second"]);
    }
}

#[test]
fn an_install_that_was_cut_short_starts_from_nothing() {
    let project = Project::with(&[("package.json", r#"{ "dependencies": { "tiny": "1" } }"#)]);
    let install =
        "mkdir -p node_modules/tiny; echo part >> node_modules/tiny/index.js; test -e ../again || sleep 600";
    project.write_program("install.sh", install);
    project.write(".frontagent/lessons.md", "- install: `./install.sh`");
    let running = run_steps(&project, &[write("a.txt", "a")]).start();
    wait_until("it has begun", || project.has("node_modules/tiny/index.js"));
    running.kill();
    project.write("../again", "");
    resume(&project).exits(0);
    assert_eq!(project.read("node_modules/tiny/index.js"), "part\n");
}

#[test]
fn a_failed_run_goes_on_from_its_failed_step_and_is_approved_again() {
    let project = library();
    run_steps(&project, &[command("echo once >> log"), command("cat ../ready"), write("last.txt", "done")])
        .exits(1);
    project.write("../ready", "");
    assert_has(project.frontagent(&["resume"]).exits(1).stderr, "pass --yes");
    assert_eq!(resume(&project).exits(0).report()["changedFiles"], json!(["last.txt", "log"]));
    assert_has(project.frontagent(&["resume"]).exits(0).stderr, "has already succeeded");
    assert_eq!(project.read("log"), "once\n");
    project.frontagent(&["undo"]).exits(0);
    assert_has(resume(&project).exits(2).stderr, "was undone");
    assert_has(resume(&library()).exits(2).stderr, "no run yet");
}

#[test]
fn errors_from_before_the_run_are_still_the_only_old_ones_after_a_crash() {
    let project = library();
    project.write("package.json", r#"{ "scripts": { "typecheck": "! grep -hs 'error TS' src/*.txt" } }"#);
    project.write("src/old.txt", "src/main.ts(1,1): error TS1: old\n");
    let steps = [
        write("src/new.txt", "src/main.ts(2,1): error TS2: new\n"),
        command("test -e ../again || (touch ../again; sleep 600)"),
    ];
    let running = run_steps(&project, &steps).start();
    wait_until("it waits", || project.has("../again"));
    running.kill();
    assert_eq!(resume(&project).exits(1).check("types").1, "src/main.ts(2,1): error TS2: new");
}

#[test]
fn the_budget_is_a_hard_stop_and_a_larger_one_goes_on() {
    let project = library();
    let model = ScriptedModel::new([("code", Reply::file("export {}"))]);
    let steps: Vec<_> = (0..20).map(|number| create(&format!("f{number}.ts"), &[])).collect();
    let stopped = run_steps(&project, &steps)
        .model(&model)
        .args(&["--budget", "2000", "--context-tokens", "4096"])
        .exits(1);
    assert_has(&stopped.stderr, "the budget of 2000 tokens is reached");
    let requests = model.requests();
    assert!((1..=18).contains(&requests.len()), "{}", requests.len());
    assert!(
        requests.iter().all(|request| request.body["max_tokens"].as_u64().is_some_and(|cap| cap < 2_000))
    );

    let usage =
        resume(&project).model(&model).args(&["--budget", "90000"]).exits(0).report()["usage"].clone();
    assert_eq!((&usage["requests"], &usage["inputTokens"]), (&json!(20), &json!(2_000)));
}

#[test]
fn two_runs_in_one_project_cannot_interleave() {
    let project = library();
    let first = run_steps(
        &project,
        &[write("a", "first"), command("touch ../waiting; until test -e ../go; do sleep 0.05; done")],
    )
    .start();
    wait_until("the first is at work", || project.has("../waiting"));
    for second in
        [run_steps(&project, &[write("a", "second")]), resume(&project), project.frontagent(&["undo"])]
    {
        assert_has(second.exits(1).stderr, "another run is at work");
    }
    assert_has(project.frontagent(&["runs"]).exits(0).stdout, "running");
    project.write("../go", "");
    first.exits(0);
    assert_eq!(project.read("a"), "first");
    run_steps(&project, &[write("a", "second")]).exits(0);
}
