//! The driver of a task. There are three ways in: afresh, from a journal, or only as far as the plan.

mod dry_run;
mod input;
mod planning;
mod stages;
mod template;

use std::sync::Arc;

use frontagent_workspace::journal::{find_run, run_ids};
use frontagent_workspace::{ProjectLock, WorkspaceError, canonical_root};

use self::planning::{Outcome, Planning};
use crate::context::Context;
use crate::ending::{self, Results};
use crate::log::{RunLog, history};
use crate::{Error, Event, Host, Plan, ResumeOptions, RunOptions, RunReport, Status, TaskType};

/// Plans, writes and verifies. `Err` is for wrong input or settings; a task that fails is a report.
pub async fn run(host: Host, options: RunOptions) -> Result<RunReport, Error> {
    let context = open(host, options)?;
    let images = input::images(&context)?;
    context.log.begin(&context.options)?;
    keep_journal(&context).await?;
    ending::announce(&context, context.options.task.clone())?;
    run_to_report(&context, images).await
}

/// An answer needs neither the lock nor a journal, and its folder may be read-only.
async fn keep_journal(context: &Context) -> Result<(), Error> {
    let options = &context.options;
    if options.dry_run {
        return Ok(());
    }
    if options.task_type == Some(TaskType::Query) {
        drop(context.log.journal.keep());
        return Ok(());
    }
    let may_be_question = options.task_type.is_none() && options.plan.is_none() && options.team.is_none();
    match context.workspace.claim().await {
        // It is claimed again if the model makes a plan.
        Err(WorkspaceError::Input(_)) if may_be_question => Ok(()),
        Err(WorkspaceError::Stopped(why)) if may_be_question => {
            context.log.notice(format!("{why}. Until then, only a question can be answered"))
        }
        outcome => Ok(outcome?),
    }
}

/// Goes on with a run that was killed, stopped or failed. No finished step is done again.
pub async fn resume(host: Host, resumed: ResumeOptions) -> Result<RunReport, Error> {
    let run_id = run_to_resume(&host, resumed.run_id)?;
    let lock = ProjectLock::take(&canonical_root(&host.project)?).await?;
    let log = RunLog::reopen(&host, &run_id)?;
    if log.journal.state().is_undone {
        return Err(Error::Input(format!(
            "run {run_id} was undone. Start a new one, or `frontagent redo` first"
        )));
    }
    let Some(mut options) = log.progress().options.clone() else {
        return Err(Error::Input(format!("run {run_id} ended before it began. Start a new one")));
    };
    if options.is_chat {
        return Err(Error::Input(format!(
            "run {run_id} was a turn of a chat. `frontagent chat --continue` goes on with that"
        )));
    }
    let report = log.progress().report.clone();
    if let Some(report) = report.filter(|report| report.status == Status::Succeeded) {
        log.tell(&Event::Notice { message: format!("run {run_id} has already succeeded") });
        log.tell(&Event::RunFinished(report.clone().into()));
        return Ok(report);
    }
    options.model = resumed.model;
    options.budget = resumed.budget;
    options.background = resumed.background;
    options.features = resumed.features;
    options.earlier_steps = resumed.earlier_steps;
    options.jobs = resumed.jobs.unwrap_or(options.jobs);
    options.max_recovery_attempts = resumed.max_recovery_attempts.unwrap_or(options.max_recovery_attempts);
    options.max_rounds = resumed.max_rounds.or(options.max_rounds);

    let context = Arc::new(Context::open(host, options, log)?);
    let images = if context.model().is_ok() { input::images(&context)? } else { Vec::new() };
    context.workspace.claim_with(lock)?;
    let finished_steps = Vec::from_iter(context.log.progress().finished.clone());
    let model = context.options.model.as_ref().map(|settings| settings.model.clone());
    context.log.emit(Event::RunResumed {
        run_id,
        task: context.options.task.clone(),
        model,
        finished_steps,
    })?;
    run_to_report(&context, images).await
}

/// By default, it is the latest that is neither an answered question nor a turn of a chat.
fn run_to_resume(host: &Host, mut wanted: Option<String>) -> Result<String, Error> {
    if wanted.is_none() {
        let is_talk = |id: &String| {
            history(host, Some(id))
                .is_ok_and(|run| run.is_chat || run.report.is_some_and(|report| report.answer.is_some()))
        };
        wanted = run_ids(&*host.journal, None)?.into_iter().find(|id| !is_talk(id));
    }
    Ok(find_run(&*host.journal, wanted.as_deref())?)
}

/// The plan that [`run`] would carry out. Changes nothing.
pub async fn plan(host: Host, options: RunOptions) -> Result<Plan, Error> {
    let no_plan =
        || Error::Input("a question has no plan. If this is a change, say so with --type".to_owned());
    if options.task_type == Some(TaskType::Query) {
        return Err(no_plan());
    }
    let context = open(host, options)?;
    let images = input::images(&context)?;
    let work = async {
        let mut planning = Planning::begin(&context, images).await?;
        let outcome = planning.run().await;
        planning.context.workspace.servers.stop_all().await;
        outcome
    };
    let outcome = context.until_cancelled(work).await;
    tokio::join!(context.lasting.app.stop(), context.check_servers.stop_all());
    match outcome? {
        Outcome::Plan(plan) => Ok(plan),
        Outcome::Answer(_) => Err(no_plan()),
    }
}

fn open(host: Host, options: RunOptions) -> Result<Arc<Context>, Error> {
    let options = input::checked(&host, options)?;
    let log = RunLog::new(&host);
    Ok(Arc::new(Context::open(host, options, log)?))
}

async fn run_to_report(context: &Arc<Context>, images: Vec<String>) -> Result<RunReport, Error> {
    let mut results = Results::default();
    let outcome = context.until_cancelled(stages::carry_out(context, images, &mut results)).await;
    context.lasting.app.stop().await;
    ending::finish(context, results, outcome).await
}
