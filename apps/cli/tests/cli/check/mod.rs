//! `check`: the guard and the spec's rules.

mod bad_input;
mod command;
mod fixes;
mod rules;

use frontagent_testkit::{Case, Project, assert_findings};
use serde_json::Value;

fn diagnostics(project: &Project) -> Vec<Value> {
    let report = project.frontagent(&["check", "--format", "json"]).exits_with_any(&[0, 1]).json();
    report["diagnostics"].as_array().unwrap().clone()
}

/// Writes the cases. No other file may get an error or a warning.
#[track_caller]
fn judge(project: &Project, cases: &[Case]) {
    for (file, text, _) in cases {
        project.write(file, text);
    }
    assert_findings(diagnostics(project), cases);
}
