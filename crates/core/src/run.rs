//! A run, from the task to the report.

use std::sync::atomic::Ordering;

use frontagent_mcp_kit::file::Rollback;
use frontagent_mcp_kit::locked;

use crate::plan::{Brief, LintedPlan, Source, lint};
use crate::session::Session;
use crate::verify::{Baseline, Verification};
use crate::{
    ApprovalRequest, CheckOutcome, Decision, Error, Event, FileDiff, Host, Plan, RunOptions, RunReport,
    Server, Status, journal,
};

/// Plans, writes and verifies. `Err` is for wrong input or settings; a task that fails is a report.
pub async fn run(host: Host, options: RunOptions) -> Result<RunReport, Error> {
    let mut session = Session::open(host, options)?;
    let run_id = journal::begin(&*session.host.journal)?;
    session.run_id = Some(run_id.clone());

    let mut verification = Verification::default();
    let outcome = session.until_cancelled(session.carry_out(&run_id, &mut verification)).await;
    let cleaned = session.end_processes().await;
    let diffs = session.diffs().await;
    session.servers.stop_all().await;

    let (diffs, outcome) = match diffs {
        Ok(diffs) => (diffs, outcome.and(cleaned)),
        Err(error) => (Vec::new(), outcome.and(Err(error))),
    };
    let report = RunReport {
        run_id,
        status: match &outcome {
            Ok(()) if verification.with(CheckOutcome::Unavailable).is_some() => Status::Unverified,
            Ok(()) => Status::Succeeded,
            Err(Error::Cancelled) => Status::Cancelled,
            Err(_) => Status::Failed,
        },
        changed_files: diffs.iter().map(|file| file.path.clone()).collect(),
        usage: *locked(&session.usage),
        diffs,
        screenshot: verification.screenshot.clone(),
        checks: verification.completed(session.options.verify),
        error: outcome.as_ref().err().map(ToString::to_string),
    };
    session.emit(Event::RunFinished(report.clone()))?;
    match outcome {
        Err(error @ (Error::Input(_) | Error::NoModel)) => Err(error),
        _ => Ok(report),
    }
}

/// The plan that [`run`] would carry out. Changes nothing.
pub async fn plan(host: Host, options: RunOptions) -> Result<Plan, Error> {
    let session = Session::open(host, options)?;
    Ok(session.until_cancelled(session.scan_and_plan()).await?.plan)
}

impl Session {
    async fn carry_out(&self, run_id: &str, verification: &mut Verification) -> Result<(), Error> {
        let model = self.options.model.as_ref().map(|settings| settings.model.clone());
        self.emit(Event::RunStarted { run_id: run_id.to_owned(), task: self.options.task.clone(), model })?;
        let plan = self.scan_and_plan().await?;
        self.approve(&plan).await?;

        let mut baseline = self.guard_baseline();
        let before_any_write = self.disk_turn().await;
        let (measured, executed) = tokio::join!(
            self.complete_baseline(before_any_write, &mut baseline, &plan.plan),
            self.execute(&plan, None)
        );
        measured.and(executed)?;
        if plan.files().any(|file| matches!(file.source, Source::Model)) && self.diffs().await?.is_empty() {
            return Err(Error::Failed("the model left every file as it was".to_owned()));
        }
        self.verify_and_heal(&baseline, &plan.plan, verification).await
    }

    async fn scan_and_plan(&self) -> Result<LintedPlan, Error> {
        let (scan, files) = (self.scan(), self.guard().files().len());
        self.emit(Event::Scanned { stack: scan.stack.clone(), files, dev_port: scan.dev_port })?;
        let plan = match self.options.plan.clone() {
            None => self.request_plan(&Brief::Task).await?,
            Some(given) => lint(given, &self.project, &scan, "")
                .map_err(|faults| Error::Input(format!("the plan can't run:\n{}", faults.join("\n"))))?,
        };
        self.emit(Event::PlanReady { plan: plan.plan.clone() })?;
        Ok(plan)
    }

    async fn approve(&self, plan: &LintedPlan) -> Result<(), Error> {
        if plan.files().any(|file| matches!(file.source, Source::Model)) {
            self.model()?;
        }
        let checks = if self.options.verify { self.scan().commands() } else { Vec::new() };
        match self.ask_user(ApprovalRequest::Plan { checks }).await? {
            Decision::Approved => Ok(()),
            Decision::Declined => Err(Error::Cancelled),
            Decision::Unanswered(how) => Err(Error::Failed(format!("the plan needs approval: {how}"))),
        }
    }

    async fn verify_and_heal(
        &self,
        baseline: &Baseline,
        plan: &Plan,
        verification: &mut Verification,
    ) -> Result<(), Error> {
        let limit = if self.model.is_some() { self.options.max_recovery_attempts } else { 0 };
        let mut earlier_failures = Vec::new();
        loop {
            self.servers.stop(Server::Shell).await;
            *verification = self.verify(baseline, plan).await?;
            let Some(failed) = verification.with(CheckOutcome::Failed) else { return Ok(()) };
            let (attempt, failure) = (earlier_failures.len() + 1, &failed.detail);
            if attempt > limit {
                let tries = if limit == 0 {
                    String::new()
                } else {
                    format!(" after {limit} of {limit} recovery attempts")
                };
                return Err(Error::Failed(format!(
                    "the {} fails{tries}",
                    failed.check.name().replace("browser", "page")
                )));
            }
            self.emit(Event::HealStarted { attempt, limit })?;
            let changed: Vec<_> = self.diffs().await?.into_iter().map(|file| file.path).collect();
            let brief = Brief::Heal {
                attempt,
                failure,
                changed: &changed,
                repeated: earlier_failures.contains(failure),
            };
            match self.heal(&brief, failure).await {
                // A fix that can't be planned or written costs an attempt, not the run.
                Err(Error::Failed(why)) => self.notice(why)?,
                other => other?,
            }
            earlier_failures.push(failure.clone());
        }
    }

    async fn heal(&self, brief: &Brief<'_>, failure: &str) -> Result<(), Error> {
        let fix = self.request_plan(brief).await?;
        self.emit(Event::PlanReady { plan: fix.plan.clone() })?;
        self.execute(&fix, Some(failure)).await
    }

    async fn until_cancelled<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        self.host.cancel.run_until_cancelled(work).await.unwrap_or(Err(Error::Cancelled))
    }

    /// Ends the commands and the browser. What an interrupted command wrote still joins the run's snapshot.
    async fn end_processes(&self) -> Result<(), Error> {
        tokio::join!(self.servers.stop(Server::Shell), self.servers.stop(Server::Web));
        self.end_command(false).await.map(drop)
    }

    /// All that the run has changed, by files and by commands.
    async fn diffs(&self) -> Result<Vec<FileDiff>, Error> {
        let Some(snapshot_id) = self.run_id.clone().filter(|_| self.has_snapshot.load(Ordering::Relaxed))
        else {
            return Ok(Vec::new());
        };
        Ok(self
            .servers
            .call(Rollback { snapshot_id, dry_run: true, ..Rollback::default() })
            .await?
            .typed
            .diffs)
    }
}
