//! Asking the model, a few requests at a time, with a record of each.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use frontagent_core::Error;
use frontagent_llm::structured::{parse, strict_schema};
use frontagent_llm::{Message, ModelError, Request};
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
    /// `attempt` counts from 0. The time limit starts when the request has its turn.
    pub(crate) async fn ask(
        &self,
        mut request: Request,
        attempt: usize,
        limit: Option<Duration>,
    ) -> Answer<String> {
        let model = self.pipeline.model()?;
        request.thinking = request.thinking.or(self.settings.thinking.of(request.purpose, None));
        if model.is_compact() {
            let room = model.context_tokens().saturating_sub(request.tokens());
            request.max_tokens = u32::try_from(room.min(MAX_COMPACT_REPLY_TOKENS)).ok();
            request.temperature = Some((0.3 + 0.1 * attempt as f64).min(0.9));
        }
        let _turn = self.turns.acquire().await;
        let (started, limit) = (Instant::now(), limit.unwrap_or(self.settings.deadline));
        let reply = match tokio::time::timeout(limit, self.pipeline.ask(request.clone(), attempt)).await {
            Err(_) => Err(format!("the model gave no answer in {} s", limit.as_secs())),
            Ok(reply) => match reply? {
                // No other request would fare better.
                Err(
                    error @ (ModelError::Unreachable { .. }
                    | ModelError::Unauthorized { .. }
                    | ModelError::Settings(_)),
                ) => {
                    return Err(error.into());
                }
                reply => reply.map_err(|error| error.to_string()),
            },
        };
        let (usage, text) =
            (reply.as_ref().map(|reply| reply.usage).unwrap_or_default(), reply.map(|reply| reply.text));
        let prompt: Vec<_> = request.messages.iter().map(Message::text).collect();
        let record = json!({ "prompt": prompt.join("\n\n"), "reply": text.as_ref().ok(), "error": text.as_ref().err() });
        let name = format!("request-{}.json", self.requests.fetch_add(1, Ordering::Relaxed) + 1);
        self.tell(News::Exchanged {
            purpose: request.purpose.to_owned(),
            step_id: request.step,
            path: self.pipeline.attach(&name, format!("{record:#}\n").as_bytes())?,
            milliseconds: started.elapsed().as_millis() as u64,
            usage,
        })?;
        Ok(text)
    }

    /// For a model's opinion, which `objection` may send back.
    pub(crate) async fn ask_verdict<T: JsonSchema + DeserializeOwned>(
        &self,
        mut request: Request,
        objection: impl Fn(&T) -> Option<&'static str>,
    ) -> Answer<T> {
        let (schema, mut problem) = (strict_schema::<T>(), String::new());
        request.schema = Some(schema.clone());
        for attempt in 0..MAX_VERDICT_ATTEMPTS {
            let reply = match self.ask(request.clone(), attempt, Some(self.settings.check_timeout)).await? {
                Ok(reply) => reply,
                Err(why) => return Ok(Err(why)),
            };
            problem = match parse(&reply, &schema) {
                Ok(verdict) => match objection(&verdict) {
                    Some(objection) => objection.to_owned(),
                    None => return Ok(Ok(verdict)),
                },
                Err(problem) => problem,
            };
            request.messages.push(Message::User(format!("An earlier reply was refused: {problem}")));
        }
        Ok(Err(format!("the model's reply was of no use: {problem}")))
    }
}
