//! Opening a pull request, or adding to the one that is open.

use frontagent_verify::shell::quoted;
use serde::Deserialize;

use super::commit::subject;
use super::git::Git;
use crate::session::Session;
use crate::verify::Verification;
use crate::{Error, Event, Plan};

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

pub(super) async fn open_for(git: &Git, branch: &str) -> Result<Option<PullRequest>, Error> {
    let listed = git
        .run(&format!(
            "gh pr list --head {} --state open --json number,url,body,isCrossRepository,author",
            quoted(branch)
        ))
        .await?;
    let open: Vec<PullRequest> = serde_json::from_str(if listed.is_empty() { "[]" } else { &listed })
        .map_err(|error| Error::Failed(format!("can't read what `gh pr list` printed: {error}")))?;
    // Anyone's fork may have a branch of the same name, unless the name is one that we made up.
    Ok(open.into_iter().find(|request| !request.is_cross_repository || branch.starts_with("frontagent/")))
}

impl Session {
    pub(super) async fn open_pull_request(
        &self,
        git: &Git,
        branch: &str,
        plan: &Plan,
        verification: &Verification,
    ) -> Result<(), Error> {
        let evidence = self.secrets().hide(&self.evidence(plan, verification).await?);
        if let Some(open) = open_for(git, branch).await? {
            // The description is its author's. Each run adds a section to it, once.
            if !open.body.contains(&self.ledger.run_id) {
                let body =
                    git.holding("body", format!("{}\n\n{evidence}", open.body.trim_end()).trim_start())?;
                git.run(&format!("gh pr edit {} --body-file {body}", open.number)).await?;
            }
            return self.emit(Event::PullRequestReady { url: open.url, updated: true });
        }
        let started_on = self
            .progress()
            .origin
            .clone()
            .map(|(_, branch)| branch)
            .filter(|base| base != branch)
            .unwrap_or_default();
        let tracked =
            quoted(&format!("refs/remotes/{}/{started_on}", git.remote().await.unwrap_or_default()));
        let base = git
            .ask(&format!("git rev-parse --verify --quiet {tracked}"))
            .await
            .map(|_| format!(" --base {}", quoted(&started_on)));
        let (title, body) = (quoted(&self.secrets().hide(&subject(plan))), git.holding("body", &evidence)?);
        let line = format!(
            "gh pr create --head {}{} --title {title} --body-file {body}",
            quoted(branch),
            base.unwrap_or_default()
        );
        let url = git.run(&line).await?.lines().last().unwrap_or_default().to_owned();
        self.emit(Event::PullRequestReady { url, updated: false })
    }
}
