//! The tools of `mcp-file`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::edit::Edit;
use crate::tool::tools;

tools! {
    File:
    ReadFile: "read_file", ReadOnly -> FileContent;
    ListDirectory: "list_directory", ReadOnly -> Listing;
    SearchCode: "search_code", ReadOnly -> Matches;
    GetAst: "get_ast", ReadOnly -> serde_json::Value;
    CheckCode: "check_code", ReadOnly -> Checked;
    GetSnapshots: "get_snapshots", ReadOnly -> Snapshots;
    CreateFile: "create_file", Destructive -> Written;
    ApplyPatch: "apply_patch", Destructive -> Written;
    MoveFile: "move_file", Destructive -> Changes;
    DeleteFile: "delete_file", Destructive -> Changes;
    Checkpoint: "checkpoint", Additive -> Changes;
    Rollback: "rollback", Destructive -> Changes;
}

/// The `hash` of a file with these bytes.
pub fn content_hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Read a file, a range of its lines, or an image. Returns a hash to pass as expectedHash when writing.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReadFile {
    pub path: String,
    /// From 1
    pub start_line: Option<usize>,
    /// Inclusive
    pub end_line: Option<usize>,
    /// Start at this byte instead
    pub offset: Option<u64>,
    pub encoding: Option<Encoding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Encoding {
    #[serde(rename = "utf-8", alias = "utf8", alias = "UTF-8")]
    Utf8,
    #[serde(rename = "base64")]
    Base64,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileContent {
    pub path: String,
    pub content: String,
    /// Absent, like `total_lines`, for a file too large to read whole.
    pub hash: Option<String>,
    pub total_lines: Option<usize>,
    pub truncated: bool,
}

/// List a folder. A recursive listing leaves out what git ignores.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ListDirectory {
    pub path: Option<String>,
    pub recursive: bool,
    pub include_hidden: bool,
    pub max_depth: Option<usize>,
    /// Entries to skip
    pub offset: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    /// Folders end in `/`.
    pub entries: Vec<String>,
    pub truncated: bool,
}

/// Search the files that git doesn't ignore. Give query or pattern; filePattern alone finds files by name.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SearchCode {
    /// Literal text
    pub query: Option<String>,
    /// Regular expression
    pub pattern: Option<String>,
    /// Glob, such as *.tsx or src/**
    pub file_pattern: Option<String>,
    /// Folder or file to search, even an ignored one
    pub path: Option<String>,
    #[serde(default)]
    pub ignore_case: bool,
    pub max_results: Option<usize>,
    pub context_lines: Option<usize>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Matches {
    pub matches: Vec<Match>,
    pub truncated: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Match {
    pub path: String,
    pub line: Option<u64>,
    pub text: Option<String>,
}

/// Outline a JS, TS, Vue, Svelte or Astro file: imports, exports, functions, components and props, with lines.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetAst {
    pub path: String,
}

/// Find syntax errors, invented imports, exports and packages, and breaches of sdd.yaml in a file or folder.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckCode {
    pub path: String,
    /// Check this text as if it were written to path
    pub content: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Checked {
    /// As in `frontagent check --format json`.
    pub diagnostics: Vec<serde_json::Value>,
    pub truncated: bool,
}

/// List the snapshots that rollback can undo, newest first.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetSnapshots {
    /// Only those that hold this file or folder
    pub path: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshots {
    pub snapshots: Vec<SnapshotSummary>,
    pub truncated: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SnapshotSummary {
    pub snapshot_id: String,
    /// RFC 3339.
    pub time: String,
    pub checkpoint: bool,
    pub file_count: usize,
    /// The first few.
    pub files: Vec<String>,
}

/// Write a whole file, making its folders. Returns a snapshotId for rollback.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CreateFile {
    pub path: String,
    pub content: String,
    #[serde(default)]
    pub overwrite: bool,
    /// Refuse if the file has changed since read_file gave this hash
    pub expected_hash: Option<String>,
    /// A name of your choice; changes that share it are one snapshot with that id
    pub batch: Option<String>,
}

/// Change part of a file with one of edits, diff or patches. All changes apply, or none.
/// Returns the diff and a snapshotId for rollback.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ApplyPatch {
    pub path: String,
    /// Applied in order; oldText must match one place
    pub edits: Option<Vec<Edit>>,
    /// Unified diff
    pub diff: Option<String>,
    /// By line number, inclusive, all counted in the file as it was
    pub patches: Option<Vec<LinePatch>>,
    #[serde(default)]
    pub dry_run: bool,
    pub expected_hash: Option<String>,
    pub batch: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LinePatch {
    pub operation: LineOperation,
    /// An insert goes before this line
    pub start_line: usize,
    pub end_line: Option<usize>,
    pub content: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LineOperation {
    Replace,
    Insert,
    Delete,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    pub path: String,
    pub hash: String,
    /// Absent after a dry run.
    pub snapshot_id: Option<String>,
    /// What the guard found new.
    pub diagnostics: Vec<serde_json::Value>,
}

/// Move or rename a file or folder. Reports the imports that this breaks, and a snapshotId for rollback.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MoveFile {
    pub from: String,
    /// The whole new path
    pub to: String,
    #[serde(default)]
    pub overwrite: bool,
    pub expected_hash: Option<String>,
    pub batch: Option<String>,
}

/// Delete a file or folder. Reports the imports that this breaks, and a snapshotId for rollback.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DeleteFile {
    pub path: String,
    /// Needed for a folder that isn't empty
    #[serde(default)]
    pub recursive: bool,
    pub expected_hash: Option<String>,
    pub batch: Option<String>,
}

/// Snapshot the project, but for packages and build output, before a command that may write.
/// With since, snapshot only what has changed since that checkpoint.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Checkpoint {
    /// An earlier checkpoint's snapshotId
    pub since: Option<String>,
    /// Just these files
    pub only: Option<Vec<String>>,
    pub batch: Option<String>,
    /// Record what the last dry run of a rollback to `since` found, without looking again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    pub as_previewed: bool,
}

/// Undo the changes of a snapshot, or return to a checkpoint. Refuses if a written file was edited since.
/// Returns a snapshotId that undoes the rollback.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rollback {
    pub snapshot_id: String,
    /// Overwrite later edits
    #[serde(default)]
    pub force: bool,
    /// Show the changes that it would undo, as diffs
    #[serde(default)]
    pub dry_run: bool,
    /// Files to leave as they are
    #[serde(default)]
    pub keep: Vec<String>,
    pub only: Option<Vec<String>>,
    pub batch: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    pub snapshot_id: String,
    pub changed: Vec<String>,
    /// Files whose later edits stopped a rollback.
    pub conflicts: Vec<String>,
    /// Changed paths that no rollback can put back, as they are too large to copy or their copy is gone.
    pub unrestorable: Vec<String>,
    /// By file, the copy of what it held before the change. In a dry run, that is what a rollback would restore.
    pub copies: BTreeMap<String, FileCopy>,
    /// Filled by a dry run.
    pub diffs: Vec<FileDiff>,
    /// What the guard found new.
    pub diagnostics: Vec<serde_json::Value>,
}

/// A snapshot's copy of a file.
#[derive(Debug, Serialize, Deserialize)]
pub struct FileCopy {
    pub path: String,
    /// The mode that the file had, which the copy hasn't.
    pub mode: u32,
}

/// A run has a folder here, by its id, for as long as it can be undone.
pub const RUNS_FOLDER: &str = ".frontagent/runs";
/// A run has a file here, by its id, while it works and after it was killed in a command.
pub const LOCKS_FOLDER: &str = ".frontagent/locks";

/// The id of one of a run's snapshots other than its changes, which have the run's own id.
pub fn snapshot_of_run(run_id: &str, name: &str) -> String {
    format!("{run_id}_{name}")
}

/// The run that a snapshot belongs to, if there is a run of that id.
pub fn run_of_snapshot(snapshot_id: &str) -> &str {
    snapshot_id.split('_').next().unwrap_or(snapshot_id)
}

/// The id under which the server records the changes since a named checkpoint, if its client ends before doing so.
pub fn last_changes_since(checkpoint: &str) -> String {
    format!("{checkpoint}-last")
}

/// How one file has changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileDiff {
    pub path: String,
    /// Unified hunks. Empty for a file that is binary, secret or very large.
    pub diff: String,
}

impl FileDiff {
    #[doc(hidden)]
    pub fn new(path: String, diff: String) -> Self {
        Self { path, diff }
    }
}

/// A file that holds keys by convention. Its text stays out of diffs and prompts.
pub fn holds_secrets(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let is_sample = [".example", ".sample", ".template"].iter().any(|ending| name.ends_with(ending));
    let is_named = [".env", ".envrc", ".dev.vars", ".npmrc", ".netrc", "id_rsa", "id_ecdsa", "id_ed25519"]
        .contains(&&*name);
    let is_kind = [".env", ".pem", ".key", ".p12", ".pfx"].iter().any(|ending| name.ends_with(ending));
    // Such as `.env.local`, `.env-local`, `.env copy` and an editor's `.env~`.
    let is_variant = name
        .strip_prefix(".env")
        .is_some_and(|rest| !rest.starts_with(|letter: char| letter.is_alphabetic()));
    (is_named || is_kind || is_variant) && !is_sample
}

/// A package manager's, which is too long and too dull to show.
pub fn is_lockfile(path: &str) -> bool {
    ["-lock.json", "-lock.yaml", ".lock", ".lockb"].iter().any(|ending| path.ends_with(ending))
}
