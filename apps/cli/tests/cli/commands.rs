//! `check`'s output, and `doctor`.

use frontagent_testkit::{Project, ScriptedModel, assert_has};
use serde_json::json;

use crate::fixtures::*;

#[test]
fn check_reports_to_programs_and_to_people() {
    let project = library();
    project.write("src/nav.ts", "\nimport { prize } from './lib/price'\n");
    let expected = json!([{
        "rule": "missing-export", "severity": "error", "file": "src/nav.ts", "line": 2, "column": 10,
        "message": "src/lib/price.ts has no export `prize`", "help": "did you mean `price`?",
    }]);
    assert_eq!(
        project.frontagent(&["check", "--format", "json"]).exits(1).json(),
        json!({ "files": 4, "diagnostics": expected })
    );
    assert_has(
        project.frontagent(&["-C", "../app", "check"]).exits(1).stdout,
        "2 | import { prize } from './lib/price'\n  |          ^^^^^",
    );
    project.frontagent(&["check", "src/lib", "src/main.ts"]).exits(0);
    assert_has(project.frontagent(&["check", "src/absent.ts"]).exits(2).stderr, "src/absent.ts");
}

#[test]
fn a_broken_spec_stops_everything_and_names_its_line() {
    let project = library();
    project.write("sdd.yaml", "modification_rules:\n  protected_files:\n    - { a: b }\n");
    assert_has(project.frontagent(&["check"]).exits(2).stderr, "sdd.yaml:3:");
    assert_has(run_steps(&project, &[write("a", "a")]).exits(2).stderr, "sdd.yaml:3:");
}

#[test]
fn doctor_tries_each_part_and_says_how_to_mend_it() {
    let (project, model) = (library(), ScriptedModel::new([]));
    let healthy = project.frontagent(&["doctor", "--json"]).model(&model).exits(0).json();
    let names: Vec<_> = healthy["checks"].as_array().unwrap().iter().map(|check| &check["name"]).collect();
    assert_eq!(
        names,
        ["model", "node", "project", "app", "mcp-file", "mcp-shell", "mcp-web", "browser", "sandbox"]
    );
    assert_eq!(healthy["checks"][8]["status"], "ok");

    let sick = project.frontagent(&["doctor"]).env("CHROME_PATH", "no-such-browser").exits(1).stdout;
    assert_has(&sick, "Problem model: no model is configured");
    assert_has(&sick, "Problem browser: CHROME_PATH");
}

#[test]
fn doctor_names_an_old_node_a_browser_that_ends_at_once_and_a_sandbox_that_fails() {
    let (project, model) = (library(), ScriptedModel::new([]));
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let doctor = || project.frontagent(&["doctor"]).model(&model).env("PATH", &path);
    project.write_program("bin/bwrap", "echo 'No permissions to create new namespace' >&2; exit 1");
    let notes = doctor().exits(0).stdout;
    assert_has(&notes, "Note sandbox: bwrap needs user namespaces");
    assert_has(&notes, "No permissions to create new namespace");

    project.write_program("bin/node", "echo v20.9.0");
    project.write_program("bin/old-chrome", "echo libnss3 is missing >&2");
    let sick = doctor().env("CHROME_PATH", "old-chrome").exits(1).stdout;
    assert_has(&sick, "Problem node: v20.9.0 is too old. Get 20.19 or later");
    assert_has(&sick, "Its last words: libnss3 is missing");
}

#[test]
fn completions_are_printed_for_a_shell() {
    let project = Project::with(&[]);
    assert_has(project.frontagent(&["completions", "zsh"]).exits(0).stdout, "#compdef frontagent");
    assert_has(project.frontagent(&["completions", "cmd"]).exits(2).stderr, "bash");
}
