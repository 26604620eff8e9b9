//! Asking the model, a few requests at a time, with a record of each.

use std::future::ready;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use frontagent_core::Error;
use frontagent_llm::{Ask, AskError, Message, ModelError, Reply, Request, ask_for};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::News;
use crate::limits::{MAX_COMPACT_REPLY_TOKENS, MAX_VERDICT_ATTEMPTS};
use crate::work::Game;

/// What a request came to. Its error costs only that request, and is a sentence for the user.
pub(crate) type Answer<T> = Result<Result<T, String>, Error>;

pub(crate) fn request(purpose: &'static str, step: Option<String>, system: &str, prompt: String) -> Request {
    let messages = vec![Message::System(system.trim_end().to_owned()), Message::User(prompt)];
    Request { purpose, step, messages, ..Request::default() }
}

impl Game {
    /// `attempt` counts from 0.
    pub(crate) async fn ask(&self, request: Request, attempt: usize) -> Answer<String> {
        let model = Recorded { game: self, limit: self.settings.deadline };
        match model.ask(Request { attempt, ..request }).await {
            Ok(reply) => Ok(Ok(reply.text)),
            Err(failure) => failure.into_answer(),
        }
    }

    /// For a model's opinion, which `objection` may send back.
    pub(crate) async fn ask_verdict<T: JsonSchema + DeserializeOwned>(
        &self,
        request: Request,
        objection: impl Fn(&T) -> Option<&'static str>,
    ) -> Answer<T> {
        let model = Recorded { game: self, limit: self.settings.check_timeout };
        let accept = |verdict: T| match objection(&verdict) {
            Some(objection) => ready(Err(objection.to_owned())),
            None => ready(Ok(verdict)),
        };
        match ask_for(&model, request, MAX_VERDICT_ATTEMPTS, accept).await {
            Ok(verdict) => Ok(Ok(verdict)),
            Err(AskError::Model(failure)) => failure.into_answer(),
            Err(AskError::Unusable(problem)) => {
                Ok(Err(format!("the model's reply was of no use: {problem}")))
            }
        }
    }
}

/// The game's model, whose every exchange is kept with the journal.
struct Recorded<'a> {
    game: &'a Game,
    /// It starts when the request has its turn.
    limit: Duration,
}

enum Failure {
    /// It costs only this request.
    Passing(String),
    /// No other request would fare better.
    Final(Error),
}

impl Failure {
    fn into_answer<T>(self) -> Answer<T> {
        match self {
            Self::Passing(why) => Ok(Err(why)),
            Self::Final(error) => Err(error),
        }
    }
}

impl Ask for Recorded<'_> {
    type Error = Failure;

    async fn ask(&self, mut request: Request) -> Result<Reply, Failure> {
        let model = self.game.context.model().map_err(Failure::Final)?;
        request.thinking = request.thinking.or(self.game.settings.thinking.of(request.purpose, None));
        if model.client.is_small() {
            let room = model.client.context_tokens().saturating_sub(request.tokens());
            request.max_tokens = u32::try_from(room.min(MAX_COMPACT_REPLY_TOKENS)).ok();
            request.temperature = Some((0.3 + 0.1 * request.attempt as f64).min(0.9));
        }
        let _turn = self.game.turns.acquire().await;
        let started = Instant::now();
        let reply = match tokio::time::timeout(self.limit, model.ask(request.clone())).await {
            Err(_) => {
                if let Some(meter) = &self.game.host.meter {
                    meter.record_outcome(&request, Some(&ModelError::Silent(self.limit)));
                }
                Err(format!("the model gave no answer in {} s", self.limit.as_secs()))
            }
            Ok(Err(error)) if is_final(&error) => return Err(Failure::Final(error.into())),
            Ok(reply) => reply.map_err(|error| error.to_string()),
        };
        self.record(request, &reply, started.elapsed()).map_err(Failure::Final)?;
        reply.map_err(Failure::Passing)
    }
}

impl Recorded<'_> {
    fn record(&self, request: Request, reply: &Result<Reply, String>, time: Duration) -> Result<(), Error> {
        let prompt: Vec<_> = request.messages.iter().map(Message::text).collect();
        let text = reply.as_ref().ok().map(|reply| &reply.text);
        let record = json!({ "prompt": prompt.join("\n\n"), "reply": text, "error": reply.as_ref().err() });
        let name = format!("request-{}.json", self.game.requests.fetch_add(1, Ordering::Relaxed) + 1);
        self.game.tell(News::Exchanged {
            purpose: request.purpose.to_owned(),
            step_id: request.step,
            path: self.game.attach(&name, format!("{record:#}\n").as_bytes())?,
            milliseconds: time.as_millis() as u64,
            usage: reply.as_ref().map(|reply| reply.usage).unwrap_or_default(),
        })
    }
}

fn is_final(error: &ModelError) -> bool {
    matches!(
        error,
        ModelError::Unreachable { .. }
            | ModelError::Unauthorized { .. }
            | ModelError::Settings(_)
            | ModelError::OverLimit(_)
    )
}
