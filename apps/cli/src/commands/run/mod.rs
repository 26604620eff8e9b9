mod flags;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, anyhow};
pub(crate) use flags::{ResumeArgs, RunArgs};
use frontagent_core::{Delivery, Error, Event, Host, Plan, ResumeOptions, RunOptions, RunReport, Status};
use frontagent_mcp_kit::platform::termination_signal;
use frontagent_sdd::PathGlob;

use self::flags::DrivingArgs;
use crate::Exit;
use crate::approver::TerminalApprover;
use crate::render::{self, Progress};
use crate::retriever::ProjectKnowledge;
use crate::settings;
use crate::trace::{Tracer, Watching};

pub(crate) async fn run(project: &Path, args: RunArgs) -> anyhow::Result<Exit> {
    let driver = Driver::new(project, &args.driving, args.plan_only).await?;
    let options = options(project, &args, &driver.given)?;
    if !args.plan_only {
        return driver.finish(frontagent_core::run(driver.host.clone(), options).await);
    }
    let plan = frontagent_core::plan(driver.host.clone(), options).await;
    driver.progress.finish();
    let plan = plan?;
    render::print(&if args.driving.json {
        serde_json::to_string(&plan)?
    } else {
        serde_json::to_string_pretty(&plan)?
    });
    Ok(Exit::Done)
}

pub(crate) async fn resume(project: &Path, args: ResumeArgs) -> anyhow::Result<Exit> {
    let driver = Driver::new(project, &args.driving, false).await?;
    let mut options = driver.given.clone();
    options.run_id = args.run;
    driver.finish(frontagent_core::resume(driver.host.clone(), options).await)
}

/// The terminal's side of a run.
struct Driver {
    host: Host,
    /// What the flags and settings say, of all that both commands take.
    given: ResumeOptions,
    progress: Arc<Progress>,
    is_json: bool,
    started: Instant,
    _trace: Option<Watching>,
}

impl Driver {
    async fn new(project: &Path, args: &DrivingArgs, is_plan_only: bool) -> anyhow::Result<Self> {
        let (started, signal) = (Instant::now(), termination_signal()?);
        let settings = settings::resolve(project, &args.model).await?;
        let tracer = Tracer::from_settings(&settings);
        let mut given = ResumeOptions::default();
        given.model = settings.model;
        given.jobs = args.jobs.map(usize::from).or(settings.on_ollama.then_some(1));
        given.budget = args.budget.map(u64::from);
        given.max_recovery_attempts = args.max_recovery_attempts.or(settings.max_recovery_attempts);

        let progress = Arc::new(Progress::default());
        let approved_paths = args.approve.iter().map(|glob| PathGlob::new(glob)).collect::<Result<_, _>>();
        let approved_paths = approved_paths.map_err(|why| anyhow!("--approve: {why}"))?;
        let mut host = super::host(
            project,
            TerminalApprover { yes: args.yes, approved_paths, progress: progress.clone() },
        );
        host.launcher = Arc::new(settings.launcher);
        if !args.disable_rag {
            let knowledge = settings::knowledge(project, &args.knowledge, &args.model, given.model.as_ref())?;
            host.retriever = ProjectKnowledge::if_present(project, knowledge, progress.clone());
        }
        // With --plan-only, stdout is the plan alone. Someone who must approve a plan has to see it, --json or not.
        let (as_json, as_text, screen) =
            (args.json && !is_plan_only, !args.json || !args.yes, progress.clone());
        host.on_event = Arc::new(move |event: &Event| {
            if as_json && let Ok(line) = serde_json::to_string(event) {
                render::print(&line);
            }
            if as_text {
                screen.show(event);
            }
        });
        let _trace = tracer.map(|tracer| tracer.watch(&mut host));
        let cancel = host.cancel.clone();
        tokio::spawn(async move {
            signal.await;
            cancel.cancel();
        });
        Ok(Self { host, given, progress, is_json: args.json, started, _trace })
    }

    fn finish(&self, report: Result<RunReport, Error>) -> anyhow::Result<Exit> {
        self.progress.finish();
        let report = report?;
        if !self.is_json {
            render::print(&render::report(&report));
            render::print(&render::verdict(&report, self.started.elapsed()));
        }
        if let (Status::Failed, Some(error)) = (report.status, &report.error) {
            render::print_error(error);
        }
        Ok(match report.status {
            Status::Succeeded => Exit::Done,
            Status::Unverified => Exit::Unverified,
            Status::Cancelled if self.host.cancel.is_cancelled() => Exit::Interrupted,
            _ => Exit::Failed,
        })
    }
}

fn options(project: &Path, args: &RunArgs, given: &ResumeOptions) -> anyhow::Result<RunOptions> {
    let mut options = RunOptions::for_task(args.task.clone().unwrap_or_default());
    options.emit_test = args.emit_test.clone();
    // In `--emit-test "Add a cart"`, the flag has taken the task for its file.
    if let Some(word) = options.emit_test.as_mut().filter(|word| !word.is_empty() && !is_script(word)) {
        anyhow::ensure!(args.task.is_none(), "--emit-test is `{word}`, and must be a .ts or .js file");
        options.task = std::mem::take(word);
    }
    if let Some(file) = &args.plan {
        let text = std::fs::read_to_string(project.join(file))
            .with_context(|| format!("can't read the plan {}", file.display()))?;
        options.plan = Some(Plan::from_json(&text).with_context(|| file.display().to_string())?);
    }
    options.task_type = args.task_type;
    options.files =
        args.files.iter().map(|file| file.trim().to_owned()).filter(|file| !file.is_empty()).collect();
    (options.url, options.sdd) = (args.url.clone(), args.sdd.clone());
    (options.verify, options.dry_run) = (!args.no_verify, args.dry_run);
    (options.template, options.package_manager) = (args.template.clone(), args.package_manager.clone());
    (options.sandbox, options.deny) = (args.sandbox, args.deny.clone());
    options.delivery = match (args.pr, args.commit) {
        (true, _) => Delivery::PullRequest,
        (_, true) => Delivery::Commit,
        _ => Delivery::None,
    };
    (options.model, options.budget) = (given.model.clone(), given.budget);
    options.jobs = given.jobs.unwrap_or(options.jobs);
    options.max_recovery_attempts = given.max_recovery_attempts.unwrap_or(options.max_recovery_attempts);
    Ok(options)
}

fn is_script(word: &str) -> bool {
    !word.contains(' ') && [".ts", ".mts", ".js", ".mjs"].iter().any(|ending| word.ends_with(ending))
}
