//! What a run found, and what it came to.

use std::path::PathBuf;

use frontagent_mcp_kit::text::shorten;
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_FAILURE_BYTES, MAX_PROBLEMS};
use crate::{FileDiff, JournalStore, Usage};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    Guard,
    Types,
    Build,
    Tests,
    Browser,
    Acceptance,
    /// Accessibility, overflow and broken images.
    Audit,
    /// A model's look at the screenshots.
    Visual,
    /// Those that a team's architect wrote, or that the user gave it.
    TeamTests,
    /// In their place: the program starts without an error.
    Start,
}

impl Check {
    pub fn name(self) -> &'static str {
        match self {
            Self::Guard => "guard",
            Self::Types => "type check",
            Self::Build => "build",
            Self::Tests => "tests",
            Self::Browser => "browser",
            Self::Acceptance => "acceptance",
            Self::Audit => "audit",
            Self::Visual => "visual review",
            Self::TeamTests => "team's tests",
            Self::Start => "clean start",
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
    /// What made it fail.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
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

/// A failure from any source, with its place in the project where that is known.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    pub file: Option<String>,
    pub line: Option<usize>,
    /// As its source put it.
    pub message: String,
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

impl CheckResult {
    pub(crate) fn new(check: Check, outcome: CheckOutcome, detail: impl Into<String>) -> Self {
        Self { check, outcome, detail: detail.into(), problems: Vec::new() }
    }

    pub(crate) fn failed(check: Check, mut problems: Vec<Problem>) -> Self {
        let detail = Problem::all_in_words(&problems);
        problems.truncate(MAX_PROBLEMS);
        Self { check, outcome: CheckOutcome::Failed, detail, problems }
    }
}

impl Screenshot {
    /// `None` if the run's journal no longer has it.
    pub fn png(&self, journal: &dyn JournalStore, run_id: &str) -> Option<Vec<u8>> {
        let bytes = journal.attachment(run_id, self.path.file_name()?.to_str()?).ok()?;
        bytes.starts_with(b"\x89PNG").then_some(bytes)
    }
}

impl Problem {
    pub(crate) fn all_in_words(problems: &[Self]) -> String {
        let lines: Vec<_> = problems.iter().map(|problem| problem.message.as_str()).collect();
        shorten(&lines.join("\n"), MAX_FAILURE_BYTES)
    }

    pub(crate) fn unplaced(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

impl From<&crate::Diagnostic> for Problem {
    fn from(found: &crate::Diagnostic) -> Self {
        Self { file: Some(found.file.clone()), line: Some(found.line), message: found.to_string() }
    }
}
