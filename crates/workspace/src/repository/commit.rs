//! A commit of what this run changed, and of nothing that the user has staged or left uncommitted.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use frontagent_mcp_kit::file::{Changes, Checkpoint, FileCopy, holds_secrets};
use frontagent_mcp_kit::monorepo::path_of;

use super::git::{Git, words};
use super::pull_request::open_for;
use crate::shell::quoted;
use crate::{WorkspaceError, checkpoint};

const BRANCH_PREFIX: &str = "frontagent/";
const AS_PATCH: &str = "diff-tree -r -p --binary --full-index --no-renames --no-commit-id";
/// In a subfolder, `git apply` would pass over the files outside it in silence.
const AT_TOP: &str = r#"-C "./$(git rev-parse --show-cdup)""#;
const WAY_OUT: &str = "Commit those files yourself, and `frontagent resume` does the rest";

/// Says whether a file's text holds a secret that none of the other texts does.
type SecretTest<'a> = dyn Fn(&str, &[&str]) -> bool + Sync + 'a;

pub struct Commit<'a> {
    pub message: String,
    /// These words name the branch, if it takes a new one.
    pub slug: String,
    /// A pull request is to follow, so a branch that has one open is kept.
    pub is_for_review: bool,
    pub has_new_secret: &'a SecretTest<'a>,
}

pub struct Committed {
    pub branch: String,
    pub commit: String,
}

/// Returns `None` if the run changed nothing that may be committed.
pub async fn commit(git: &Git<'_>, commit: &Commit<'_>) -> Result<Option<Committed>, WorkspaceError> {
    let journal = &git.workspace.journal;
    let Changes { changed, conflicts, copies, .. } = git.workspace.changes().await?;
    let (secret, files): (Vec<_>, Vec<_>) = changed.into_iter().partition(|path| holds_secrets(path));
    refuse_copied_secrets(git, commit, &files, &copies)?;
    let last_message = git.ask("git log -1 --format=%B").await.unwrap_or_default();
    if last_message.contains(&git.trailer()) {
        bring_index_along(git, true).await?;
    } else if !write_patch(git, &files, &copies).await? {
        journal.notice("the run changed nothing that may be committed")?;
        return Ok(None);
    } else if git.head_holds(&files).await? {
        switch_branch(git, commit).await?;
    } else {
        refuse_others_edits(git, &conflicts).await?;
        git.read_head().await?;
        let patch = git.path("patch");
        let apply = format!("{} {AT_TOP} apply --cached --3way --whitespace=nowarn {patch}", git.aside());
        git.run(&apply).await.map_err(|error| {
            WorkspaceError::Failed(format!(
                "the run's change can't be told apart from your uncommitted work. {WAY_OUT}\n{error}"
            ))
        })?;
        switch_branch(git, commit).await?;
        commit_staged(git, &commit.message, files).await?;
        bring_index_along(git, false).await?;
    }
    if !secret.is_empty() {
        journal
            .notice(format!("left out of the commit, as such files hold secrets: {}", secret.join(", ")))?;
    }
    if git.ask("git --no-optional-locks status --porcelain").await.is_some() {
        journal.notice("uncommitted work stays out of the commit, though the checks ran with it")?;
    }
    Ok(Some(Committed { branch: git.branch().await?, commit: git.run("git rev-parse HEAD").await? }))
}

/// What the user has changed in the run's files is theirs to commit. Without it, the commit is not what passed.
pub async fn refuse_others_edits(git: &Git<'_>, edited: &[String]) -> Result<(), WorkspaceError> {
    if edited.is_empty() || git.head_holds(edited).await? {
        return Ok(());
    }
    Err(WorkspaceError::Failed(format!(
        "{} changed after the run's last write. {WAY_OUT}",
        edited.join(", ")
    )))
}

/// From these files as the run found them to the files now. False if git sees no change.
async fn write_patch(
    git: &Git<'_>,
    files: &[String],
    originals: &BTreeMap<String, FileCopy>,
) -> Result<bool, WorkspaceError> {
    if files.is_empty() {
        return Ok(false);
    }
    let origin =
        quoted(&git.workspace.journal.state().origin.clone().map(|(tree, _)| tree).unwrap_or_default());
    let after = git.working_tree().await?;
    let files = words(files);
    // The user may have saved one of them after the run began, and before the run first wrote it.
    let differing = format!("diff-tree -r -z --name-only --no-renames --end-of-options {origin} {after}");
    let differing = git.run(&format!("git --literal-pathspecs {differing} -- {files}")).await?;
    let differing: HashSet<_> = differing.split('\0').map(Path::new).collect();
    let place = git.run("git rev-parse --show-prefix").await?;
    let originals =
        originals.iter().filter(|(path, _)| differing.contains(&*path_of(path, Path::new(&place))));
    let before = git.tree_with(&origin, &git.workspace.project.root, originals).await?;

    let patch = git.path("patch");
    git.run(&format!("git --literal-pathspecs {AS_PATCH} --output={patch} {before} {after} -- {files}"))
        .await?;
    Ok(!git.is_empty("patch"))
}

/// The gate keeps a model from copying a key into a file, but a command can.
fn refuse_copied_secrets(
    git: &Git,
    commit: &Commit,
    files: &[String],
    originals: &BTreeMap<String, FileCopy>,
) -> Result<(), WorkspaceError> {
    let read =
        |path: &str| std::fs::read_to_string(git.workspace.project.root.join(path)).unwrap_or_default();
    // A public key may have stood in the source already, and have been moved.
    let before: Vec<_> =
        files.iter().filter_map(|file| originals.get(file)).map(|copy| read(&copy.path)).collect();
    let sources: Vec<_> = before.iter().map(String::as_str).collect();
    for file in files {
        if (commit.has_new_secret)(&read(file), &sources) {
            return Err(WorkspaceError::Failed(format!(
                "nothing was committed, as {file} now holds one of the project's secrets. Take it out. {WAY_OUT}"
            )));
        }
    }
    Ok(())
}

/// A hook may reformat the committed files. That joins the run's snapshot, or undo would take it for the
/// user's edit. Any other file that changes meanwhile is the user's.
async fn commit_staged(git: &Git<'_>, message: &str, files: Vec<String>) -> Result<(), WorkspaceError> {
    let workspace = git.workspace;
    let message = git.holding("message", &format!("{message}\n\n{}\n", git.trailer()))?;
    let since = Some(checkpoint::take(workspace).await?);
    let committed = git.run(&format!("{} commit --cleanup=whitespace --file {message}", git.aside())).await;
    let recording = Checkpoint { since, only: Some(files), batch: workspace.batch(), as_previewed: false };
    workspace.servers.call(recording).await?;
    committed.map(drop)
}

/// A branch of ours, or one with an open pull request, is kept. No commit goes onto any other.
async fn switch_branch(git: &Git<'_>, commit: &Commit<'_>) -> Result<(), WorkspaceError> {
    let current = git.branch().await?;
    let default = git.ask("git symbolic-ref --short refs/remotes/origin/HEAD").await.unwrap_or_default();
    let is_shared =
        ["", "main", "master", "develop", default.trim_start_matches("origin/")].contains(&current.as_str());
    let may_be_under_review = commit.is_for_review && !is_shared;
    if current.starts_with(BRANCH_PREFIX) || may_be_under_review && open_for(git, &current).await?.is_some() {
        return Ok(());
    }
    let run_id = &git.workspace.journal.run_id;
    let name = format!(
        "{BRANCH_PREFIX}{}-{}",
        commit.slug,
        &run_id[run_id.floor_char_boundary(run_id.len().saturating_sub(4))..]
    );
    git.run(&format!("git switch --create {}", quoted(&name))).await?;
    git.workspace.journal.notice(format!("switched to the new branch {name}"))
}

/// Left as it is, the user's index would show the commit as staged for removal.
async fn bring_index_along(git: &Git<'_>, may_be_done: bool) -> Result<(), WorkspaceError> {
    let patch = git.path("patch");
    git.run(&format!("git {AS_PATCH} --root --output={patch} HEAD")).await?;
    let apply = format!("git {AT_TOP} apply --cached --whitespace=nowarn {patch}");
    if may_be_done && git.run(&format!("{apply} --reverse --check")).await.is_ok() {
        return Ok(());
    }
    // What the user has staged may lie right beside a change of ours.
    let applied = match git.run(&apply).await {
        Err(_) => git.run(&format!("{apply} -C0 --unidiff-zero")).await,
        applied => applied,
    };
    match applied {
        Ok(_) => Ok(()),
        Err(error) if error.to_string().contains("index.lock") => Err(WorkspaceError::Failed(format!(
            "the commit is made, but git's index is locked. `frontagent resume` brings it up to date\n{error}"
        ))),
        Err(_) => git.workspace.journal.notice(
            "what you had staged overlaps the commit, so the index is as it was. See `git diff --cached`",
        ),
    }
}
