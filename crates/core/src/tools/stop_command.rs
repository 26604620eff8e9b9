use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_mcp_kit::shell;
use schemars::JsonSchema;
use serde::Deserialize;

use super::toolbox::Toolbox;

/// End a background command, and every process that it started.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct StopCommand {
    id: String,
}

impl Tool<Toolbox> for StopCommand {
    const NAME: &str = "stop_command";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, _: Call<'_>) -> ToolResult {
        toolbox.begin_change().await?;
        let servers = &toolbox.context.workspace.servers;
        servers.call(shell::StopCommand { id: self.id }).await.map_err(|error| error.to_string())?;
        Ok("Stopped.".into())
    }
}
