//! Opening a pull request, or adding to the one that is open.

use serde::Deserialize;

use super::git::Git;
use crate::WorkspaceError;
use crate::shell::quoted;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PullRequest {
    number: u64,
    url: String,
    #[serde(default)]
    body: String,
    #[serde(default)]
    is_cross_repository: bool,
}

pub(super) async fn open_for(git: &Git<'_>, branch: &str) -> Result<Option<PullRequest>, WorkspaceError> {
    let listed = git
        .run(&format!(
            "gh pr list --head {} --state open --json number,url,body,isCrossRepository,author",
            quoted(branch)
        ))
        .await?;
    let open: Vec<PullRequest> = serde_json::from_str(if listed.is_empty() { "[]" } else { &listed })
        .map_err(|error| WorkspaceError::Failed(format!("can't read what `gh pr list` printed: {error}")))?;
    // Anyone's fork may have a branch of the same name, unless the name is one that we made up.
    Ok(open.into_iter().find(|request| !request.is_cross_repository || branch.starts_with("frontagent/")))
}

pub struct Opened {
    pub url: String,
    /// The pull request was open already, and has been added to.
    pub is_update: bool,
}

/// `body` must name the run's id, by which it is added only once.
pub async fn open_pull_request(
    git: &Git<'_>,
    branch: &str,
    title: &str,
    body: &str,
) -> Result<Opened, WorkspaceError> {
    let journal = &git.workspace.journal;
    if let Some(open) = open_for(git, branch).await? {
        // The description is its author's. Each run adds a section to it.
        if !open.body.contains(&journal.run_id) {
            let body = git.holding("body", format!("{}\n\n{body}", open.body.trim_end()).trim_start())?;
            git.run(&format!("gh pr edit {} --body-file {body}", open.number)).await?;
        }
        return Ok(Opened { url: open.url, is_update: true });
    }
    let mut line = format!("gh pr create --head {}", quoted(branch));
    let origin = journal.state().origin.clone();
    if let Some((_, started_on)) = origin
        && started_on != branch
    {
        let tracked =
            quoted(&format!("refs/remotes/{}/{started_on}", git.remote().await.unwrap_or_default()));
        if git.ask(&format!("git rev-parse --verify --quiet {tracked}")).await.is_some() {
            line += &format!(" --base {}", quoted(&started_on));
        }
    }
    line += &format!(" --title {} --body-file {}", quoted(title), git.holding("body", body)?);
    let url = git.run(&line).await?.lines().last().unwrap_or_default().to_owned();
    Ok(Opened { url, is_update: false })
}
