//! A commit of what this run changed, and of nothing that the user has staged or left uncommitted.

use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::text::shorten;

use super::git::Git;
use super::has;
use super::pull_request::open_for;
use crate::command::quoted;
use crate::session::Session;
use crate::verify::slug;
use crate::{Error, Event, Plan};

const BRANCH_PREFIX: &str = "frontagent/";
const AS_PATCH: &str = "diff-tree -r -p --binary --full-index --no-renames --no-commit-id";

impl Session {
    pub(super) async fn commit(&self, git: &Git, plan: &Plan) -> Result<(), Error> {
        let trailer = format!("FrontAgent-Run: {}", self.ledger.run_id);
        let is_made =
            git.ask("git log -1 --format=%B").await.is_some_and(|message| message.contains(&trailer));
        if !is_made {
            if !self.stage_own_changes(git).await? {
                return self.notice("the run changed nothing that git tracks, so there is no commit");
            }
            self.switch_branch(git, plan).await?;
            let body = Some(self.task.text.trim())
                .filter(|task| *task != plan.summary)
                .map(|task| format!("{task}\n\n"));
            let message = format!("{}\n\n{}{trailer}\n", subject(plan), body.unwrap_or_default());
            let message = git.holding("message", &self.secrets().hide(&message))?;
            git.run(&format!("{} commit --cleanup=whitespace --file {message}", git.aside())).await?;
        }
        self.bring_index_along(git, is_made).await?;
        let (branch, commit) = (git.branch().await?, git.run("git rev-parse HEAD").await?);
        self.emit(Event::Committed { branch, commit })
    }

    /// Lays the run's changes over HEAD, in our own index. False if there are none.
    async fn stage_own_changes(&self, git: &Git) -> Result<bool, Error> {
        let before = self.progress().origin.clone().map(|(tree, _)| tree).unwrap_or_default();
        let diffs = self.diffs().await?;
        let paths: Vec<_> =
            diffs.iter().filter(|file| !holds_secrets(&file.path)).map(|file| quoted(&file.path)).collect();
        if paths.is_empty() {
            return Ok(false);
        }
        let (after, patch) = (git.working_tree().await?, git.path("patch"));
        git.run(&format!(
            "git --literal-pathspecs {AS_PATCH} --output={patch} --end-of-options {} {after} -- {}",
            quoted(&before),
            paths.join(" ")
        ))
        .await?;
        if git.is_empty("patch") {
            return Ok(false);
        }
        if git
            .ask(&format!("git diff-tree -r --name-only --end-of-options HEAD {}", quoted(&before)))
            .await
            .is_some()
        {
            self.notice("your own uncommitted work stays out of the commit, though the checks ran with it")?;
        }
        git.read_head().await?;
        git.run(&format!("{} apply --cached --3way --whitespace=nowarn {patch}", git.aside())).await.map(|_| true).map_err(|error| {
            Error::Failed(format!(
                "nothing was committed: the run's change can't be told apart from your uncommitted work. Commit yours with `git add --patch`, then resume; or commit both yourself\n{error}"
            ))
        })
    }

    /// A branch of ours, or one with an open pull request, is kept. No commit goes onto any other.
    async fn switch_branch(&self, git: &Git, plan: &Plan) -> Result<(), Error> {
        let current = git.branch().await?;
        let default = git.ask("git symbolic-ref --short refs/remotes/origin/HEAD").await.unwrap_or_default();
        let is_shared = ["", "main", "master", "develop", default.trim_start_matches("origin/")]
            .contains(&current.as_str());
        let is_under_review = async || {
            has(plan, "open_pull_request")
                && !is_shared
                && open_for(git, &current).await.is_ok_and(|open| open.is_some())
        };
        if current.starts_with(BRANCH_PREFIX) || is_under_review().await {
            return Ok(());
        }
        let run_id = &self.ledger.run_id;
        let name = format!(
            "{BRANCH_PREFIX}{}-{}",
            slug(plan),
            &run_id[run_id.floor_char_boundary(run_id.len().saturating_sub(4))..]
        );
        git.run(&format!("git switch --create {}", quoted(&name))).await.map(drop)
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
        if git.run(&apply).await.is_err() && git.run(&format!("{apply} -C0 --unidiff-zero")).await.is_err() {
            self.notice(
                "what you had staged overlaps the commit, so the index is as it was. See `git diff --cached`",
            )?;
        }
        Ok(())
    }
}

pub(super) fn subject(plan: &Plan) -> String {
    let first = plan.summary.lines().map(str::trim).find(|line| !line.is_empty());
    shorten(first.unwrap_or("Apply a FrontAgent plan"), 150)
}
