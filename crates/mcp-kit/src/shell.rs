//! The tools of `mcp-shell`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tool::tools;

pub const E2B_KEY_VARIABLE: &str = "E2B_API_KEY";

pub fn e2b_key() -> Option<String> {
    std::env::var(E2B_KEY_VARIABLE).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty())
}

tools! {
    Shell:
    RunCommand: "run_command", Destructive -> CommandState;
    ReadOutput: "read_output", ReadOnly -> CommandState;
    WriteInput: "write_input", Destructive -> CommandState;
    StopCommand: "stop_command", Destructive -> CommandState;
    ListCommands: "list_commands", ReadOnly -> Commands;
}

/// Run a bash command and return its output and exit code. Use background for servers, watchers and long
/// builds, and pty for anything that asks questions.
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
    /// Run in a terminal, and return at the first prompt; answer it with write_input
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
    /// Wait up to this many milliseconds for it to end or match waitFor
    pub timeout: Option<u64>,
    /// Regular expression to wait for in the unread output
    pub wait_for: Option<String>,
}

/// Type into a background or pty command, and return what it prints in answer.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[schemars(extend("required" = ["id"]))]
pub struct WriteInput {
    pub id: String,
    /// Sent as it is: end it with a newline to press Enter
    pub text: String,
    /// Pressed after the text: Enter, Up, Down, Left, Right, Space, Tab, Escape, Backspace, Ctrl+C, Ctrl+D
    pub keys: Vec<String>,
}

/// List the running and recent commands, with their ids.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListCommands {}

#[derive(Debug, Serialize, Deserialize)]
pub struct Commands {
    pub commands: Vec<CommandSummary>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CommandSummary {
    pub id: String,
    pub command: String,
    pub running: bool,
    pub exit_code: Option<i32>,
    pub url: Option<String>,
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
    /// With the first command: a limit that the sandbox can't keep here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
}

/// Names a file to which the address of each tunnel into E2B is added, as a line.
pub const TUNNEL_LOG_VARIABLE: &str = "FRONTAGENT_TUNNEL_LOG";
