//! The tools for the workspace's text files.

use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_mcp_kit::file::{self, Encoding};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Toolset;

/// Read a text file of the workspace.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReadFile {
    path: String,
    start_line: Option<usize>,
    encoding: Option<Encoding>,
}

impl Tool<Toolset<'_>> for ReadFile {
    const NAME: &'static str = "read_file";

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let Self { path, start_line, encoding } = self;
        let read = tools.call(file::ReadFile { path, start_line, encoding, ..Default::default() }).await?;
        Ok(call.budget.cut(&read.text).into())
    }
}

/// Write a whole text file. The user gets a link to it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct WriteFile {
    path: String,
    content: String,
}

impl Tool<Toolset<'_>> for WriteFile {
    const NAME: &'static str = "write_file";
    const CHANGES_THINGS: bool = true;

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let Self { path, content } = self;
        let size = content.len();
        tools.ensure_room(size).await?;
        // The model knows only the names in such a file, and only an edit in place can keep the values.
        let path = if file::holds_secrets(&path) { path } else { tools.writable_path(path).await? };
        let written =
            tools.call(file::CreateFile { path, content, overwrite: true, ..Default::default() }).await?;
        Ok(tools.wrote(&call, tools.workspace.file(&written.typed.path, size as u64)))
    }
}

/// List the workspace, or one folder of it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListFiles {
    path: Option<String>,
}

impl Tool<Toolset<'_>> for ListFiles {
    const NAME: &'static str = "list_files";

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let listed = tools
            .call(file::ListDirectory { path: self.path, recursive: true, ..Default::default() })
            .await?;
        Ok(call.budget.cut(&listed.text).into())
    }
}

/// Delete a file or folder.
#[derive(Deserialize, JsonSchema)]
pub(super) struct DeleteFile {
    path: String,
}

impl Tool<Toolset<'_>> for DeleteFile {
    const NAME: &'static str = "delete_file";
    const CHANGES_THINGS: bool = true;

    async fn run(self, tools: &Toolset<'_>, _: Call<'_>) -> ToolResult {
        tools
            .call(file::DeleteFile { path: self.path.clone(), recursive: true, ..Default::default() })
            .await?;
        Ok(format!("Deleted {}.", self.path).into())
    }
}
