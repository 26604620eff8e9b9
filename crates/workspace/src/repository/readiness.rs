//! What is done before a run's first change, if it is to end in a commit.

use super::git::Git;
use super::pull_request::open_for;
use crate::WorkspaceError;
use crate::journal::Record;

/// What is to follow the commit.
#[derive(Clone, Copy)]
pub struct Needs {
    pub push: bool,
    pub pull_request: bool,
}

/// Says what is missing now, and not after all the work.
pub async fn check_readiness(git: &Git<'_>, needs: Needs) -> Result<(), WorkspaceError> {
    let lacks = |what: &str| Err(WorkspaceError::Input(what.to_owned()));
    if git.ask("git rev-parse --show-toplevel").await.is_none() {
        return lacks("a commit needs a git repository. Run `git init`, or ask for no commit");
    }
    for state in ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"] {
        let file = git.ask(&format!("git rev-parse --git-path {state}")).await;
        if file.is_some_and(|file| git.workspace.project.root.join(file).exists()) {
            return lacks("git is in the middle of a merge, rebase or cherry-pick. Finish that first");
        }
    }
    if git.ask("git var GIT_COMMITTER_IDENT").await.is_none() {
        return lacks("git doesn't know who you are. Set user.name and user.email with `git config`");
    }
    if needs.push && git.remote().await.is_none() {
        return lacks("a push needs a remote. Add one with `git remote add origin URL`");
    }
    if !needs.pull_request {
        return Ok(());
    }
    if git.ask("command -v gh").await.is_none() {
        return lacks("a pull request needs GitHub's gh, from cli.github.com. --commit works without it");
    }
    if let Err(error) = open_for(git, &git.branch().await?).await {
        return lacks(&format!(
            "gh can't read this repository's pull requests. If it isn't signed in, run `gh auth login`\n{error}"
        ));
    }
    Ok(())
}

/// Notes the working tree, as what differs from HEAD by now is the user's own work.
pub async fn note_origin(git: &Git<'_>) -> Result<(), WorkspaceError> {
    let origin = Record::Repository { tree: git.working_tree().await?, branch: git.branch().await? };
    git.workspace.journal.record(origin)
}
