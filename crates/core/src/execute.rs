//! Carrying out the steps of a linted plan.

use std::collections::BTreeMap;
use std::sync::Mutex;

use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::shell::RunCommand;
use serde_json::Value;
use tokio::sync::Semaphore;

use crate::generate::FileJob;
use crate::plan::{LintedPlan, Work};
use crate::session::Session;
use crate::{ApprovalRequest, Error, Event, command, schedule};

struct Execution<'a> {
    session: &'a Session,
    plan: &'a LintedPlan,
    /// What these steps are to heal.
    failure: Option<&'a str>,
    jobs: Semaphore,
    /// What each step that only looked has seen.
    seen: Mutex<BTreeMap<usize, String>>,
}

impl Session {
    /// Runs every step that can run, then fails with the first step that failed.
    pub(crate) async fn execute(&self, plan: &LintedPlan, failure: Option<&str>) -> Result<(), Error> {
        for work in &plan.work {
            match work {
                Work::File(file) => self.guard().promise(file.path.as_str(), file.exports.clone()),
                Work::Command { installs, .. } => {
                    installs.iter().flatten().for_each(|package| self.guard().promise_package(package))
                }
                Work::Look(_) => {}
            }
        }
        let jobs = Semaphore::new(self.options.jobs.clamp(1, Semaphore::MAX_PERMITS));
        let execution = Execution { session: self, plan, failure, jobs, seen: Mutex::default() };
        let outcomes = schedule::run(&plan.prerequisites, |step| execution.step(step)).await;
        self.guard().reset();
        for (step, _) in outcomes.iter().enumerate().filter(|(_, outcome)| outcome.is_none()) {
            self.notice(format!("step `{}` did not run, as one that it waits for failed", plan.id(step)))?;
        }
        outcomes.into_iter().flatten().collect()
    }
}

impl Execution<'_> {
    async fn step(&self, index: usize) -> Result<(), Error> {
        let (session, step, step_id) =
            (self.session, &self.plan.plan.steps[index], self.plan.id(index).to_owned());
        // Held for the whole step: with one job, each file is then written with the earlier ones in sight.
        let _job = if self.plan.work[index].file().is_some() { self.jobs.acquire().await.ok() } else { None };
        session.emit(Event::StepStarted {
            step_id: step_id.clone(),
            action: step.action.clone(),
            target: step.target().to_owned(),
        })?;
        let outcome = match &self.plan.work[index] {
            Work::File(file) => {
                let seen = self.plan.prerequisites[index]
                    .iter()
                    .filter_map(|earlier| locked(&self.seen).get(earlier).cloned())
                    .collect();
                session
                    .produce_file(&FileJob {
                        step_id: &step_id,
                        file,
                        plan: self.plan,
                        failure: self.failure,
                        seen,
                    })
                    .await
            }
            Work::Command { command, .. } => self.command(command).await,
            Work::Look(server) => {
                let text = session
                    .servers
                    .call_named(*server, &step.action, Value::Object(step.params.clone()))
                    .await;
                let text = text.map_err(|error| Error::Failed(format!("{} failed: {error}", step.action)));
                text.map(|text| {
                    drop(
                        locked(&self.seen)
                            .insert(index, format!("{} {}:\n{text}", step.action, step.target())),
                    )
                })
            }
        };
        session
            .emit(Event::StepFinished { step_id, error: outcome.as_ref().err().map(ToString::to_string) })?;
        outcome
    }

    async fn command(&self, command: &RunCommand) -> Result<(), Error> {
        let (session, line) = (self.session, &command.command);
        if self.failure.is_some() {
            session
                .require_approval(&format!("`{line}`"), ApprovalRequest::Command { command: line.clone() })
                .await?;
        }
        let ran = session.run_command(&session.disk_turn().await, command.clone()).await?;
        let reverted = ran.reverted.map(|why| format!("`{line}` was undone: {why}"));
        reverted.or_else(|| command::failure(line, &ran.state)).map_or(Ok(()), |why| Err(Error::Failed(why)))
    }
}
