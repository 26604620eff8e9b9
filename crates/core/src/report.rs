//! What a run found, and what it came to.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{CheckResult, FileDiff, JournalStore, Usage};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunReport {
    pub run_id: String,
    pub status: Status,
    /// After a dry run, those that it would change.
    pub changed_files: Vec<String>,
    /// Of the whole run, however often it was resumed.
    pub usage: Usage,
    pub diffs: Vec<FileDiff>,
    /// Every check, whether or not it ran.
    pub checks: Vec<CheckResult>,
    /// The one of `screenshots` that shows the change best.
    pub screenshot: Option<PathBuf>,
    pub error: Option<String>,
    #[serde(default)]
    pub screenshots: Vec<Screenshot>,
    #[serde(default)]
    pub dry_run: bool,
    /// To a question.
    pub answer: Option<Answer>,
    pub branch: Option<String>,
    /// Its URL.
    pub pull_request: Option<String>,
    /// The acceptance steps that were tried last.
    #[doc(hidden)]
    #[serde(skip)]
    pub acceptance: Vec<serde_json::Map<String, serde_json::Value>>,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Screenshot {
    /// Taken before the change.
    pub before: bool,
    /// Of the viewport, in CSS pixels.
    pub width: u32,
    /// What it shows. A pair from before and after has the same.
    pub scene: String,
    pub path: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    pub text: String,
    /// Each place that the text names. All of them exist.
    pub citations: Vec<Citation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Citation {
    pub file: String,
    pub line: usize,
    /// What that line holds.
    pub text: String,
}

impl Screenshot {
    /// `None` if the run's journal no longer has it.
    pub fn png(&self, journal: &dyn JournalStore, run_id: &str) -> Option<Vec<u8>> {
        let bytes = journal.attachment(run_id, self.path.file_name()?.to_str()?).ok()?;
        bytes.starts_with(b"\x89PNG").then_some(bytes)
    }
}
