//! A commit of what this run changed, and of nothing that the user has staged or left uncommitted.

use std::collections::BTreeMap;

use frontagent_mcp_kit::file::{Changes, Checkpoint, FileCopy, holds_secrets};
use frontagent_mcp_kit::text::shorten;
use frontagent_verify::shell::quoted;

use super::git::{Git, words};
use super::has;
use super::pull_request::open_for;
use crate::session::Session;
use crate::verify::slug;
use crate::{Error, Event, Plan};

const BRANCH_PREFIX: &str = "frontagent/";
const AS_PATCH: &str = "diff-tree -r -p --binary --full-index --no-renames --no-commit-id";
const WAY_OUT: &str = "Commit those files yourself, and `frontagent resume` does the rest";

impl Session {
    pub(super) async fn commit(&self, git: &Git, plan: &Plan) -> Result<(), Error> {
        let trailer = self.trailer();
        let Changes { changed, conflicts, copies, .. } = self.changes().await?;
        let (secret, files): (Vec<_>, Vec<_>) = changed.into_iter().partition(|path| holds_secrets(path));
        self.refuse_copied_secrets(&files, &copies)?;
        if git.ask("git log -1 --format=%B").await.is_some_and(|message| message.contains(&trailer)) {
            self.bring_index_along(git, true).await?;
        } else if !self.write_patch(git, &files, &copies).await? {
            return self.notice("the run changed nothing that may be committed");
        } else if git.head_holds(&files).await? {
            self.switch_branch(git, plan).await?;
        } else {
            self.refuse_others_edits(git, &conflicts).await?;
            git.read_head().await?;
            let apply =
                format!("{} apply --cached --3way --whitespace=nowarn {}", git.aside(), git.path("patch"));
            git.run(&apply).await.map_err(|error| {
                Error::Failed(format!(
                    "the run's change can't be told apart from your uncommitted work. {WAY_OUT}\n{error}"
                ))
            })?;
            self.switch_branch(git, plan).await?;
            self.commit_staged(git, plan, &trailer, files).await?;
            self.bring_index_along(git, false).await?;
        }
        if !secret.is_empty() {
            self.notice(format!(
                "left out of the commit, as such files hold secrets: {}",
                secret.join(", ")
            ))?;
        }
        if git.ask("git --no-optional-locks status --porcelain").await.is_some() {
            self.notice("uncommitted work stays out of the commit, though the checks ran with it")?;
        }
        let (branch, commit) = (git.branch().await?, git.run("git rev-parse HEAD").await?);
        self.emit(Event::Committed { branch, commit })
    }

    /// The line by which a commit is known for this run's.
    pub(super) fn trailer(&self) -> String {
        format!("FrontAgent-Run: {}", self.ledger.run_id)
    }

    /// What the user has changed in the run's files is theirs to commit. Without it, the commit is not what passed.
    pub(super) async fn refuse_others_edits(&self, git: &Git, edited: &[String]) -> Result<(), Error> {
        match edited.is_empty() || git.head_holds(edited).await? {
            true => Ok(()),
            false => Err(Error::Failed(format!(
                "{} changed after the run's last write. {WAY_OUT}",
                edited.join(", ")
            ))),
        }
    }

    /// From these files as the run found them to the files now. False if git sees no change.
    async fn write_patch(
        &self,
        git: &Git,
        files: &[String],
        originals: &BTreeMap<String, FileCopy>,
    ) -> Result<bool, Error> {
        if files.is_empty() {
            return Ok(false);
        }
        let origin = quoted(&self.progress().origin.clone().map(|(tree, _)| tree).unwrap_or_default());
        let after = git.working_tree().await?;
        let files = words(files);
        // The user may have saved one of them after the run began, and before the run first wrote it.
        let differing =
            format!("diff-tree -r -z --name-only --no-renames --relative --end-of-options {origin} {after}");
        let differing = git.run(&format!("git --literal-pathspecs {differing} -- {files}")).await?;
        let originals = differing.split('\0').filter_map(|path| originals.get_key_value(path));
        let before = git.tree_with(&origin, &self.project.root, originals).await?;

        let patch = git.path("patch");
        git.run(&format!("git --literal-pathspecs {AS_PATCH} --output={patch} {before} {after} -- {files}"))
            .await?;
        Ok(!git.is_empty("patch"))
    }

    /// The gate keeps a model from copying a key into a file, but a command can.
    fn refuse_copied_secrets(
        &self,
        files: &[String],
        originals: &BTreeMap<String, FileCopy>,
    ) -> Result<(), Error> {
        let read = |path: &str| std::fs::read_to_string(self.project.root.join(path)).unwrap_or_default();
        // A public key may have stood in the source already, and have been moved.
        let before: Vec<_> =
            files.iter().filter_map(|file| originals.get(file)).map(|copy| read(&copy.path)).collect();
        let sources: Vec<_> = before.iter().chain([&self.task.text]).map(String::as_str).collect();
        for file in files {
            if self.secrets().is_copied_into(&read(file), &sources) {
                return Err(Error::Failed(format!(
                    "nothing was committed, as {file} now holds one of the project's secrets. Take it out. {WAY_OUT}"
                )));
            }
        }
        Ok(())
    }

    /// A hook may reformat the committed files. That joins the run's snapshot, or undo would take it for the
    /// user's edit. Any other file that changes meanwhile is the user's.
    async fn commit_staged(
        &self,
        git: &Git,
        plan: &Plan,
        trailer: &str,
        files: Vec<String>,
    ) -> Result<(), Error> {
        let body = Some(self.task.text.trim())
            .filter(|task| *task != plan.summary)
            .map(|task| format!("{task}\n\n"));
        let message = format!("{}\n\n{}{trailer}\n", subject(plan), body.unwrap_or_default());
        let message = git.holding("message", &self.secrets().hide(&message))?;
        let since = Some(self.take_checkpoint().await?);
        let committed =
            git.run(&format!("{} commit --cleanup=whitespace --file {message}", git.aside())).await;
        self.servers
            .call(Checkpoint { since, only: Some(files), batch: self.batch(), as_previewed: false })
            .await?;
        committed.map(drop)
    }

    /// A branch of ours, or one with an open pull request, is kept. No commit goes onto any other.
    async fn switch_branch(&self, git: &Git, plan: &Plan) -> Result<(), Error> {
        let current = git.branch().await?;
        let default = git.ask("git symbolic-ref --short refs/remotes/origin/HEAD").await.unwrap_or_default();
        let is_shared = ["", "main", "master", "develop", default.trim_start_matches("origin/")]
            .contains(&current.as_str());
        let may_be_under_review = has(plan, "open_pull_request") && !is_shared;
        if current.starts_with(BRANCH_PREFIX)
            || may_be_under_review && open_for(git, &current).await?.is_some()
        {
            return Ok(());
        }
        let run_id = &self.ledger.run_id;
        let name = format!(
            "{BRANCH_PREFIX}{}-{}",
            slug(plan),
            &run_id[run_id.floor_char_boundary(run_id.len().saturating_sub(4))..]
        );
        git.run(&format!("git switch --create {}", quoted(&name))).await?;
        self.notice(format!("switched to the new branch {name}"))
    }

    /// Left as it is, the user's index would show the commit as staged for removal.
    async fn bring_index_along(&self, git: &Git, may_be_done: bool) -> Result<(), Error> {
        let patch = git.path("patch");
        git.run(&format!("git {AS_PATCH} --root --output={patch} HEAD")).await?;
        let apply = format!("git apply --cached --whitespace=nowarn {patch}");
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
            Err(error) if error.to_string().contains("index.lock") => Err(Error::Failed(format!(
                "the commit is made, but git's index is locked. `frontagent resume` brings it up to date\n{error}"
            ))),
            Err(_) => self.notice(
                "what you had staged overlaps the commit, so the index is as it was. See `git diff --cached`",
            ),
        }
    }
}

pub(super) fn subject(plan: &Plan) -> String {
    let first = plan.summary.lines().map(str::trim).find(|line| !line.is_empty());
    shorten(first.unwrap_or("Apply a FrontAgent plan"), 150)
}
