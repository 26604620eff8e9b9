use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_mcp_kit::edit::{Edit, apply_edits};
use schemars::JsonSchema;
use serde::Deserialize;

use super::editing;
use super::toolbox::Toolbox;

/// Change part of a file. Each oldText must match one place, and has no line numbers.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ApplyPatch {
    path: String,
    edits: Vec<Edit>,
}

impl Tool<Toolbox> for ApplyPatch {
    const NAME: &str = "apply_patch";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, call: Call<'_>) -> ToolResult {
        let file = editing::open(toolbox, &self.path).await?;
        let path = &file.path;
        let base =
            file.base.as_ref().ok_or_else(|| format!("{path} doesn't exist; make it with create_file"))?;
        // The edits quote the file as the model was shown it.
        let text = apply_edits(&toolbox.context.secrets().hide(base), &self.edits)
            .map_err(|error| format!("the patch for {path} doesn't apply: {error}"))?;
        editing::write(toolbox, &call, file, &text).await
    }
}
