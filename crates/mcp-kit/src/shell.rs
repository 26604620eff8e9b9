//! The tools of `mcp-shell`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tool::tools;

tools! {
    Shell:
    RunCommand: "run_command", Destructive -> CommandState;
    ReadOutput: "read_output", ReadOnly -> CommandState;
    StopCommand: "stop_command", Destructive -> CommandState;
}

/// Run a shell command and return its output and exit code. Start servers and watchers with background.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RunCommand {
    pub command: String,
    /// Inside the project
    pub working_directory: Option<String>,
    /// Milliseconds, 60000 by default. Ends a foreground command; in the background, ends only the wait
    pub timeout: Option<u64>,
    /// Return once it prints a local URL, matches waitFor or falls quiet, and leave it running
    #[serde(default)]
    pub background: bool,
    /// Run in a terminal
    #[serde(default)]
    pub pty: bool,
    /// Regular expression for the output that means ready. Implies background
    pub wait_for: Option<String>,
}

/// Read what a command has printed since the last read.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReadOutput {
    pub id: String,
    /// Read from this byte of the log instead
    pub offset: Option<usize>,
}

/// End a command and every process that it started.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StopCommand {
    pub id: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CommandState {
    pub id: String,
    pub running: bool,
    pub exit_code: Option<i32>,
    pub timed_out: bool,
    pub output: String,
    /// The local address that the command printed.
    pub url: Option<String>,
    /// The ports that a running command listens on, if it has printed no address.
    pub ports: Vec<u16>,
    /// Where the next page of the log starts, if this result left some out.
    pub next_offset: Option<usize>,
}
