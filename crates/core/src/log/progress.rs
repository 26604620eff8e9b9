//! How far a run has come, as its journal's events add up.

use std::collections::BTreeSet;

use frontagent_verify::steps::Step as AcceptanceStep;
use serde_json::{Map, Value};

use super::note::{Baseline, Note};
use crate::{Check, CheckOutcome, Event, Passage, Plan, Problem, RunOptions, RunReport, Usage};

#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) options: Option<RunOptions>,
    pub(crate) plan: Option<Plan>,
    pub(crate) has_started_project: bool,
    pub(crate) baseline: Option<Baseline>,
    /// These steps need not run again.
    pub(crate) finished: BTreeSet<String>,
    moved_by_calls: Vec<(String, String)>,
    pub(crate) attempts: Vec<Attempt>,
    /// So many were made before the run last ended. A run that failed gets as many again.
    pub(crate) spent_attempts: usize,
    /// What the roles of a team that have finished have handed on.
    pub(crate) handed: Vec<Handed>,
    /// The checks whose old failures a role has said must all go.
    pub(crate) must_pass: Vec<Check>,
    /// The tests have been seen to fail.
    pub(crate) have_tests_failed: bool,
    /// A role is at work on what the checks sent back.
    is_role_mending: bool,
    /// What each search of the team's knowledge found, best first. The task's own search is the first.
    pub(crate) searches: Vec<Vec<Passage>>,
    /// The skills, and files of skills, that the model has loaded.
    pub(crate) loaded_skills: BTreeSet<String>,
    pub(crate) usage: Usage,
    pub(crate) branch: Option<String>,
    pub(crate) pull_request: Option<String>,
    pub(crate) report: Option<RunReport>,
}

/// One round of healing.
#[derive(Clone, Default)]
pub(crate) struct Attempt {
    pub(crate) number: usize,
    pub(crate) phase: String,
    /// It stands for all that the run had changed when this began.
    pub(crate) fingerprint: String,
    pub(crate) failed_steps: Vec<String>,
    pub(crate) failed_acceptance_step: Option<usize>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) plan: Option<Plan>,
    /// The fix, in a line.
    pub(crate) summary: String,
    pub(crate) replacing: Vec<String>,
    pub(crate) is_over: bool,
    /// Why its own steps failed.
    pub(crate) error: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Handed {
    pub(crate) role: String,
    pub(crate) text: String,
    pub(crate) acceptance: Vec<Map<String, Value>>,
    pub(crate) tests: Vec<String>,
}

impl Progress {
    pub(super) fn apply(&mut self, event: &Event) {
        match event.clone() {
            Event::RunResumed { .. } => {
                self.report = None;
                // What failed then may pass now, so a heal with no plan to finish gives way to the checks.
                self.attempts.pop_if(|attempt| !attempt.is_over && attempt.plan.is_none());
                self.spent_attempts = self.spent_attempts.min(self.attempts.len());
            }
            Event::ModelReplied { usage, .. } => self.usage += usage,
            Event::Retrieved { passages, .. } => self.searches.push(passages),
            Event::Looked { how, target, found: true } if how == "load_skill" => {
                self.loaded_skills.insert(target);
            }
            Event::PlanReady { plan } => match self.open_attempt_mut() {
                Some(attempt) => {
                    attempt.summary.clone_from(&plan.summary);
                    attempt.plan = Some(plan);
                }
                None => self.plan = Some(plan),
            },
            Event::ProjectStarted { .. } => self.has_started_project = true,
            Event::FileWritten { step_id, .. }
            | Event::CommandFinished { step_id: Some(step_id), succeeded: true, .. }
            | Event::StepFinished { step_id, error: None } => {
                self.finished.insert(step_id);
            }
            Event::HealStarted { attempt, phase, failed_steps, problems, .. } => {
                self.attempts.push(Attempt {
                    number: attempt,
                    phase,
                    failed_steps,
                    problems,
                    ..Attempt::default()
                });
            }
            Event::HealFinished { replaced_steps, error } => {
                self.finished.extend(replaced_steps);
                if let Some(attempt) = self.attempts.last_mut() {
                    attempt.is_over = true;
                    attempt.error = error;
                }
            }
            Event::CheckFinished { result, .. } if result.check == Check::Tests => {
                self.have_tests_failed |=
                    matches!(result.outcome, CheckOutcome::Failed | CheckOutcome::FailedBefore);
            }
            Event::RoleStarted { round, .. } => self.is_role_mending = round > 1,
            Event::RoleFinished { role, text, tests, acceptance } => {
                self.handed.push(Handed { role, text, acceptance, tests });
            }
            Event::Committed { branch, .. } => self.branch = Some(branch),
            Event::PullRequestReady { url, .. } => self.pull_request = Some(url),
            Event::RunFinished(report) => {
                self.spent_attempts = self.attempts.len();
                self.report = Some(*report);
            }
            _ => {}
        }
    }

    pub(super) fn note(&mut self, note: Note) {
        match (note, self.open_attempt_mut()) {
            (Note::Journal { options, .. }, _) => self.options = Some(*options),
            (Note::Baseline(baseline), _) => self.baseline = Some(*baseline),
            (Note::MustPass { checks }, _) => self.must_pass.extend(checks),
            (Note::Moved { from, to }, _) => self.moved_by_calls.push((from, to)),
            (Note::Waived { step_id }, _) => {
                self.finished.insert(step_id);
            }
            (Note::FailedAcceptanceStep { index }, Some(attempt)) => {
                attempt.failed_acceptance_step = Some(index)
            }
            (Note::Fingerprint { hash }, Some(attempt)) => attempt.fingerprint = hash,
            (Note::Replacing { steps }, Some(attempt)) => attempt.replacing = steps,
            (Note::Fixed { summary }, Some(attempt)) => attempt.summary = summary,
            (_, None) => {}
        }
    }

    /// Whether the work in hand is to make a check pass.
    pub(crate) fn is_mending(&self) -> bool {
        self.is_role_mending || self.open_attempt().is_some()
    }

    /// Returns the attempt that has begun and not ended.
    pub(crate) fn open_attempt(&self) -> Option<&Attempt> {
        self.attempts.last().filter(|attempt| !attempt.is_over)
    }

    /// Returns the plan's acceptance steps, unless a heal has corrected them.
    pub(crate) fn acceptance(&self) -> Vec<AcceptanceStep> {
        self.last_plan_with_acceptance().map(Plan::acceptance_steps).unwrap_or_default()
    }

    /// Returns the same steps as they were given.
    pub(crate) fn acceptance_json(&self) -> Vec<Map<String, Value>> {
        self.last_plan_with_acceptance().map(|plan| plan.acceptance.clone()).unwrap_or_default()
    }

    fn last_plan_with_acceptance(&self) -> Option<&Plan> {
        let fixes = self.attempts.iter().flat_map(|attempt| &attempt.plan);
        self.plan.iter().chain(fixes).rfind(|plan| !plan.acceptance.is_empty())
    }

    /// Returns each file or folder that the run has moved, with its new path.
    pub(crate) fn moves(&self) -> Vec<(&str, &str)> {
        let fixes = self.attempts.iter().flat_map(|attempt| &attempt.plan);
        let mut moves = Vec::new();
        for step in self.plan.iter().chain(fixes).flat_map(|plan| &plan.steps) {
            if step.action == "move_file" && self.finished.contains(step.id()) {
                moves.extend(step.text("from").zip(step.text("to")));
            }
        }
        moves.extend(self.moved_by_calls.iter().map(|(from, to)| (from.as_str(), to.as_str())));
        moves
    }

    fn open_attempt_mut(&mut self) -> Option<&mut Attempt> {
        self.attempts.last_mut().filter(|attempt| !attempt.is_over)
    }
}

impl Attempt {
    pub(crate) fn failure(&self) -> String {
        Problem::all_in_words(&self.problems)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(events: &[Event]) -> Progress {
        let mut progress = Progress::default();
        for event in events {
            progress.apply(event);
        }
        progress
    }

    #[test]
    fn a_resumed_run_finishes_a_heal_only_if_that_has_its_plan() {
        let heal = Event::HealStarted {
            attempt: 1,
            limit: 3,
            phase: String::new(),
            failed_steps: vec![],
            problems: vec![],
        };
        let resumed = Event::RunResumed {
            run_id: String::new(),
            task: String::new(),
            model: None,
            finished_steps: vec![],
        };
        assert!(after(&[heal.clone(), resumed.clone()]).attempts.is_empty());
        assert!(after(&[heal, Event::PlanReady { plan: Plan::default() }, resumed]).open_attempt().is_some());
    }
}
