use frontagent_agent::{Call, Tool, ToolResult};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::editing;
use super::toolbox::Toolbox;

/// Delete a file or folder.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct DeleteFile {
    path: String,
}

impl Tool<Toolbox> for DeleteFile {
    const NAME: &str = "delete_file";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, call: Call<'_>) -> ToolResult {
        editing::relocate(toolbox, &call, &[&self.path], json!({ "path": self.path })).await
    }
}
