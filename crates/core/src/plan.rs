//! A plan, as JSON with no code in it. Nothing in it runs before it has passed the lint.

use frontagent_verify::steps::{Step as AcceptanceStep, parse as parse_acceptance};
use heck::{ToKebabCase, ToLowerCamelCase};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Check, Error, TaskType};

pub(crate) const REPOSITORY_PHASE: &str = "repository";
const FILLER_WORDS: [&str; 8] = ["a", "an", "the", "and", "with", "to", "of", "for"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    #[serde(default)]
    pub summary: String,
    /// The template that an empty folder starts from, before the first step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    pub steps: Vec<Step>,
    /// What the browser must confirm, such as `{"open": "/cart"}` and `{"expect": "1 item"}`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub acceptance: Vec<Map<String, Value>>,
    /// The checks whose old failures must all go, as when the task is to fix the tests.
    #[serde(default, rename = "mustPass", skip_serializing_if = "Option::is_none")]
    pub must_pass: Option<Vec<Check>>,
    /// The kind of task that it is for. The caller's own `task_type` wins over it.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub task_type: Option<TaskType>,
    /// What the model may write for this plan, though it is otherwise refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<Exemption>,
}

/// A way of making a check say less.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exemption {
    /// `test.skip`, `test.todo` and their like.
    SkippedTests,
    /// `@ts-ignore` and its like.
    SilencedChecker,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Step {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// A tool's name.
    pub action: String,
    /// That tool's arguments. With `codeDescription` in the place of code, the model writes the file.
    #[serde(default)]
    pub params: Map<String, Value>,
    /// The `stepId`s that must finish first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_code_generation: Option<bool>,
}

impl Plan {
    pub fn new(summary: impl Into<String>, steps: Vec<Step>) -> Self {
        Self { summary: summary.into(), steps, ..Self::default() }
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        let invalid = |error: &dyn std::fmt::Display| Error::Input(format!("the plan is not valid: {error}"));
        let text = frontagent_sdd::clean_json(text)
            .map_err(|problem| invalid(&format!("line {}: {}", problem.line, problem.message)))?;
        let json = serde_json::from_str(&text).map_err(|error| invalid(&error))?;
        serde_path_to_error::deserialize(with_usual_keys(json)).map_err(|error| invalid(&error))
    }

    /// Each acceptance step in words, such as `click "Add"`. Empty if any is not valid.
    pub fn acceptance_in_words(&self) -> Vec<String> {
        self.acceptance_steps().iter().map(ToString::to_string).collect()
    }

    pub(crate) fn acceptance_steps(&self) -> Vec<AcceptanceStep> {
        parse_acceptance(&self.acceptance).unwrap_or_default()
    }

    pub(crate) fn has_action(&self, action: &str) -> bool {
        self.steps.iter().any(|step| step.action == action)
    }

    /// Returns a few words for the name of a file or a branch.
    pub(crate) fn slug(&self) -> String {
        // A summary in another script leaves the first file's name.
        let first_path = self.steps.iter().find_map(|step| step.text("path")).unwrap_or_default();
        let first_name = std::path::Path::new(first_path).file_stem().unwrap_or_default().to_string_lossy();
        for text in [&self.summary, &*first_name] {
            let ascii = text.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_kebab_case();
            let is_telling = |word: &&str| (1..20).contains(&word.len()) && !FILLER_WORDS.contains(word);
            let words: Vec<_> = ascii.split('-').filter(is_telling).take(5).collect();
            if !words.is_empty() {
                return words.join("-");
            }
        }
        "change".to_owned()
    }
}

/// A key that was passed over would be an order or a check that silently didn't hold.
pub(crate) fn with_usual_keys(json: Value) -> Value {
    // Another server's tool spells its arguments as it likes.
    let is_custom = json["action"].as_str().is_some_and(|action| action.starts_with("mcp__"));
    let usual = |key: String| match key.to_lower_camel_case().as_str() {
        "dependsOn" => "dependencies".to_owned(),
        "export" => "exports".to_owned(),
        other => other.to_owned(),
    };
    match json {
        Value::Object(fields) => {
            let field = |(key, value)| match usual(key) {
                key if is_custom && key == "params" => (key, value),
                // These hold a step's own data, and no key of ours.
                key if key == "css" || key == "json" => (key, value),
                key => (key, with_usual_keys(value)),
            };
            fields.into_iter().map(field).collect()
        }
        Value::Array(items) => items.into_iter().map(with_usual_keys).collect(),
        other => other,
    }
}

impl Step {
    /// `params` is a JSON object.
    pub fn new(action: impl Into<String>, params: Value) -> Self {
        let params = if let Value::Object(params) = params { params } else { Map::new() };
        Self { action: action.into(), params, ..Self::default() }
    }

    /// The file, command or URL that it acts on.
    pub fn target(&self) -> &str {
        let keys = ["path", "from", "command", "url", "query", "pattern", "selector"];
        keys.iter().find_map(|key| self.text(key)).unwrap_or_default()
    }

    /// One of its `params`, if that is a string.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.params.get(key)?.as_str()
    }

    pub(crate) fn texts(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.params.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub(crate) fn id(&self) -> &str {
        self.step_id.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_for_repository(&self) -> bool {
        ["git_commit", "git_push", "open_pull_request"].contains(&self.action.as_str())
            || self.phase.as_ref().is_some_and(|phase| phase.trim().eq_ignore_ascii_case(REPOSITORY_PHASE))
    }

    /// Puts it into one line, for a prompt.
    pub(crate) fn outline(&self) -> String {
        let mut line = format!("- {} {}", self.action, self.target());
        if let Some(to) = self.text("to") {
            line += &format!(" to {to}");
        }
        let exports: Vec<_> = self.texts("exports").collect();
        if !exports.is_empty() {
            line += &format!(" (exports {})", exports.join(", "));
        }
        if let Some(about) = self.text("codeDescription").or(self.description.as_deref()) {
            line += &format!(": {about}");
        }
        line
    }

    /// Whether one of its `params` is `true`.
    pub(crate) fn has_flag(&self, key: &str) -> bool {
        self.params.get(key) == Some(&Value::Bool(true))
    }

    pub(crate) fn writes_file(&self) -> bool {
        ["create_file", "apply_patch"].contains(&self.action.as_str())
    }

    pub(crate) fn makes(&self) -> Option<&str> {
        match self.action.as_str() {
            "create_file" => self.text("path"),
            "move_file" => self.text("to"),
            _ => None,
        }
    }

    pub(crate) fn removes(&self) -> Option<&str> {
        ["move_file", "delete_file"].contains(&self.action.as_str()).then(|| self.target())
    }
}
