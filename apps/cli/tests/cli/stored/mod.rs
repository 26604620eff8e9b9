//! What FrontAgent stored in a project, in version 1 of each format, opens whole.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};

use crate::fixtures::*;

/// After a run that healed, one that failed halfway, and a skill's candidate that awaits promotion.
fn format_1() -> Project {
    let project = Project::with(&[]);
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/stored/format-1.tar.gz");
    assert!(project.command("tar").args(["-xzf", archive, "-C", ".."]).status().unwrap().success());
    project
}

#[test]
fn its_runs_are_shown_resumed_and_undone() {
    let project = format_1();
    let runs = project.frontagent(&["runs", "--json"]).exits(0).json()["runs"].take();
    assert_eq!([0, 1].map(|at| runs[at]["status"].as_str().unwrap()), ["failed", "succeeded"]);
    let shown = project.frontagent(&["show", runs[1]["runId"].as_str().unwrap()]).exits(0).stdout;
    for part in ["+export const b = 1", "-export const total = price * 2", "Passed build"] {
        assert_has(&shown, part);
    }

    project.write("../again", "");
    project.frontagent(&["resume", "--yes"]).exits(0);
    assert_eq!((project.read("log"), project.read("last.txt")), ("one\ntwo\n".into(), "Last\n".into()));
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.read("log"), "one\n");
    project.frontagent(&["undo"]).exits(0);
    assert_eq!((project.read("src/main.ts"), project.read("old.txt")), (MAIN.into(), "Old\n".into()));
    assert!(!["log", "last.txt", "src/b.ts", "notes"].iter().any(|path| project.has(path)));
}

#[test]
fn its_lessons_and_its_spec_still_rule_a_run() {
    let project = format_1();
    let model = ScriptedModel::new([("plan", plan(&[write("a.txt", "a")]))]);
    run(&project, &model).exits(0);
    assert_has(model.prompt("plan"), "npm run build");
    project.write("src/bad.ts", "eval('1')\n");
    assert_has(project.frontagent(&["check"]).exits(1).stdout, "eval");
}

#[test]
fn its_candidate_is_promoted_on_the_stored_cases() {
    let project = format_1();
    let benchmark = || project.frontagent(&["skill", "benchmark", "pricing-audit"]).exits(0).stdout;
    assert_has(benchmark(), "4 of 8 cases pass");
    let candidates = project.path(".frontagent/skill-lab/pricing-audit/candidates");
    let candidate = candidates.read_dir().unwrap().next().unwrap().unwrap().file_name();
    project.frontagent(&["skill", "promote", "pricing-audit", candidate.to_str().unwrap()]).exits(0);
    assert_has(benchmark(), "8 of 8 cases pass");
}

#[test]
fn its_config_stays_trusted() {
    let (project, trusted) = (format_1(), "../config/frontagent/trusted.json");
    project.write(trusted, project.read(trusted).replace("/app", project.root().to_str().unwrap()));
    let model = chatting(&[&[running("echo hello you")]]);
    assert_lacks(project.frontagent(&["chat", "Do it"]).model(&model).exits(0).stderr, "trusted");
    assert_eq!(model.last("chat").results()[0].trim(), "hello you");
}

#[test]
fn its_team_works_in_order() {
    let project = format_1();
    let model = ScriptedModel::new([
        ("team security", Reply::text("Mind the prices")),
        ("team coder", Reply::calls(&[creating("src/d.ts", "export const d = 1\n")])),
        ("team coder", Reply::text("Done")),
    ]);
    run(&project, &model).args(&["--team", "--no-verify"]).exits(3);
    assert_has(model.prompt("team security"), "Name the risks.");
    assert_has(model.prompt("team coder"), "Mind the prices");
    assert!(project.has("src/d.ts"));
}
