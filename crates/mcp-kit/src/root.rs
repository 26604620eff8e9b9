//! Paths as people write them in a client's config, where no shell expands them.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

pub fn expand_home(path: &Path) -> PathBuf {
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

/// The real path of a server's root. Desktop apps start their servers in `/`, and a default root must not
/// hand over the whole disk, so there it is `None`.
pub fn open_root(given: &Path) -> anyhow::Result<Option<PathBuf>> {
    let root = expand_home(given).canonicalize();
    let root = root.with_context(|| format!("can't open the root {}", given.display()))?;
    ensure!(root.is_dir(), "the root {} is not a folder", given.display());
    Ok(Some(root).filter(|root| root.parent().is_some() || given.is_absolute()))
}

/// For a server that can't work without one.
pub fn open_project_root(given: &Path) -> anyhow::Result<PathBuf> {
    open_root(given)?.context("the working folder is /. Name the project's folder as the first argument")
}
