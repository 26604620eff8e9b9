use frontagent_agent::{Call, Tool, ToolResult};
use schemars::JsonSchema;
use serde::Deserialize;

use super::toolbox::Toolbox;
use crate::Query;
use crate::prompt::knowledge;

/// Search the team's documents and reference code.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RagQuery {
    query: String,
}

impl Tool<Toolbox> for RagQuery {
    const NAME: &str = "rag_query";

    async fn run(self, toolbox: &Toolbox, call: Call<'_>) -> ToolResult {
        // The model has chosen its words, so they aren't rewritten.
        let passages = knowledge::search(&toolbox.context, Query::new(&self.query)).await?;
        let text = knowledge::fitted(&passages, call.budget);
        let found = if text.is_empty() { None } else { Some(format!("rag_query {}:{text}", self.query)) };
        toolbox.looked(Self::NAME, &self.query, found)
    }
}
