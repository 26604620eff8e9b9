//! A push also publishes the commits under the run's own. Those are the user's to publish.

use super::git::Git;
use crate::WorkspaceError;
use crate::shell::quoted;

/// Returns the short id and the subject of each commit of the user's that a push would publish.
pub async fn unpushed_commits(git: &Git<'_>) -> Result<Vec<String>, WorkspaceError> {
    if git.ask("git rev-parse --verify --quiet HEAD").await.is_none() {
        return Ok(Vec::new());
    }
    let remote = quoted(&format!("--remotes={}", git.remote().await.unwrap_or_default()));
    let ours = quoted(&format!("--grep={}", git.trailer()));
    let listing = format!(
        "git -c core.quotePath=false log --no-show-signature --format='%x00%h %s' --name-only --no-renames \
             --no-relative --fixed-strings --invert-grep {ours} HEAD --not {remote}"
    );
    let listing = git.run(&listing).await?;
    let folder = git.run("git rev-parse --show-prefix").await?;
    let changed = git.workspace.changes().await?.changed;
    let is_the_runs =
        |file: &&str| file.strip_prefix(&folder).is_some_and(|file| changed.iter().any(|own| own == file));

    let mut commits = Vec::new();
    for commit in listing.split('\0').skip(1) {
        let (title, files) = commit.split_once('\n').unwrap_or((commit, ""));
        let files: Vec<_> = files.lines().filter(|line| !line.is_empty()).collect();
        // A run tells the user to commit their edits to its own files, so that it can go on.
        if files.is_empty() || !files.iter().all(is_the_runs) {
            commits.push(title.to_owned());
        }
    }
    Ok(commits)
}

pub async fn push(git: &Git<'_>, branch: &str) -> Result<(), WorkspaceError> {
    let remote = quoted(&git.remote().await.unwrap_or_default());
    let refspec = quoted(&format!("refs/heads/{branch}:refs/heads/{branch}"));
    git.run(&format!("git push --set-upstream -- {remote} {refspec}")).await.map(drop)
}
