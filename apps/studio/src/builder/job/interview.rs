//! The steps before any code: Mike's prompts, Emma's features, and the project's name.

use std::future::ready;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_llm::{Ask, AskError, Client, Message, Reply, Request, ask_for};
use frontagent_text::shorten;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Job;
use super::features::tidied;
use super::meter::Meter;
use crate::config::Offered;
use crate::error::{Answer, Reason, Refusal};
use crate::limits::{ASIDE_TIMEOUT, FIRST_TITLE_CHARS, MAX_ASIDE_BYTES, MAX_ROLE_ATTEMPTS, REMEMBERED_CARDS};
use crate::project_state::Idea;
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

/// One request whose reply is JSON.
pub(super) struct Question<'a> {
    pub(super) purpose: &'static str,
    pub(super) instructions: &'a str,
    pub(super) text: String,
    /// Their hashes.
    pub(super) pictures: &'a [String],
}

impl Job {
    pub(super) async fn sharpen(&self, offered: &Offered, idea: &Idea) -> Answer<()> {
        let read = |Sharpened { message, mut options }| {
            options.retain(|option| !option.prompt.trim().is_empty());
            options.truncate(3);
            if options.len() < 3 {
                return Err("give three options".to_owned());
            }
            Ok((message, CardBody::Prompts { original: idea.prompt.clone(), options, picked: None }))
        };
        let question = self.question_about(idea, "sharpen", include_str!("mike.md")).await?;
        self.offer(offered, Speaker::Mike, question, read).await
    }

    pub(super) async fn list_features(&self, offered: &Offered, idea: &Idea) -> Answer<()> {
        let read = |Listed { message, features }| {
            let wanted = |Suggested { title, detail }| Feature { title, detail, is_wanted: true };
            let features =
                tidied(features.into_iter().map(wanted).collect()).map_err(|refusal| refusal.error)?;
            if features.is_empty() {
                return Err("list some features".to_owned());
            }
            Ok((message, CardBody::Features { prompt: idea.prompt.clone(), features }))
        };
        let question = self.question_about(idea, "features", include_str!("emma.md")).await?;
        self.offer(offered, Speaker::Emma, question, read).await
    }

    /// If the model gives no name, the first message stands as one.
    pub(super) async fn name_project(self: Arc<Self>, offered: Arc<Offered>) -> Answer<()> {
        if !self.project.title.is_empty() {
            return Ok(());
        }
        let db = self.db();
        let id = &self.project.id;
        let cluster = &self.builder.platform.cluster;
        let cards = db.latest_cards(id, REMEMBERED_CARDS).await?;
        let Some(said) = cards.iter().find(|card| card.speaker == Speaker::User) else { return Ok(()) };
        db.name_project(id, &one_line(&said.text, FIRST_TITLE_CHARS), false).await?;
        cluster.project_changed(id).await?;
        let read = |Named { title }| Ok(one_line(&title, FIRST_TITLE_CHARS));
        let text = shorten(&said.text, MAX_ASIDE_BYTES);
        let question =
            Question { purpose: "title", instructions: include_str!("title.md"), text, pictures: &[] };
        let asking = self.ask(&offered, question, read);
        if let Some(Ok(Ok(title))) =
            self.stop.run_until_cancelled(tokio::time::timeout(ASIDE_TIMEOUT, asking)).await
            && !title.is_empty()
        {
            db.name_project(id, &title, false).await?;
        }
        Ok(cluster.project_changed(id).await?)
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
        let cards = self.db().latest_cards(&self.project.id, REMEMBERED_CARDS).await?;
        let mut lines: Vec<_> = cards.iter().rev().filter_map(line).collect();
        // A first message is the task itself.
        lines.pop_if(|_| cards.iter().all(|card| card.position == 1 || card.status == CardStatus::Running));
        let lines = lines.concat();
        Ok(if lines.is_empty() { lines } else { format!("The conversation so far:{lines}") })
    }

    async fn question_about<'a>(
        &self,
        idea: &'a Idea,
        purpose: &'static str,
        instructions: &'a str,
    ) -> Answer<Question<'a>> {
        let text = format!("{}\n\nThe request: {}", self.history().await?, idea.prompt);
        Ok(Question { purpose, instructions, text, pictures: &idea.pictures })
    }

    /// Makes a card that then waits for the user.
    async fn offer<T: DeserializeOwned + JsonSchema>(
        &self,
        offered: &Offered,
        speaker: Speaker,
        question: Question<'_>,
        read: impl Fn(T) -> Result<(String, CardBody), String>,
    ) -> Answer<()> {
        let position = self.timeline.add(Card::begun(speaker, &offered.name));
        let Some(answer) = self.stop.run_until_cancelled(self.ask(offered, question, read)).await else {
            return Ok(());
        };
        let (text, body) = answer?;
        self.finish_with(position, |card| {
            card.text = text;
            card.body = body;
            card.status = CardStatus::Waiting;
        })
        .await
    }

    /// What `read` refuses goes back to the model.
    pub(super) async fn ask<T: DeserializeOwned + JsonSchema, R>(
        &self,
        offered: &Offered,
        question: Question<'_>,
        read: impl Fn(T) -> Result<R, String>,
    ) -> Answer<R> {
        let mut images = Vec::new();
        for hash in question.pictures {
            images.push(BASE64_STANDARD.encode(self.builder.blobs(&self.project.id).read(hash).await?));
        }
        let instructions = Message::System(question.instructions.to_owned());
        let messages = vec![instructions, Message::from_user(question.text.trim().to_owned(), images)];
        let request = Request { purpose: question.purpose, messages, ..Request::default() };
        let model = Metered { client: &offered.model, meter: self.meter() };
        match ask_for(&model, request, MAX_ROLE_ATTEMPTS, |value| ready(read(value))).await {
            Ok(value) => Ok(value),
            Err(AskError::Model(refusal)) => Err(refusal),
            Err(AskError::Unusable(fault)) => Err(Reason::ModelUnusable.with_detail(fault)),
        }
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
        let prompt_tokens = self.client.fit(&mut request).map_err(|error| Refusal::of_model(&error))? as u64;
        self.meter.admit(prompt_tokens).await?;
        let reply = self.client.chat(&request, |_| {}).await;
        let spent = reply.as_ref().map(|reply| reply.usage).unwrap_or_default();
        self.meter.settle(prompt_tokens, spent).await?;
        reply.map_err(|error| Refusal::of_model(&error))
    }
}
