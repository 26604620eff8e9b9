//! Carrying out the steps of a linted plan.

use frontagent_mcp_kit::file::{DeleteFile, MoveFile};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_verify::shell;
use serde_json::Value;
use tokio::sync::Semaphore;

use crate::checkpoint::{Ending, undone};
use crate::generate::{Author, FileJob, Surroundings};
use crate::heal::HealBrief;
use crate::journal::Note;
use crate::plan::{Fault, LintedPlan, Origin, Work};
use crate::session::Session;
use crate::tool_servers::ToolAnswer;
use crate::verify::Verification;
use crate::{Error, ErrorPolicy, Event, Plan, Server, Step, schedule};

/// Which steps of a plan, and why.
#[derive(Clone, Copy)]
pub(crate) enum Stage<'a> {
    /// All that come before the checks.
    Change,
    Heal(&'a HealBrief),
    /// The one step that stands for an agent's call.
    Call(Author),
    /// Those that wait for the checks to pass.
    Repository(&'a Verification),
}

/// One that a heal may mend.
pub(crate) struct FailedStep {
    pub(crate) step: Step,
    pub(crate) error: String,
}

struct Execution<'a> {
    session: &'a Session,
    plan: &'a LintedPlan,
    stage: Stage<'a>,
    surroundings: Surroundings,
    jobs: Semaphore,
}

impl Session {
    /// Runs each step of the stage that is still to do, and that no failure blocks.
    pub(crate) async fn execute(
        &self,
        plan: &LintedPlan,
        stage: Stage<'_>,
    ) -> Result<Vec<FailedStep>, Error> {
        let due = self.due_steps(plan, stage);
        if !due.contains(&true) {
            return Ok(Vec::new());
        }
        plan.promise_packages(&mut self.guard());
        for file in plan.work.iter().zip(&due).filter(|(_, due)| **due).filter_map(|(work, _)| work.file()) {
            self.guard().promise(file.path.as_str(), file.exports.clone());
        }
        let jobs = Semaphore::new(self.options.jobs.clamp(1, Semaphore::MAX_PERMITS));
        let execution = Execution { session: self, plan, stage, surroundings: Surroundings::default(), jobs };
        let start = async |step: usize| if due[step] { execution.step(step).await } else { Ok(()) };
        let outcomes = schedule::run(&plan.prerequisites, &start).await;
        self.rescan();

        let mut failed = Vec::new();
        for (index, outcome) in outcomes.into_iter().enumerate().filter(|(index, _)| due[*index]) {
            match outcome {
                None => self.notice(format!(
                    "step `{}` did not run, as one that it waits for failed",
                    plan.id(index)
                ))?,
                Some(Err(Error::Failed(error))) => {
                    failed.push(FailedStep { step: plan.plan.steps[index].clone(), error })
                }
                Some(other) => other?,
            }
        }
        Ok(failed)
    }

    /// Lints and runs an agent's call, and returns what it has to show.
    pub(crate) async fn execute_call(&self, step: Step, author: Author) -> Result<String, Error> {
        let refusal = |faults: Vec<String>| Error::Failed(faults.join("\n"));
        let plan = self
            .lint(Plan::new("", vec![step]), &Origin::Model)
            .map_err(|faults| refusal(faults.into_iter().map(Fault::into_text).collect()))?;
        let invented = self.invented_by(&plan).await?;
        if !invented.is_empty() {
            return Err(refusal(invented));
        }
        let (surroundings, jobs) = (Surroundings::default(), Semaphore::new(1));
        let execution =
            Execution { session: self, plan: &plan, stage: Stage::Call(author), surroundings, jobs };
        Box::pin(execution.perform(0)).await?;
        Ok(locked(&self.seen).remove(plan.id(0)).unwrap_or_default())
    }

    fn due_steps(&self, plan: &LintedPlan, stage: Stage) -> Vec<bool> {
        let (finished, seen) = (self.progress().finished.clone(), locked(&self.seen));
        let steps = 0..plan.work.len();
        let is_open = |step: usize| {
            !finished.contains(plan.id(step))
                && plan.waits_for_proof(step) == matches!(stage, Stage::Repository(_))
        };
        let is_needed_again = |step: usize| {
            plan.work[step].is_fleeting()
                && !matches!(stage, Stage::Repository(_))
                && !seen.contains_key(plan.id(step))
                && steps.clone().any(|later| is_open(later) && plan.prerequisites[later].contains(&step))
        };
        steps.clone().map(|step| is_open(step) || is_needed_again(step)).collect()
    }
}

impl Execution<'_> {
    async fn step(&self, index: usize) -> Result<(), Error> {
        let (session, step, work) = (self.session, &self.plan.plan.steps[index], &self.plan.work[index]);
        // Held for the whole step: with one job, each file is then written with the earlier ones in sight.
        let _job = if work.file().is_some() { self.jobs.acquire().await.ok() } else { None };
        let (step_id, action, target) = (step.id().to_owned(), step.action.clone(), step.target().to_owned());
        session.emit(Event::StepStarted { step_id: step_id.clone(), action, target })?;
        let outcome = Box::pin(self.perform(index)).await;
        let error = outcome.as_ref().err().map(ToString::to_string);
        session.emit(Event::StepFinished { step_id: step_id.clone(), error })?;

        let Err(Error::Failed(error)) = &outcome else { return outcome };
        match session.host.skills.for_action(&step.action).map(|skill| skill.on_error(step, error)) {
            Some(ErrorPolicy::Stop) => Err(Error::Stopped(error.clone())),
            Some(ErrorPolicy::Skip) => {
                locked(&session.seen).insert(step_id.clone(), error.clone());
                session.ledger.note(Note::Waived { step_id })
            }
            _ => outcome,
        }
    }

    async fn perform(&self, index: usize) -> Result<(), Error> {
        let (session, step, work) = (self.session, &self.plan.plan.steps[index], &self.plan.work[index]);
        match (work, self.stage) {
            (Work::File(file), stage) => {
                let seen = locked(&session.seen).clone();
                let seen = self.plan.prerequisites[index]
                    .iter()
                    .filter_map(|earlier| seen.get(self.plan.id(*earlier)).cloned());
                let heal = if let Stage::Heal(heal) = stage { Some(heal) } else { None };
                let seen = seen.filter(|text| !text.is_empty()).collect();
                session
                    .produce_file(&FileJob {
                        author: if let Stage::Call(author) = stage { author } else { Author::Plan },
                        file,
                        plan: self.plan,
                        heal,
                        seen,
                        surroundings: &self.surroundings,
                    })
                    .await
            }
            (Work::Nothing, _) => Ok(()),
            (Work::Look(Server::File), _) => self.look(Server::File, step).await,
            _ if session.options.dry_run => self.rehearse(step, work),
            (Work::Look(server), _) => self.look(*server, step).await,
            (Work::Tool { .. }, _) => self.custom_tool(step).await,
            (Work::Command { command, install }, _)
                if install.is_all
                    && let Some(venue) = &session.host.venue =>
            {
                session.install_at(&**venue, step.id(), &command.command, install).await
            }
            (Work::Command { command, .. }, _) => self.command(step, command).await,
            (Work::Move { .. } | Work::Delete(_), _) => self.relocate(step, work).await,
            (Work::Git(git), Stage::Repository(verification)) => {
                session.git_step(*git, &self.plan.plan, verification).await
            }
            (Work::Git(_), _) => Err(Error::Failed(format!("{} must wait for the checks", step.action))),
        }
    }

    async fn look(&self, server: Server, step: &Step) -> Result<(), Error> {
        let text =
            self.session.servers.call_named(server, &step.action, Value::Object(step.params.clone())).await;
        let text = text.map_err(|error| Error::Failed(format!("{} failed: {error}", step.action)))?;
        let is_secret =
            |line: &&str| line.split(':').next().is_some_and(frontagent_mcp_kit::file::holds_secrets);
        let lines: Vec<_> =
            text.lines().filter(|line| step.action != "search_code" || !is_secret(line)).collect();
        locked(&self.session.seen).insert(
            step.id().to_owned(),
            format!("{} {}:\n{}", step.action, step.target(), lines.join("\n")),
        );
        Ok(())
    }

    async fn custom_tool(&self, step: &Step) -> Result<(), Error> {
        if let Stage::Heal(_) | Stage::Call(_) = self.stage {
            self.session.approve_tool(step).await?;
        }
        let ToolAnswer { text, images } = self.session.use_custom_tool(step).await?;
        if let Stage::Call(_) = self.stage {
            locked(&self.session.seen_images).insert(step.id().to_owned(), images);
        }
        let title =
            if let Stage::Call(_) = self.stage { String::new() } else { format!("{}:\n", step.action) };
        locked(&self.session.seen).insert(step.id().to_owned(), title + &text);
        Ok(())
    }

    async fn command(&self, step: &Step, command: &RunCommand) -> Result<(), Error> {
        let (session, line) = (self.session, &command.command);
        if let Stage::Heal(_) | Stage::Call(_) = self.stage {
            let folder =
                command.working_directory.as_ref().map(|folder| format!("cd {} && ", shell::quoted(folder)));
            session.approve_command(&format!("{}{line}", folder.unwrap_or_default())).await?;
        }
        let ran = session.run_command(&session.disk_turn().await, Some(step.id()), command.clone()).await?;
        undone(&format!("`{line}`"), ran.reverted)?;
        shell::failure(line, &ran.state).map_or(Ok(()), |why| Err(Error::Failed(why)))?;
        let output = if let Stage::Call(_) = self.stage { ran.state.output } else { String::new() };
        locked(&session.seen).insert(step.id().to_owned(), output);
        Ok(())
    }

    /// Watched as a command is, since a folder may hold any file that the spec has a rule for.
    async fn relocate(&self, step: &Step, work: &Work) -> Result<(), Error> {
        let (session, what) = (
            self.session,
            format!(
                "{} {}{}",
                step.action,
                step.target(),
                step.text("to").map(|to| format!(" to {to}")).unwrap_or_default()
            ),
        );
        session
            .approve_edit(
                what.replacen("move_file", "Move", 1).replacen("delete_file", "Delete", 1),
                String::new(),
            )
            .await?;
        let turn = session.disk_turn().await;
        session.begin_command(&turn, Some(step.id()), &what).await?;
        let answer = match work {
            Work::Move { from, to, overwrite } => {
                let (from, to, overwrite) = (from.to_string(), to.to_string(), *overwrite);
                session
                    .servers
                    .call(MoveFile { from, to, overwrite, batch: session.batch(), ..MoveFile::default() })
                    .await
            }
            _ => {
                let path = step.target().to_owned();
                session
                    .servers
                    .call(DeleteFile {
                        path,
                        recursive: true,
                        batch: session.batch(),
                        ..DeleteFile::default()
                    })
                    .await
            }
        };
        undone(&what, session.end_command(Ending::of(&answer)).await?)?;
        Ok(answer.map(drop)?)
    }

    fn rehearse(&self, step: &Step, work: &Work) -> Result<(), Error> {
        let session = self.session;
        match work {
            Work::Move { to, overwrite: false, .. } if session.read(to).is_ok_and(|text| text.is_some()) => {
                Err(Error::Failed(format!("{to} exists")))
            }
            Work::Move { from, to, .. } if !session.project.absolute(from).is_dir() => {
                session.pretend(to.as_str(), session.read(from)?);
                session.pretend(from.as_str(), None);
                Ok(())
            }
            Work::Delete(path) if !session.project.absolute(path).is_dir() => {
                session.pretend(path.as_str(), None);
                Ok(())
            }
            _ => session.notice(format!("left out of a dry run: {} {}", step.action, step.target())),
        }
    }
}
