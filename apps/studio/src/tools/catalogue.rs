//! The studio's tools, as a model is told of them.

use frontagent_documents::Content;
use frontagent_mcp_kit::file::Encoding;
use schemars::JsonSchema;
use serde::Deserialize;

use super::http::HttpRequest;

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(super) enum Call {
    /// Read a text file of the workspace.
    ReadFile { path: String, start_line: Option<usize>, encoding: Option<Encoding> },
    /// Write a whole text file. The user gets a link to it.
    WriteFile { path: String, content: String },
    /// List the workspace, or one folder of it.
    ListFiles { path: Option<String> },
    /// Delete a file or folder.
    DeleteFile { path: String },
    /// Run a command in the workspace. It has no network, and must end by itself within a minute.
    Bash { command: String },
    /// Send a request to a public web address.
    HttpRequest(HttpRequest),
    /// Read a DOCX, DOC, PPTX, XLSX, XLS, PDF or CSV file as text.
    ReadDocument {
        path: String,
        /// Where to go on, as an earlier result said
        offset: Option<usize>,
    },
    /// Write a .docx or .pptx from markdown, or an .xlsx from sheets. The user gets a link to it.
    WriteDocument {
        path: String,
        #[serde(flatten)]
        content: Content,
    },
    /// Load a skill's rules, or with "skill/path" one of its files.
    LoadSkill { name: String },
    /// List a skill's other files.
    ListSkillFiles { name: String },
}

pub(super) const CHANGING: [&str; 4] = ["write_file", "delete_file", "bash", "write_document"];
/// A small model loses its way among more.
pub(super) const COMPACT: [&str; 3] = ["read_file", "write_file", "read_document"];
