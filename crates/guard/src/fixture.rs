//! What the tests beside each rule share: they write files, and say what the guard must find in each.

use std::sync::Arc;

use frontagent_sdd::{Spec, find_spec};
use frontagent_testkit::{Case, Project, assert_findings};
use serde_json::{Value, json};

use crate::Guard;

/// Writes the cases and checks the whole project. No other file may get an error or a warning.
#[track_caller]
pub(crate) fn judge(project: &Project, cases: &[Case]) {
    for (file, text, _) in cases {
        project.write(file, text);
    }
    assert_findings(diagnostics(project), cases);
}

/// All that the guard says of the project, as `check --format json` would print it.
pub(crate) fn diagnostics(project: &Project) -> Vec<Value> {
    let spec = match find_spec(project.root()) {
        Some(file) => Spec::load(&file).unwrap(),
        None => Spec::default(),
    };
    let guard = Guard::new(project.root(), Arc::new(spec));
    guard.check(&guard.sources()).iter().map(|found| json!(found)).collect()
}

/// A project with this `sdd.yaml`, which declares React and axios.
pub(crate) fn with_spec(spec: &str) -> Project {
    let project = Project::declaring(&["react", "axios"]);
    project.write("sdd.yaml", spec);
    project
}

/// A project with this major version of Tailwind installed, and nothing that sets it up.
pub(crate) fn with_tailwind(version: u32) -> Project {
    let project = Project::declaring(&["tailwindcss"]);
    project.link_test_package(&format!("tailwindcss{version}"), "tailwindcss");
    project
}
