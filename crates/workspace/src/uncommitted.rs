//! What git says has changed. It only reads.

use std::path::Path;
use std::process::Command;

use crate::WorkspaceError;

/// Its output, or its first line of complaint.
pub fn git(root: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new("git");
    // A cloned project's config could name a program here.
    command.args(["-c", "core.fsmonitor=false"]).args(arguments).current_dir(root);
    let output = command.output().map_err(|error| format!("can't run git: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Changed, added or deleted, whether committed, staged or neither.
pub fn changed_since(root: &Path, revision: &str) -> Result<Vec<String>, WorkspaceError> {
    let list = |arguments: &[&str]| {
        git(root, arguments)
            .map_err(|why| WorkspaceError::Input(format!("can't list the changes since `{revision}`: {why}")))
    };
    let new = list(&["ls-files", "--others", "--exclude-standard", "-z"])?;
    let known = list(&[
        "diff",
        "--name-only",
        "--no-renames",
        "--relative",
        "-z",
        "--end-of-options",
        revision,
        "--",
    ])?;
    let mut changed: Vec<_> = (new + &known).split_terminator('\0').map(str::to_owned).collect();
    changed.retain(|file| !file.contains("node_modules/"));
    changed.sort();
    changed.dedup();
    Ok(changed)
}
