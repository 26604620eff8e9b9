//! Paths as people write them in a client's config, where no shell expands them.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

pub fn expand_home(path: &Path) -> PathBuf {
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

/// The real path of a server's root.
pub fn open_root(given: &Path) -> anyhow::Result<PathBuf> {
    let root = expand_home(given).canonicalize();
    let root = root.with_context(|| format!("can't open the root {}", given.display()))?;
    ensure!(root.is_dir(), "the root {} is not a folder", given.display());
    Ok(root)
}

/// Desktop apps start their servers in `/`, and a default root must not hand over the whole disk.
pub fn open_project_root(given: &Path) -> anyhow::Result<PathBuf> {
    let root = open_root(given)?;
    ensure!(
        root.parent().is_some() || given.is_absolute(),
        "the working folder is {}. Name the project's folder as the first argument",
        root.display()
    );
    Ok(root)
}
