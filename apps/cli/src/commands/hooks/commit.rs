//! Before a commit: the guard judges what is staged against `HEAD`.

use std::path::Path;

use frontagent_guard::{Diagnostic, Guard};
use frontagent_text::count;
use frontagent_workspace::{Originals, originals_in_git, staged_in_git};

use super::edit::{check_present, diagnostics, guard_assuming, new_errors};
use crate::{Exit, render};

pub(super) fn pre_commit(root: &Path) -> anyhow::Result<Exit> {
    let scratch = tempfile::tempdir()?;
    let staged = staged_in_git(root, &scratch.path().join("staged"))?;
    let guard = guard_assuming(root, &staged)?;
    let mut errors = check_present(&guard, &staged);
    // As in `check`, a warning stops no person.
    errors.retain(Diagnostic::is_error);
    let mut left_out = imports_left_out(&guard, &staged);

    // What `HEAD` has too is not this commit's fault. Where there is no commit, everything counts.
    let has_faults = !errors.is_empty() || !left_out.is_empty();
    if has_faults && let Some(head) = originals_in_git(root, None, &scratch.path().join("head"))? {
        if !errors.is_empty() {
            errors = new_errors(root, &diagnostics(root, &head)?, errors);
        }
        // An import is old if the importer is unchanged and the file was missing there too.
        left_out
            .retain(|(importer, file)| head.contains_key(importer) || !matches!(head.get(file), Some(None)));
    }
    if errors.is_empty() && left_out.is_empty() {
        return Ok(Exit::Done);
    }
    for (importer, file) in &left_out {
        render::print_error(&format!("{importer} imports {file}, which is not in this commit. `git add` it"));
    }
    for error in &errors {
        render::print_progress(&render::diagnostic(error));
    }
    let errors = count(errors.len() + left_out.len(), "error");
    render::print_error(&format!(
        "this commit would add {errors}. `git commit --no-verify` commits all the same"
    ));
    Ok(Exit::Failed)
}

/// Returns each committed file that imports an untracked one, with that one. The guard finds it on the disk all the same.
fn imports_left_out(guard: &Guard, staged: &Originals) -> Vec<(String, String)> {
    let is_untracked = |file: &String| matches!(staged.get(file), Some(None));
    let mut found = Vec::new();
    if !staged.keys().any(is_untracked) {
        return found;
    }
    for imports in guard.imports() {
        if !is_untracked(&imports.importer) {
            for file in imports.files.into_iter().filter(is_untracked) {
                found.push((imports.importer.clone(), file));
            }
        }
    }
    found
}
