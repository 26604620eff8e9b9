//! An MCP server that runs commands: in the foreground, in the background or in a terminal.

mod approval;
mod job;
mod keys;
mod limits;
mod log;
mod policy;
mod report;
mod sandbox;
mod spawn;
mod tools;
mod wait;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use frontagent_mcp_kit::root::open_project_root;
use frontagent_mcp_kit::{Toolbox, run_server};

use crate::approval::Approval;
use crate::job::Jobs;
use crate::policy::{Policy, Rule};
use crate::sandbox::{Sandbox, SandboxFlags};

#[derive(Parser)]
#[command(name = "mcp-shell", version, about)]
struct Flags {
    /// The folder that commands start in
    #[arg(env = "PROJECT_ROOT", default_value = ".")]
    root: PathBuf,
    /// Who asks the user before a command that no rule allows
    #[arg(long, value_enum, default_value_t = Approval::Ask)]
    approval: Approval,
    /// Run commands that start with these words without asking, such as "npm run"
    #[arg(long, value_name = "RULE", value_parser = Rule::parse)]
    allow: Vec<Rule>,
    /// Never run commands that start with these words
    #[arg(long, value_name = "RULE", value_parser = Rule::parse)]
    deny: Vec<Rule>,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

struct Shell {
    root: PathBuf,
    approval: Approval,
    policy: Arc<Policy>,
    sandbox: Box<dyn Sandbox>,
    jobs: Jobs,
}

fn main() -> ExitCode {
    if let Some(ending) = sandbox::stand_in_if_asked() {
        return ending;
    }
    let Flags { root, approval, allow, deny, sandbox } = frontagent_manual::parse();
    run_server(async {
        let root = open_project_root(&root)?;
        let (policy, sandbox) = (Arc::new(Policy { allow, deny }), sandbox.open(&root)?);
        let shell = Arc::new(Shell { root, approval, policy, sandbox, jobs: Jobs::default() });
        let served = Toolbox::new("mcp-shell", shell.clone())
            .tool(tools::run_command)
            .tool(tools::read_output)
            .tool(tools::write_input)
            .tool(tools::stop_command)
            .tool(tools::list_commands)
            .serve_stdio()
            .await;
        shell.jobs.close();
        shell.sandbox.close();
        served
    })
}
