//! A team's roles are data: a prompt, tools, a model, and what each hands on.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Team {
    /// In the order in which they work.
    pub(crate) roles: Vec<Role>,
    /// The user's own. With any, no role writes tests.
    pub tests: Vec<String>,
    /// Times that a role may hand on its code.
    pub rounds: usize,
    /// The task may be a question, which the first role then answers.
    #[serde(skip)]
    pub may_answer: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Role {
    pub(crate) name: String,
    pub(crate) prompt: String,
    pub(crate) tools: Vec<String>,
    pub(crate) model: Option<String>,
    /// Files and folders that it is shown at the start.
    pub(crate) reads: Vec<String>,
    pub(crate) hands_on: Vec<Output>,
    /// The file that its last words are written to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) saves_to: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Output {
    Spec,
    Notes,
    Tests,
    Code,
}

impl Role {
    pub(crate) fn hands_on(&self, output: Output) -> bool {
        self.hands_on.contains(&output)
    }

    /// A name that ends in `*` stands for all that start so.
    pub(crate) fn lists_tool(&self, tool: &str) -> bool {
        self.tools.iter().any(|listed| match listed.strip_suffix('*') {
            Some(start) => tool.starts_with(start),
            None => listed == tool,
        })
    }
}
