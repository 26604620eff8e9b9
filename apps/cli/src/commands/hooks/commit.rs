//! Before a commit: the guard judges what is staged against `HEAD`.

use std::path::Path;

use frontagent_guard::Diagnostic;
use frontagent_text::count;
use frontagent_workspace::{Originals, originals_in_git, staged_in_git};

use super::edit::{diagnostics, diagnostics_of_head, guard_assuming, new_errors};
use crate::{Exit, render};

pub(super) fn pre_commit(root: &Path) -> anyhow::Result<Exit> {
    let scratch = tempfile::tempdir()?;
    let staged = staged_in_git(root, &scratch.path().join("staged"))?;
    let mut errors = diagnostics(root, &staged)?;
    // As in `check`, a warning stops no person.
    errors.retain(Diagnostic::is_error);
    if !errors.is_empty() {
        errors = new_errors(root, &diagnostics_of_head(root, scratch.path())?, errors);
    }
    let left_out = imports_left_out(root, &staged, scratch.path())?;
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
fn imports_left_out(
    root: &Path,
    staged: &Originals,
    scratch: &Path,
) -> anyhow::Result<Vec<(String, String)>> {
    let is_untracked = |file: &String| matches!(staged.get(file), Some(None));
    let mut found = Vec::new();
    if !staged.keys().any(is_untracked) {
        return Ok(found);
    }
    for imports in guard_assuming(root, staged)?.imports() {
        if !is_untracked(&imports.importer) {
            found.extend(
                imports.files.into_iter().filter(is_untracked).map(|file| (imports.importer.clone(), file)),
            );
        }
    }
    if !found.is_empty()
        && let Some(head) = originals_in_git(root, None, &scratch.join("head"))?
    {
        // `HEAD` has the same fault if the importer is unchanged and the file was missing there too.
        found.retain(|(importer, file)| head.contains_key(importer) || !matches!(head.get(file), Some(None)));
    }
    Ok(found)
}
