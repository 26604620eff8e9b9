//! An MCP server for the files of a project: confined to its roots, with atomic writes that can be undone.

mod gate;
mod limits;
mod roots;
mod snapshots;
mod tools;
mod walk;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use frontagent_mcp_kit::{Toolbox, run_server};

use crate::gate::GuardMode;
use crate::limits::DEFAULT_SNAPSHOT_MIB;
use crate::roots::Roots;
use crate::workspace::Workspace;

#[derive(Parser)]
#[command(name = "mcp-file", version, about)]
struct Flags {
    /// Folders that the tools may reach. Relative paths start at the first
    #[arg(value_name = "ROOT", env = "PROJECT_ROOT", default_value = ".")]
    roots: Vec<PathBuf>,
    /// Offer no tool that writes
    #[arg(long)]
    read_only: bool,
    /// What to do with a write that adds an error or breaks sdd.yaml
    #[arg(long, value_enum, default_value_t = GuardMode::Warn)]
    guard: GuardMode,
    /// Room for snapshots in each root. The oldest go first
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_SNAPSHOT_MIB)]
    snapshot_limit: u64,
    /// Show the values in .env and key files, which are otherwise hidden
    #[arg(long)]
    show_secrets: bool,
}

fn main() -> ExitCode {
    let flags: Flags = frontagent_manual::parse();
    run_server(async {
        let snapshot_bytes = flags.snapshot_limit.saturating_mul(1 << 20);
        let roots = Roots::open(&flags.roots)?;
        let workspace = Arc::new(Workspace::new(roots, flags.guard, snapshot_bytes, flags.show_secrets));
        let mut toolbox = Toolbox::new("mcp-file", workspace.clone())
            .blocking_tool(tools::read_file)
            .blocking_tool(tools::list_directory)
            .blocking_tool(tools::search_code)
            .blocking_tool(tools::get_ast)
            .blocking_tool(tools::check_code)
            .blocking_tool(tools::get_snapshots);
        if !flags.read_only {
            toolbox = toolbox
                .blocking_tool(tools::create_file)
                .blocking_tool(tools::apply_patch)
                .blocking_tool(tools::move_file)
                .blocking_tool(tools::delete_file)
                .blocking_tool(tools::checkpoint)
                .blocking_tool(tools::rollback);
        }
        let served = toolbox.serve_stdio().await;
        workspace.close();
        served
    })
}
