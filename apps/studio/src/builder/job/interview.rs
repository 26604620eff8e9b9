//! The steps before any code: Mike's prompts, Emma's features, and the project's name.

use std::future::ready;
use std::sync::Arc;

use frontagent_llm::{Ask, AskError, Client, Message, Reply, Request, ask_for};
use frontagent_text::shorten;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Job;
use super::order::tidied;
use crate::allowance::Meter;
use crate::config::Offered;
use crate::error::{Answer, Code, Refusal};
use crate::limits::{ASIDE_TIMEOUT, FIRST_TITLE_CHARS, MAX_ASIDE_BYTES, MAX_ROLE_ATTEMPTS, REMEMBERED_CARDS};
use crate::text::one_line;
use crate::types::{Card, CardBody, CardStatus, Feature, PromptOption, Speaker};

#[derive(Deserialize, JsonSchema)]
struct Sharpened {
    message: String,
    options: Vec<PromptOption>,
}

#[derive(Deserialize, JsonSchema)]
struct Listed {
    message: String,
    features: Vec<Suggested>,
}

#[derive(Deserialize, JsonSchema)]
struct Suggested {
    title: String,
    detail: String,
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    title: String,
}

impl Job {
    pub(super) async fn sharpen(&self, offered: &Offered, prompt: &str) -> Answer<()> {
        let read = |Sharpened { message, mut options }| {
            options.retain(|option| !option.prompt.trim().is_empty());
            options.truncate(3);
            Code::ModelFailed.unless(options.len() == 3, "give three options")?;
            Ok((message, CardBody::Prompts { original: prompt.to_owned(), options, picked: None }))
        };
        self.offer(offered, Speaker::Mike, ("sharpen", include_str!("mike.md")), prompt, read).await
    }

    pub(super) async fn list_features(&self, offered: &Offered, prompt: &str) -> Answer<()> {
        let read = |Listed { message, features }| {
            let features = tidied(
                features
                    .into_iter()
                    .map(|Suggested { title, detail }| Feature { title, detail, is_wanted: true })
                    .collect(),
            )?;
            Code::ModelFailed.unless(!features.is_empty(), "list some features")?;
            Ok((message, CardBody::Features { prompt: prompt.to_owned(), features }))
        };
        self.offer(offered, Speaker::Emma, ("features", include_str!("emma.md")), prompt, read).await
    }

    /// If the model gives no name, the first message stands as one.
    pub(super) async fn name_project(self: Arc<Self>, offered: Arc<Offered>) -> Answer<()> {
        if !self.project.title.is_empty() {
            return Ok(());
        }
        let (db, id) = (&self.studio.db, &self.project.id);
        let cards = db.latest_cards(id, REMEMBERED_CARDS).await?;
        let Some(said) = cards.iter().find(|card| card.speaker == Speaker::User) else { return Ok(()) };
        db.name_project(id, &one_line(&said.text, FIRST_TITLE_CHARS), false).await?;
        self.studio.project_changed(id).await?;
        let read = |Named { title }| Ok(one_line(&title, FIRST_TITLE_CHARS));
        let asking = self.ask(
            &offered,
            ("title", include_str!("title.md")),
            shorten(&said.text, MAX_ASIDE_BYTES),
            read,
        );
        if let Some(Ok(Ok(title))) =
            self.stop.run_until_cancelled(tokio::time::timeout(ASIDE_TIMEOUT, asking)).await
            && !title.is_empty()
        {
            db.name_project(id, &title, false).await?;
        }
        self.studio.project_changed(id).await
    }

    /// What the user has asked for before, oldest first. Empty at the first message.
    pub(super) async fn history(&self) -> Answer<String> {
        let line = |card: &Card| match &card.body {
            CardBody::Words { .. } if card.speaker == Speaker::User => {
                Some(format!("\n- The user said: {}", one_line(&card.text, 400)))
            }
            CardBody::Features { features, .. } if card.status == CardStatus::Done => {
                let wanted: Vec<_> = features
                    .iter()
                    .filter(|feature| feature.is_wanted)
                    .map(|feature| &*feature.title)
                    .collect();
                Some(format!("\n- The user approved: {}", wanted.join("; ")))
            }
            _ => None,
        };
        let cards = self.studio.db.latest_cards(&self.project.id, REMEMBERED_CARDS).await?;
        let mut lines: Vec<_> = cards.iter().rev().filter_map(line).collect();
        // A first message is the task itself.
        lines.pop_if(|_| cards.iter().all(|card| card.position == 1 || card.status == CardStatus::Running));
        let lines = lines.concat();
        Ok(if lines.is_empty() { lines } else { format!("The conversation so far:{lines}") })
    }

    /// A card that then waits for the user.
    async fn offer<T: DeserializeOwned + JsonSchema>(
        &self,
        offered: &Offered,
        speaker: Speaker,
        role: (&'static str, &str),
        prompt: &str,
        read: impl Fn(T) -> Answer<(String, CardBody)>,
    ) -> Answer<()> {
        let position = self.timeline.add(Card::begun(speaker, &offered.name));
        let request = format!("{}\n\nThe request: {prompt}", self.history().await?).trim().to_owned();
        if let Some(answer) = self.stop.run_until_cancelled(self.ask(offered, role, request, read)).await {
            let (text, body) = answer?;
            self.timeline.edit(position, |card| {
                (card.text, card.body, card.status) = (text, body, CardStatus::Waiting)
            });
        }
        Ok(())
    }

    /// What `read` refuses goes back to the model.
    async fn ask<T: DeserializeOwned + JsonSchema, R>(
        &self,
        offered: &Offered,
        (purpose, instructions): (&'static str, &str),
        text: String,
        read: impl Fn(T) -> Answer<R>,
    ) -> Answer<R> {
        let messages = vec![Message::System(instructions.to_owned()), Message::User(text)];
        let request = Request { purpose, messages, ..Request::default() };
        let model = Metered { client: &offered.model, meter: self.meter() };
        let accept = |value| ready(read(value).map_err(|refusal| refusal.error));
        ask_for(&model, request, MAX_ROLE_ATTEMPTS, accept).await.map_err(|error| match error {
            AskError::Model(refusal) => refusal,
            AskError::Unusable(fault) => {
                Code::ModelFailed.because(format!("the model gave no reply that can be read: {fault}"))
            }
        })
    }
}

/// A model whose requests count against the admin's limits.
struct Metered<'a> {
    client: &'a Client,
    meter: Meter,
}

impl Ask for Metered<'_> {
    type Error = Refusal;

    async fn ask(&self, mut request: Request) -> Answer<Reply> {
        let prompt_tokens =
            self.client.fit(&mut request).map_err(|error| Code::TooLarge.because(error))? as u64;
        self.meter.admit(prompt_tokens).await?;
        let reply = self.client.chat(&request, |_| {}).await;
        let spent = reply.as_ref().map(|reply| reply.usage).unwrap_or_default();
        self.meter.settle(prompt_tokens, spent).await?;
        reply.map_err(|error| Code::ModelFailed.because(error))
    }
}
