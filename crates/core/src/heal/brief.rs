//! What an attempt at healing knows, and what it may not do.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::path::Path;

use frontagent_mcp_kit::file::is_lockfile;
use frontagent_mcp_kit::text::shorten;
use frontagent_verify::steps::Action;

use crate::generate::code_block;
use crate::journal::Attempt;
use crate::model::Room;
use crate::plan::{AcceptanceStep, LintedPlan, Work};
use crate::session::Session;
use crate::{Error, FileDiff};

const IN_VAIN: &str = "The last fix did not help, so try another file or another approach.";
const IN_A_CIRCLE: &str = "The last fixes undid each other: the files are as they were before. Find one change that meets both needs.";

pub(crate) struct HealBrief {
    pub(crate) attempt: Attempt,
    /// All that the run has changed so far.
    diffs: Vec<FileDiff>,
    /// Each earlier attempt in a line.
    pub(crate) earlier: Vec<String>,
    /// Why the approach must change, if it must.
    pub(crate) warning: Option<&'static str>,
    pub(crate) acceptance: Vec<AcceptanceStep>,
    /// The steps of the plan that haven't finished.
    pub(crate) waiting: Vec<String>,
    /// Files whose errors are older than the run, and have nothing to do with this failure.
    unrelated: BTreeSet<String>,
}

impl Session {
    pub(super) async fn brief_for(&self, attempt: Attempt, plan: &LintedPlan) -> Result<HealBrief, Error> {
        let (diffs, acceptance, failure) =
            (self.diffs().await?, self.current_acceptance(&plan.plan), attempt.failure());
        let mut unrelated = self.old_faulty_files();
        let involved = diffs
            .iter()
            .map(|file| &file.path)
            .chain(attempt.problems.iter().flat_map(|problem| &problem.file));
        for file in involved {
            unrelated.remove(file);
        }
        for file in attempt.problems.iter().flat_map(|problem| &problem.file) {
            let imports = self.guard().outline(file).imports;
            unrelated.retain(|old| !imports.contains(old));
        }
        // A failure in the browser may have its cause anywhere.
        unrelated.retain(|file| {
            !failure.contains(file.as_str()) && attempt.problems.iter().all(|problem| problem.file.is_some())
        });

        let progress = self.progress();
        let earlier = &progress.attempts[..progress.attempts.len().saturating_sub(1)];
        let is_circle = progress
            .fingerprints
            .split_last()
            .is_some_and(|(now, before)| before.contains(now) && before.last() != Some(now));
        let is_repeat = earlier.iter().any(|old| old.failure() == failure);
        let waiting = plan
            .plan
            .steps
            .iter()
            .filter(|step| !progress.finished.contains(step.id()) && !step.is_for_repository());
        Ok(HealBrief {
            earlier: earlier.iter().map(recounted).collect(),
            warning: if is_circle { Some(IN_A_CIRCLE) } else { is_repeat.then_some(IN_VAIN) },
            waiting: waiting.map(|step| format!("{} [{}]", step.outline(), step.id())).collect(),
            attempt,
            diffs,
            acceptance,
            unrelated,
        })
    }
}

fn recounted(attempt: &Attempt) -> String {
    let failure = shorten(attempt.failure().lines().next().unwrap_or_default(), 200);
    let fix = attempt.plan.as_ref().map_or("no plan".to_owned(), |plan| {
        format!(
            "{} ({})",
            plan.summary,
            plan.steps.iter().map(|step| step.target()).collect::<Vec<_>>().join(", ")
        )
    });
    let error = attempt
        .error
        .as_ref()
        .map(|error| format!(" It failed: {}", shorten(&error.replace('\n', " "), 400)));
    format!("For `{failure}`: {fix}.{}", error.unwrap_or_default())
}

impl HealBrief {
    /// The new files that its failed steps were to write.
    pub(crate) fn unwritten(&self, root: &Path) -> Vec<&str> {
        let blamed = self.attempt.problems.iter().filter_map(|problem| problem.file.as_deref());
        let has_failed_steps = !self.attempt.failed_steps.is_empty();
        blamed.filter(|path| has_failed_steps && !root.join(path).exists()).collect()
    }

    pub(crate) fn id_prefix(&self) -> String {
        format!("heal{}-", self.attempt.number)
    }

    pub(crate) fn changed(&self) -> Vec<String> {
        self.diffs.iter().map(|file| file.path.clone()).collect()
    }

    /// Whether the failure is that this file's own step didn't get it written.
    pub(crate) fn is_still_to_write(&self, path: &str) -> bool {
        !self.attempt.failed_steps.is_empty()
            && self.attempt.problems.iter().any(|problem| problem.file.as_deref() == Some(path))
    }

    /// Where the failure shows, then where it may have come from.
    pub(crate) fn suspects(&self) -> Vec<String> {
        self.attempt
            .problems
            .iter()
            .filter_map(|problem| problem.file.clone())
            .chain(self.changed())
            .collect()
    }

    /// The diffs of files that were there before the run. A new file is better shown whole.
    pub(crate) fn changes_for_prompt(&self, room: &mut Room) -> String {
        let edits = self.diffs.iter().filter(|file| {
            !file.diff.is_empty() && !file.diff.starts_with("@@ -0,0") && !is_lockfile(&file.path)
        });
        let blocks = edits.map(|file| format!("\n{}:\n{}", file.path, code_block("a.diff", &file.diff)));
        let blocks: String = blocks.filter(|block| room.admits(block)).collect();
        if blocks.is_empty() { blocks } else { format!("What the run has changed so far:{blocks}") }
    }

    /// Faults for the planner.
    pub(crate) fn objections(&self, work: &[Work], acceptance: &[AcceptanceStep]) -> Vec<String> {
        let strays =
            work.iter().filter_map(Work::file).filter(|file| self.unrelated.contains(file.path.as_str()));
        let mut faults: Vec<_> = strays
            .map(|file| format!("leave {} alone: its errors are older than the task", file.path))
            .collect();
        if let Some(lost) = self.first_lost_step(acceptance) {
            faults.push(format!("the acceptance step `{lost}` must stay, in its order; make it hold"));
        }
        faults
    }

    /// Only the expectation that failed may be reworded, and then into one of the same kind.
    fn first_lost_step(&self, revised: &[AcceptanceStep]) -> Option<&AcceptanceStep> {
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
                return Some(old);
            }
        }
        None
    }
}
