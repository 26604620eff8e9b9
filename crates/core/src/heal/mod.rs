//! Turning a failure into recovery steps, a bounded number of times.

mod brief;
mod mend;

pub(crate) use brief::HealBrief;
use frontagent_mcp_kit::file::content_hash;
use frontagent_verify::limits::MAX_PROBLEMS;
use frontagent_verify::located;

use crate::execute::{FailedStep, Stage};
use crate::journal::Note;
use crate::plan::{AcceptanceStep, Brief, LintedPlan, Work};
use crate::project::Project;
use crate::session::Session;
use crate::verify::Verification;
use crate::{Check, CheckOutcome, Error, Event, Plan, Problem};

/// The phase of a heal that is asked for steps which show the change.
const PROOF_PHASE: &str = "proof";

pub(crate) struct Failure {
    /// What the run ends with if no heal helps.
    headline: String,
    phase: String,
    steps: Vec<String>,
    acceptance_step: Option<usize>,
    problems: Vec<Problem>,
}

impl Failure {
    /// It is named after the first check that failed, and has the problems of all. `None` if none did.
    pub(crate) fn of_checks(verification: &Verification) -> Option<Self> {
        let (headline, phase) = match verification.with(CheckOutcome::Failed)?.check {
            Check::Browser => ("the page fails".to_owned(), "browser"),
            Check::Acceptance => ("an acceptance step doesn't hold".to_owned(), "browser"),
            Check::Tests => ("the tests fail".to_owned(), "verify"),
            check => (
                format!("the {} fails", check.name()),
                if check > Check::Browser { "browser" } else { "verify" },
            ),
        };
        let problems = verification.results.iter().flat_map(|result| &result.problems);
        Some(Self {
            headline,
            phase: phase.to_owned(),
            steps: Vec::new(),
            acceptance_step: verification.evidence.failed_step,
            problems: problems.take(MAX_PROBLEMS).cloned().collect(),
        })
    }

    fn of_idle_steps() -> Self {
        let headline =
            "the acceptance steps all held before the change too, so they prove nothing".to_owned();
        let problem = format!(
            "{headline}. Give them again in \"acceptance\", with one more that fails without the change"
        );
        Self {
            headline,
            phase: PROOF_PHASE.to_owned(),
            steps: Vec::new(),
            acceptance_step: None,
            problems: vec![Problem::unplaced(problem)],
        }
    }

    pub(crate) fn of_steps(failed: &[FailedStep], project: &Project) -> Self {
        let problem = |FailedStep { step, error }: &FailedStep| {
            let problem = located(error, &project.root);
            match step.text("path").filter(|path| problem.file.as_deref() != Some(path)) {
                Some(path) => {
                    let line = error
                        .split_once(&format!("{path}:"))
                        .and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
                    Problem::in_file(path, line, problem.message)
                }
                None => problem,
            }
        };
        Self {
            headline: failed.iter().map(|failed| failed.error.as_str()).collect::<Vec<_>>().join("\n"),
            phase: failed
                .iter()
                .find_map(|failed| failed.step.phase.clone())
                .unwrap_or_else(|| "create".to_owned()),
            steps: failed.iter().map(|failed| failed.step.id().to_owned()).collect(),
            acceptance_step: None,
            problems: failed.iter().take(MAX_PROBLEMS).map(problem).collect(),
        }
    }

    fn ending(&self, how: &str) -> String {
        match self.steps.is_empty() || how.is_empty() {
            true => format!("{} {how}", self.headline).trim_end().to_owned(),
            false => format!("{}\nIt still fails {how}", self.headline),
        }
    }
}

impl Session {
    /// One attempt. The error ends the run.
    pub(crate) async fn heal(&self, plan: &LintedPlan, failure: Failure) -> Result<(), Error> {
        let fingerprint = content_hash(format!("{:?}", self.diffs().await?).as_bytes());
        let (made, spent, visits) = {
            let progress = self.progress();
            (
                progress.attempts.len(),
                progress.spent_attempts,
                progress.fingerprints.iter().filter(|old| **old == fingerprint).count(),
            )
        };
        let can_heal = self.model.is_some()
            || made == spent && failure.steps.is_empty() && !self.uninstalled_packages().is_empty();
        let limit = if can_heal { self.options.max_recovery_attempts } else { 0 };
        if made - spent >= limit {
            let how = if limit == 0 {
                String::new()
            } else {
                format!("after {limit} of {limit} recovery attempts")
            };
            return Err(Error::Failed(failure.ending(&how)));
        }
        if visits >= 2 && made - spent >= 3 {
            return Err(Error::Failed(
                failure.ending("after fixes that keep leading back to the same files"),
            ));
        }
        self.ledger.note(Note::Fingerprint { hash: fingerprint })?;
        self.emit(Event::HealStarted {
            attempt: made + 1,
            limit: spent + limit,
            phase: failure.phase.clone(),
            failed_steps: failure.steps.clone(),
            problems: failure.problems.clone(),
        })?;
        // The steps of a plan that the user gave are the user's, and no model may reword them.
        if let Some(index) = failure.acceptance_step
            && self.options.plan.is_none()
        {
            self.ledger.note(Note::FailedAcceptanceStep { index })?;
        }
        self.finish_open_attempt(plan).await.map_err(|error| match error {
            Error::Stopped(why) => Error::Stopped(format!("{}\nHealing stopped: {why}", failure.headline)),
            other => other,
        })
    }

    /// Asks the planner, once in a run, for steps that show the change. Returns whether there is something new to check.
    pub(crate) async fn ask_for_better_steps(&self, plan: &LintedPlan) -> Result<bool, Error> {
        let has_asked = self.progress().attempts.iter().any(|attempt| attempt.phase == PROOF_PHASE);
        if has_asked || self.model.is_none() {
            return Ok(false);
        }
        match self.heal(plan, Failure::of_idle_steps()).await {
            Ok(()) => Ok(true),
            // The run then ends as unverified, and not as failed.
            Err(Error::Failed(_) | Error::Stopped(_)) => Ok(false),
            Err(other) => Err(other),
        }
    }

    /// Plans the attempt that has begun, unless the journal has its plan, and runs what is left of it.
    pub(crate) async fn finish_open_attempt(&self, plan: &LintedPlan) -> Result<(), Error> {
        let Some(attempt) = self.progress().open_attempt().cloned() else { return Ok(()) };
        let brief = self.brief_for(attempt, plan).await?;
        let (replaced_steps, error) = match self.recover(plan, &brief).await {
            Ok(replaced) => (replaced, None),
            // A fix that can't be planned or written costs an attempt, not the run.
            Err(Error::Failed(why)) => (Vec::new(), Some(why)),
            Err(other) => return Err(other),
        };
        self.emit(Event::HealFinished { replaced_steps, error })
    }

    /// Returns the failed steps that need not be tried again.
    async fn recover(&self, plan: &LintedPlan, brief: &HealBrief) -> Result<Vec<String>, Error> {
        let fix = match brief.attempt.plan.clone() {
            Some(journalled) => {
                self.ledger.tell(&Event::PlanReady { plan: journalled.clone() });
                self.lint_again(journalled).map_err(|error| Error::Failed(error.to_string()))?
            }
            None => {
                let (fix, said) = match self.plain_fix(brief) {
                    Some(fix) => (fix, Vec::new()),
                    None => self
                        .request_plan(&Brief::Heal(brief))
                        .await
                        .map(|drafted| (drafted.plan, drafted.replaces))?,
                };
                let is_compact = self.model.as_ref().is_some_and(|model| model.is_compact());
                self.ledger.note(Note::Replacing {
                    steps: replaced(plan, &brief.attempt.failed_steps, &fix, &said, is_compact),
                })?;
                self.emit(Event::PlanReady { plan: fix.plan.clone() })?;
                fix
            }
        };
        let errors: Vec<_> =
            self.execute(&fix, Stage::Heal(brief)).await?.into_iter().map(|failed| failed.error).collect();
        if !errors.is_empty() {
            return Err(Error::Failed(errors.join("\n")));
        }
        Ok(self.progress().open_attempt().map(|attempt| attempt.replacing.clone()).unwrap_or_default())
    }

    /// The plan's, unless a heal has mended them.
    pub(crate) fn current_acceptance(&self, plan: &Plan) -> Vec<AcceptanceStep> {
        let progress = self.progress();
        let mut fixes = progress.attempts.iter().filter_map(|attempt| attempt.plan.as_ref());
        fixes.rfind(|fix| !fix.acceptance.is_empty()).unwrap_or(plan).acceptance_steps()
    }
}

/// A failed step is tried again, unless the fix does its work or the planner says that it is needless.
fn replaced(
    plan: &LintedPlan,
    failed: &[String],
    fix: &LintedPlan,
    said: &[String],
    is_compact: bool,
) -> Vec<String> {
    let does_the_same = |old: &Work, new: &Work| match (old, new) {
        (Work::File(old), Work::File(new)) => old.path == new.path,
        (Work::Command { command: old, install: was }, Work::Command { command: new, install: is }) => {
            // A small model has no way to say so.
            old.command == new.command || was.is_all && is.is_all || is_compact
        }
        _ => false,
    };
    let steps = (0..plan.work.len()).filter(|step| failed.iter().any(|id| id == plan.id(*step)));
    let is_replaced = |step: &usize| {
        said.iter().any(|id| id == plan.id(*step))
            || fix.work.iter().any(|new| does_the_same(&plan.work[*step], new))
    };
    steps.filter(is_replaced).map(|step| plan.id(step).to_owned()).collect()
}
