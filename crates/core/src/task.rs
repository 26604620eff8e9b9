//! A task, and its kinds. Only a flag or the model says which kind a task is.

use serde::{Deserialize, Serialize};

/// What a skill is told of the task.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Task {
    pub text: String,
    /// Unless the caller gave it, this is `Modify` until the model has said what it is.
    pub kind: TaskType,
    /// As given with `--files`.
    pub files: Vec<String>,
    pub url: Option<String>,
    pub delivery: Delivery,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TaskType {
    Create,
    Modify,
    /// Answered with files and lines. Changes nothing.
    Query,
    Debug,
    Refactor,
    Test,
}

/// How far a change goes once it has passed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Delivery {
    /// It stays in the working tree.
    #[default]
    None,
    Commit,
    PullRequest,
}
