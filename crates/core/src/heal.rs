//! Turning a failure into a fix, a bounded number of times.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use frontagent_mcp_kit::file::content_hash;
use frontagent_verify::Locator;
use frontagent_verify::limits::MAX_PROBLEMS;
use frontagent_workspace::Project;
use serde_json::json;

use crate::coder::Coder;
use crate::context::Context;
use crate::execute::{Executor, FailedStep, Stage, StepOutputs, Writer};
use crate::failure::{Failure, HealBrief};
use crate::lint::{self, LintedPlan, Origin, Work};
use crate::log::{Attempt, Note};
use crate::verify::{is_broken_import, old_diagnostics, uninstalled_packages};
use crate::{Diagnostic, Error, Event, Plan, Problem, Step};

/// The phase of a heal that is asked for steps which show the change.
const PROOF_PHASE: &str = "proof";
const IN_VAIN: &str = "The last fix did not help, so try another file or another approach.";
const IN_A_CIRCLE: &str = "The last fixes undid each other: the files are as they were before. Find one change that meets both needs.";

pub(crate) struct Healer<'a> {
    pub(crate) context: &'a Context,
    pub(crate) plan: &'a LintedPlan,
    pub(crate) coder: &'a mut Option<Box<dyn Coder>>,
    pub(crate) outputs: &'a StepOutputs,
}

impl Healer<'_> {
    /// Makes one attempt. An error ends the run.
    pub(crate) async fn heal(&mut self, failure: Failure) -> Result<(), Error> {
        let log = &self.context.log;
        let diffs = self.context.workspace.changes().await?.diffs;
        let fingerprint = content_hash(format!("{diffs:?}").as_bytes());
        let spent = log.progress().spent_attempts;
        let made = log.progress().attempts[spent..].to_vec();
        let can_install =
            made.is_empty() && failure.steps.is_empty() && !uninstalled_packages(self.context).is_empty();
        let limit =
            if self.coder.is_some() || can_install { self.context.options.max_recovery_attempts } else { 0 };
        if limit == 0 {
            return Err(Error::Failed(failure.headline));
        }
        if made.len() >= limit {
            return Err(ending(&failure, &format!("after {limit} of {limit} recovery attempts")));
        }
        let visits = made.iter().filter(|attempt| attempt.fingerprint == fingerprint).count();
        if visits >= 2 && made.len() >= 3 {
            return Err(ending(&failure, "after fixes that keep leading back to the same files"));
        }

        log.emit(Event::HealStarted {
            attempt: spent + made.len() + 1,
            limit: spent + limit,
            phase: failure.phase.clone(),
            failed_steps: failure.steps.clone(),
            problems: failure.problems.clone(),
        })?;
        log.note(Note::Fingerprint { hash: fingerprint })?;
        // The steps of a plan that the user gave are the user's, and no model may reword them.
        if let Some(index) = failure.acceptance_step
            && self.context.options.plan.is_none()
        {
            log.note(Note::FailedAcceptanceStep { index })?;
        }
        match self.finish_open_attempt(&failure).await {
            Err(Error::Stopped(why)) => {
                Err(Error::Stopped(format!("{}\nHealing stopped: {why}", failure.headline)))
            }
            outcome => outcome,
        }
    }

    /// Asks, once in a run, for steps that show the change. Returns whether there is something new to check.
    pub(crate) async fn ask_for_better_steps(&mut self) -> Result<bool, Error> {
        let has_asked =
            self.context.log.progress().attempts.iter().any(|attempt| attempt.phase == PROOF_PHASE);
        if has_asked || self.coder.is_none() {
            return Ok(false);
        }
        let headline =
            "the acceptance steps all held before the change too, so they prove nothing".to_owned();
        let problem = format!(
            "{headline}. Give them again in \"acceptance\", with one more that fails without the change"
        );
        let problems = vec![Problem::unplaced(problem)];
        match self
            .heal(Failure { headline, phase: PROOF_PHASE.to_owned(), problems, ..Failure::default() })
            .await
        {
            Ok(()) => Ok(true),
            // The run then ends as unverified, and not as failed.
            Err(Error::Failed(_) | Error::Stopped(_)) => Ok(false),
            Err(other) => Err(other),
        }
    }

    /// Finds a fix for the attempt that has begun, unless the journal has its plan, and runs what is left of it.
    pub(crate) async fn finish_open_attempt(&mut self, failure: &Failure) -> Result<(), Error> {
        let log = &self.context.log;
        let Some(attempt) = log.progress().open_attempt().cloned() else { return Ok(()) };
        let brief = Arc::new(self.brief_for(attempt, failure).await?);
        let event = match self.recover(brief, failure).await {
            Ok(()) => {
                let replaced_steps =
                    log.progress().open_attempt().map(|open| open.replacing.clone()).unwrap_or_default();
                Event::HealFinished { replaced_steps, error: None }
            }
            // A fix that can't be planned or written costs an attempt, not the run.
            Err(Error::Failed(why)) => Event::HealFinished { replaced_steps: Vec::new(), error: Some(why) },
            Err(other) => return Err(other),
        };
        log.emit(event)
    }

    async fn recover(&mut self, brief: Arc<HealBrief>, failure: &Failure) -> Result<(), Error> {
        let context = self.context;
        let steps = if let Some(journalled) = brief.attempt.plan.clone() {
            context.log.tell(&Event::PlanReady { plan: journalled.clone() });
            lint::lint_given(context, journalled).map_err(|error| Error::Failed(error.to_string()))?
        } else {
            let Some(steps) = self.find_fix(&brief, failure).await? else { return Ok(()) };
            context.log.emit(Event::PlanReady { plan: steps.plan.clone() })?;
            steps
        };
        let writer = self.coder.as_deref().map(|coder| coder as &dyn Writer);
        let failed = Executor::new(context, &steps, Stage::Heal(&brief), writer, self.outputs).run().await?;
        if failed.is_empty() {
            return Ok(());
        }
        Err(Error::Failed(errors_of(&failed)))
    }

    /// Returns the steps that are still to run, if the model hasn't done all through its tools.
    async fn find_fix(
        &mut self,
        brief: &Arc<HealBrief>,
        failure: &Failure,
    ) -> Result<Option<LintedPlan>, Error> {
        if let Some(steps) = plain_fix(self.context, brief) {
            return Ok(Some(steps));
        }
        let fix = self.coder.as_mut().ok_or(Error::NoModel)?.fix(brief.clone(), failure).await?;
        let planned = fix.submission.iter().flat_map(|submission| &submission.plan.work);
        let new_work: Vec<_> = fix.done.iter().chain(planned).collect();
        let mut replaced = Vec::new();
        // A failed step is tried again, unless the fix does its work or the model says that it is needless.
        for (index, work) in self.plan.work.iter().enumerate() {
            let id = self.plan.id(index).to_owned();
            let is_needless =
                fix.submission.as_ref().is_some_and(|submission| submission.replaces.contains(&id));
            if failure.steps.contains(&id)
                && (is_needless || new_work.iter().any(|new| does_the_same(work, new)))
            {
                replaced.push(id);
            }
        }
        self.context.log.note(Note::Replacing { steps: replaced })?;
        self.context.log.note(Note::Fixed { summary: self.context.secrets().hide(&fix.summary) })?;
        Ok(fix.submission.map(|submission| submission.plan))
    }

    async fn brief_for(&self, attempt: Attempt, failure: &Failure) -> Result<HealBrief, Error> {
        let changes = self.context.workspace.changes().await?;
        let unrelated = unrelated_files(self.context, &attempt, &changes.changed, failure);
        let progress = self.context.log.progress();
        let earlier = &progress.attempts[..progress.attempts.len() - 1];
        let recent = earlier.get(progress.spent_attempts..).unwrap_or_default();
        let has_same_files = |old: &Attempt| old.fingerprint == attempt.fingerprint;
        let mut warning = None;
        if recent.iter().any(has_same_files) && !recent.last().is_some_and(has_same_files) {
            warning = Some(IN_A_CIRCLE);
        } else if earlier.iter().any(|old| old.failure() == attempt.failure()) {
            warning = Some(IN_VAIN);
        }
        let mut waiting = Vec::new();
        for step in &self.plan.plan.steps {
            if !progress.finished.contains(step.id()) && !step.is_for_repository() {
                waiting.push(format!("{} [{}]", step.outline(), step.id()));
            }
        }
        Ok(HealBrief {
            acceptance: progress.acceptance(),
            attempt,
            changed: changes.changed,
            diffs: changes.diffs,
            warning,
            waiting,
            unrelated,
        })
    }
}

pub(crate) fn failure_of_steps(failed: &[FailedStep], project: &Project) -> Failure {
    let mut failure = Failure {
        headline: errors_of(failed),
        phase: failed
            .iter()
            .find_map(|failed| failed.step.phase.clone())
            .unwrap_or_else(|| "create".to_owned()),
        ..Failure::default()
    };
    for FailedStep { step, error, log } in failed {
        let mut problem = Locator::new(&project.root).locate(error);
        if let Some(path) = step.text("path")
            && problem.file.as_deref() != Some(path)
        {
            let after_path = error.split_once(&format!("{path}:")).map(|(_, rest)| rest);
            let line = after_path.and_then(|rest| rest.split(':').next()?.parse().ok());
            problem = Problem::in_file(path, line, problem.message);
        }
        failure.problems.push(problem);
        failure.steps.push(step.id().to_owned());
        if !log.is_empty() {
            failure.logs.push((format!("From `{}`", step.target()), log.clone()));
        }
    }
    failure.problems.truncate(MAX_PROBLEMS);
    failure
}

fn errors_of(failed: &[FailedStep]) -> String {
    failed.iter().map(|failed| failed.error.as_str()).collect::<Vec<_>>().join("\n")
}

fn ending(failure: &Failure, how: &str) -> Error {
    let joint = if failure.steps.is_empty() { " " } else { "\nIt still fails " };
    Error::Failed(format!("{}{joint}{how}", failure.headline))
}

fn does_the_same(old: &Work, new: &Work) -> bool {
    match (old, new) {
        (Work::File(old), Work::File(new)) => old.path == new.path,
        (Work::Command { command: old, install: was }, Work::Command { command: new, install: is }) => {
            old.command == new.command || was.is_all && is.is_all
        }
        _ => false,
    }
}

/// Returns the files with old errors that neither the run nor the failure has to do with.
fn unrelated_files(
    context: &Context,
    attempt: &Attempt,
    changed: &[String],
    failure: &Failure,
) -> BTreeSet<String> {
    let mut files = failure.old_faulty_files.clone();
    files.extend(old_diagnostics(context).into_iter().filter(Diagnostic::is_error).map(|found| found.file));
    for problem in &attempt.problems {
        // A failure in the browser may have its cause anywhere.
        let Some(blamed) = &problem.file else { return BTreeSet::new() };
        let imports = context.workspace.guard().outline(blamed).imports;
        files.retain(|file| {
            file != blamed && !imports.contains(file) && !problem.message.contains(file.as_str())
        });
    }
    files.retain(|file| !changed.contains(file));
    files
}

/// Two failures need no thought. Returns `None` if the same one has come before, as the plain way has then been tried.
fn plain_fix(context: &Context, brief: &HealBrief) -> Option<LintedPlan> {
    if brief.warning.is_some() || !brief.attempt.failed_steps.is_empty() {
        return None;
    }
    let plan = install_declared(context).or_else(|| mend_importers(&brief.attempt.problems))?;
    lint::lint(context, plan, Origin::Heal(brief)).ok()
}

fn install_declared(context: &Context) -> Option<Plan> {
    let packages = uninstalled_packages(context);
    if packages.is_empty() {
        return None;
    }
    let manager = context.workspace.scan().package_manager;
    // With CI set, pnpm would refuse to bring its lockfile up to date.
    let flags = if manager == "pnpm" { " --no-frozen-lockfile" } else { "" };
    let step = Step::new("run_command", json!({ "command": format!("{manager} install{flags}") }));
    Some(Plan::new(format!("Install {}", packages.join(", ")), vec![step]))
}

fn mend_importers(problems: &[Problem]) -> Option<Plan> {
    if !problems.iter().all(is_broken_import) {
        return None;
    }
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for problem in problems {
        by_file.entry(problem.file.as_ref()?).or_default().push(problem.message.as_str());
    }
    let mut steps = Vec::new();
    for (path, messages) in by_file {
        let description =
            format!("Follow the change to what it imports, and keep what it does. {}", messages.join(" "));
        steps.push(Step::new("apply_patch", json!({ "path": path, "codeDescription": description })));
    }
    Some(Plan::new("Mend the imports that the change broke", steps))
}
