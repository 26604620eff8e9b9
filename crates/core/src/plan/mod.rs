//! A plan: JSON with no code in it. Nothing runs before it has been linted into [`Work`].

mod command_lint;
mod lint;
mod planner;
mod schema;

use frontagent_mcp_kit::file::ApplyPatch;
use frontagent_mcp_kit::shell::RunCommand;
use heck::ToLowerCamelCase;
pub(crate) use lint::lint;
pub(crate) use planner::Brief;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::project::ProjectPath;
use crate::{Error, Server};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    #[serde(default)]
    pub summary: String,
    pub steps: Vec<Step>,
    /// What the browser must confirm, such as `{"open": "/cart"}` and `{"expect": "1 item"}`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub acceptance: Vec<Map<String, Value>>,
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
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let invalid = |error: &dyn std::fmt::Display| Error::Input(format!("the plan is not valid: {error}"));
        let json =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| invalid(&error))?;
        serde_path_to_error::deserialize(with_usual_keys(json)).map_err(|error| invalid(&error))
    }
}

/// A key that was passed over would be an order or a check that silently didn't hold.
fn with_usual_keys(json: Value) -> Value {
    let usual = |key: String| match key.to_lower_camel_case().as_str() {
        "dependsOn" => "dependencies".to_owned(),
        "export" => "exports".to_owned(),
        other => other.to_owned(),
    };
    match json {
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (usual(key), with_usual_keys(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(with_usual_keys).collect(),
        other => other,
    }
}

impl Step {
    /// The file, command or URL that it acts on.
    pub fn target(&self) -> &str {
        ["path", "command", "url", "query", "pattern"]
            .iter()
            .find_map(|key| self.text(key))
            .unwrap_or_default()
    }

    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.params.get(key)?.as_str()
    }
}

/// A plan that has passed the lint. Every step has its id, and `work[n]` is `plan.steps[n]`.
pub(crate) struct LintedPlan {
    pub(crate) plan: Plan,
    pub(crate) work: Vec<Work>,
    /// For each step, the steps that must finish first.
    pub(crate) prerequisites: Vec<Vec<usize>>,
}

impl LintedPlan {
    pub(crate) fn id(&self, step: usize) -> &str {
        self.plan.steps[step].step_id.as_deref().unwrap_or_default()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &FileWork> {
        self.work.iter().filter_map(Work::file)
    }
}

pub(crate) enum Work {
    File(FileWork),
    /// `installs` is `Some` for a package manager's install, with the packages that it adds.
    Command {
        command: RunCommand,
        installs: Option<Vec<String>>,
    },
    /// A tool that changes nothing.
    Look(Server),
}

impl Work {
    pub(crate) fn file(&self) -> Option<&FileWork> {
        if let Self::File(file) = self { Some(file) } else { None }
    }
}

pub(crate) struct FileWork {
    pub(crate) path: ProjectPath,
    pub(crate) description: String,
    pub(crate) source: Source,
    /// Names that other steps count on.
    pub(crate) exports: Vec<String>,
    /// Files that must come to use this one.
    pub(crate) imported_by: Vec<ProjectPath>,
}

pub(crate) enum Source {
    Model,
    Content(String),
    Patch(ApplyPatch),
}
