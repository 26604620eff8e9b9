//! Telling the admin's webhook that a build has ended, as Slack's incoming webhooks take it.

use frontagent_llm::root_cause;
use reqwest::redirect::Policy;
use serde_json::json;

use super::Builder;
use crate::error::Answer;
use crate::limits::HTTP_TIMEOUT;

/// A failure is only logged.
pub(super) async fn tell(builder: &Builder, project: &str, username: &str, news: &str) -> Answer<()> {
    let url = builder.platform.config.current().stored.webhook_url.clone();
    let Some(project) = builder.platform.db.project(project, None).await?.filter(|_| !url.is_empty()) else {
        return Ok(());
    };
    // These three would otherwise make links and mentions.
    let text = format!("{} ({username}): {news}", project.title)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let link = builder
        .platform
        .flags
        .public_url
        .as_ref()
        .map(|site| format!(" {}/build/{}", site.origin().ascii_serialization(), project.id));
    let client = reqwest::Client::builder().timeout(HTTP_TIMEOUT).redirect(Policy::none()).build()?;
    let sent = client
        .post(url)
        .json(&json!({ "text": text + &link.unwrap_or_default(), "mrkdwn": false }))
        .send()
        .await;
    if let Err(error) = sent.and_then(reqwest::Response::error_for_status) {
        tracing::warn!("the webhook failed: {}", root_cause(&error.without_url()));
    }
    Ok(())
}
