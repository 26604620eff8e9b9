use frontagent_agent::{Call, Tool, ToolResult};
use schemars::JsonSchema;
use serde::Deserialize;

use super::editing;
use super::toolbox::Toolbox;

/// Write a whole file. To replace one, read all of it first.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct CreateFile {
    path: String,
    content: String,
}

impl Tool<Toolbox> for CreateFile {
    const NAME: &str = "create_file";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, call: Call<'_>) -> ToolResult {
        let file = editing::open(toolbox, &self.path).await?;
        if let Some(base) = &file.base
            && !toolbox.seen().knows(file.path.as_str(), base)
        {
            let path = file.path;
            return Err(format!("{path} exists, and you haven't read all of it as it is now. Read it first, or use apply_patch").into());
        }
        editing::write(toolbox, &call, file, &self.content).await
    }
}
