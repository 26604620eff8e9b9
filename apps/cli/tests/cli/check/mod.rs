//! `check`: the guard and the spec's rules.

mod bad_input;
mod command;
mod exports;
mod files;
mod fixes;
mod names;
mod resolution;
mod spec_code;
mod spec_files;

use frontagent_testkit::Project;
use serde_json::Value;

/// A file, its text, and a part of each error or warning that it must get, in order.
type Case<'c> = (&'c str, &'c str, &'c [&'c str]);

fn diagnostics(project: &Project) -> Vec<Value> {
    let report = project.frontagent(&["check", "--format", "json"]).exits_with_any(&[0, 1]).json();
    report["diagnostics"].as_array().unwrap().clone()
}

/// Writes the cases. No other file may get an error or a warning.
#[track_caller]
fn judge(project: &Project, cases: &[Case]) {
    cases.iter().for_each(|(file, text, _)| project.write(file, text));
    let mut found = diagnostics(project);
    found.retain(|found| found["severity"] != "note");
    let line = |found: &Value| {
        let [severity, rule, message, help] =
            ["severity", "rule", "message", "help"].map(|key| found[key].as_str().unwrap_or_default());
        format!("{severity} {rule}@{}: {message}; {help}", found["line"])
    };
    let mut wrong = Vec::new();
    for (file, _, expected) in cases {
        let got: Vec<_> =
            found.extract_if(.., |found| found["file"] == *file).map(|found| line(&found)).collect();
        if got.len() != expected.len() || got.iter().zip(*expected).any(|(got, part)| !got.contains(part)) {
            wrong.push(format!("{file}: expected {expected:?}, got {got:?}"));
        }
    }
    wrong.extend(found.iter().map(|found| format!("{}: unexpected {}", found["file"], line(found))));
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// The shop's real packages and configs, with no spec.
fn shop() -> Project {
    let project = Project::shop();
    std::fs::remove_file(project.path("sdd.yaml")).unwrap();
    project
}

/// Declares these packages and installs none.
fn declaring(packages: &[&str]) -> Project {
    let dependencies: serde_json::Map<_, _> =
        packages.iter().map(|name| (name.to_string(), "1".into())).collect();
    Project::with(&[("package.json", &serde_json::json!({ "dependencies": dependencies }).to_string())])
}

/// `fields` go into its package.json.
fn install(project: &Project, name: &str, fields: &str, files: &[(&str, &str)]) {
    let manifest = format!(
        r#"{{ "name": "{name}", "version": "1.0.0"{}{fields} }}"#,
        if fields.is_empty() { "" } else { "," }
    );
    project.write(&format!("node_modules/{name}/package.json"), manifest);
    files.iter().for_each(|(file, text)| project.write(&format!("node_modules/{name}/{file}"), text));
}
