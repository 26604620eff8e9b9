//! The files that a change touches, as git tells.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};

use crate::shell::command;

/// Each file that differs from the last commit shared with `revision`, untracked and deleted ones too.
pub(super) fn since(revision: &str) -> anyhow::Result<BTreeSet<String>> {
    // A file that has moved counts in both places.
    let diff =
        ["diff", "--name-only", "-z", "--no-renames", "--merge-base", "--end-of-options", revision, "--"];
    let mut files =
        listed_by(&diff).with_context(|| format!("can't tell what has changed since {revision}"))?;
    files.extend(listed_by(&["ls-files", "-z", "--others", "--exclude-standard"])?);
    Ok(files)
}

fn listed_by(arguments: &[&str]) -> anyhow::Result<BTreeSet<String>> {
    let output = command("git").args(arguments).output().context("can't start git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).split_terminator('\0').map(str::to_owned).collect())
}
