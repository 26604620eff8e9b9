//! Every command and flag.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

#[cfg(feature = "games")]
use crate::commands::GameCommand;
use crate::commands::{
    AcpArgs, ChatArgs, HooksCommand, McpClient, RagCommand, ResumeArgs, ReviewArgs, RunArgs, ServeArgs,
    SkillCommand, VerifyArgs,
};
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
    /// Talk about the project, and change it turn by turn
    Chat(Box<ChatArgs>),
    /// Be that chat in an editor, over the Agent Client Protocol on stdio
    Acp(Box<AcpArgs>),
    /// Find what a change broke, on every page that it can reach. Needs no model
    Verify(Box<VerifyArgs>),
    /// Put the guard and verify behind Claude Code, Codex, Cursor or git. Needs no model
    #[command(subcommand)]
    Hooks(HooksCommand),
    /// Review a diff with the guard and a model
    Review(Box<ReviewArgs>),
    /// Find invented imports, exports and packages, and breaches of sdd.yaml. Needs no model
    Check(CheckArgs),
    /// List this project's runs
    Runs(RunsArgs),
    /// Show a run: its plan, changes, checks and cost
    Show(ShowArgs),
    /// Go on with a run that was killed, was stopped or failed
    Resume(Box<ResumeArgs>),
    /// Put back every file that a run changed
    Undo(UndoArgs),
    /// Take an undo back
    Redo(RedoArgs),
    /// Write an sdd.yaml that this project passes today, and a frontagent.toml for its app
    Init(InitArgs),
    /// Find mistakes in sdd.yaml, and list what it enforces
    Validate(ValidateArgs),
    /// Print sdd.yaml as the model sees it
    Prompt(PromptArgs),
    /// Show the project and the settings as a run would find them
    Info(Box<ModelArgs>),
    /// Test the model, Node, the servers, the browser and the sandbox
    Doctor(Box<DoctorArgs>),
    /// Index, search and share the team's knowledge
    #[command(subcommand)]
    Rag(Box<RagCommand>),
    /// List skills, and measure and improve them
    #[command(subcommand)]
    Skill(Box<SkillCommand>),
    /// Design, build, play and change a browser game
    #[cfg(feature = "games")]
    #[command(subcommand)]
    Game(Box<GameCommand>),
    // It takes any words, so that the answer names what this build lacks and not a misspelling.
    #[cfg(not(feature = "games"))]
    #[command(hide = true, disable_help_flag = true)]
    Game {
        #[arg(allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Let this project's own config start MCP servers and allow commands, until it changes
    Trust(TrustArgs),
    /// Give an MCP client this project's file, shell and web servers, or the whole agent
    #[command(subcommand)]
    Mcp(McpCommand),
    /// Print the script that completes frontagent's commands in a shell
    Completions {
        #[arg(value_enum, ignore_case = true)]
        shell: frontagent_manual::Shell,
    },
}

#[derive(Subcommand)]
pub(crate) enum McpCommand {
    /// Add the servers to a client's config, keeping all else in it
    Install(McpInstallArgs),
    /// Print the entries that install adds
    Config {
        #[arg(long, value_enum, ignore_case = true, default_value_t = McpClient::ClaudeDesktop)]
        client: McpClient,
        /// For `mcp serve`, and not the three servers
        #[arg(long)]
        agent: bool,
    },
    /// Offer verify, run, check, review and rag_query to a client, over stdio
    Serve(Box<ServeArgs>),
}

#[derive(Args)]
pub(crate) struct TrustArgs {
    /// End that trust
    #[arg(long)]
    pub(crate) revoke: bool,
}

#[derive(Args)]
pub(crate) struct McpInstallArgs {
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) client: McpClient,
    /// Edit this config, not the client's usual one
    #[arg(long)]
    pub(crate) file: Option<PathBuf>,
    /// Add `mcp serve`, and not the three servers
    #[arg(long)]
    pub(crate) agent: bool,
    /// Show the change, and make none
    #[arg(long)]
    pub(crate) dry_run: bool,
}

#[derive(Args)]
pub(crate) struct RunsArgs {
    /// Print them as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct ShowArgs {
    /// The run's id, or its start or end [default: the latest]
    pub(crate) run: Option<String>,
    /// Make one self-contained page, with the screenshots
    #[arg(long)]
    pub(crate) html: bool,
    /// Print the run's events, one a line
    #[arg(long, conflicts_with = "html")]
    pub(crate) json: bool,
    /// Write to this file, not to stdout
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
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
    /// The run's id, or its start or end [default: the latest whose changes still stand]
    pub(crate) run: Option<String>,
    /// Overwrite edits made since the run. `redo` brings them back
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Args)]
pub(crate) struct RedoArgs {
    /// The run's id, or its start or end [default: the one that was last undone]
    pub(crate) run: Option<String>,
    /// Overwrite edits made since the undo, keeping a copy of each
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
    /// Only print the `[app]` settings that suit this project
    #[arg(long, conflicts_with_all = ["template", "force"])]
    pub(crate) app: bool,
}

#[derive(Args)]
pub(crate) struct DoctorArgs {
    /// Print the findings as JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
}
