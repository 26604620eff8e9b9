//! The flags of `run` and `resume`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use frontagent_core::{Sandbox, TEMPLATES, TaskType};
use serde::de::DeserializeOwned;

use crate::args::ModelArgs;
use crate::settings::{ENGINES, KnowledgeArgs};

#[derive(Args)]
pub(crate) struct RunArgs {
    /// What to do, in plain words
    #[arg(required_unless_present_any = ["plan", "emit_test"])]
    pub(super) task: Option<String>,
    /// The kind of task [default: read from its words]
    #[arg(short = 't', long = "type", value_name = "TYPE", ignore_case = true)]
    #[arg(value_parser = one_of::<TaskType>(&["create", "modify", "query", "debug", "refactor", "test"]))]
    pub(super) task_type: Option<TaskType>,
    /// Show the model these files and folders first
    #[arg(short, long, value_name = "PATH,…", value_delimiter = ',')]
    pub(super) files: Vec<String>,
    /// The page to look at: a path, or the URL of a server that is running
    #[arg(short, long)]
    pub(super) url: Option<String>,
    /// Use this spec, not the project's sdd.yaml
    #[arg(short, long, value_name = "FILE")]
    pub(super) sdd: Option<PathBuf>,
    /// Print the plan as JSON and stop
    #[arg(long)]
    pub(super) plan_only: bool,
    /// Run a saved or edited plan
    #[arg(long, value_name = "FILE")]
    pub(super) plan: Option<PathBuf>,
    /// Generate, gate and show the diff; change nothing
    #[arg(long, conflicts_with = "plan_only")]
    pub(super) dry_run: bool,
    /// Skip the project's checks and the browser. The gate stays
    #[arg(long)]
    pub(super) no_verify: bool,
    /// Save the acceptance steps as a Playwright spec [default FILE: in e2e/]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "")]
    pub(super) emit_test: Option<String>,
    /// Once it passes, commit the change on a branch
    #[arg(long)]
    pub(super) commit: bool,
    /// Once it passes, commit, push, and open or update a pull request
    #[arg(long)]
    pub(super) pr: bool,
    /// What an empty folder starts from [default: the one that the task names, or react]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = TEMPLATES)]
    pub(super) template: Option<String>,
    /// The package manager, where no lockfile says
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = ["npm", "pnpm", "yarn", "bun"])]
    pub(super) package_manager: Option<String>,
    /// Where commands run
    #[arg(long, value_name = "KIND", default_value = "none", ignore_case = true)]
    #[arg(value_parser = one_of::<Sandbox>(&["none", "bwrap", "docker", "podman"]))]
    pub(super) sandbox: Sandbox,
    /// Refuse commands that start with these words, even with --yes
    #[arg(long, value_name = "RULE")]
    pub(super) deny: Vec<String>,
    /// Either name selects the one engine
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = ENGINES, hide_short_help = true)]
    pub(super) engine: Option<String>,
    /// Changes nothing: every run can be resumed
    #[arg(long, action = ArgAction::SetTrue, hide_short_help = true)]
    pub(super) langgraph_checkpoint: bool,
    #[command(flatten)]
    pub(super) driving: DrivingArgs,
}

#[derive(Args)]
pub(crate) struct ResumeArgs {
    /// The run's id, or its start or end [default: the latest]
    pub(super) run: Option<String>,
    #[command(flatten)]
    pub(super) driving: DrivingArgs,
}

/// Who approves, who pays and who listens. A resumed run may have others than it began with.
#[derive(Args)]
pub(super) struct DrivingArgs {
    /// Approve the plan and its commands, but not the deny list or the spec's require_approval
    #[arg(short, long)]
    pub(super) yes: bool,
    /// Grant the spec's require_approval for these paths
    #[arg(long, value_name = "GLOB")]
    pub(super) approve: Vec<String>,
    /// Print one JSON event a line
    #[arg(long)]
    pub(super) json: bool,
    /// Model requests in flight [default: 8; 1 on a local Ollama]
    #[arg(long, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Stop before the run's tokens, in and out, would pass this
    #[arg(long, value_name = "TOKENS")]
    pub(super) budget: Option<NonZeroU64>,
    /// Times that a failure goes back to the model [default: 3]
    #[arg(long, value_name = "N")]
    pub(super) max_recovery_attempts: Option<usize>,
    #[command(flatten)]
    pub(super) model: ModelArgs,
    #[command(flatten)]
    pub(super) knowledge: KnowledgeArgs,
    /// Use no knowledge in this run
    #[arg(long, help_heading = "Knowledge")]
    pub(super) disable_rag: bool,
}

/// For an enum of core's, by the names that it has in JSON.
fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.to_lowercase().into()))
}
