//! What a project needs from outside its own folder: the rest of its monorepo, and its git history.

use std::path::{Path, PathBuf};

use frontagent_mcp_kit::monorepo::top_of;

use super::home;

/// Returns the top of the root's monorepo, or the root itself if showing that would show what must stay hidden.
pub(super) fn top(root: &Path, hidden: &[PathBuf]) -> PathBuf {
    let top = top_of(root);
    let holds_secrets = hidden.iter().chain(&home()).any(|path| path.starts_with(&top));
    if holds_secrets { root.to_owned() } else { top }
}

/// Returns the folder with the history of a linked worktree, whose own `.git` is only a file that names it.
pub(super) fn git_folder(top: &Path) -> Option<PathBuf> {
    let named_in = |folder: &Path, file: &str| {
        let text = std::fs::read_to_string(folder.join(file)).ok()?;
        folder.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
    };
    let own = named_in(top, ".git")?;
    // A command may have written that file. Only git, outside the sandbox, can have written the link back to it.
    if own.starts_with(top) || named_in(&own, "gitdir")? != top.join(".git") {
        return None;
    }
    named_in(&own, "commondir")
}
