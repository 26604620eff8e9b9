//! A model at work on one job: secrets are hidden from it, and its tokens are counted.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use futures::future::BoxFuture;
use tokio::sync::Notify;

use crate::limits::MAX_BUDGETED_REPLY_TOKENS;
use crate::{Ask, Client, ModelError, Reply, Request, Secrets, Streamed, Usage, estimate_tokens, locked};

/// Counts tokens for an owner with limits of their own, such as the admin of a studio.
pub trait Meter: Send + Sync {
    /// Comes before each request. An error keeps the request from being sent.
    fn admit(&self, prompt_tokens: u64) -> BoxFuture<'_, Result<(), String>>;
    /// Comes after it, unless the work is cancelled.
    fn settle(&self, prompt_tokens: u64, spent: Usage) -> BoxFuture<'_, ()>;
    /// Comes last, so that the owner can tell a failure of the model from a failure of the work.
    fn record_outcome(&self, request: &Request, error: Option<&ModelError>);
}

/// What happens to a request, in this order.
pub enum ModelEvent<'a> {
    Sent {
        model: &'a str,
    },
    /// The reply has this many bytes so far.
    Progress(usize),
    /// The next piece of its text.
    Text(&'a str),
    /// The next piece of its thinking, where the provider shows that.
    Thought(&'a str),
    /// The reply broke off, and its pieces of text count for nothing.
    Abandoned,
    Replied(Usage),
}

type Listener = dyn Fn(&Request, ModelEvent) + Send + Sync;

pub struct Model {
    pub client: Arc<Client>,
    secrets: Arc<Secrets>,
    listener: Box<Listener>,
    meter: Option<Arc<dyn Meter>>,
    budget: Option<u64>,
    spending: Mutex<Spending>,
    released: Notify,
}

#[derive(Default)]
struct Spending {
    spent: u64,
    /// The requests in flight could still spend this much.
    reserved: u64,
}

struct Reservation<'a> {
    model: &'a Model,
    tokens: u64,
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        locked(&self.model.spending).reserved -= self.tokens;
        self.model.released.notify_waiters();
    }
}

impl Model {
    pub fn new(
        client: Arc<Client>,
        secrets: Arc<Secrets>,
        listener: impl Fn(&Request, ModelEvent) + Send + Sync + 'static,
    ) -> Self {
        Self {
            client,
            secrets,
            listener: Box::new(listener),
            meter: None,
            budget: None,
            spending: Mutex::default(),
            released: Notify::new(),
        }
    }

    /// No request is sent that could take the job past `budget` tokens, of which `earlier` are gone.
    pub fn with_budget(mut self, budget: Option<u64>, earlier: Usage) -> Self {
        self.budget = budget;
        locked(&self.spending).spent = earlier.input_tokens + earlier.output_tokens;
        self
    }

    pub fn with_meter(mut self, meter: Option<Arc<dyn Meter>>) -> Self {
        self.meter = meter;
        self
    }

    async fn ask_within_limits(&self, request: &mut Request) -> Result<Reply, ModelError> {
        let prompt_tokens = self.client.fit(request)? as u64;
        let _reservation = self.reserve(prompt_tokens, request).await?;
        let Some(meter) = &self.meter else { return self.stream(request).await };

        meter.admit(prompt_tokens).await.map_err(ModelError::OverLimit)?;
        let reply = self.stream(request).await;
        meter.settle(prompt_tokens, reply.as_ref().map(|reply| reply.usage).unwrap_or_default()).await;
        reply
    }

    async fn stream(&self, request: &Request) -> Result<Reply, ModelError> {
        let tell = |event: ModelEvent| (self.listener)(request, event);
        tell(ModelEvent::Sent {
            model: request.model.as_deref().unwrap_or(self.client.model_for(request.purpose)),
        });
        let told_bytes = AtomicUsize::new(0);
        let on_progress = |piece: Streamed| match piece {
            Streamed::Bytes(bytes) => tell(ModelEvent::Progress(bytes)),
            Streamed::Prose(text) if !text.is_empty() => {
                told_bytes.fetch_add(text.len(), Ordering::Relaxed);
                tell(ModelEvent::Text(text));
            }
            Streamed::Thought(text) => tell(ModelEvent::Thought(text)),
            Streamed::Abandoned if told_bytes.swap(0, Ordering::Relaxed) > 0 => tell(ModelEvent::Abandoned),
            _ => {}
        };
        let reply = self.client.chat(request, on_progress).await?;
        let untold = reply.text.get(told_bytes.load(Ordering::Relaxed)..).unwrap_or_default();
        on_progress(Streamed::Prose(untold));
        locked(&self.spending).spent += reply.usage.input_tokens + reply.usage.output_tokens;
        tell(ModelEvent::Replied(reply.usage));
        Ok(reply)
    }

    /// Caps the reply, and waits until the budget would hold even if every request in flight reached its cap.
    async fn reserve(
        &self,
        prompt: u64,
        request: &mut Request,
    ) -> Result<Option<Reservation<'_>>, ModelError> {
        let Some(budget) = self.budget else { return Ok(None) };
        let schema = request.schema.as_ref().map(ToString::to_string).unwrap_or_default();
        let prompt = prompt + estimate_tokens(&schema) as u64;
        loop {
            let released = self.released.notified();
            {
                let mut spending = locked(&self.spending);
                let spent = spending.spent;
                let for_reply = budget.saturating_sub(spent + prompt);
                if for_reply == 0 {
                    return Err(ModelError::OverLimit(format!(
                        "the budget of {budget} tokens is reached: {spent} are spent, and the next request needs about {prompt}. `frontagent resume --budget N` goes on"
                    )));
                }
                let cap = for_reply.min(MAX_BUDGETED_REPLY_TOKENS);
                if spending.reserved + cap <= for_reply {
                    spending.reserved += prompt + cap;
                    request.token_cap = u32::try_from(cap).ok();
                    return Ok(Some(Reservation { model: self, tokens: prompt + cap }));
                }
            }
            released.await;
        }
    }
}

impl Ask for Model {
    type Error = ModelError;

    async fn ask(&self, mut request: Request) -> Result<Reply, ModelError> {
        for message in &mut request.messages {
            *message.text_mut() = self.secrets.hide(message.text());
        }
        let reply = self.ask_within_limits(&mut request).await;
        if let Some(meter) = &self.meter {
            meter.record_outcome(&request, reply.as_ref().err());
        }
        reply
    }
}
