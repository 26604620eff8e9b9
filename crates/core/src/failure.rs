//! What has failed, what an attempt at healing knows of it, and what that attempt may not do.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::path::PathBuf;

use frontagent_verify::steps::{Action, Step as AcceptanceStep};

use crate::log::Attempt;
use crate::{FileDiff, Problem};

/// All that went wrong in one pass of the steps or of the checks.
#[derive(Default)]
pub(crate) struct Failure {
    /// The run ends with these words if no heal helps.
    pub(crate) headline: String,
    pub(crate) phase: String,
    /// The ids of the steps that failed. With none, it is a check that did.
    pub(crate) steps: Vec<String>,
    /// The place in its list of the acceptance step that doesn't hold.
    pub(crate) acceptance_step: Option<usize>,
    pub(crate) problems: Vec<Problem>,
    /// A script's whole output or a page's stacks, each with its title.
    pub(crate) logs: Vec<(String, String)>,
    /// PNG files, each with its caption.
    pub(crate) screenshots: Vec<(String, PathBuf)>,
    /// The files in which a script finds only errors that are older than the run.
    pub(crate) old_faulty_files: BTreeSet<String>,
}

#[derive(Default)]
pub(crate) struct HealBrief {
    pub(crate) attempt: Attempt,
    /// The files that the run has changed so far.
    pub(crate) changed: Vec<String>,
    pub(crate) diffs: Vec<FileDiff>,
    /// Why the approach must change, if it must.
    pub(crate) warning: Option<&'static str>,
    pub(crate) acceptance: Vec<AcceptanceStep>,
    /// Each step of the plan that hasn't finished, in a line.
    pub(crate) waiting: Vec<String>,
    /// The files whose errors are older than the run, and have nothing to do with this failure.
    pub(crate) unrelated: BTreeSet<String>,
}

impl HealBrief {
    pub(crate) fn id_prefix(&self) -> String {
        format!("heal{}-", self.attempt.number)
    }

    /// Whether the project has changed since this attempt began.
    pub(crate) fn is_outdated_by(&self, diffs: &[FileDiff]) -> bool {
        let parts = |file: &FileDiff| (file.path.clone(), file.diff.clone());
        self.diffs.iter().map(parts).ne(diffs.iter().map(parts))
    }

    /// Whether the failure is that this file's own step didn't get it written.
    pub(crate) fn is_still_to_write(&self, path: &str) -> bool {
        !self.attempt.failed_steps.is_empty()
            && self.attempt.problems.iter().any(|problem| problem.file.as_deref() == Some(path))
    }

    /// Returns the files in which the failure shows, then those that it may have come from.
    pub(crate) fn suspects(&self) -> Vec<String> {
        let blamed = self.attempt.problems.iter().filter_map(|problem| problem.file.clone());
        blamed.chain(self.changed.iter().cloned()).collect()
    }

    pub(crate) fn objection_to_file(&self, path: &str) -> Option<String> {
        if !self.unrelated.contains(path) {
            return None;
        }
        Some(format!("leave {path} alone: its errors are older than the task"))
    }

    /// Only the expectation that failed may be reworded, and then into one of the same kind.
    pub(crate) fn objection_to_steps(&self, revised: &[AcceptanceStep]) -> Option<String> {
        if revised.is_empty() {
            return None;
        }
        let mut revised = revised.iter();
        for (index, old) in self.acceptance.iter().enumerate() {
            if !old.action.is_expectation() && !matches!(old.action, Action::Feature(_)) {
                continue;
            }
            let may_be_reworded = self.attempt.failed_acceptance_step == Some(index);
            let stands_for_it = |new: &AcceptanceStep| {
                new.action == old.action
                    || may_be_reworded && discriminant(&new.action) == discriminant(&old.action)
            };
            if !revised.any(stands_for_it) {
                return Some(format!("the acceptance step `{old}` must stay, in its order; make it hold"));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn steps(json: Value) -> Vec<AcceptanceStep> {
        frontagent_verify::steps::parse(&serde_json::from_value::<Vec<_>>(json).unwrap()).unwrap()
    }

    #[test]
    fn a_heal_may_reword_only_the_expectation_that_failed() {
        let mut brief = HealBrief {
            acceptance: steps(json!([{ "click": "Add" }, { "expect": "One" }, { "expect": "Two" }])),
            ..HealBrief::default()
        };
        brief.attempt.failed_acceptance_step = Some(1);
        for (revised, is_refused) in [
            (json!([{ "click": "Buy" }, { "expect": "1" }, { "expect": "Two" }]), false),
            (json!([{ "expect": "One" }, { "expect": "2" }]), true),
            (json!([{ "expectNo": "One" }, { "expect": "Two" }]), true),
            (json!([{ "expect": "Two" }]), true),
        ] {
            assert_eq!(brief.objection_to_steps(&steps(revised.clone())).is_some(), is_refused, "{revised}");
        }
    }
}
