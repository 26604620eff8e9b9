//! One request from start to end: its attempts, its fall-backs and its time limits.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use futures::StreamExt;

use crate::call::{Call, thinking_in};
use crate::error::Failure;
use crate::fallback::{self, Feature, Refusals};
use crate::limits::{DEFAULT_CONTEXT_TOKENS, IMAGE_TOKENS, MAX_REPLY_TIME, SMALL_CONTEXT_TOKENS};
use crate::wire::{self, End, Format, Reader, Transport};
use crate::{
    Ask, ModelError, ModelSettings, Provider, Reply, Request, Streamed, TokenBudget, Usage, catalogue,
    locked, purpose, retry,
};

pub struct Client {
    transport: Transport,
    settings: ModelSettings,
    /// By model.
    refusals: Mutex<HashMap<String, Refusals>>,
    has_answered: AtomicBool,
    on_notice: Box<dyn Fn(&str) + Send + Sync>,
    notices_given: Mutex<HashSet<String>>,
}

impl Client {
    /// `on_notice` hears, once each, of all that a model can't do as it was asked, and of its retirement.
    pub fn new(
        settings: &ModelSettings,
        on_notice: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self, ModelError> {
        Ok(Self {
            transport: Transport::to(settings)?,
            settings: settings.clone(),
            refusals: Mutex::default(),
            has_answered: AtomicBool::new(false),
            on_notice: Box::new(on_notice),
            notices_given: Mutex::default(),
        })
    }

    pub fn model_for(&self, purpose: &str) -> &str {
        purpose::model(&self.settings, purpose)
    }

    /// False for a model that is unknown, or that has refused an image.
    pub fn sees_images(&self, purpose: &str) -> bool {
        let model = self.model_for(purpose);
        self.settings.sees_images(model) && self.refusals_of(model).allow(Feature::Images)
    }

    /// False only for a model that is known to have none. It is then told of its tools in the prompt.
    pub fn has_tools(&self, purpose: &str) -> bool {
        let model = self.model_for(purpose);
        let entry = catalogue::find(self.settings.provider, model);
        entry.is_none_or(|entry| entry.facts.tools)
            && !self.settings.ollama_without_tools.iter().any(|name| name == model)
            && self.refusals_of(model).allow(Feature::Tools)
    }

    pub fn context_tokens(&self) -> usize {
        self.settings.context_tokens
    }

    /// A small model reads slowly and copies whatever it is shown, so callers show it little.
    pub fn is_small(&self) -> bool {
        self.context_tokens() <= SMALL_CONTEXT_TOKENS
    }

    /// Returns one of `parts` equal parts of the context.
    pub fn share_of_context(&self, parts: usize) -> TokenBudget {
        TokenBudget::new(self.context_tokens() / parts)
    }

    /// Refuses a prompt that is too long, and returns its tokens.
    pub fn fit(&self, request: &mut Request) -> Result<usize, ModelError> {
        let images: usize = request.messages.iter().map(|message| message.images().len()).sum();
        let prompt = request.tokens() + images * IMAGE_TOKENS;
        let context = self.context_tokens();
        if prompt > self.most_prompt_tokens() {
            return Err(ModelError::OverLimit(format!(
                "the prompt needs about {prompt} tokens and the model holds {context}. Use a larger model, or set --context-tokens if it holds more"
            )));
        }
        if self.is_small() && request.max_tokens.is_none() {
            // Left alone, a small model can ramble for minutes, and when cold it repeats its mistakes.
            request.max_tokens = u32::try_from((context - prompt).min(prompt + 512)).ok();
            request.temperature = Some(0.1 + 0.2 * request.attempt as f64);
        }
        Ok(prompt)
    }

    /// Returns how many images fit with the request's text.
    pub fn images_beside(&self, request: &Request) -> usize {
        self.most_prompt_tokens().saturating_sub(request.tokens()) / IMAGE_TOKENS
    }

    /// The rest of the context is for the reply.
    fn most_prompt_tokens(&self) -> usize {
        self.context_tokens() * 7 / 8
    }

    pub async fn chat(&self, request: &Request, on_progress: impl Fn(Streamed)) -> Result<Reply, ModelError> {
        let model = request.model(&self.settings);
        // Ollama would drop the image without a word, and the model would describe what it never saw.
        if request.has_images() && self.settings.ollama_vision.get(model) == Some(&false) {
            self.remember(model, Refusals::default().with(Feature::Images));
            return Err(ModelError::NoImages(format!("Ollama lists no vision for {model}")));
        }
        let secrets = self.settings.secrets();
        let mut refusals = self.refusals_of(model);
        let mut retried = 0;
        let mut wasted = Usage::default();
        loop {
            let call = Call::new(request, &self.settings, &refusals);
            self.tell_what_is_known(&call);
            let failure = match self.attempt(&call, &on_progress, &mut wasted).await {
                Ok(mut reply) => {
                    reply.usage += wasted;
                    // Only now is it clear that the complaints were read rightly.
                    self.remember(model, refusals);
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            tracing::debug!(model, purpose = request.purpose, "failed: {}", failure.quoted(&secrets));
            on_progress(Streamed::Abandoned);
            let complaint = failure.complaint(model).unwrap_or_default();
            if request.has_images() && fallback::blames_images(&complaint) {
                if !fallback::blames_this_image(&complaint) {
                    self.remember(model, Refusals::default().with(Feature::Images));
                }
                return Err(ModelError::NoImages(failure.quoted(&secrets)));
            }
            if let Some(conceded) = self.concession(&call, &failure, &complaint) {
                refusals = conceded;
                continue;
            }
            match retry::wait(&failure, retried, self.has_answered.load(Ordering::Relaxed)) {
                Some(wait) if retried < self.settings.retries => tokio::time::sleep(wait).await,
                _ => return Err(failure.explained(&self.settings, model)),
            }
            retried += 1;
        }
    }

    /// The first way to give in that changes what is sent.
    fn concession(&self, refused: &Call, failure: &Failure, complaint: &str) -> Option<Refusals> {
        let is_at_provider = self.settings.is_at_provider();
        let mut ways = Vec::new();
        if refused.format == Format::Responses && !is_at_provider && failure.is_missing_route() {
            ways.push(refused.refusals.with(Feature::Responses));
        }
        let is_too_large = matches!(failure, Failure::Status { code: 413, .. });
        if is_too_large || fallback::blames_images(complaint) && fallback::blames_this_image(complaint) {
            ways.push(
                refused.refusals.with_images(refused.messages.iter().flat_map(|message| message.images())),
            );
        } else if fallback::blames_images(complaint) {
            ways.push(refused.refusals.with(Feature::Images));
        }
        ways.extend(refused.refusals.concessions(complaint, refused.tuning.max_tokens));
        if is_at_provider && refused.entry.is_some() {
            // The catalogue says whether it has tools, so this complaint is about something else.
            ways.retain(|way| way.allow(Feature::Tools));
        }
        let sent = wire::body(refused);
        ways.into_iter().find(|way| wire::body(&Call::new(refused.request, &self.settings, way)) != sent)
    }

    fn tell_what_is_known(&self, call: &Call) {
        let model = call.model;
        if let Some(retirement) = call.entry.and_then(|entry| entry.retirement(model, catalogue::today())) {
            self.tell(retirement);
        }
        let is_hosted = self.settings.is_at_provider() && call.provider != Provider::Ollama;
        if is_hosted && call.entry.is_none() && self.settings.context_tokens == DEFAULT_CONTEXT_TOKENS {
            self.tell(format!(
                "{model} is not in the catalogue of models, so it is taken to hold {DEFAULT_CONTEXT_TOKENS} tokens. \
                 --context-tokens and --vision say more of it"
            ));
        }
        for unmet in &call.tuning.unmet {
            self.tell(format!("{model} {unmet}"));
        }
    }

    fn tell(&self, notice: String) {
        let is_new = locked(&self.notices_given).insert(notice.clone());
        if is_new {
            (self.on_notice)(&notice);
        }
    }

    /// `wasted` gains what the endpoint says that a failed attempt has cost.
    async fn attempt(
        &self,
        call: &Call<'_>,
        on_progress: impl Fn(Streamed),
        wasted: &mut Usage,
    ) -> Result<Reply, Failure> {
        let mut reader = wire::reader(call.format);
        let mut bytes = 0;
        let end = self.read_stream(call, on_progress, &mut *reader, &mut bytes).await;
        let reply = call.reply(reader.into_draft(), !matches!(end, Ok(End::Finished)), bytes);
        if end.is_err() && !reply.usage.estimated {
            *wasted += reply.usage;
        }
        end.map(|_| reply)
    }

    /// `bytes` counts all that the model writes.
    async fn read_stream(
        &self,
        call: &Call<'_>,
        on_progress: impl Fn(Streamed),
        reader: &mut dyn Reader,
        bytes: &mut usize,
    ) -> Result<End, Failure> {
        let started = Instant::now();
        let time_limit = MAX_REPLY_TIME.max(self.settings.idle_timeout);
        let mut events = self.patiently(self.transport.open(call)).await??;
        self.has_answered.store(true, Ordering::Relaxed);
        let mut told = 0;
        let mut thought = 0;
        while let Some(event) = self.patiently(events.next()).await? {
            let written = reader.read(event?)?;
            if written > 0 {
                *bytes += written;
                on_progress(Streamed::Bytes(*bytes));
                let thinking = Some(reader.thinking()).filter(|apart| !apart.is_empty());
                let more = thinking.unwrap_or_else(|| thinking_in(reader.text())).get(thought..);
                if let Some(more) = more.filter(|more| !more.is_empty()) {
                    thought += more.len();
                    on_progress(Streamed::Thought(more));
                }
                let more = call.prose_after(reader.text(), told);
                if !more.is_empty() {
                    told += more.len();
                    on_progress(Streamed::Prose(more));
                }
            }
            if *bytes > call.max_bytes() {
                return Ok(End::CutOff);
            }
            if started.elapsed() > time_limit {
                return Err(Failure::Broken(format!("it was still going after {time_limit:?}")));
            }
        }
        let unfinished = || Failure::Broken("the stream ended before the model had finished".to_owned());
        reader.end().ok_or_else(unfinished)
    }

    async fn patiently<T>(&self, wait: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::time::timeout(self.settings.idle_timeout, wait).await.map_err(|_| Failure::Silent)
    }

    fn refusals_of(&self, model: &str) -> Refusals {
        locked(&self.refusals).get(model).cloned().unwrap_or_default()
    }

    fn remember(&self, model: &str, refusals: Refusals) {
        for loss in refusals.losses() {
            self.tell(format!("{model} {loss}"));
        }
        locked(&self.refusals).entry(model.to_owned()).or_default().absorb(refusals);
    }
}

impl Ask for Client {
    type Error = ModelError;

    async fn ask(&self, request: Request) -> Result<Reply, ModelError> {
        self.chat(&request, |_| {}).await
    }
}
