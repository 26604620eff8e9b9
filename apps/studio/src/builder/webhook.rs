//! Telling the admin's webhook that a build has ended, as Slack's incoming webhooks take it.

use frontagent_llm::root_cause;
use reqwest::redirect::Policy;
use serde_json::json;

use super::Builder;
use crate::error::Answer;
use crate::limits::HTTP_TIMEOUT;
use crate::platform::Platform;

/// A failure is only logged.
pub(super) async fn tell(builder: &Builder, project: &str, username: &str, news: &str) -> Answer<()> {
    let Platform { db, config, flags, .. } = &*builder.platform;
    let url = config.current().stored.webhook_url.clone();
    if url.is_empty() {
        return Ok(());
    }
    let Some(project) = db.project(project, None).await? else { return Ok(()) };
    // These three would otherwise make links and mentions.
    let mut text = format!("{} ({username}): {news}", project.title)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    if let Some(site) = &flags.public_url {
        text += &format!(" {}/build/{}", site.origin().ascii_serialization(), project.id);
    }
    let client = reqwest::Client::builder().timeout(HTTP_TIMEOUT).redirect(Policy::none()).build()?;
    let sent = client.post(url).json(&json!({ "text": text, "mrkdwn": false })).send().await;
    if let Err(error) = sent.and_then(reqwest::Response::error_for_status) {
        tracing::warn!("the webhook failed: {}", root_cause(&error.without_url()));
    }
    Ok(())
}
