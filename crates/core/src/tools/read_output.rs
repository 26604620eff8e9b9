use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_mcp_kit::shell;
use schemars::JsonSchema;
use serde::Deserialize;

use super::toolbox::Toolbox;

/// Read what a background command has printed since your last read, or a page of any command's long output.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReadOutput {
    id: String,
    /// Read from this byte of the output instead
    offset: Option<usize>,
    /// Wait up to this many milliseconds for it to end or to match waitFor
    timeout: Option<u64>,
    /// A regular expression
    wait_for: Option<String>,
}

impl Tool<Toolbox> for ReadOutput {
    const NAME: &str = "read_output";

    async fn run(self, toolbox: &Toolbox, call: Call<'_>) -> ToolResult {
        let context = &toolbox.context;
        let Self { id, offset, timeout, wait_for } = self;
        let read = shell::ReadOutput { id, offset, timeout, wait_for };
        let state = context.workspace.servers.call(read).await.map_err(|error| error.to_string())?.typed;
        let output = context.secrets().hide(&state.output);
        let (mut text, next_offset) = match offset {
            Some(offset) if output.len() > call.budget.bytes() => {
                let page = call.budget.head(&output);
                (page.to_owned(), Some(offset + page.len()))
            }
            _ => (call.budget.cut_start(&output), state.next_offset),
        };
        if let Some(offset) = next_offset {
            text += &format!("\n[It goes on at offset {offset}.]");
        }
        match state.exit_code {
            _ if state.running => text += "\n[It is still running.]",
            Some(code) => text += &format!("\n[It has ended with {code}.]"),
            None => text += "\n[It has ended.]",
        }
        Ok(text.trim_start().into())
    }
}
