//! A conversation's title and a reply's suggestions. They are asked for apart, and a reply is whole without them.

use frontagent_core::internal::Channel;
use frontagent_llm::structured::{parse, strict_schema};
use frontagent_llm::{Message as Said, Request};
use frontagent_mcp_kit::text::shorten;
use schemars::JsonSchema;
use serde::Deserialize;

use super::turn::Turn;
use crate::limits::{ASIDE_TIMEOUT, FIRST_TITLE_CHARS, MAX_ASIDE_BYTES, MAX_NAME_CHARS};
use crate::text::one_line;
use crate::types::{Message, ReplyEvent};

#[derive(Deserialize, JsonSchema)]
struct Asides {
    #[serde(default)]
    title: String,
    #[serde(default)]
    suggestions: Vec<String>,
}

impl Turn {
    pub(super) async fn add_asides(&self, reply: &mut Message) -> anyhow::Result<()> {
        let asking = self.until_stopped(tokio::time::timeout(ASIDE_TIMEOUT, self.asides(&reply.content)));
        let Some(Ok(Some(Asides { title, suggestions }))) =
            self.studio.closing.run_until_cancelled(asking).await.flatten()
        else {
            return Ok(());
        };
        let title = one_line(&title, FIRST_TITLE_CHARS);
        if !title.is_empty() && self.studio.db.set_title(&self.live.conversation, &title, false).await? {
            self.live.add(ReplyEvent::Title { title });
        }
        for suggestion in suggestions.iter().map(|text| one_line(text, MAX_NAME_CHARS)) {
            if reply.suggestions.len() < 3
                && !suggestion.is_empty()
                && !reply.suggestions.contains(&suggestion)
            {
                reply.suggestions.push(suggestion);
            }
        }
        self.studio.db.amend(reply).await
    }

    async fn asides(&self, answer: &str) -> Option<Asides> {
        let [question, answer] = [&self.question.content, answer].map(|text| shorten(text, MAX_ASIDE_BYTES));
        let schema = strict_schema::<Asides>();
        let request = Request {
            purpose: "suggest",
            messages: vec![
                Said::System(include_str!("asides.md").to_owned()),
                Said::User(format!("The message:\n{question}\n\nThe reply:\n{answer}")),
            ],
            schema: Some(schema.clone()),
            thinking: Some(false),
            ..Request::default()
        };
        let reply =
            self.ask(request).await.inspect_err(|error| tracing::info!("no suggestions: {error}")).ok()?;
        parse(&reply.text, &schema).ok()
    }
}
