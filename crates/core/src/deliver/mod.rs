//! The repository phase: a commit, a push and a pull request, once the change has passed.

mod evidence;

use frontagent_text::shorten;
use frontagent_workspace::repository::{self, Commit, Git, Needs};

use crate::context::Context;
use crate::lint::GitStep;
use crate::verify::Verification;
use crate::{ApprovalRequest, Error, Event, Plan};

/// Says what the plan's git steps lack now, and not after all the work.
pub(crate) async fn check_readiness(context: &Context, plan: &Plan) -> Result<(), Error> {
    let needs =
        Needs { push: plan.has_action("git_push"), pull_request: plan.has_action("open_pull_request") };
    if !plan.has_action("git_commit") {
        if needs.push || needs.pull_request {
            return Err(Error::Input(
                "git_push and open_pull_request need a git_commit step before them".to_owned(),
            ));
        }
        return Ok(());
    }
    let git = Git::open(&context.workspace, &context.options.deny)?;
    let mut outcome = repository::check_readiness(&git, needs).await.map_err(Error::from);
    if outcome.is_ok() && needs.push {
        outcome = approve_unpushed(context, &git).await;
    }
    git.close().await;
    outcome
}

/// Call it before the first change.
pub(crate) async fn note_origin(context: &Context, plan: &Plan) -> Result<(), Error> {
    if !plan.has_action("git_commit") || context.workspace.journal.state().origin.is_some() {
        return Ok(());
    }
    let git = Git::open(&context.workspace, &context.options.deny)?;
    let outcome = repository::note_origin(&git).await;
    git.close().await;
    Ok(outcome?)
}

pub(crate) async fn git_step(
    context: &Context,
    step: GitStep,
    plan: &Plan,
    verification: &Verification,
) -> Result<(), Error> {
    let git = Git::open(&context.workspace, &context.options.deny)?;
    let branch = context.log.progress().branch.clone();
    let outcome = match (step, branch) {
        (GitStep::Commit, _) => commit(context, &git, plan).await,
        (_, None) => Ok(()),
        (GitStep::Push, Some(branch)) => push(context, &git, &branch).await,
        (GitStep::PullRequest, Some(branch)) => {
            open_pull_request(context, &git, &branch, plan, verification).await
        }
    };
    git.close().await;
    outcome
}

async fn commit(context: &Context, git: &Git<'_>, plan: &Plan) -> Result<(), Error> {
    let task = context.options.task.trim();
    let mut message = subject(plan);
    if task != plan.summary {
        message += &format!("\n\n{task}");
    }
    let has_new_secret =
        |text: &str, sources: &[&str]| context.secrets().is_copied_into(text, &[sources, &[task]].concat());
    let commit = Commit {
        message: context.secrets().hide(&message),
        slug: plan.slug(),
        is_for_review: plan.has_action("open_pull_request"),
        has_new_secret: &has_new_secret,
    };
    match repository::commit(git, &commit).await? {
        Some(made) => context.log.emit(Event::Committed { branch: made.branch, commit: made.commit }),
        None => Ok(()),
    }
}

async fn push(context: &Context, git: &Git<'_>, branch: &str) -> Result<(), Error> {
    repository::refuse_others_edits(git, &context.workspace.changes().await?.conflicts).await?;
    approve_unpushed(context, git).await?;
    Ok(repository::push(git, branch).await?)
}

async fn approve_unpushed(context: &Context, git: &Git<'_>) -> Result<(), Error> {
    let commits = repository::unpushed_commits(git).await?;
    context.user.approve(ApprovalRequest::Publish { commits }).await
}

async fn open_pull_request(
    context: &Context,
    git: &Git<'_>,
    branch: &str,
    plan: &Plan,
    verification: &Verification,
) -> Result<(), Error> {
    let title = context.secrets().hide(&subject(plan));
    let body = context.secrets().hide(&evidence::describe(context, plan, verification).await?);
    let opened = repository::open_pull_request(git, branch, &title, &body).await?;
    context.log.emit(Event::PullRequestReady { url: opened.url, updated: opened.is_update })
}

fn subject(plan: &Plan) -> String {
    let first = plan.summary.lines().map(str::trim).find(|line| !line.is_empty());
    shorten(first.unwrap_or("Apply a FrontAgent plan"), 150)
}
