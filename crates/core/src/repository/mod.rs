//! The repository phase: a branch, a commit, a push and a pull request, once the change has passed.
//! Each step looks at what is there first, so that it can run again after a crash.

mod commit;
mod evidence;
mod git;
mod pull_request;
mod unpushed;

use frontagent_verify::shell::quoted;

use crate::execute::Stage;
use crate::journal::Note;
use crate::plan::{GitStep, LintedPlan};
use crate::session::Session;
use crate::verify::Verification;
use crate::{Error, Plan};

fn has(plan: &Plan, action: &str) -> bool {
    plan.steps.iter().any(|step| step.action == action)
}

impl Session {
    /// Says what is missing now, and not after all the work.
    pub(crate) async fn check_repository(&self, plan: &Plan) -> Result<(), Error> {
        let (pushes, opens) = (has(plan, "git_push"), has(plan, "open_pull_request"));
        if !has(plan, "git_commit") {
            let unready = "git_push and open_pull_request need a git_commit step before them";
            return if pushes || opens { Err(Error::Input(unready.to_owned())) } else { Ok(()) };
        }
        self.with_git(async |git| {
            let lacks = |what: &str| Err(Error::Input(what.to_owned()));
            if git.ask("git rev-parse --show-toplevel").await.is_none() {
                return lacks("a commit needs a git repository. Run `git init`, or ask for no commit");
            }
            for state in ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"] {
                let file = git.ask(&format!("git rev-parse --git-path {state}")).await;
                if file.is_some_and(|file| self.project.root.join(file).exists()) {
                    return lacks(
                        "git is in the middle of a merge, rebase or cherry-pick. Finish that first",
                    );
                }
            }
            if git.ask("git var GIT_COMMITTER_IDENT").await.is_none() {
                return lacks("git doesn't know who you are. Set user.name and user.email with `git config`");
            }
            if pushes && git.remote().await.is_none() {
                return lacks("a push needs a remote. Add one with `git remote add origin URL`");
            }
            if opens && git.ask("command -v gh").await.is_none() {
                return lacks(
                    "a pull request needs GitHub's gh, from cli.github.com. --commit works without it",
                );
            }
            if opens && let Err(error) = pull_request::open_for(git, &git.branch().await?).await {
                return lacks(&format!(
                    "gh can't read this repository's pull requests. If it isn't signed in, run `gh auth login`\n{error}"
                ));
            }
            if pushes {
                self.approve_unpushed(git).await?;
            }
            Ok(())
        })
        .await
    }

    /// Call before the first change. What differs from HEAD by then is the user's own work.
    pub(crate) async fn note_repository(&self, plan: &Plan) -> Result<(), Error> {
        if !has(plan, "git_commit") || self.progress().origin.is_some() {
            return Ok(());
        }
        let note = self.with_git(async |git| {
            Ok(Note::Repository { tree: git.working_tree().await?, branch: git.branch().await? })
        });
        self.ledger.note(note.await?)
    }

    pub(crate) fn hold_back_repository(&self, plan: &LintedPlan) -> Result<(), Error> {
        match (0..plan.work.len()).any(|step| plan.waits_for_proof(step)) {
            true => self
                .notice("nothing was committed, as a check could not run. `frontagent resume` tries again"),
            false => Ok(()),
        }
    }

    pub(crate) async fn deliver(&self, plan: &LintedPlan, verification: &Verification) -> Result<(), Error> {
        let failed = self.execute(plan, Stage::Repository(verification)).await?;
        failed.into_iter().next().map_or(Ok(()), |failed| Err(Error::Failed(failed.error)))
    }

    pub(crate) async fn git_step(
        &self,
        step: GitStep,
        plan: &Plan,
        verification: &Verification,
    ) -> Result<(), Error> {
        let branch = self.progress().branch.clone();
        self.with_git(async |git| match (step, branch) {
            (GitStep::Commit, _) => self.commit(git, plan).await,
            (_, None) => Ok(()),
            (GitStep::Push, Some(branch)) => {
                self.refuse_others_edits(git, &self.changes().await?.conflicts).await?;
                self.approve_unpushed(git).await?;
                let remote = quoted(&git.remote().await.unwrap_or_default());
                let refspec = quoted(&format!("refs/heads/{branch}:refs/heads/{branch}"));
                git.run(&format!("git push --set-upstream -- {remote} {refspec}")).await.map(drop)
            }
            (GitStep::PullRequest, Some(branch)) => {
                self.open_pull_request(git, &branch, plan, verification).await
            }
        })
        .await
    }
}
