use frontagent_agent::{Call, Tool, ToolResult};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::editing;
use super::toolbox::Toolbox;

/// Move a file or folder. No import is changed.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct MoveFile {
    from: String,
    to: String,
}

impl Tool<Toolbox> for MoveFile {
    const NAME: &str = "move_file";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, call: Call<'_>) -> ToolResult {
        editing::relocate(
            toolbox,
            &call,
            &[&self.from, &self.to],
            json!({ "from": self.from, "to": self.to }),
        )
        .await
    }
}
