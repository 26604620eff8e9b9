//! What `verify` found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use frontagent_guard::Diagnostic;
use frontagent_text::shorten;
use frontagent_workspace::limits::MAX_FAILURE_BYTES;
use frontagent_workspace::{Change, Scan};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::limits::MAX_PROBLEMS;
use crate::steps::Transcript;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Without a base, every fault counts and no page can have changed.
    pub has_base: bool,
    pub changed_files: Vec<String>,
    /// Empty if nothing has changed.
    pub checks: Vec<CheckResult>,
    /// Those that changed come first.
    pub pages: Vec<PageReport>,
    pub pages_not_seen: Vec<UnseenPage>,
    /// What is worth knowing and fails nothing.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub evidence: Evidence,
}

/// What a run needs beside the verdict.
#[derive(Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Where the app was served.
    pub url: String,
    /// What the steps did, at each width.
    pub transcripts: Vec<Transcript>,
    pub scenes: Vec<Scene>,
    /// The place in the list of the step that doesn't hold.
    pub failed_step: Option<usize>,
    /// The requests that a failed step needed, and that were held because they write.
    pub held_writes: Vec<String>,
    /// Every step held on the base too.
    pub steps_prove_nothing: bool,
    /// Files in which a script finds only errors that the base has too.
    pub old_faulty_files: BTreeSet<String>,
    /// What each failed check has to show beside its problems: a script's whole output, or a page's stacks.
    #[serde(skip)]
    pub logs: BTreeMap<Check, String>,
    /// It holds the screenshots where there is no cache.
    #[serde(skip)]
    folder: Option<TempDir>,
}

/// A screenshot of what the steps led to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub width: u32,
    pub png: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    /// Nothing failed, but a check that applies could not run.
    Unverified,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PageReport {
    /// In a monorepo, the folder of the package that serves it, unless the user has started there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    pub path: String,
    pub changed: bool,
    /// Each difference from the base, in words.
    pub changes: Vec<String>,
    pub views: Vec<ViewReport>,
}

/// A page at one width, in one colour scheme.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ViewReport {
    pub width: u32,
    pub dark: bool,
    /// The screenshots.
    pub before: Option<PathBuf>,
    pub after: Option<PathBuf>,
    /// The areas that differ in each, as x, y, width and height.
    pub marks_before: Vec<[i32; 4]>,
    pub marks_after: Vec<[i32; 4]>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct UnseenPage {
    /// In a monorepo, the folder of the package that has it, unless the user has started there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    pub route: String,
    pub why: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    Guard,
    Types,
    Lint,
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
    /// It fails as it did before the change, with nothing new.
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
    /// In a monorepo, the folder of the package that was checked, unless the user has started there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    /// The path of the page on which it shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// Of the viewport, in CSS pixels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// As its source put it.
    pub message: String,
}

impl Report {
    pub(crate) fn of_change(change: &Change) -> Self {
        let has_base = change.base.is_some();
        let changed_files = if has_base { change.files.clone() } else { Vec::new() };
        Self { has_base, changed_files, ..Self::default() }
    }

    /// Takes in what the browser found.
    pub(crate) fn add(&mut self, part: Self) {
        self.checks.extend(part.checks);
        self.notes.extend(part.notes);
        self.pages = part.pages;
        self.pages_not_seen = part.pages_not_seen;
        self.evidence = part.evidence;
    }

    pub fn verdict(&self) -> Verdict {
        let has = |outcome| self.checks.iter().any(|result| result.outcome == outcome);
        if has(CheckOutcome::Failed) {
            Verdict::Failed
        } else if has(CheckOutcome::Unavailable) {
            Verdict::Unverified
        } else {
            Verdict::Passed
        }
    }
}

impl PageReport {
    pub fn name(&self) -> String {
        page_name(self.package.as_deref(), &self.path)
    }

    /// It is false where there is no base, or the base can't be served. `changed` then says nothing.
    pub fn was_compared(&self) -> bool {
        self.views.iter().any(|view| view.before.is_some())
    }
}

impl UnseenPage {
    pub fn name(&self) -> String {
        page_name(self.package.as_deref(), &self.route)
    }
}

/// Two apps may each have a page at one path.
fn page_name(package: Option<&str>, path: &str) -> String {
    match package {
        Some(package) => format!("{path} in {package}"),
        None => path.to_owned(),
    }
}

impl Evidence {
    pub(crate) fn keep_alive(&mut self, folder: TempDir) {
        self.folder = Some(folder);
    }
}

impl Check {
    /// Returns the project's own command for it, if it is one of the scripts.
    #[doc(hidden)]
    pub fn command_in(self, scan: &Scan) -> Option<&str> {
        match self {
            Self::Types => scan.type_check.as_deref(),
            Self::Lint => scan.lint.as_deref(),
            Self::Build => scan.build.as_deref(),
            Self::Tests => scan.test.as_deref(),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Guard => "guard",
            Self::Types => "type check",
            Self::Lint => "lint",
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

impl CheckResult {
    #[doc(hidden)]
    pub fn new(check: Check, outcome: CheckOutcome, detail: impl Into<String>) -> Self {
        Self { check, outcome, detail: detail.into(), problems: Vec::new() }
    }

    #[doc(hidden)]
    pub fn failed(check: Check, mut problems: Vec<Problem>) -> Self {
        let detail = Problem::all_in_words(&problems);
        problems.truncate(MAX_PROBLEMS);
        Self { check, outcome: CheckOutcome::Failed, detail, problems }
    }
}

impl Problem {
    #[doc(hidden)]
    pub fn unplaced(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    #[doc(hidden)]
    pub fn in_file(file: impl Into<String>, line: Option<usize>, message: impl Into<String>) -> Self {
        Self { file: Some(file.into()), line, ..Self::unplaced(message) }
    }

    /// Returns one line for each, as far as a user would read. A problem that shows on several pages is told once.
    #[doc(hidden)]
    pub fn all_in_words(problems: &[Self]) -> String {
        let lines: Vec<_> = Self::grouped(problems).iter().map(|alike| Self::group_in_words(alike)).collect();
        shorten(&lines.join("\n"), MAX_FAILURE_BYTES)
    }

    /// `alike` is one of the groups of [`Self::grouped`].
    #[doc(hidden)]
    pub fn group_in_words(alike: &[&Self]) -> String {
        let first = alike[0];
        let pages: Vec<_> = alike.iter().filter_map(|problem| problem.page_name()).collect();
        let mut line = first.message.clone();
        if !pages.is_empty() {
            let width = first.width.map(|width| format!(", {width} px wide")).unwrap_or_default();
            line = format!("At {}{width}: {line}", frontagent_text::first_few(&pages));
        }
        // A package's tools name its files from its own folder.
        let lacks_folder =
            first.package.is_some() && first.file.as_ref().is_some_and(|file| !line.contains(file));
        if let Some(place) = first.place()
            && (!pages.is_empty() || lacks_folder)
            && !line.contains(&place)
        {
            line += &format!(" (in {place})");
        }
        line
    }

    /// Those that differ only in their page stand together.
    #[doc(hidden)]
    pub fn grouped(problems: &[Self]) -> Vec<Vec<&Self>> {
        let mut groups: Vec<Vec<&Self>> = Vec::new();
        for problem in problems {
            let is_alike =
                |other: &Self| other.message == problem.message && other.place() == problem.place();
            match groups.iter_mut().find(|group| problem.page.is_some() && is_alike(group[0])) {
                Some(group) => group.push(problem),
                None => groups.push(vec![problem]),
            }
        }
        groups
    }

    /// Such as `/cart in apps/web`.
    #[doc(hidden)]
    pub fn page_name(&self) -> Option<String> {
        Some(page_name(self.package.as_deref(), self.page.as_ref()?))
    }

    /// Such as `src/App.tsx:12`.
    #[doc(hidden)]
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file.clone(),
        })
    }
}

impl From<&Diagnostic> for Problem {
    fn from(found: &Diagnostic) -> Self {
        Self::in_file(&found.file, Some(found.line), found.to_string())
    }
}
