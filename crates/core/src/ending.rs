//! How any piece of work ends: its processes are stopped, and it reports.

use crate::context::Context;
use crate::gate::close_open_command;
use crate::verify::Verification;
use crate::{Answer, CheckOutcome, Error, Event, FileDiff, RunReport, Sandbox, Server, Status, TaskType};

/// What the report needs, however far the work gets.
#[derive(Default)]
pub(crate) struct Results {
    pub(crate) verification: Verification,
    pub(crate) answer: Option<Answer>,
    /// What a dry run would have changed.
    pub(crate) dry_run_diffs: Vec<FileDiff>,
}

/// Begins the stream of a run's events.
pub(crate) fn announce(context: &Context, task: String) -> Result<(), Error> {
    let log = &context.log;
    let model = context.options.model.as_ref().map(|settings| settings.model.clone());
    log.emit(Event::RunStarted {
        run_id: log.run_id().to_owned(),
        task,
        task_type: context.task_type(),
        model,
    })?;
    if context.options.sandbox == Sandbox::E2b {
        log.notice("commands run in E2B's cloud, on a copy of the project")?;
    }
    match context.project().spec_warning() {
        Some(warning) => log.notice_once(warning),
        None => Ok(()),
    }
}

/// Ends every process but those of the running app, and reports. Only wrong input is an error.
pub(crate) async fn finish(
    context: &Context,
    results: Results,
    outcome: Result<(), Error>,
) -> Result<RunReport, Error> {
    let Results { verification, answer, dry_run_diffs } = results;
    let servers = &context.workspace.servers;
    tokio::join!(servers.stop(Server::Shell), servers.stop(Server::Web), context.check_servers.stop_all());
    let mut outcome = outcome.and(close_open_command(context).await);
    let mut diffs = dry_run_diffs;
    let mut changed_files: Vec<_> = diffs.iter().map(|file| file.path.clone()).collect();
    if !context.options.dry_run {
        match context.workspace.changes().await {
            Ok(changes) => {
                diffs = changes.diffs;
                changed_files = diffs.iter().map(|file| file.path.clone()).collect();
            }
            // They couldn't be compared, as on a full disk. Undo must still find the run.
            Err(error) => {
                changed_files = Vec::from_iter(context.workspace.journal.state().changed.clone());
                outcome = outcome.and(Err(error.into()));
            }
        }
    }
    servers.stop_all().await;

    let status = match &outcome {
        Ok(()) if verification.with(CheckOutcome::Unavailable).is_some() => Status::Unverified,
        Ok(()) => Status::Succeeded,
        Err(Error::Cancelled) => Status::Cancelled,
        Err(_) => Status::Failed,
    };
    let is_question = answer.is_some() || context.options.task_type == Some(TaskType::Query);
    let progress = context.log.progress();
    let report = RunReport {
        run_id: context.log.run_id().to_owned(),
        status,
        changed_files,
        usage: progress.usage,
        diffs,
        checks: if is_question { Vec::new() } else { verification.completed(&context.options) },
        screenshot: verification.best_screenshot,
        screenshots: verification.screenshots,
        acceptance: verification.acceptance,
        error: outcome.as_ref().err().map(ToString::to_string),
        dry_run: context.options.dry_run,
        answer,
        branch: progress.branch.clone(),
        pull_request: progress.pull_request.clone(),
    };
    drop(progress);
    context.log.emit(Event::RunFinished(report.clone().into()))?;
    match outcome {
        Err(error @ (Error::Input(_) | Error::NoModel)) => Err(error),
        _ => Ok(report),
    }
}
