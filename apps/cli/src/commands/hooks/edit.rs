//! After an edit: the guard tells the agent what that edit broke, and nothing else.

use std::path::Path;
use std::sync::Arc;

use frontagent_guard::{Diagnostic, Guard};
use frontagent_text::{count, shorten, single_spaced};
use frontagent_verify::spec_of;
use frontagent_workspace::{Originals, originals_in_git};

use super::event::{Answer, Event};
use super::work::Work;

const MOST_ERRORS: usize = 15;
const MOST_ERROR_BYTES: usize = 400;

pub(super) fn after_edit(root: &Path, event: &Event, work: &mut Work) -> anyhow::Result<Answer> {
    let guard = Guard::new(root, Arc::new(spec_of(root, None)?));
    let now = guard.check(&guard.sources());
    let mut standing = Diagnostic::new_errors(&[], now.clone());
    if !standing.is_empty() {
        if work.state.old_diagnostics.is_none() {
            work.state.old_diagnostics = Some(diagnostics_of_head(root, &work.folder)?);
        }
        standing = new_errors(root, work.state.old_diagnostics.as_deref().unwrap_or_default(), now);
    }
    let folder = event.folder().unwrap_or(root.to_owned());
    for file in event.edited_files() {
        let path = folder.join(file);
        if let Ok(inside) = path.canonicalize().unwrap_or(path).strip_prefix(root) {
            standing.extend(
                guard.check_change(&inside.to_string_lossy()).into_iter().filter(Diagnostic::is_error),
            );
        }
    }
    // The agent need not wait while all that was read is freed.
    std::mem::forget(guard);

    let broken = Diagnostic::new_errors(&work.state.told, standing.clone());
    work.state.told = standing;
    if broken.is_empty() {
        return Ok(Answer::Nothing);
    }
    let mut text = format!(
        "That edit added {}. Mend what your next edits won't mend anyway:",
        count(broken.len(), "error")
    );
    for error in broken.iter().take(MOST_ERRORS) {
        text += &format!("\n- {}", shorten(&single_spaced(&error.to_string()), MOST_ERROR_BYTES));
    }
    if broken.len() > MOST_ERRORS {
        text += &format!("\n- and {} more, which `frontagent check` lists", broken.len() - MOST_ERRORS);
    }
    Ok(Answer::AfterEdit(text))
}

/// Returns all that the guard would find if each of `originals` were in its file's place.
pub(super) fn diagnostics(root: &Path, originals: &Originals) -> anyhow::Result<Vec<Diagnostic>> {
    Ok(check_present(&guard_assuming(root, originals)?, originals))
}

/// Leaves out the files that `originals` has as missing.
pub(super) fn check_present(guard: &Guard, originals: &Originals) -> Vec<Diagnostic> {
    let mut files = guard.sources();
    files.retain(|file| !matches!(originals.get(file), Some(None)));
    guard.check(&files)
}

pub(super) fn guard_assuming(root: &Path, originals: &Originals) -> anyhow::Result<Guard> {
    let mut guard = Guard::new(root, Arc::new(spec_of(root, None)?));
    for (path, original) in originals.iter().filter(|(path, _)| !path.starts_with("../")) {
        if let Some(original) = original
            && let Ok(text) = std::fs::read_to_string(&original.copy)
        {
            guard.assume(path, &text);
        }
    }
    Ok(guard)
}

/// Where there is no commit, every error counts.
fn diagnostics_of_head(root: &Path, scratch: &Path) -> anyhow::Result<Vec<Diagnostic>> {
    match originals_in_git(root, None, &scratch.join("from-git"))? {
        Some(originals) => diagnostics(root, &originals),
        None => Ok(Vec::new()),
    }
}

/// A file that has moved takes its old errors with it.
pub(super) fn new_errors(root: &Path, before: &[Diagnostic], now: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut new = Diagnostic::new_errors(before, now);
    if new.is_empty() {
        return new;
    }
    for old in before.iter().filter(|old| !root.join(&old.file).exists()) {
        if let Some(moved) =
            new.iter().position(|found| found.rule == old.rule && found.message == old.message)
        {
            new.remove(moved);
        }
    }
    new
}
