use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_llm::TokenBudget;
use schemars::JsonSchema;
use serde::Deserialize;

use super::toolbox::Toolbox;
use crate::context::Context;
use crate::limits::MAX_SEARCH_LINES;
use crate::prompt::text::list;

/// List the files in a folder. The project is "."
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ListDirectory {
    #[serde(default)]
    path: String,
}

impl Tool<Toolbox> for ListDirectory {
    const NAME: &str = "list_directory";

    async fn run(self, toolbox: &Toolbox, mut call: Call<'_>) -> ToolResult {
        toolbox.looked("list", &self.path, listing(&toolbox.context, &self.path, &mut call.budget))
    }
}

/// Where there are many files, it lists only the folder's own and its subfolders.
pub(crate) fn listing(context: &Context, folder: &str, budget: &mut TokenBudget) -> Option<String> {
    let inside = context.project().path(folder).ok()?;
    let prefix = if inside.as_str().is_empty() { String::new() } else { format!("{inside}/") };
    let guard = context.workspace.guard();
    let mut entries: Vec<_> =
        guard.files().iter().map(String::as_str).filter(|file| file.starts_with(&prefix)).collect();
    if entries.len() > MAX_SEARCH_LINES {
        for entry in &mut entries {
            if let Some(end) = entry[prefix.len()..].find('/') {
                *entry = &entry[..=prefix.len() + end];
            }
        }
        entries.dedup();
    }
    list(&format!("list {folder}"), &entries, false, budget)
}
