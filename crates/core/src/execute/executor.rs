//! Running the steps that are due, and noting how each went.

use std::collections::BTreeMap;
use std::sync::Mutex;

use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_workspace::shell;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::actions::{relocate, run_command, use_tool};
use super::file::{FileJob, Writer, write_file};
use crate::context::Context;
use crate::failure::HealBrief;
use crate::lint::{FileWork, Install, LintedPlan, Work};
use crate::log::Note;
use crate::verify::Verification;
use crate::{Error, ErrorPolicy, Event, Server, Step, deliver, schedule};

/// Which steps of a plan are to run, and why.
#[derive(Clone, Copy)]
pub(crate) enum Stage<'a> {
    /// All that come before the checks.
    Change,
    Heal(&'a HealBrief),
    /// Those that wait for the checks to pass.
    Repository(&'a Verification),
}

/// A step that a heal may mend.
pub(crate) struct FailedStep {
    pub(crate) step: Step,
    pub(crate) error: String,
    /// All that its command printed, if the error doesn't hold it all.
    pub(crate) log: String,
}

/// What each step saw, by its id. A background command has an entry while it is up. None outlives this process.
#[derive(Default)]
pub(crate) struct StepOutputs(Mutex<BTreeMap<String, String>>);

pub(crate) struct Executor<'a> {
    context: &'a Context,
    plan: &'a LintedPlan,
    stage: Stage<'a>,
    writer: Option<&'a dyn Writer>,
    outputs: &'a StepOutputs,
    jobs: Semaphore,
    failure_logs: Mutex<BTreeMap<String, String>>,
}

impl<'a> Executor<'a> {
    pub(crate) fn new(
        context: &'a Context,
        plan: &'a LintedPlan,
        stage: Stage<'a>,
        writer: Option<&'a dyn Writer>,
        outputs: &'a StepOutputs,
    ) -> Self {
        let jobs = Semaphore::new(context.options.jobs.clamp(1, Semaphore::MAX_PERMITS));
        Self { context, plan, stage, writer, outputs, jobs, failure_logs: Mutex::default() }
    }

    /// Runs each step of the stage that is still to do, and that no failure blocks.
    pub(crate) async fn run(self) -> Result<Vec<FailedStep>, Error> {
        let Self { context, plan, .. } = self;
        let due = self.due_steps();
        if !due.contains(&true) {
            return Ok(Vec::new());
        }
        plan.promise_packages(&mut context.workspace.guard());
        for (index, work) in plan.work.iter().enumerate() {
            if let (Work::File(file), true) = (work, due[index]) {
                context.workspace.guard().promise(file.path.as_str(), file.exports.clone());
            }
        }
        let outcomes = schedule::run(&plan.prerequisites, |index| self.step_if(due[index], index)).await;
        context.workspace.drop_promises();

        let mut failed = Vec::new();
        for (index, outcome) in outcomes.into_iter().enumerate() {
            let id = plan.id(index);
            match outcome {
                _ if !due[index] => {}
                None => {
                    context.log.notice(format!("step `{id}` did not run, as one that it waits for failed"))?
                }
                Some(Err(Error::Failed(error))) => {
                    let log = locked(&self.failure_logs).remove(id).unwrap_or_default();
                    failed.push(FailedStep { step: plan.plan.steps[index].clone(), error, log });
                }
                Some(other) => other?,
            }
        }
        Ok(failed)
    }

    fn due_steps(&self) -> Vec<bool> {
        let plan = self.plan;
        let finished = self.context.log.progress().finished.clone();
        let outputs = locked(&self.outputs.0);
        let is_delivering = matches!(self.stage, Stage::Repository(_));
        let steps = 0..plan.work.len();
        let is_open =
            |step: usize| !finished.contains(plan.id(step)) && plan.waits_for_proof(step) == is_delivering;
        let is_needed_again = |step: usize| {
            plan.work[step].is_fleeting()
                && !is_delivering
                && !outputs.contains_key(plan.id(step))
                && steps.clone().any(|later| is_open(later) && plan.prerequisites[later].contains(&step))
        };
        steps.clone().map(|step| is_open(step) || is_needed_again(step)).collect()
    }

    async fn step_if(&self, is_due: bool, index: usize) -> Result<(), Error> {
        if !is_due {
            return Ok(());
        }
        let log = &self.context.log;
        let step = &self.plan.plan.steps[index];
        let step_id = step.id().to_owned();
        // It is held for the whole step. With one job, each file is then written with the earlier ones in sight.
        let _job = if self.plan.work[index].file().is_some() { self.jobs.acquire().await.ok() } else { None };
        log.emit(Event::StepStarted {
            step_id: step_id.clone(),
            action: step.action.clone(),
            target: step.target().to_owned(),
        })?;
        let outcome = Box::pin(self.perform(index)).await;
        log.emit(Event::StepFinished {
            step_id: step_id.clone(),
            error: outcome.as_ref().err().map(ToString::to_string),
        })?;

        let Err(Error::Failed(error)) = &outcome else { return outcome };
        match self.context.host.skills.for_action(&step.action).map(|skill| skill.on_error(step, error)) {
            Some(ErrorPolicy::Stop) => Err(Error::Stopped(error.clone())),
            Some(ErrorPolicy::Skip) => {
                self.keep_output(step, error.clone());
                log.note(Note::Waived { step_id })
            }
            _ => outcome,
        }
    }

    async fn perform(&self, index: usize) -> Result<(), Error> {
        let context = self.context;
        let step = &self.plan.plan.steps[index];
        match &self.plan.work[index] {
            Work::Nothing => Ok(()),
            Work::File(file) => write_file(context, &self.job_for(index, file), self.writer).await,
            work @ (Work::Move { .. } | Work::Delete(_)) => relocate(context, step, work).await,
            Work::Look(Server::File) => self.look(Server::File, step).await,
            _ if context.options.dry_run => {
                context.log.notice(format!("left out of a dry run: {} {}", step.action, step.target()))
            }
            Work::Look(server) => self.look(*server, step).await,
            Work::Tool { .. } => {
                let answer = use_tool(context, step, self.heal().is_some()).await?;
                self.keep_output(step, format!("{}:\n{}", step.action, answer.text));
                Ok(())
            }
            Work::Command { command, install } => self.command(step, command, install).await,
            Work::Git(git) => match self.stage {
                Stage::Repository(verification) => {
                    deliver::git_step(context, *git, &self.plan.plan, verification).await
                }
                _ => Err(Error::Failed(format!("{} must wait for the checks", step.action))),
            },
        }
    }

    /// A heal's steps were in no plan that the user approved.
    fn heal(&self) -> Option<&'a HealBrief> {
        if let Stage::Heal(heal) = self.stage { Some(heal) } else { None }
    }

    fn job_for(&self, index: usize, file: &'a FileWork) -> FileJob<'a> {
        let outputs = locked(&self.outputs.0);
        let earlier =
            self.plan.prerequisites[index].iter().filter_map(|earlier| outputs.get(self.plan.id(*earlier)));
        FileJob {
            file,
            plan: self.plan,
            heal: self.heal(),
            inputs: earlier.filter(|text| !text.is_empty()).cloned().collect(),
            is_the_users: self.heal().is_none() && self.context.options.plan.is_some(),
            is_early_test: false,
        }
    }

    async fn look(&self, server: Server, step: &Step) -> Result<(), Error> {
        let servers = &self.context.workspace.servers;
        let answer = servers.call_named(server, &step.action, Value::Object(step.params.clone())).await;
        let (text, _) = answer.map_err(|error| Error::Failed(format!("{} failed: {error}", step.action)))?;
        let mut lines: Vec<_> = text.lines().collect();
        if step.action == "search_code" {
            lines.retain(|line| !line.split(':').next().is_some_and(holds_secrets));
        }
        self.keep_output(step, format!("{} {}:\n{}", step.action, step.target(), lines.join("\n")));
        Ok(())
    }

    async fn command(&self, step: &Step, command: &RunCommand, install: &Install) -> Result<(), Error> {
        let state = run_command(self.context, step.id(), command, install, self.heal().is_some()).await?;
        if let Some(state) = state
            && let Some(why) = shell::failure(&command.command, &state)
        {
            let log = shell::whole_log(&self.context.workspace.servers, &state).await;
            if log.len() > why.len() {
                locked(&self.failure_logs).insert(step.id().to_owned(), log);
            }
            return Err(Error::Failed(why));
        }
        self.keep_output(step, String::new());
        Ok(())
    }

    fn keep_output(&self, step: &Step, text: String) {
        locked(&self.outputs.0).insert(step.id().to_owned(), text);
    }
}
