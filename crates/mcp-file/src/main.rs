//! An MCP server for the files of a project: confined to its roots, with atomic writes that can be undone.

mod limits;
mod roots;
mod snapshots;
mod tools;
mod walk;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::Parser;
use frontagent_mcp_kit::{Toolbox, run_server};

use crate::roots::Roots;
use crate::snapshots::HashCache;

#[derive(Parser)]
#[command(name = "mcp-file", version, about)]
struct Flags {
    /// Folders that the tools may reach. Relative paths start at the first
    #[arg(value_name = "ROOT", env = "PROJECT_ROOT", default_value = ".")]
    roots: Vec<PathBuf>,
    /// Offer no tool that writes
    #[arg(long)]
    read_only: bool,
}

struct Workspace {
    roots: Roots,
    /// Held across each read-modify-write, so that concurrent edits all land.
    writing: Mutex<HashCache>,
}

impl Workspace {
    fn lock(&self) -> MutexGuard<'_, HashCache> {
        self.writing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    run_server(async {
        let workspace = Arc::new(Workspace { roots: Roots::open(&flags.roots)?, writing: Mutex::default() });
        let mut toolbox = Toolbox::new("mcp-file", workspace.clone())
            .blocking_tool(tools::read_file)
            .blocking_tool(tools::list_directory)
            .blocking_tool(tools::search_code);
        if !flags.read_only {
            toolbox = toolbox
                .blocking_tool(tools::create_file)
                .blocking_tool(tools::apply_patch)
                .blocking_tool(tools::checkpoint)
                .blocking_tool(tools::rollback);
        }
        let served = toolbox.serve_stdio().await;
        // Lets a write that is under way finish, and no other begin.
        std::mem::forget(workspace.lock());
        served
    })
}
