//! Every command and flag.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::commands::McpClient;
pub(crate) use crate::settings::ModelArgs;

#[derive(Parser)]
#[command(name = "frontagent", version, about)]
pub(crate) struct Cli {
    /// Work in this project; other paths are relative to it
    #[arg(short = 'C', value_name = "DIR", default_value = ".", global = true, hide_default_value = true)]
    pub(crate) directory: PathBuf,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Plan a task, write it, and prove it in a browser
    Run(Box<RunArgs>),
    /// Find invented imports, exports and packages, and breaches of sdd.yaml. Needs no model
    Check(CheckArgs),
    /// Put back every file that a run changed
    Undo(UndoArgs),
    /// Write an sdd.yaml that this project passes today
    Init(InitArgs),
    /// Find mistakes in sdd.yaml, and list what it enforces
    Validate(ValidateArgs),
    /// Print sdd.yaml as the model sees it
    Prompt(PromptArgs),
    /// Show the project and the settings as a run would find them
    Info(Box<ModelArgs>),
    /// Test the model, Node, the servers and the browser
    Doctor(Box<DoctorArgs>),
    /// Give this project's file, shell and web servers to an MCP client
    #[command(subcommand)]
    Mcp(McpCommand),
}

#[derive(Subcommand)]
pub(crate) enum McpCommand {
    /// Add the servers to a client's config, keeping all else in it
    Install(McpInstallArgs),
    /// Print the entries that install adds
    Config {
        #[arg(long, value_enum, ignore_case = true, default_value_t = McpClient::ClaudeDesktop)]
        client: McpClient,
    },
}

#[derive(Args)]
pub(crate) struct McpInstallArgs {
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) client: McpClient,
    /// Edit this config, not the client's usual one
    #[arg(long)]
    pub(crate) file: Option<PathBuf>,
    /// Show the change, and make none
    #[arg(long)]
    pub(crate) dry_run: bool,
}

#[derive(Args)]
pub(crate) struct RunArgs {
    /// What to do, in plain words
    #[arg(required_unless_present = "plan")]
    pub(crate) task: Option<String>,
    /// Approve the plan and its commands, but not the spec's require_approval
    #[arg(short, long)]
    pub(crate) yes: bool,
    /// Grant the spec's require_approval for these paths
    #[arg(long, value_name = "GLOB")]
    pub(crate) approve: Vec<String>,
    /// Print one JSON event a line
    #[arg(long)]
    pub(crate) json: bool,
    /// Print the plan as JSON and stop
    #[arg(long)]
    pub(crate) plan_only: bool,
    /// Run a saved or edited plan
    #[arg(long, value_name = "FILE")]
    pub(crate) plan: Option<PathBuf>,
    /// Skip the project's checks and the browser. The gate stays
    #[arg(long)]
    pub(crate) no_verify: bool,
    /// Model requests in flight [default: 8; 1 on a local Ollama]
    #[arg(long, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Times that a failed check goes back to the model [default: 3]
    #[arg(long, value_name = "N")]
    pub(crate) max_recovery_attempts: Option<usize>,
    /// Use this spec, not the project's sdd.yaml
    #[arg(short, long, value_name = "FILE")]
    pub(crate) sdd: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// Files and folders [default: the whole project]
    pub(crate) paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub(crate) format: Format,
    /// Apply each fix that is the only safe one
    #[arg(long)]
    pub(crate) fix: bool,
    /// Only what has changed since this git revision, and what depends on it
    #[arg(long, value_name = "REV")]
    pub(crate) since: Option<String>,
    /// Use this spec, not the project's sdd.yaml
    #[arg(short, long, value_name = "FILE")]
    pub(crate) sdd: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Human,
    Json,
    Sarif,
    Github,
}

#[derive(Args)]
pub(crate) struct ValidateArgs {
    /// The spec [default: the project's sdd.yaml]
    pub(crate) file: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct PromptArgs {
    /// Use this spec, not the project's sdd.yaml
    #[arg(short, long, value_name = "FILE")]
    pub(crate) sdd: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct UndoArgs {
    /// The run's id [default: the latest whose changes still stand]
    pub(crate) run: Option<String>,
    /// Overwrite edits made since the run
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Args)]
pub(crate) struct InitArgs {
    /// Start from a template, not from the project's code
    #[arg(long, value_name = "NAME", value_parser = frontagent_sdd::TEMPLATES.map(|(name, _)| name))]
    pub(crate) template: Option<String>,
    /// Replace the sdd.yaml that is there
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Args)]
pub(crate) struct DoctorArgs {
    /// Print the findings as JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
}
