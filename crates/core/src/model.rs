//! Asking the model, within what it can hold and what the run may spend.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use frontagent_llm::{BYTES_PER_TOKEN, Client, ModelError, Reply, Request, Streamed, estimate_tokens};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::text::{head, tail};
use tokio::sync::Notify;

use crate::agent::{Channel, News};
use crate::limits::{
    COMPACT_CONTEXT_TOKENS, IMAGE_TOKENS, MAX_BUDGETED_REPLY_TOKENS, MAX_PROJECT_TOKENS, MAX_RESULTS_TOKENS,
    MAX_SKILL_TOKENS,
};
use crate::session::Session;
use crate::{Error, Event, ModelSettings};

pub struct Model {
    client: Client,
    context_tokens: usize,
    /// Of the run's budget, what the requests in flight could still spend.
    reserved: Mutex<u64>,
    released: Notify,
}

impl Model {
    /// `on_notice` hears of all that the model can't do as it was asked.
    pub fn new(
        settings: &ModelSettings,
        on_notice: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let client = Client::new(settings, on_notice)?;
        let context_tokens = settings.context_tokens;
        Ok(Self { client, context_tokens, reserved: Mutex::default(), released: Notify::new() })
    }

    /// A small model reads slowly and copies whatever it is shown, so it is shown little.
    pub fn is_compact(&self) -> bool {
        self.context_tokens <= COMPACT_CONTEXT_TOKENS
    }

    pub fn context_tokens(&self) -> usize {
        self.context_tokens
    }

    pub fn sees_images(&self, purpose: &str) -> bool {
        self.client.sees_images(purpose)
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Refuses a prompt that is too long, and returns its tokens. `attempt` counts from 0.
    pub fn fit(&self, request: &mut Request, attempt: usize) -> Result<usize, Error> {
        let images = request.messages.iter().map(|message| message.images().len());
        let (prompt, context) =
            (request.tokens() + images.sum::<usize>() * IMAGE_TOKENS, self.context_tokens);
        if prompt > self.most_prompt_tokens() {
            return Err(Error::Stopped(format!(
                "the prompt needs about {prompt} tokens and the model holds {context}. Use a larger model, or set --context-tokens if it holds more"
            )));
        }
        if self.is_compact() && request.max_tokens.is_none() {
            // Left alone, a small model can ramble for minutes, and when cold it repeats its mistakes.
            request.max_tokens = u32::try_from((context - prompt).min(prompt + 512)).ok();
            request.temperature = Some(0.1 + 0.2 * attempt as f64);
        }
        Ok(prompt)
    }

    /// How many images fit with the request's text.
    pub fn images_beside(&self, request: &Request) -> usize {
        self.most_prompt_tokens().saturating_sub(request.tokens()) / IMAGE_TOKENS
    }

    /// The rest of the context is for the reply.
    fn most_prompt_tokens(&self) -> usize {
        self.context_tokens * 7 / 8
    }

    /// Room in a prompt for the project's map and files.
    pub(crate) fn project_room(&self) -> Room {
        Room((self.context_tokens / if self.is_compact() { 8 } else { 4 }).min(MAX_PROJECT_TOKENS))
    }

    /// Room for the instructions of all the skills in use.
    pub(crate) fn skill_room(&self) -> Room {
        Room((self.context_tokens / 8).min(MAX_SKILL_TOKENS))
    }

    /// Room for the results of one round of calls.
    pub fn results_room(&self) -> Room {
        Room((self.context_tokens / 5).min(MAX_RESULTS_TOKENS))
    }

    /// Room for the tools of the user's own MCP servers.
    pub(crate) fn tools_room(&self) -> Room {
        Room(self.context_tokens / if self.is_compact() { 8 } else { 4 })
    }

    /// Room for the spec, for the team's notes, or for what one round of looking finds.
    pub fn section_room(&self) -> Room {
        Room((self.context_tokens / if self.is_compact() { 16 } else { 10 }).min(MAX_PROJECT_TOKENS))
    }
}

/// Tokens left in a part of a prompt.
pub struct Room(usize);

impl Room {
    pub(crate) fn of(tokens: usize) -> Self {
        Self(tokens)
    }

    /// Spends what `text` costs, if there is that much.
    pub fn admits(&mut self, text: &str) -> bool {
        self.spends(estimate_tokens(text))
    }

    pub(crate) fn spends(&mut self, tokens: usize) -> bool {
        self.0.checked_sub(tokens).map(|left| self.0 = left).is_some()
    }

    /// As much of the start of `text` as fits.
    pub fn head<'t>(&self, text: &'t str) -> &'t str {
        head(text, self.0 * BYTES_PER_TOKEN)
    }

    /// `text`, or its start and a word that it was cut.
    pub fn cut(&self, text: &str) -> String {
        match self.head(text) {
            start if start.len() < text.len() => format!("{start}\n[Cut here. Ask for a smaller part.]"),
            whole => whole.to_owned(),
        }
    }

    /// `text`, or its end.
    pub fn cut_start(&self, text: &str) -> String {
        match tail(text, self.0 * BYTES_PER_TOKEN) {
            end if end.len() < text.len() => format!("[The start is left out.]\n{end}"),
            whole => whole.to_owned(),
        }
    }

    /// Takes one of `parts` equal parts of what is left.
    pub fn share(&mut self, parts: usize) -> Self {
        let share = self.0 / parts.max(1);
        self.0 -= share;
        Self(share)
    }

    /// Takes back what a share didn't use.
    pub(crate) fn regain(&mut self, share: Self) {
        self.0 += share.0;
    }
}

struct Reservation<'a> {
    model: &'a Model,
    tokens: u64,
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *locked(&self.model.reserved) -= self.tokens;
        self.model.released.notify_waiters();
    }
}

impl Channel for Session {
    fn model(&self) -> Result<&Model, Error> {
        Session::model(self)
    }

    async fn ask(&self, request: Request) -> Result<Reply, Error> {
        self.ask_model(request, 0).await
    }

    fn tell(&self, news: News) -> Result<(), Error> {
        match news {
            News::CutOff => self.notice("the reply was cut off by the token limit"),
            News::Compacted(messages) => self.emit(Event::Compacted { messages }),
        }
    }
}

impl Session {
    pub(crate) fn model(&self) -> Result<&Model, Error> {
        self.model.as_ref().ok_or(Error::NoModel)
    }

    /// `attempt` counts from 0.
    pub(crate) async fn ask_model(&self, request: Request, attempt: usize) -> Result<Reply, Error> {
        Ok(self.try_model(request, attempt).await??)
    }

    /// The inner error is the endpoint's.
    pub(crate) async fn try_model(
        &self,
        mut request: Request,
        attempt: usize,
    ) -> Result<Result<Reply, ModelError>, Error> {
        let model = self.model()?;
        for message in &mut request.messages {
            *message.text_mut() = self.secrets().hide(message.text());
        }
        let prompt = model.fit(&mut request, attempt)?;
        let _reservation = self.reserve(model, prompt as u64, &mut request).await?;

        if let Some(venue) = &self.host.venue {
            venue.admit(prompt as u64).await.map_err(Error::Stopped)?;
        }
        let (purpose, step_id) = (request.purpose.to_owned(), request.step.clone());
        let name = request.model.clone().unwrap_or_else(|| model.client.model_for(&purpose).to_owned());
        self.emit(Event::ModelRequested { purpose: purpose.clone(), step_id: step_id.clone(), model: name })?;
        let told = AtomicUsize::new(0);
        let progress = |news: Streamed| match news {
            Streamed::Bytes(bytes) => {
                self.ledger.tell(&Event::ModelProgress { step_id: step_id.clone(), bytes })
            }
            Streamed::Prose(text) if purpose == "chat" && !text.is_empty() => {
                told.fetch_add(text.len(), Ordering::Relaxed);
                self.ledger.tell(&Event::ModelText { text: text.to_owned() });
            }
            Streamed::Abandoned if told.swap(0, Ordering::Relaxed) > 0 => {
                self.ledger.tell(&Event::ModelAbandoned {})
            }
            _ => {}
        };
        let reply = model.client.chat(&request, progress).await;
        if let Some(venue) = &self.host.venue {
            venue.settle(prompt as u64, reply.as_ref().map(|reply| reply.usage).unwrap_or_default()).await;
        }
        if let Ok(reply) = &reply {
            progress(Streamed::Prose(reply.text.get(told.load(Ordering::Relaxed)..).unwrap_or_default()));
            self.emit(Event::ModelReplied { purpose, step_id, usage: reply.usage })?;
        }
        Ok(reply)
    }

    /// Caps the reply, and waits until the budget would hold even if every request in flight reached its cap.
    async fn reserve<'a>(
        &self,
        model: &'a Model,
        prompt: u64,
        request: &mut Request,
    ) -> Result<Option<Reservation<'a>>, Error> {
        let Some(budget) = self.options.budget else { return Ok(None) };
        let prompt =
            prompt + request.schema.as_ref().map_or(0, |schema| estimate_tokens(&schema.to_string()) as u64);
        loop {
            let released = model.released.notified();
            let usage = self.progress().usage;
            let spent = usage.input_tokens + usage.output_tokens;
            let Some(for_reply) = budget.checked_sub(spent + prompt).filter(|left| *left > 0) else {
                return Err(Error::Stopped(format!(
                    "the budget of {budget} tokens is reached: {spent} are spent, and the next request needs about {prompt}. `frontagent resume --budget N` goes on"
                )));
            };
            let cap = for_reply.min(MAX_BUDGETED_REPLY_TOKENS);
            {
                let mut reserved = locked(&model.reserved);
                if *reserved + cap <= for_reply {
                    *reserved += prompt + cap;
                    request.token_cap = u32::try_from(cap).ok();
                    return Ok(Some(Reservation { model, tokens: prompt + cap }));
                }
            }
            released.await;
        }
    }
}
