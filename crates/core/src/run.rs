//! A run, from the task to the report.

use frontagent_mcp_kit::client::CallError;
use frontagent_mcp_kit::file::{Changes, Rollback};

use crate::checkpoint::Ending;
use crate::execute::Stage;
use crate::heal::Failure;
use crate::plan::{LintedPlan, Source};
use crate::session::Session;
use crate::verify::Verification;
use crate::{Answer, CheckOutcome, Error, Event, FileDiff, Plan, RunReport, Server, Status, TaskType, crash};

/// What the report needs, however far the run gets.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) verification: Verification,
    answer: Option<Answer>,
    /// Of a dry run.
    diffs: Vec<FileDiff>,
}

impl Session {
    pub(crate) async fn run_to_report(&self) -> Result<RunReport, Error> {
        let mut findings = Findings::default();
        let outcome = self.until_cancelled(self.carry_out(&mut findings)).await;
        self.wind_up(findings, outcome).await
    }

    /// Ends every process, and reports.
    pub(crate) async fn wind_up(
        &self,
        mut findings: Findings,
        outcome: Result<(), Error>,
    ) -> Result<RunReport, Error> {
        tokio::join!(
            self.servers.stop(Server::Shell),
            self.servers.stop(Server::Web),
            self.check_servers.stop_all()
        );
        let outcome = outcome.and(self.end_command(Ending::Cancelled).await.map(drop));
        let diffs =
            if self.options.dry_run { Ok(std::mem::take(&mut findings.diffs)) } else { self.diffs().await };
        self.servers.stop_all().await;

        let outcome = outcome.and(diffs.as_ref().map(drop).map_err(Error::clone));
        self.report(findings, diffs.ok(), outcome)
    }

    async fn carry_out(&self, findings: &mut Findings) -> Result<(), Error> {
        let overwritten = self.ledger.new_snapshot_id("killed");
        crash::settle(&self.ledger, &self.project.root, &self.servers, overwritten).await?;
        if self.task.kind == TaskType::Query {
            findings.answer = Some(self.answer().await?);
            return Ok(());
        }
        let preview = self.preview()?;
        let planner = preview.as_ref().map_or(self, |preview| &preview.session);
        self.find_tools_for_plan().await?;
        let plan = planner.scan_and_plan(preview.as_ref().map(|preview| preview.template)).await?;
        if self.options.dry_run {
            let rehearsal = planner.rehearse(plan, &mut findings.verification).await;
            findings.diffs = planner.rehearsed_diffs(&self.project, preview.as_ref());
            return rehearsal;
        }
        if planner.needs_model(&planner.lint_again(plan.clone())?) {
            self.model()?;
        }
        self.check_repository(&plan).await?;
        self.approve_plan(if self.options.verify { planner.scan().commands() } else { Vec::new() }).await?;
        self.take_back_interrupted().await?;
        self.note_repository(&plan).await?;
        if let Some(preview) = preview {
            self.start_project(preview).await?;
        }

        let plan = self.lint_again(plan)?;
        match &self.options.team {
            Some(team) => self.work_as_team(team, &plan.plan, &mut findings.verification).await?,
            None => self.change_until_proven(&plan, &mut findings.verification).await?,
        }
        if findings.verification.with(CheckOutcome::Unavailable).is_some() {
            return self.hold_back_repository(&plan);
        }
        self.keep_lessons(&findings.verification)?;
        self.emit_test(&plan.plan, &findings.verification).await?;
        self.deliver(&plan, &findings.verification).await?;
        let dev = self.scan().dev.filter(|_| plan.plan.template.is_some());
        dev.map_or(Ok(()), |dev| self.notice(format!("`{dev}` starts the new project")))
    }

    /// The plan that the journal has, or else a new one.
    pub(crate) async fn scan_and_plan(&self, template: Option<&str>) -> Result<Plan, Error> {
        let (scan, files) = (self.scan(), self.guard().files().len());
        self.emit(Event::Scanned { stack: scan.stack.clone(), files, dev_port: scan.dev_port })?;
        self.mention_unread_notes()?;
        self.announce_skills()?;
        self.consult_knowledge().await?;
        self.find_tools_for_plan().await?;
        if let Some(team) = &self.options.team {
            self.emit(Event::TeamFormed { roles: team.role_names() })?;
        }
        let journalled = self.progress().plan.clone();
        if let Some(plan) = journalled {
            // The user is about to be asked about it again.
            self.ledger.tell(&Event::PlanReady { plan: plan.clone() });
            return Ok(plan);
        }
        let plan = Plan { template: template.map(str::to_owned), ..self.make_plan().await? };
        self.emit(Event::PlanReady { plan: plan.clone() })?;
        Ok(plan)
    }

    /// The user's servers start only if the plan could call them.
    async fn find_tools_for_plan(&self) -> Result<(), Error> {
        let calls = |plan: &Plan| {
            plan.steps.iter().any(|step| step.action.starts_with("mcp__") || step.action == "call_tool")
        };
        let has_planner =
            self.model.as_ref().is_some_and(|model| !model.is_compact()) && self.options.team.is_none();
        let is_needed = has_planner || self.options.plan.iter().chain(&self.progress().plan).any(calls);
        if is_needed { self.find_custom_tools().await } else { Ok(()) }
    }

    fn needs_model(&self, plan: &LintedPlan) -> bool {
        let progress = self.progress();
        self.options.team.is_some()
            || plan.files().any(|file| {
                matches!(file.source, Source::Model) && !progress.finished.contains(&file.step_id)
            })
    }

    /// Runs the steps, then the checks, and heals what fails in either.
    async fn change_until_proven(
        &self,
        plan: &LintedPlan,
        verification: &mut Verification,
    ) -> Result<(), Error> {
        self.finish_open_attempt(plan).await?;
        let measuring = self.take_baseline(self.disk_turn().await, &plan.plan);
        let (mut failed_steps, ()) = tokio::try_join!(biased; self.execute(plan, Stage::Change), measuring)?;
        let is_to_write = plan.files().any(|file| matches!(file.source, Source::Model));
        loop {
            let failure = if failed_steps.is_empty() {
                // After a heal too: taking the change back would make every check pass.
                if is_to_write && self.diffs().await?.is_empty() {
                    return Err(Error::Failed("the model left every file as it was".to_owned()));
                }
                self.servers.stop(Server::Shell).await;
                *verification = self.verify(&self.current_acceptance(&plan.plan)).await?;
                verification.mention_reworded(&plan.acceptance, &self.current_acceptance(&plan.plan));
                match Failure::of_checks(verification) {
                    Some(failure) => failure,
                    None if verification.evidence.steps_prove_nothing
                        && self.ask_for_better_steps(plan).await? =>
                    {
                        continue;
                    }
                    None => return Ok(()),
                }
            } else {
                Failure::of_steps(&failed_steps, &self.project)
            };
            self.heal(plan, failure).await?;
            failed_steps = self.execute(plan, Stage::Change).await?;
        }
    }

    /// All that the run has changed, by files and by commands.
    pub(crate) async fn diffs(&self) -> Result<Vec<FileDiff>, Error> {
        Ok(self.changes().await?.diffs)
    }

    /// Its `conflicts` are the run's files that someone else has changed too.
    pub(crate) async fn changes(&self) -> Result<Changes, Error> {
        if !self.progress().has_acted {
            return Ok(Changes::default());
        }
        let comparison =
            Rollback { snapshot_id: self.ledger.run_id.clone(), dry_run: true, ..Rollback::default() };
        match self.servers.call(comparison).await {
            // The one write that was begun never reached the server.
            Err(CallError::Failed(_)) if !self.progress().has_changed() => Ok(Changes::default()),
            answer => Ok(answer?.typed),
        }
    }

    fn report(
        &self,
        findings: Findings,
        diffs: Option<Vec<FileDiff>>,
        outcome: Result<(), Error>,
    ) -> Result<RunReport, Error> {
        let Findings { verification, answer, .. } = findings;
        let progress = self.progress();
        let report = RunReport {
            run_id: self.ledger.run_id.clone(),
            status: match &outcome {
                Ok(()) if verification.with(CheckOutcome::Unavailable).is_some() => Status::Unverified,
                Ok(()) => Status::Succeeded,
                Err(Error::Cancelled) => Status::Cancelled,
                Err(_) => Status::Failed,
            },
            changed_files: match &diffs {
                Some(diffs) => diffs.iter().map(|file| file.path.clone()).collect(),
                // They couldn't be compared, as on a full disk. Undo must still find the run.
                None => progress.changed.iter().cloned().collect(),
            },
            usage: progress.usage,
            diffs: diffs.unwrap_or_default(),
            screenshot: verification.best_screenshot.clone(),
            screenshots: verification.screenshots.clone(),
            checks: if self.task.kind == TaskType::Query {
                Vec::new()
            } else {
                verification.completed(&self.options)
            },
            error: outcome.as_ref().err().map(ToString::to_string),
            dry_run: self.options.dry_run,
            answer,
            branch: progress.branch.clone(),
            pull_request: progress.pull_request.clone(),
        };
        drop(progress);
        self.emit(Event::RunFinished(report.clone().into()))?;
        match outcome {
            Err(error @ (Error::Input(_) | Error::NoModel)) => Err(error),
            _ => Ok(report),
        }
    }
}
