use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_mcp_kit::file::{self, holds_secrets, is_lockfile};
use frontagent_text::shorten;
use schemars::JsonSchema;
use serde::Deserialize;

use super::toolbox::Toolbox;
use crate::limits::MAX_SEARCH_LINES;
use crate::prompt::text::list;

/// Find lines in the project, by text or by regular expression, in any letter case.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SearchCode {
    query: String,
    /// Only this folder or file, even one in node_modules
    path: Option<String>,
    /// Only the files that match, such as *.css or src/**/*.test.ts
    #[serde(alias = "filePattern")]
    glob: Option<String>,
}

impl Tool<Toolbox> for SearchCode {
    const NAME: &str = "search_code";

    async fn run(self, toolbox: &Toolbox, mut call: Call<'_>) -> ToolResult {
        let context = &toolbox.context;
        if let Some(path) = &self.path
            && context.project().path(path)?.is_internal()
        {
            return Err(format!("{path} is no part of the project's source").into());
        }
        let search = || file::SearchCode {
            path: self.path.clone(),
            file_pattern: self.glob.clone(),
            ignore_case: true,
            max_results: Some(MAX_SEARCH_LINES),
            ..file::SearchCode::default()
        };
        let servers = &context.workspace.servers;
        let as_text = servers.call(file::SearchCode { query: Some(self.query.clone()), ..search() }).await;
        let mut found = as_text.map_err(|error| error.to_string())?.typed;
        if found.matches.is_empty()
            && let Ok(as_pattern) =
                servers.call(file::SearchCode { pattern: Some(self.query.clone()), ..search() }).await
        {
            found = as_pattern.typed;
        }

        let mut lines = Vec::new();
        for hit in found.matches.iter().filter(|hit| !holds_secrets(&hit.path) && !is_lockfile(&hit.path)) {
            // A key is hidden before the line is cut, as half of one would not be recognised.
            let text = context.secrets().hide(hit.text.as_deref().unwrap_or_default().trim());
            lines.push(format!("{}:{}: {}", hit.path, hit.line.unwrap_or_default(), shorten(&text, 240)));
        }
        let title = format!("search {}", self.query);
        toolbox.looked("search", &self.query, list(&title, &lines, found.truncated, &mut call.budget))
    }
}
