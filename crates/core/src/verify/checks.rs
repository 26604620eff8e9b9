//! Running the project's own checks and the browser as a part of a run: approved, journalled and undoable.

use frontagent_mcp_kit::monorepo::path_of;
use frontagent_verify::steps::{Step as AcceptanceStep, local_path};
use frontagent_verify::{Base, Options, Placement, Progress, Report, server};
use frontagent_workspace::{Original, Originals, Scan};
use url::Url;

use super::verification::Verification;
use crate::context::Context;
use crate::gate::Gate;
use crate::log::RunLog;
use crate::{ApprovalRequest, Check, Error, Event, Sandbox, TaskType};

/// The guard is left out, as the run has one of its own that knows what each step moved.
const CHECKS: [Check; 5] = [Check::Types, Check::Lint, Check::Build, Check::Tests, Check::Browser];

pub(super) async fn run_checks(context: &Context, acceptance: &[AcceptanceStep]) -> Result<Report, Error> {
    let mut options = Options { base: base(context).await?, ..check_options(context, acceptance).await };
    loop {
        let report = run_once(context, &mut options).await?;
        let held = &report.evidence.held_writes;
        let has_new = held.iter().any(|write| !options.allowed_writes.contains(write));
        if !has_new || !context.user.allows(ApprovalRequest::Write { requests: held.clone() }).await? {
            return Ok(report);
        }
        options.allowed_writes.extend_from_slice(held);
        options.steps_may_write = context.user.has_granted_every_write().await;
    }
}

async fn run_once(context: &Context, options: &mut Options) -> Result<Report, Error> {
    let gate = Gate::enter(context).await;
    let commands = context.workspace.commands_of_all(Scan::check_commands);
    context.user.approve_checks(commands.clone()).await?;
    for (_, app) in context.workspace.apps() {
        context.lasting.app.give_up_port(app.dev_port).await;
    }
    let work = async {
        let environment = context.workspace.environment();
        if let Some(environment) = environment {
            environment.before_command().await.map_err(Error::Failed)?;
            options.server = Some(environment.serve().await);
        }
        let report = verify(context, options, false).await;
        if let Some(environment) = environment {
            environment.after_command().await.map_err(Error::Failed)?;
        }
        report
    };
    // They run side by side, so what they write is told from the user's work for all of them at once.
    gate.watch_checks(&commands.join("; "), work).await
}

/// Runs these scripts before any change, so that every failure counts. They run in a copy, so nothing changes.
pub(crate) async fn check_as_it_is(context: &Context, checks: Vec<Check>) -> Result<Verification, Error> {
    // What a command writes there comes back into the project.
    if context.options.sandbox == Sandbox::E2b {
        return Err(Error::Failed("in this sandbox, nothing can run before the plan is approved".to_owned()));
    }
    let commands = context.workspace.commands_of_all(|scan| {
        checks.iter().filter_map(|check| check.command_in(scan)).map(str::to_owned).collect()
    });
    context.user.approve_checks(commands).await?;
    let mut options = Options { only: checks, all: true, ..shared_options(context) };
    if options.placement == Placement::InPlace {
        options.placement = Placement::ScriptsAside;
    }
    if let Some(environment) = context.workspace.environment() {
        environment.before_command().await.map_err(Error::Failed)?;
    }
    let report = verify(context, &options, true).await?;
    Ok(Verification { results: report.checks, evidence: report.evidence, ..Verification::default() })
}

async fn verify(context: &Context, options: &Options, is_before_change: bool) -> Result<Report, Error> {
    let on_progress = |progress: Progress| pass_on(&context.log, progress, is_before_change);
    let report = Box::pin(frontagent_verify::verify(options, &context.check_servers, &on_progress)).await;
    context.check_servers.stop_all().await;
    Ok(report?)
}

/// The user's own server will show the change as soon as it is written, so it is looked at first.
pub(super) async fn record_running_server(context: &Context) -> Result<(), Error> {
    if running_server(context).await.is_none() {
        return Ok(());
    }
    let options = check_options(context, &[]).await;
    let outcome = Box::pin(frontagent_verify::record_base(&options, &context.check_servers)).await;
    context.check_servers.stop_all().await;
    Ok(outcome?)
}

/// Returns the options under which the app is served for a model to look at.
pub(crate) fn app_options(context: &Context, folder: &str, server: Option<Url>) -> Options {
    let root = path_of(folder, &context.project().root);
    Options { root, placement: Placement::ServeAside, server: server.map(Ok), ..shared_options(context) }
}

fn shared_options(context: &Context) -> Options {
    let environment = context.workspace.environment();
    let is_remote = environment.is_some() || context.options.sandbox == Sandbox::E2b;
    Options {
        root: context.project().root.clone(),
        spec: context.project().spec.clone(),
        package_manager: context.options.package_manager.clone(),
        cache: context.host.cache.clone(),
        placement: if is_remote { Placement::OneAtATime } else { Placement::InPlace },
        command_timeout: environment.map(|environment| environment.command_timeout()),
        variables: context.host.variables.clone(),
        ..Options::default()
    }
}

async fn check_options(context: &Context, acceptance: &[AcceptanceStep]) -> Options {
    let options = &context.options;
    let task_type = context.task_type();
    let is_planned = !options.is_for_agents();
    let are_plans_steps = is_planned && context.log.progress().acceptance() == acceptance;
    let are_users_steps = options.plan.as_ref().is_some_and(|plan| plan.acceptance_steps() == acceptance);
    let must_pass = context.checks_to_mend();
    Options {
        only: CHECKS.to_vec(),
        same: is_planned && task_type == TaskType::Refactor && has_base(context),
        needs_tests: task_type == TaskType::Test,
        audits_apart: true,
        steps: acceptance.to_vec(),
        earlier_steps: options.earlier_steps.clone(),
        steps_may_write: are_users_steps
            || context.host.environment.is_some()
            || context.host.allow_writes
            || context.user.has_granted_every_write().await,
        // An agent's steps may be about what an earlier turn or role has built. A mended check is its own proof.
        steps_must_be_new: are_plans_steps
            && must_pass.is_empty()
            && !matches!(task_type, TaskType::Refactor | TaskType::Test),
        must_pass,
        start_path: options.url.as_deref().map(local_path),
        server: running_server(context).await.map(Ok),
        recording: Some(context.log.run_id().to_owned()),
        ..shared_options(context)
    }
}

/// A new project and an environment's have no faults to excuse.
fn has_base(context: &Context) -> bool {
    context.host.environment.is_none() && !context.log.progress().has_started_project
}

/// The base is the project without the run's changes.
async fn base(context: &Context) -> Result<Base, Error> {
    if !has_base(context) {
        return Ok(Base::None);
    }
    let mut changes = context.workspace.changes().await?;
    let mut originals = Originals::new();
    for path in changes.changed {
        let copy = changes.copies.remove(&path);
        if copy.is_none() && changes.unrestorable.contains(&path) {
            continue;
        }
        let original =
            copy.map(|copy| Original { copy: context.project().root.join(copy.path), mode: Some(copy.mode) });
        originals.insert(path, original);
    }
    Ok(Base::Originals(originals))
}

/// Returns the server that `--url` names, if it answers.
pub(crate) async fn running_server(context: &Context) -> Option<Url> {
    let url = Url::parse(context.options.url.as_deref()?).ok()?.join("/").ok()?;
    if server::accepts(&url).await { Some(url) } else { None }
}

fn pass_on(log: &RunLog, progress: Progress, baseline: bool) {
    match progress {
        Progress::Started(check) => log.emit_or_drop(Event::CheckStarted { check, baseline }),
        Progress::StartedOnBase(check) => log.emit_or_drop(Event::CheckStarted { check, baseline: true }),
        Progress::Finished(result) => {
            log.emit_or_drop(Event::CheckFinished { result: result.clone(), baseline })
        }
        Progress::FinishedOnBase(result) => {
            log.emit_or_drop(Event::CheckFinished { result: result.clone(), baseline: true });
        }
        Progress::Serving(url) => log.emit_or_drop(Event::ServerStarted { url: url.to_string() }),
        Progress::Notice(message) => drop(log.notice_once(message.to_owned())),
        Progress::Visited { done, known } => log.tell(&Event::PagesVisited { done, known }),
        Progress::FeatureTried { feature, error } => {
            log.tell(&Event::FeatureTried { feature: feature.to_owned(), error: error.map(str::to_owned) });
        }
    }
}
