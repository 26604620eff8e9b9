//! The terminal's side of any work that asks a model: who approves, who pays and who listens.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::anyhow;
use clap::Args;
use frontagent_core::external::{ToolServer, ToolServers};
use frontagent_core::{Error, Event, Host, ResumeOptions, RunOptions, RunReport, Status};
use frontagent_mcp_kit::platform::termination_signal;
use frontagent_sdd::PathGlob;

use crate::Exit;
use crate::approver::{Interrupt, TerminalApprover};
use crate::args::ModelArgs;
use crate::render::{self, Progress};
use crate::retriever::ProjectKnowledge;
use crate::settings::{self, KnowledgeArgs};
use crate::trace::{Tracer, Watching};

/// A resumed run may have others than it began with.
#[derive(Args, Clone)]
pub(super) struct DrivingArgs {
    /// Approve plans, edits, commands and tools, but not the deny list, the spec's require_approval, --allow-writes or --push-my-commits
    #[arg(short, long)]
    pub(super) yes: bool,
    /// Grant the spec's require_approval for these paths
    #[arg(long, value_name = "GLOB")]
    approve: Vec<String>,
    /// Let a push publish your own unpushed commits too
    #[arg(long)]
    push_my_commits: bool,
    /// Let a model's browser steps send requests that write, such as a POST
    #[arg(long)]
    pub(super) allow_writes: bool,
    /// Print one JSON event a line
    #[arg(long)]
    pub(super) json: bool,
    /// Model requests in flight [default: 8; 1 on a local Ollama]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Stop before the run's tokens, in and out, would pass this
    #[arg(long, value_name = "TOKENS")]
    budget: Option<NonZeroU64>,
    /// Times that a failure goes back to the model [default: 3]
    #[arg(long, value_name = "N")]
    max_recovery_attempts: Option<usize>,
    /// Rounds of tool calls in one stage or turn [default: from 40 to 200, by the model's context]
    #[arg(long, value_name = "N")]
    max_rounds: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(super) model: ModelArgs,
    #[command(flatten)]
    knowledge: KnowledgeArgs,
    /// Use no knowledge in this run
    #[arg(long, help_heading = "Knowledge")]
    disable_rag: bool,
}

pub(super) struct Driver {
    pub(super) host: Host,
    /// What the flags and settings say, of all that a new and a resumed run both take.
    pub(super) given: ResumeOptions,
    pub(super) progress: Arc<Progress>,
    /// It knows what the flags and the settings allow unasked, even if the host is given another.
    pub(super) approver: Arc<TerminalApprover>,
    tool_servers: Vec<ToolServer>,
    /// The variables that hold a key, which no server may see.
    pub(super) withheld_variables: Vec<String>,
    is_json: bool,
    started: Instant,
    tracer: Option<Tracer>,
    _trace: Option<Watching>,
}

impl Driver {
    /// For one piece of work, which a signal cancels. With `stdout_is_taken`, no event goes there.
    pub(super) async fn new(
        project: &Path,
        args: &DrivingArgs,
        stdout_is_taken: bool,
    ) -> anyhow::Result<Self> {
        let signal = termination_signal()?;
        let mut driver = Self::unheard(project, args, None).await?;
        // Someone who must approve a plan has to see it, --json or not.
        let (as_json, as_text, screen) =
            (args.json && !stdout_is_taken, !args.json || !args.yes, driver.progress.clone());
        driver.listen(move |event| {
            if as_json {
                render::print_event(event);
            }
            if as_text {
                screen.show(event);
            }
        });
        let cancel = driver.host.cancel.clone();
        tokio::spawn(async move {
            signal.await;
            cancel.cancel();
        });
        Ok(driver)
    }

    /// With no listener yet, and deaf to signals.
    pub(super) async fn unheard(
        project: &Path,
        args: &DrivingArgs,
        interrupt: Option<Interrupt>,
    ) -> anyhow::Result<Self> {
        let (started, progress) = (Instant::now(), Arc::new(Progress::default()));
        let settings = settings::resolve(project, &args.model).await?;
        let tracer = Tracer::from_settings(&settings);
        let mut given = ResumeOptions::default();
        given.model = settings.model;
        given.jobs = args.jobs.map(usize::from).or(settings.on_ollama.then_some(1));
        given.budget = args.budget.map(u64::from);
        given.max_rounds = args.max_rounds.map(usize::from);
        given.max_recovery_attempts = args.max_recovery_attempts.or(settings.max_recovery_attempts);

        let tools = settings::tools(project, &args.model, &settings.launcher.withheld_variables)?;
        tools.warnings.iter().for_each(|warning| progress.warn(warning));
        let approved_paths = args.approve.iter().map(|glob| PathGlob::new(glob)).collect::<Result<_, _>>();
        let approved_paths = approved_paths.map_err(|why| anyhow!("--approve: {why}"))?;
        let approver = TerminalApprover {
            yes: args.yes,
            approved_paths,
            pushes_own_commits: args.push_my_commits,
            allowed: tools.allowed,
            interrupt,
            progress: progress.clone(),
        };
        let approver = Arc::new(approver);
        let withheld_variables = settings.launcher.withheld_variables.clone();
        let mut host = super::host(project, approver.clone());
        host.cache = settings::verify_cache();
        host.variables = settings::step_variables(project, &settings.launcher.withheld_variables)?;
        host.allow_writes = args.allow_writes || tools.allows_writes;
        host.launcher = Arc::new(settings.launcher);
        host.tool_servers = Arc::new(ToolServers::new(tools.servers.clone()));
        if !args.disable_rag {
            let knowledge = settings::knowledge(project, &args.knowledge, &args.model, given.model.as_ref())?;
            host.retriever = ProjectKnowledge::if_present(project, knowledge, progress.clone());
        }
        Ok(Self {
            host,
            given,
            progress,
            approver,
            tool_servers: tools.servers,
            withheld_variables,
            is_json: args.json,
            started,
            tracer,
            _trace: None,
        })
    }

    /// Each takes the place of the user's own server of that name.
    pub(super) fn add_tool_servers(&mut self, servers: Vec<ToolServer>) {
        self.tool_servers.retain(|own| servers.iter().all(|added| added.name != own.name));
        self.tool_servers.extend(servers);
        self.host.tool_servers = Arc::new(ToolServers::new(self.tool_servers.clone()));
    }

    pub(super) fn listen(&mut self, listener: impl Fn(&Event) + Send + Sync + 'static) {
        self.host.on_event = Arc::new(listener);
        self._trace = self.tracer.take().map(|tracer| tracer.watch(&mut self.host));
    }

    /// For work in another folder than the one whose settings count.
    #[cfg(feature = "games")]
    pub(super) fn host_in(&self, folder: &Path) -> Host {
        let (mut host, local) = (self.host.clone(), Host::local(folder, self.host.approver.clone()));
        (host.project, host.journal) = (local.project, local.journal);
        host
    }

    pub(super) fn options(&self, task: &str) -> RunOptions {
        let mut options = RunOptions::for_task(task);
        options.model = self.given.model.clone();
        options.budget = self.given.budget;
        options.max_rounds = self.given.max_rounds;
        options.jobs = self.given.jobs.unwrap_or(options.jobs);
        options.max_recovery_attempts =
            self.given.max_recovery_attempts.unwrap_or(options.max_recovery_attempts);
        options
    }

    pub(super) fn finish(&self, report: Result<RunReport, Error>) -> anyhow::Result<Exit> {
        self.progress.finish();
        let report = report?;
        if !self.is_json {
            render::print(&render::report(&report));
            render::print(&render::verdict(&report, self.started.elapsed()));
        }
        Ok(exit_of(&report, self.host.cancel.is_cancelled()))
    }
}

/// Prints its error, if it has failed.
pub(super) fn exit_of(report: &RunReport, is_interrupted: bool) -> Exit {
    if let (Status::Failed, Some(error)) = (report.status, &report.error) {
        render::print_error(error);
    }
    match report.status {
        Status::Succeeded => Exit::Done,
        Status::Unverified => Exit::Unverified,
        Status::Cancelled if is_interrupted => Exit::Interrupted,
        _ => Exit::Failed,
    }
}
