//! The change under review, as a model reads it.

use std::time::Duration;

use frontagent_llm::TokenBudget;
use frontagent_mcp_kit::file::{holds_secrets, is_lockfile};
use frontagent_text::{shorten, without_bom};
use frontagent_workspace::Project;
use frontagent_workspace::uncommitted::{changed_since, git};
use similar::{ChangeTag, TextDiff};

use crate::Error;
use crate::limits::{MAX_REVIEWED_FILES, REVIEW_CONTEXT_LINES};

pub(super) struct ChangedFile {
    pub(super) path: String,
    pub(super) old: Option<String>,
    /// Each line of its diff, or why no model is shown it.
    pub(super) lines: Result<Vec<String>, &'static str>,
}

/// Where the work in hand parted from `revision`, so that others' later commits aren't taken for its own.
pub(super) fn base(project: &Project, revision: &str) -> Result<String, Error> {
    let ask = |arguments: &[&str]| git(&project.root, arguments).map(|answer| answer.trim().to_owned());
    ask(&["rev-parse", "--git-dir"])
        .map_err(|why| Error::Input(format!("a review needs a git repository: {why}")))?;
    let revision = revision.trim_end_matches("...HEAD").trim_end_matches("..HEAD");
    if revision.contains("..") {
        return Err(Error::Input(format!("`{revision}` is a range. Check out its end, and give its start")));
    }
    if revision == "HEAD" && ask(&["rev-parse", "--verify", "HEAD"]).is_err() {
        return ask(&["hash-object", "-t", "tree", "--stdin"]).map_err(Error::Input);
    }
    ask(&["merge-base", "--end-of-options", revision, "HEAD"]).map_err(|why| {
        Error::Input(format!(
            "can't compare with `{revision}`: {}",
            if why.is_empty() { "it shares no fetched commit with HEAD" } else { &why }
        ))
    })
}

pub(super) fn changed_files(project: &Project, base: &str) -> Result<Vec<ChangedFile>, Error> {
    let mut paths = changed_since(&project.root, base)?;
    paths.retain(|path| !path.starts_with(".frontagent/"));
    if paths.len() > MAX_REVIEWED_FILES {
        return Err(Error::Input(format!(
            "{} files have changed, and a review takes {MAX_REVIEWED_FILES}. Give a later revision",
            paths.len()
        )));
    }
    let read = |path: String| {
        let old = git(&project.root, &["cat-file", "blob", &format!("{base}:./{path}")]).ok();
        changed_file(project, path, old)
    };
    Ok(paths.into_iter().map(read).collect())
}

pub(super) fn changed_file(project: &Project, path: String, old: Option<String>) -> ChangedFile {
    let is_gone = project.root.join(&path).symlink_metadata().is_err();
    let new = if is_gone { Some(String::new()) } else { project.read_for_prompt(&path) };
    let lines = match new.filter(|new| !new.contains('\0') && !old.iter().any(|old| old.contains('\0'))) {
        _ if holds_secrets(&path) => Err("it holds secrets"),
        _ if is_lockfile(&path) => Err("it is a lockfile"),
        Some(new) => Ok(numbered_diff(old.as_deref().unwrap_or_default(), &new)),
        None => Err("it is not text, or is too large"),
    };
    ChangedFile { path, old, lines }
}

fn numbered_diff(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| without_bom(text).replace("\r\n", "\n"));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(REVIEW_CONTEXT_LINES) {
        lines.extend((!lines.is_empty()).then(|| "…".to_owned()));
        lines.extend(hunk.iter().flat_map(|operation| diff.iter_changes(operation)).map(|change| {
            let number = change.new_index().map(|index| (index + 1).to_string()).unwrap_or_default();
            let sign =
                if change.tag() == ChangeTag::Equal { " ".to_owned() } else { change.tag().to_string() };
            format!("{sign}{number}|{}", shorten(change.value().trim_end(), 400))
        }));
    }
    lines
}

/// Returns every line, in as few parts as `budget` for each allows.
pub(super) fn parts(files: &[ChangedFile], budget: &TokenBudget) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = String::new();
    let mut left = budget.clone();
    for ChangedFile { path, lines, .. } in files {
        let mut title = Some(format!("\nFile {path}:\n"));
        for line in lines.iter().flatten() {
            let mut text = format!("{}{line}\n", title.take().unwrap_or_default());
            if !left.admit(&text) && !part.is_empty() {
                parts.push(std::mem::take(&mut part));
                text = format!("\nFile {path}:\n{line}\n");
                left = budget.clone();
                left.admit(&text);
            }
            part.push_str(&text);
        }
    }
    if !part.is_empty() {
        parts.push(part);
    }
    parts
}
