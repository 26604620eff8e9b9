//! A conversation's title and a reply's suggestions. They are asked for apart, and a reply is whole without them.

use std::future::ready;

use frontagent_llm::{Message as Said, Request, ask_for};
use frontagent_text::shorten;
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
            self.platform.shutdown.closing.run_until_cancelled(asking).await.flatten()
        else {
            return Ok(());
        };
        let title = one_line(&title, FIRST_TITLE_CHARS);
        if !title.is_empty() && self.platform.db.set_title(&self.live.conversation, &title, false).await? {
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
        self.platform.db.amend(reply).await
    }

    async fn asides(&self, answer: &str) -> Option<Asides> {
        let [question, answer] = [&self.question.content, answer].map(|text| shorten(text, MAX_ASIDE_BYTES));
        let request = Request {
            purpose: "suggest",
            messages: vec![
                Said::System(include_str!("asides.md").to_owned()),
                Said::User(format!("The message:\n{question}\n\nThe reply:\n{answer}")),
            ],
            thinking: Some(false),
            ..Request::default()
        };
        let asides = ask_for(self, request, 1, |asides: Asides| ready(Ok(asides))).await;
        asides.inspect_err(|error| tracing::info!("no suggestions: {error:?}")).ok()
    }
}
