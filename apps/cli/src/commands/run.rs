use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, anyhow};
use frontagent_core::{Event, Host, Plan, RunOptions, Status};
use frontagent_mcp_kit::platform::termination_signal;
use frontagent_sdd::PathGlob;

use crate::Exit;
use crate::approver::TerminalApprover;
use crate::args::RunArgs;
use crate::render::{self, Progress};
use crate::settings::{self, Settings};
use crate::trace::Tracer;

pub(crate) async fn run(project: &Path, args: RunArgs) -> anyhow::Result<Exit> {
    let (started, signal) = (Instant::now(), termination_signal()?);
    let settings = settings::resolve(project, &args.model).await?;
    let options = options(project, &args, &settings)?;
    let progress = Arc::new(Progress::default());
    let tracer = Tracer::from_settings(&settings);
    let mut host = host(project, &args, settings, progress.clone())?;
    let _finishes_the_trace = tracer.map(|tracer| tracer.watch(&mut host));
    let cancel = host.cancel.clone();
    tokio::spawn(async move {
        signal.await;
        cancel.cancel();
    });

    if args.plan_only {
        let plan = frontagent_core::plan(host, options).await;
        progress.finish();
        let plan = plan?;
        render::print(&if args.json {
            serde_json::to_string(&plan)?
        } else {
            serde_json::to_string_pretty(&plan)?
        });
        return Ok(Exit::Done);
    }

    let interrupted = host.cancel.clone();
    let report = frontagent_core::run(host, options).await;
    progress.finish();
    let report = report?;
    if !args.json {
        render::print(&render::report(&report, started.elapsed()));
    }
    if let (Status::Failed, Some(error)) = (report.status, &report.error) {
        render::print_error(error);
    }
    Ok(match report.status {
        Status::Succeeded => Exit::Done,
        Status::Unverified => Exit::Unverified,
        Status::Cancelled if interrupted.is_cancelled() => Exit::Interrupted,
        _ => Exit::Failed,
    })
}

fn options(project: &Path, args: &RunArgs, settings: &Settings) -> anyhow::Result<RunOptions> {
    let mut options = RunOptions::for_task(args.task.clone().unwrap_or_default());
    if let Some(file) = &args.plan {
        let text = std::fs::read_to_string(project.join(file))
            .with_context(|| format!("can't read the plan {}", file.display()))?;
        options.plan = Some(Plan::from_json(&text).with_context(|| file.display().to_string())?);
    }
    options.model = settings.model.clone();
    options.sdd = args.sdd.clone();
    options.verify = !args.no_verify;
    options.jobs = args.jobs.map_or(if settings.on_ollama { 1 } else { options.jobs }, usize::from);
    options.max_recovery_attempts = args
        .max_recovery_attempts
        .or(settings.max_recovery_attempts)
        .unwrap_or(options.max_recovery_attempts);
    Ok(options)
}

fn host(project: &Path, args: &RunArgs, settings: Settings, progress: Arc<Progress>) -> anyhow::Result<Host> {
    let approved_paths = args.approve.iter().map(|glob| PathGlob::new(glob)).collect::<Result<_, _>>();
    let approved_paths = approved_paths.map_err(|why| anyhow!("--approve: {why}"))?;
    let approver = TerminalApprover { yes: args.yes, approved_paths, progress: progress.clone() };
    let mut host = Host::local(project.strip_prefix(".").unwrap_or(project), Arc::new(approver));
    host.project = project.to_owned();
    host.launcher = Arc::new(settings.launcher);
    // With --plan-only, stdout is the plan alone. Someone who must approve a plan has to see it, --json or not.
    let (as_json, as_text) = (args.json && !args.plan_only, !args.json || !args.yes);
    host.on_event = Arc::new(move |event: &Event| {
        if as_json && let Ok(line) = serde_json::to_string(event) {
            render::print(&line);
        }
        if as_text {
            progress.show(event);
        }
    });
    Ok(host)
}
