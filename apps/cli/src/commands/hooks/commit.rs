//! Before a commit: the guard judges what is staged against `HEAD`.

use std::path::Path;

use frontagent_guard::Diagnostic;
use frontagent_text::count;
use frontagent_workspace::staged_in_git;

use super::edit::{diagnostics, diagnostics_of_head, new_errors};
use crate::{Exit, render};

pub(super) fn pre_commit(root: &Path) -> anyhow::Result<Exit> {
    let scratch = tempfile::tempdir()?;
    let mut errors = diagnostics(root, &staged_in_git(root, &scratch.path().join("staged"))?)?;
    // As in `check`, a warning stops no person.
    errors.retain(Diagnostic::is_error);
    if !errors.is_empty() {
        errors = new_errors(root, &diagnostics_of_head(root, scratch.path())?, errors);
    }
    if errors.is_empty() {
        return Ok(Exit::Done);
    }
    for error in &errors {
        render::print_progress(&render::diagnostic(error));
    }
    let errors = count(errors.len(), "error");
    render::print_error(&format!(
        "this commit would add {errors}. `git commit --no-verify` commits all the same"
    ));
    Ok(Exit::Failed)
}
