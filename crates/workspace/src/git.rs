//! A base from git. The repository is only read: its index, stash and worktrees stay as they are.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use frontagent_mcp_kit::monorepo::top_of;

use crate::tree::Tree;
use crate::{Original, Originals, WorkspaceError};

/// The files that differ from `since`, or from its merge base with `HEAD`, each checked out into `folder` as it was.
/// `None` if the project is in no repository, or in one with no commit yet.
pub fn originals_in_git(
    root: &Path,
    since: Option<&str>,
    folder: &Path,
) -> Result<Option<Originals>, WorkspaceError> {
    let top = &top_of(root);
    let Some(commit) = base_commit(top, since)? else { return Ok(None) };
    let read = || {
        let Difference { edited, added } = difference(top, &commit)?;
        let files = check_out(top, Some(&commit), &edited, folder)?;
        Ok(as_originals(root, &files, edited, added))
    };
    read().map(Some).map_err(|why: String| {
        WorkspaceError::Input(format!("git can't compare the project with {commit}: {why}"))
    })
}

/// The files that a commit would hold otherwise than the disk does, each checked out into `folder` as it is staged.
pub fn staged_in_git(root: &Path, folder: &Path) -> Result<Originals, WorkspaceError> {
    let top = &top_of(root);
    let read = || {
        let edited = list(top, &["diff-files", "--name-only", "-z", "--relative", "--ignore-submodules"])?;
        let files = check_out(top, None, &edited, folder)?;
        Ok(as_originals(root, &files, edited, untracked(top)?))
    };
    read().map_err(|why: String| WorkspaceError::Input(format!("git can't say what is staged: {why}")))
}

/// How the disk differs from a commit. The paths are from the top.
pub(crate) struct Difference {
    /// These are in the commit, and have been changed or deleted.
    pub(crate) edited: Vec<String>,
    pub(crate) added: Vec<String>,
}

pub(crate) fn difference(top: &Path, commit: &str) -> Result<Difference, String> {
    let diff = |filter| {
        let arguments =
            ["diff-index", "--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules"];
        list(top, &[&arguments[..], &[filter, commit]].concat())
    };
    let added = [diff("--diff-filter=A")?, untracked(top)?].concat();
    Ok(Difference { edited: diff("--diff-filter=a")?, added })
}

/// Returns the files that git tracks and looks at. It passes over those of a submodule, and those marked as unchanged.
pub(crate) fn watched_files(top: &Path) -> Result<Vec<String>, String> {
    let tagged = list(top, &["ls-files", "-v", "-z"])?;
    Ok(tagged.iter().filter_map(|line| line.strip_prefix("H ")).map(str::to_owned).collect())
}

fn untracked(top: &Path) -> Result<Vec<String>, String> {
    list(top, &["ls-files", "--others", "--exclude-standard", "-z", "-x", "node_modules"])
}

fn list(top: &Path, arguments: &[&str]) -> Result<Vec<String>, String> {
    let output = run(git(top).args(arguments), "")?;
    Ok(output.split_terminator('\0').map(str::to_owned).collect())
}

/// Writes `paths` under `folder` as they are in `commit`, or else in the index. Returns the folder that stands for `top`.
pub(crate) fn check_out(
    top: &Path,
    commit: Option<&str>,
    paths: &[String],
    folder: &Path,
) -> Result<PathBuf, String> {
    let _ = std::fs::remove_dir_all(folder);
    std::fs::create_dir_all(folder).map_err(|error| format!("can't make {}: {error}", folder.display()))?;
    let files = folder.join("files");
    if paths.is_empty() {
        return Ok(files);
    }
    let mut checkout = git(top);
    if let Some(commit) = commit {
        // An index of our own lets git apply its filters, such as for line endings, as a checkout would.
        let mut read_tree = git(top);
        for command in [&mut read_tree, &mut checkout] {
            command.env("GIT_INDEX_FILE", folder.join("index")).args(["-c", "core.splitIndex=false"]);
        }
        run(read_tree.args(["read-tree", commit]), "")?;
    }
    let prefix = format!("--prefix={}/", files.display());
    run(checkout.args(["checkout-index", "--force", "-z", "--stdin", &prefix]), &paths.join("\0"))?;
    let place = run(git(top).args(["rev-parse", "--show-prefix"]), "")?;
    Ok(files.join(place.trim_end_matches('\n')))
}

fn as_originals(root: &Path, files: &Path, edited: Vec<String>, added: Vec<String>) -> Originals {
    let paths = Tree::empty(root);
    let mut originals = Originals::new();
    for path in added {
        originals.insert(paths.in_project(&path), None);
    }
    for path in edited {
        originals.insert(paths.in_project(&path), Some(Original { copy: files.join(&path), mode: None }));
    }
    originals
}

pub(crate) fn base_commit(folder: &Path, since: Option<&str>) -> Result<Option<String>, WorkspaceError> {
    let ask = |arguments: &[&str]| Some(run(git(folder).args(arguments), "").ok()?.trim().to_owned());
    let commit_of =
        |name: &str| ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
    let Some(since) = since else {
        // On a Mac without the developer tools, starting `git` opens a dialog.
        if !folder.ancestors().any(|above| above.join(".git").exists()) {
            return Ok(None);
        }
        // A project that lies untracked in some repository above it has no history there.
        let is_tracked = ask(&["rev-parse", "--verify", "HEAD:./"]).is_some();
        return Ok(if is_tracked { commit_of("HEAD") } else { None });
    };
    let unknown = || WorkspaceError::Input(format!("--since: git knows no commit `{since}` here"));
    let commit = commit_of(since).ok_or_else(unknown)?;
    Ok(Some(ask(&["merge-base", "HEAD", &commit]).unwrap_or(commit)))
}

/// Gives `copy` a repository of its own that borrows the project's objects, for builds that ask git for a version.
pub(crate) fn lend_history(top: &Path, copy: &Path) -> std::io::Result<()> {
    if !top.ancestors().any(|folder| folder.join(".git").exists()) {
        return Ok(());
    }
    let question = ["rev-parse", "--path-format=absolute", "--git-common-dir", "HEAD"];
    let Ok(answer) = run(git(top).args(question), "") else { return Ok(()) };
    let Some((real, head)) = answer.split_once('\n') else { return Ok(()) };
    let real = PathBuf::from(real);
    let own = copy.join(".git");
    std::fs::create_dir_all(own.join("objects/info"))?;
    std::fs::create_dir_all(own.join("refs"))?;
    std::fs::write(own.join("objects/info/alternates"), format!("{}\n", real.join("objects").display()))?;
    for name in ["shallow", "packed-refs"].into_iter().filter(|name| real.join(name).is_file()) {
        std::fs::copy(real.join(name), own.join(name))?;
    }
    std::fs::write(own.join("HEAD"), head)
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0").args(["-c", "core.fsmonitor=false"]);
    command.args(["-c", "core.hooksPath=/dev/null"]);
    // Git sets it for a hook in a linked worktree, and would then take `folder` for the repository's top.
    command.env_remove("GIT_DIR");
    command
}

/// The error is git's own complaint.
fn run(command: &mut Command, input: &str) -> Result<String, String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = command.spawn().map_err(|error| error.to_string())?;
    if let Some(mut stdin) = process.stdin.take() {
        // If git has ended already, its status says more than the broken pipe.
        let _ = stdin.write_all(input.as_bytes());
    }
    let output = process.wait_with_output().map_err(|error| error.to_string())?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().to_owned())
    }
}
