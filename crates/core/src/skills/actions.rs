//! The rules that come with each action.

use frontagent_workspace::is_test_file;

use super::traits::{ActionSkill, ErrorPolicy};
use crate::Step;

pub(super) struct BuiltIn {
    name: &'static str,
    /// Arguments that must be there, as text.
    required: &'static [&'static str],
    on_error: ErrorPolicy,
}

/// A look that finds nothing has still told something. A commit that a hook refuses is the user's to judge.
pub(super) const BUILT_IN: [BuiltIn; 12] = [
    BuiltIn { name: "action.create_file", required: &["path"], on_error: ErrorPolicy::Heal },
    BuiltIn { name: "action.apply_patch", required: &["path"], on_error: ErrorPolicy::Heal },
    BuiltIn { name: "action.move_file", required: &["from", "to"], on_error: ErrorPolicy::Heal },
    BuiltIn { name: "action.delete_file", required: &["path"], on_error: ErrorPolicy::Heal },
    BuiltIn { name: "action.run_command", required: &["command"], on_error: ErrorPolicy::Heal },
    BuiltIn { name: "action.read_file", required: &["path"], on_error: ErrorPolicy::Skip },
    BuiltIn { name: "action.list_directory", required: &[], on_error: ErrorPolicy::Skip },
    BuiltIn { name: "action.search_code", required: &[], on_error: ErrorPolicy::Skip },
    BuiltIn { name: "action.browser_navigate", required: &["url"], on_error: ErrorPolicy::Heal },
    BuiltIn { name: "action.git_commit", required: &[], on_error: ErrorPolicy::Stop },
    BuiltIn { name: "action.git_push", required: &[], on_error: ErrorPolicy::Stop },
    BuiltIn { name: "action.open_pull_request", required: &[], on_error: ErrorPolicy::Stop },
];

impl ActionSkill for BuiltIn {
    fn name(&self) -> &str {
        self.name
    }

    fn action(&self) -> &str {
        self.name.trim_start_matches("action.")
    }

    fn check(&self, step: &Step) -> Result<(), String> {
        let missing =
            self.required.iter().find(|key| step.text(key).is_none_or(|text| text.trim().is_empty()));
        missing.map_or(Ok(()), |key| Err(format!("{} needs a `{key}` in its params", step.action)))
    }

    fn guidance(&self, step: &Step) -> String {
        match self.action() == "create_file" && is_test_file(step.target()) {
            true => {
                "Import the test functions from the project's test runner. Each test must be able to fail."
                    .to_owned()
            }
            false => String::new(),
        }
    }

    fn on_error(&self, _: &Step, _: &str) -> ErrorPolicy {
        self.on_error
    }
}
