//! Which files belong to a project.

use std::ffi::OsStr;
use std::path::Path;

use ignore::WalkBuilder;

const NEVER_ENTERED: [&str; 3] = [".git", ".frontagent", "node_modules"];

pub(crate) fn is_never_entered(name: &OsStr) -> bool {
    NEVER_ENTERED.iter().any(|never| name == *never)
}

/// Hidden files too, but not what git ignores, whether or not the folder is a repository yet.
pub(crate) fn project_files(folder: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(folder);
    // Outside a repository, a `.gitignore` further up (such as one for a home folder) has no say.
    let in_repository = folder.ancestors().any(|folder| folder.join(".git").exists());
    walk.hidden(false).ignore(false).require_git(in_repository).parents(in_repository);
    walk.filter_entry(|entry| !is_never_entered(entry.file_name()));
    walk
}
