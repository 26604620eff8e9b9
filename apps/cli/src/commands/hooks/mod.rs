//! `frontagent hooks`: the guard and `verify` behind another agent, or behind git.
//!
//! `install` writes the hooks into a client's config. The client then starts `run` for each event.

mod agent_config;
mod client;
mod commit;
mod edit;
mod event;
mod git_config;
mod install;
mod run;
mod stop;
mod work;

use std::path::Path;

use clap::{Args, Subcommand};

use self::client::Client;
use crate::{Exit, block_on};

#[derive(Subcommand)]
pub(crate) enum HooksCommand {
    /// Add the hooks to this project's config for a client, keeping all else in it
    Install(InstallArgs),
    /// Answer the agent's event that is on stdin. The installed hooks run this
    Run,
    /// Fail if what is staged has a new error. The installed git hook runs this
    PreCommit,
}

#[derive(Args)]
pub(crate) struct InstallArgs {
    #[arg(long, value_enum, ignore_case = true)]
    client: Client,
    /// Show the change, and make none
    #[arg(long)]
    dry_run: bool,
    /// Take the hooks out again
    #[arg(long)]
    remove: bool,
}

pub(crate) fn hooks(project: &Path, command: HooksCommand) -> anyhow::Result<Exit> {
    let root = project.canonicalize()?;
    match command {
        HooksCommand::Install(args) => install::install(&root, &args)?,
        HooksCommand::Run => return block_on(run::run(&root)),
        HooksCommand::PreCommit => return commit::pre_commit(&root),
    }
    Ok(Exit::Done)
}
