//! A shallow copy of a git repository, without its submodules.

use std::path::Path;
use std::process::Stdio;

use tokio::process::Command;
use url::Url;

use crate::Repository;
use crate::limits::{FETCH_TIMEOUT, FIRST_FETCH_TIMEOUT};

impl Repository {
    /// Safe to print and to store.
    pub(crate) fn described(&self) -> String {
        let url = match Url::parse(&self.url) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => frontagent_llm::without_secrets(&self.url),
            _ => self.url.clone(),
        };
        self.branch.as_ref().map_or(url.clone(), |branch| format!("{url} ({branch})"))
    }

    /// Makes `copy` hold the branch's newest files. The error is git's.
    pub(crate) async fn fetch(&self, project: &Path, copy: &Path, is_first: bool) -> Result<(), String> {
        std::fs::create_dir_all(copy).map_err(|error| error.to_string())?;
        let branch = self.branch.as_deref().unwrap_or("HEAD");
        let steps: [&[&str]; 4] = [
            &["init", "--quiet"],
            &[
                "fetch",
                "--quiet",
                "--depth=1",
                "--no-tags",
                "--no-recurse-submodules",
                "--",
                &self.url,
                branch,
            ],
            &["reset", "--quiet", "--hard", "--no-recurse-submodules", "FETCH_HEAD"],
            &["clean", "--quiet", "-dxff"],
        ];
        let work = async {
            for step in steps {
                git(project, copy, step).await.map_err(|message| self.without_password(&message))?;
            }
            Ok(())
        };
        let patience = if is_first { FIRST_FETCH_TIMEOUT } else { FETCH_TIMEOUT };
        tokio::time::timeout(patience, work).await.map_err(|_| format!("no answer in {patience:?}"))?
    }

    fn without_password(&self, message: &str) -> String {
        let login = self.url.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@'));
        login.map_or(message.to_owned(), |(login, _)| message.replace(&format!("{login}@"), ""))
    }
}

/// Both folders are named outright: left to search, git could find the project's own repository.
async fn git(project: &Path, copy: &Path, arguments: &[&str]) -> Result<(), String> {
    // The cache is locked, so these are left from a git that was killed.
    for lock in ["index.lock", "shallow.lock", "HEAD.lock", "config.lock"] {
        let _ = std::fs::remove_file(copy.join(".git").join(lock));
    }
    let output = Command::new("git")
        .args(["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"])
        .args(arguments)
        .current_dir(project)
        .env("GIT_DIR", copy.join(".git"))
        .env("GIT_WORK_TREE", copy)
        .env_remove("GIT_INDEX_FILE")
        .envs([("GIT_TERMINAL_PROMPT", "0"), ("GIT_LFS_SKIP_SMUDGE", "1")])
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .output();
    let output = output.await.map_err(|error| format!("git can't be started: {error}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let cause = complaint.lines().find(|line| !line.starts_with("warning")).unwrap_or("git failed");
    if output.status.success() { Ok(()) } else { Err(cause.trim_start_matches("fatal: ").trim().to_owned()) }
}
