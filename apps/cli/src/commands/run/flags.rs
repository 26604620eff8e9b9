//! The flags of `run` and `resume`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, ArgGroup, Args};
use frontagent_core::templates::TEMPLATES;
use frontagent_core::{RunOptions, Sandbox, TaskType};
use frontagent_mcp_kit::shell::e2b_key;
use serde::de::DeserializeOwned;

use crate::commands::driver::DrivingArgs;
use crate::render;
use crate::settings::ENGINES;

#[derive(Args)]
#[command(group(ArgGroup::new("teamwork").multiple(true).conflicts_with_all(["plan", "plan_only", "dry_run", "emit_test"])))]
pub(crate) struct RunArgs {
    /// What to do, in plain words
    #[arg(required_unless_present_any = ["plan", "emit_test"])]
    pub(super) task: Option<String>,
    /// The kind of task [default: the model decides]
    #[arg(short = 't', long = "type", value_name = "TYPE", ignore_case = true)]
    #[arg(value_parser = one_of::<TaskType>(&["create", "modify", "query", "debug", "refactor", "test"]))]
    pub(super) task_type: Option<TaskType>,
    /// Show the model these files and folders first
    #[arg(short, long, value_name = "PATH,…", value_delimiter = ',')]
    pub(super) files: Vec<String>,
    /// A screenshot or a mock-up that belongs to the task
    #[arg(long = "image", value_name = "FILE")]
    pub(super) images: Vec<PathBuf>,
    /// The page to look at: a path, or the URL of a server that is running
    #[arg(short, long)]
    pub(super) url: Option<String>,
    /// Have an architect write a spec and tests, and a coder pass them
    #[arg(long, group = "teamwork")]
    pub(super) team: bool,
    /// Your own test for the team to pass, in the place of the architect's
    #[arg(long, value_name = "FILE", group = "teamwork")]
    pub(super) test: Vec<String>,
    /// Times that the coder may hand on its code [default: 3]
    #[arg(long, value_name = "N", requires = "teamwork")]
    pub(super) rounds: Option<NonZeroUsize>,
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
    #[command(flatten)]
    pub(super) bounds: BoundsArgs,
    /// For `cargo xtask eval`, and no part of what a release promises
    #[arg(long, hide = true)]
    pub(super) measure_without_gate: bool,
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

/// What holds the work in.
#[derive(Args, Clone)]
pub(crate) struct BoundsArgs {
    /// Use this spec, not the project's sdd.yaml
    #[arg(short, long, value_name = "FILE")]
    pub(crate) sdd: Option<PathBuf>,
    /// Where commands run [default: none]
    #[arg(long, env = "FRONTAGENT_SANDBOX", value_name = "KIND", ignore_case = true)]
    #[arg(value_parser = one_of::<Sandbox>(&["none", "bwrap", "docker", "podman", "e2b"]))]
    sandbox: Option<Sandbox>,
    /// Give commands in a sandbox this environment variable too
    #[arg(long, env = "FRONTAGENT_PASS_ENV", value_name = "NAME", value_delimiter = ',')]
    pass_env: Vec<String>,
    /// Refuse commands that start with these words, even with --yes
    #[arg(long, value_name = "RULE")]
    deny: Vec<String>,
}

impl BoundsArgs {
    pub(crate) fn applied(&self, mut options: RunOptions) -> RunOptions {
        options.sdd = self.sdd.clone();
        options.deny = self.deny.clone();
        options.sandbox = self.sandbox.unwrap_or(Sandbox::None);
        options.passed_variables = self.pass_env.clone();
        options
    }

    /// The key may be there for another tool, so it sends no code anywhere. Its owner may still expect a sandbox.
    pub(crate) fn mention_unused_e2b_key(&self) {
        if self.sandbox.is_none() && e2b_key().is_some() {
            render::print_warning(
                "E2B_API_KEY is set, but commands run on this machine. For E2B, pass --sandbox e2b or set \
                 FRONTAGENT_SANDBOX=e2b",
            );
        }
    }
}

/// For an enum of core's, by the names that it has in JSON.
fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.to_lowercase().into()))
}
