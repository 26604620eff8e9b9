//! The one stream that the terminal, `--json` and the journal all read.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{ApprovalRequest, Diagnostic, FileDiff, Plan, Usage};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Event {
    #[non_exhaustive]
    RunStarted { run_id: String, task: String, model: Option<String> },
    #[non_exhaustive]
    Scanned { stack: Vec<String>, files: usize, dev_port: u16 },
    #[non_exhaustive]
    ModelRequested { purpose: String, step_id: Option<String> },
    /// Not journalled.
    #[non_exhaustive]
    ModelProgress { step_id: Option<String>, bytes: usize },
    #[non_exhaustive]
    ModelReplied { purpose: String, step_id: Option<String>, usage: Usage },
    #[non_exhaustive]
    PlanRefused { faults: Vec<String> },
    #[non_exhaustive]
    PlanReady { plan: Plan },
    #[non_exhaustive]
    ApprovalRequested { request: ApprovalRequest },
    #[non_exhaustive]
    ApprovalAnswered { approved: bool },
    #[non_exhaustive]
    StepStarted { step_id: String, action: String, target: String },
    /// The gate kept a file off the disk.
    #[non_exhaustive]
    FileRefused { step_id: String, path: String, reasons: Vec<String>, diagnostics: Vec<Diagnostic> },
    /// `fixed` is what the gate mended without the model.
    #[non_exhaustive]
    FileWritten { step_id: String, path: String, created: bool, fixed: Vec<Diagnostic> },
    #[non_exhaustive]
    CommandStarted { command: String, checkpoint: String },
    #[non_exhaustive]
    CommandFinished { changed_files: Vec<String> },
    #[non_exhaustive]
    StepFinished { step_id: String, error: Option<String> },
    /// With `baseline`, it runs before the change, to tell old errors from new.
    #[non_exhaustive]
    CheckStarted { check: Check, baseline: bool },
    #[non_exhaustive]
    CheckFinished { result: CheckResult, baseline: bool },
    #[non_exhaustive]
    HealStarted { attempt: usize, limit: usize },
    #[non_exhaustive]
    Notice { message: String },
    /// Always the last event of a run.
    RunFinished(RunReport),
    #[non_exhaustive]
    RunUndone { restored_files: Vec<String> },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunReport {
    pub run_id: String,
    pub status: Status,
    pub changed_files: Vec<String>,
    pub usage: Usage,
    pub diffs: Vec<FileDiff>,
    /// Every check, whether or not it ran.
    pub checks: Vec<CheckResult>,
    pub screenshot: Option<PathBuf>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    Succeeded,
    Failed,
    /// Written, but a check that applies could not run.
    Unverified,
    Cancelled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    Guard,
    Types,
    Build,
    Browser,
    Acceptance,
    Tests,
}

impl Check {
    pub fn name(self) -> &'static str {
        match self {
            Self::Guard => "guard",
            Self::Types => "type check",
            Self::Build => "build",
            Self::Browser => "browser",
            Self::Acceptance => "acceptance",
            Self::Tests => "tests",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckResult {
    pub check: Check,
    pub outcome: CheckOutcome,
    /// What ran and what it showed, or why it didn't run.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CheckOutcome {
    Passed,
    Failed,
    /// It fails as it did before the run, with nothing new.
    FailedBefore,
    /// It applies, and could not run.
    Unavailable,
    /// It doesn't apply, was switched off, or wasn't reached.
    Skipped,
}

impl CheckResult {
    pub(crate) fn new(check: Check, outcome: CheckOutcome, detail: impl Into<String>) -> Self {
        Self { check, outcome, detail: detail.into() }
    }
}
