//! The built-in tools, as a model is told of them.

use frontagent_llm::{Tool, ToolCall};
use frontagent_mcp_kit::edit::Edit;
use frontagent_mcp_kit::schema::plain_schema;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Error;

pub(crate) const TOOL_NAMES: [&str; 12] = [
    "read_file",
    "list_directory",
    "search_code",
    "rag_query",
    "load_skill",
    "list_skill_files",
    "create_file",
    "apply_patch",
    "move_file",
    "delete_file",
    "run_command",
    "verify",
];
pub(crate) const WRITING_TOOLS: [&str; 4] = ["create_file", "apply_patch", "move_file", "delete_file"];

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(super) enum Call {
    /// Read a file, with line numbers.
    ReadFile { path: String, start_line: Option<usize> },
    /// List the files in a folder. The project is "."
    ListDirectory {
        #[serde(default)]
        path: String,
    },
    /// Find lines in the project, by text or by regular expression.
    SearchCode { query: String },
    /// Search the team's documents and reference code.
    RagQuery { query: String },
    /// Load a skill's rules, or with "skill/path" one of its files.
    LoadSkill { name: String },
    /// List a skill's other files.
    ListSkillFiles { name: String },
    /// Write a whole file. To replace one, read it first.
    CreateFile { path: String, content: String },
    /// Change part of a file. Each oldText must match one place, and has no line numbers.
    ApplyPatch { path: String, edits: Vec<Edit> },
    /// Move a file or folder. No import is changed.
    MoveFile { from: String, to: String },
    /// Delete a file or folder.
    DeleteFile { path: String },
    /// Run a shell command in the project, such as an install or a test. It must end by itself.
    RunCommand { command: String },
    /// Run the type check, linter, build and tests, and open each page that your changes reach in a real browser.
    Verify {
        /// What to do on the page, in order
        #[serde(default)]
        #[schemars(with = "Vec<AcceptanceShape>")]
        acceptance: Vec<Map<String, Value>>,
    },
    /// End your part, and pass this to the next role.
    HandOver(HandOver),
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct HandOver {
    pub(crate) text: String,
    /// For a page: steps that a browser must confirm once the work is done
    #[serde(default)]
    #[schemars(with = "Vec<AcceptanceShape>")]
    pub(crate) acceptance: Vec<Map<String, Value>>,
}

/// One of {"open": "/cart"}, {"click": "Add"}, {"type": "Email", "text": "a@example.com"}, {"press": "Enter"},
/// {"expect": "1 item"}, {"expectNo": "Empty"}, {"expectUrl": "/login"}, {"expectCount": "Remove", "count": 3},
/// {"expectStyle": "Cart", "css": "font-size: 24px"}, {"mock": "POST /api/cart", "status": 200, "json": "{}"}, and so on.
/// Name an element by its text or label, or as css=SELECTOR. Mock each request that writes
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct AcceptanceShape {
    open: Option<String>,
    click: Option<String>,
    hover: Option<String>,
    drag: Option<String>,
    to: Option<String>,
    upload: Option<String>,
    path: Option<String>,
    r#type: Option<String>,
    text: Option<String>,
    press: Option<String>,
    back: Option<bool>,
    reload: Option<bool>,
    mock: Option<String>,
    status: Option<u16>,
    json: Option<String>,
    expect: Option<String>,
    expect_no: Option<String>,
    expect_match: Option<String>,
    r#in: Option<String>,
    expect_url: Option<String>,
    expect_count: Option<String>,
    count: Option<u32>,
    expect_style: Option<String>,
    css: Option<String>,
    expect_box: Option<String>,
    width: Option<f64>,
    height: Option<f64>,
    expect_place: Option<String>,
    left_of: Option<String>,
    right_of: Option<String>,
    above: Option<String>,
    below: Option<String>,
    inside: Option<String>,
    expect_state: Option<String>,
    value: Option<String>,
    focused: Option<bool>,
    checked: Option<bool>,
    disabled: Option<bool>,
    expanded: Option<bool>,
    expect_status: Option<u16>,
}

/// `T` is an enum with one variant for each tool, tagged by `name` and with its fields in `arguments`.
pub fn tools_of<T: JsonSchema>() -> Vec<Tool> {
    let tool = |variant: &Value| Tool {
        name: variant["properties"]["name"]["const"].as_str().unwrap_or_default().to_owned(),
        description: variant["description"].as_str().unwrap_or_default().to_owned(),
        parameters: variant["properties"]["arguments"].clone(),
    };
    let schema = Value::Object(plain_schema::<T>());
    schema["oneOf"].as_array().into_iter().flatten().map(tool).collect()
}

/// A call as such an enum. The error is for the model.
pub fn read_call<T: DeserializeOwned>(call: &ToolCall) -> Result<T, Error> {
    serde_json::from_value(json!({ "name": call.name, "arguments": call.arguments }))
        .map_err(|error| Error::Failed(format!("the arguments of {} are not valid: {error}", call.name)))
}

pub fn ensure_offered(call: &ToolCall, offered: &[Tool]) -> Result<(), Error> {
    if !offered.iter().any(|tool| tool.name == call.name) {
        let names: Vec<_> = offered.iter().map(|tool| tool.name.as_str()).collect();
        return Err(Error::Failed(format!("there is no tool `{}`; use {}", call.name, names.join(", "))));
    }
    if !call.arguments.is_object() {
        return Err(Error::Failed(format!("the arguments of {} are not a JSON object", call.name)));
    }
    Ok(())
}
