//! The ways into a run: afresh, from its journal, or only as far as its plan.

use std::sync::Arc;

use crate::journal::{self, Ledger};
use crate::lock::ProjectLock;
use crate::project::canonical_root;
use crate::session::Session;
use crate::{Error, Event, Host, Plan, ResumeOptions, RunOptions, RunReport, Status, Task, TaskType, crash};

/// Plans, writes and verifies. `Err` is for wrong input or settings; a task that fails is a report.
pub async fn run(host: Host, options: RunOptions) -> Result<RunReport, Error> {
    let is_kept = !options.dry_run;
    let mut session = open(host, options, is_kept)?;
    let writes = is_kept && session.task.kind != TaskType::Query;
    let lock = if writes { Some(ProjectLock::take(&session.project.root).await?) } else { None };
    let _lifeline = lock.as_ref().map(|lock| lock.lifeline(&session.ledger)).transpose()?;
    if let Err(error) = session.ledger.begin(&session.options) {
        if writes {
            return Err(error);
        }
        // An answer needs no journal, and the folder may be read-only.
        session.ledger = Arc::new(Ledger::new(&session.host, false));
    }
    session.announce(session.task.text.clone())?;
    session.run_to_report().await
}

/// Goes on with a run that was killed, stopped or failed. No finished step is done again.
pub async fn resume(host: Host, resumed: ResumeOptions) -> Result<RunReport, Error> {
    let is_answered = |id: &String| {
        crate::history(&host, Some(id))
            .is_ok_and(|run| run.is_chat || run.report.is_some_and(|report| report.answer.is_some()))
    };
    let latest_change = journal::run_ids(&*host.journal, None)?.into_iter().find(|id| !is_answered(id));
    let run_id = journal::find_run(&*host.journal, resumed.run_id.or(latest_change).as_deref())?;
    let lock = ProjectLock::take(&canonical_root(&host.project)?).await?;
    let ledger = Ledger::reopen(&host, &run_id)?;
    let (options, finished_steps) = {
        let progress = ledger.progress();
        if progress.is_undone {
            return Err(Error::Input(format!(
                "run {run_id} was undone. Start a new one, or `frontagent redo` first"
            )));
        }
        if progress.options.as_ref().is_some_and(|options| options.is_chat) {
            return Err(Error::Input(format!(
                "run {run_id} was a turn of a chat. `frontagent chat --continue` goes on with that"
            )));
        }
        if let Some(report) = progress.report.clone().filter(|report| report.status == Status::Succeeded) {
            ledger.tell(&Event::Notice { message: format!("run {run_id} has already succeeded") });
            ledger.tell(&Event::RunFinished(report.clone().into()));
            return Ok(report);
        }
        (progress.options.clone(), progress.finished.iter().cloned().collect())
    };
    let mut options = options
        .ok_or_else(|| Error::Input(format!("run {run_id} ended before it began. Start a new one")))?;
    (options.model, options.budget) = (resumed.model, resumed.budget);
    options.jobs = resumed.jobs.unwrap_or(options.jobs);
    options.max_recovery_attempts = resumed.max_recovery_attempts.unwrap_or(options.max_recovery_attempts);

    let session = Session::open(host, options, Arc::new(ledger))?;
    crash::note_last_alive(&session.ledger, &lock)?;
    let _lifeline = lock.lifeline(&session.ledger)?;
    let model = session.options.model.as_ref().map(|settings| settings.model.clone());
    session.emit(Event::RunResumed { run_id, task: session.task.text.clone(), model, finished_steps })?;
    session.run_to_report().await
}

/// The plan that [`run`] would carry out. Changes nothing.
pub async fn plan(host: Host, options: RunOptions) -> Result<Plan, Error> {
    let session = open(host, options, false)?;
    if session.task.kind == TaskType::Query {
        return Err(Error::Input(
            "a question has no plan. If this is a change, say so with --type".to_owned(),
        ));
    }
    let planning = async {
        let preview = session.preview()?;
        let planner = preview.as_ref().map_or(&session, |preview| &preview.session);
        let plan = planner.scan_and_plan(preview.as_ref().map(|preview| preview.template)).await;
        planner.servers.stop_all().await;
        plan
    };
    session.until_cancelled(planning).await
}

/// Refuses what can be seen to be wrong before a run leaves any trace.
fn open(host: Host, mut options: RunOptions, is_kept: bool) -> Result<Session, Error> {
    if options.task.trim().is_empty() {
        let summary = options.plan.as_ref().map(|plan| plan.summary.clone());
        options.task = summary
            .ok_or_else(|| Error::Input("the task is empty. Say what to do, or give a plan".to_owned()))?;
    }
    let task = Task::of(&options);
    if task.kind == TaskType::Query && options.plan.is_some() {
        return Err(Error::Input("a query changes nothing, so it takes no plan".to_owned()));
    }
    if options.team.is_none() {
        options.plan = options.plan.or_else(|| host.skills.for_task(&task)?.plan(&task));
    }
    if options.model.is_none() && options.plan.is_none() {
        return Err(Error::NoModel);
    }
    if let Some(url) = options.url.as_ref().filter(|url| !url.starts_with('/')) {
        let parsed = url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        parsed.ok_or_else(|| {
            Error::Input(format!("--url is `{url}`, and must be such as /cart or http://localhost:3000/cart"))
        })?;
    }
    let ledger = Arc::new(Ledger::new(&host, is_kept));
    let mut session = Session::open(host, options, ledger)?;
    for given in &mut session.options.files {
        let path = session.project.path(given).map_err(Error::Input)?;
        if !session.project.absolute(&path).exists() && session.task.kind != TaskType::Create {
            return Err(Error::Input(format!("--files names {given}, which doesn't exist")));
        }
        *given = path.to_string();
    }
    for given in session.options.team.iter_mut().flat_map(|team| &mut team.tests) {
        let path = session.project.path(given).map_err(|why| Error::Input(format!("--test: {why}")))?;
        if !session.project.absolute(&path).is_file() {
            return Err(Error::Input(format!("--test names {given}, which is no file")));
        }
        *given = path.to_string();
    }
    if let Some(given) = session.options.emit_test.as_ref().filter(|path| !path.is_empty()) {
        let path = session.project.path(given).map_err(Error::Input)?;
        session.project.protection(path.as_str()).map_or(Ok(()), |why| Err(Error::Input(why)))?;
    }
    session.task = Task::of(&session.options);
    Ok(session)
}
