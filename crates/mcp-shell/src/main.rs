//! An MCP server that runs commands: in the foreground, in the background or in a terminal.

mod job;
mod limits;
mod log;
mod spawn;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::{Parser, ValueEnum};
use frontagent_mcp_kit::{Toolbox, run_server};

use crate::job::Jobs;

#[derive(Parser)]
#[command(name = "mcp-shell", version, about)]
struct Flags {
    /// The folder that commands start in
    #[arg(env = "PROJECT_ROOT", default_value = ".")]
    root: PathBuf,
    /// Who asks the user before a command runs
    #[arg(long, value_enum, default_value_t = Approval::Ask)]
    approval: Approval,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Approval {
    /// This server, through MCP. It refuses if the client can't ask
    Ask,
    /// The client, by its own rules
    Client,
}

struct Shell {
    root: PathBuf,
    approval: Approval,
    jobs: Jobs,
}

fn main() -> ExitCode {
    let Flags { root, approval } = Flags::parse();
    run_server(async {
        let root = root.canonicalize().with_context(|| format!("can't open the root {}", root.display()))?;
        let shell = Arc::new(Shell { root, approval, jobs: Jobs::default() });
        let served = Toolbox::new("mcp-shell", shell.clone())
            .tool(tools::run_command)
            .tool(tools::read_output)
            .tool(tools::stop_command)
            .serve_stdio()
            .await;
        shell.jobs.close().await;
        served
    })
}
