//! The tools for office documents.

use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_documents::Content;
use frontagent_llm::TokenBudget;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Toolset;
use crate::documents;
use crate::workspace::unwritable;

/// Read a DOCX, DOC, PPTX, XLSX, XLS, PDF or CSV file as text.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ReadDocument {
    path: String,
    /// Where to go on, as an earlier result said
    offset: Option<usize>,
}

impl Tool<Toolset<'_>> for ReadDocument {
    const NAME: &'static str = "read_document";

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let Self { path, offset } = self;
        let (bytes, file) = tools.workspace.with(move |workspace| workspace.read(&path)).await?;
        let text = documents::read(&file.path, &bytes).await?.text;
        Ok(page_of(&text, offset.unwrap_or_default(), &call.budget).into())
    }
}

/// Write a .docx or .pptx from markdown, or an .xlsx from sheets. The user gets a link to it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct WriteDocument {
    path: String,
    #[serde(flatten)]
    content: Content,
}

impl Tool<Toolset<'_>> for WriteDocument {
    const NAME: &'static str = "write_document";
    const CHANGES_THINGS: bool = true;

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let Self { path, content } = self;
        let name = path.clone();
        let make = move |_: &_| {
            frontagent_documents::write(&name, &content).map_err(|error| unwritable(&name, error))
        };
        let bytes = tools.workspace.with(make).await?;
        tools.ensure_room(bytes.len()).await?;
        let path = tools.writable_path(path).await?;
        let file = tools.workspace.with(move |workspace| workspace.write(&path, &bytes)).await?;
        Ok(tools.wrote(&call, file))
    }
}

/// As much of a document as fits, and how to get the rest.
pub(crate) fn page_of(text: &str, offset: usize, budget: &TokenBudget) -> String {
    let start = text.floor_char_boundary(offset);
    let page = budget.head(&text[start..]);
    if start + page.len() == text.len() {
        return page.to_owned();
    }
    let page = page.rfind('\n').map_or(page, |end| &page[..=end]);
    format!(
        "{page}\n[Cut at byte {0} of {1}. Call read_document with offset {0} for more.]",
        start + page.len(),
        text.len()
    )
}
