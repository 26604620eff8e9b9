//! One request from start to end: its attempts, its fall-backs and its time limits.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use futures::StreamExt;

use crate::call::{Call, thinking_in};
use crate::error::Failure;
use crate::fallback::{self, Feature, Refusals};
use crate::limits::MAX_REPLY_TIME;
use crate::provider::is_vision_model;
use crate::wire::{self, End, Wire};
use crate::{ModelError, ModelSettings, Provider, Reply, Request, Streamed, purpose, retry};

pub struct Client {
    wire: Box<dyn Wire>,
    settings: ModelSettings,
    /// By model.
    refusals: Mutex<HashMap<String, Refusals>>,
    has_answered: AtomicBool,
}

impl Client {
    pub fn new(settings: &ModelSettings) -> Result<Self, ModelError> {
        Ok(Self {
            wire: wire::to(settings)?,
            settings: settings.clone(),
            refusals: Mutex::default(),
            has_answered: AtomicBool::new(false),
        })
    }

    pub fn model_for(&self, purpose: &str) -> &str {
        purpose::model(&self.settings, purpose)
    }

    /// False for a model that is unknown, or that has refused an image.
    pub fn sees_images(&self, purpose: &str) -> bool {
        let model = self.model_for(purpose);
        let is_known_to = match self.settings.provider {
            Provider::Ollama => self.settings.ollama_vision.get(model) == Some(&true),
            _ => is_vision_model(model),
        };
        self.settings.vision.unwrap_or(is_known_to) && self.refusals_of(model).allow(Feature::Images)
    }

    pub async fn chat(&self, request: &Request, on_progress: impl Fn(Streamed)) -> Result<Reply, ModelError> {
        let model = request.model(&self.settings);
        // Ollama would drop the image without a word, and the model would describe what it never saw.
        if request.has_images() && self.settings.ollama_vision.get(model) == Some(&false) {
            self.remember(model, Refusals::default().with(Feature::Images));
            return Err(ModelError::NoImages(format!("Ollama lists no vision for {model}")));
        }
        let (mut refusals, mut retried) = (self.refusals_of(model), 0);
        loop {
            let call = Call::new(request, &self.settings, &refusals);
            let failure = match self.attempt(&call, &on_progress).await {
                Ok(reply) => {
                    // Only now is it clear that the complaints were read rightly.
                    self.remember(model, refusals);
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            tracing::debug!(
                model,
                purpose = request.purpose,
                "failed: {}",
                failure.quoted(self.settings.api_key.as_ref())
            );
            on_progress(Streamed::Abandoned);
            let complaint = failure.complaint(model).unwrap_or_default();
            if request.has_images() && fallback::blames_images(&complaint) {
                if !fallback::blames_this_image(&complaint) {
                    self.remember(model, Refusals::default().with(Feature::Images));
                }
                return Err(ModelError::NoImages(failure.quoted(self.settings.api_key.as_ref())));
            }
            if let Some(conceded) = self.concession(&call, &complaint) {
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
    fn concession(&self, refused: &Call, complaint: &str) -> Option<Refusals> {
        let mut ways = refused.refusals.concessions(complaint, refused.max_tokens).into_iter();
        ways.find(|way| {
            self.wire.body(&Call::new(refused.request, &self.settings, way)) != self.wire.body(refused)
        })
    }

    async fn attempt(&self, call: &Call<'_>, on_progress: impl Fn(Streamed)) -> Result<Reply, Failure> {
        let (started, time_limit) = (Instant::now(), MAX_REPLY_TIME.max(self.settings.idle_timeout));
        let mut events = self.patiently(self.wire.open(call)).await??;
        self.has_answered.store(true, Ordering::Relaxed);
        let (mut reader, mut bytes, mut told, mut thought) = (self.wire.reader(), 0, 0, 0);
        while let Some(event) = self.patiently(events.next()).await? {
            let written = reader.read(event?)?;
            if written > 0 {
                bytes += written;
                on_progress(Streamed::Bytes(bytes));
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
            if bytes > call.max_bytes() {
                return Ok(call.reply(reader.into_draft(), true, bytes));
            }
            if started.elapsed() > time_limit {
                return Err(Failure::Broken(format!("it was still going after {time_limit:?}")));
            }
        }
        let unfinished = || Failure::Broken("the stream ended before the model had finished".to_owned());
        let cut_off = reader.end().ok_or_else(unfinished)? == End::CutOff;
        Ok(call.reply(reader.into_draft(), cut_off, bytes))
    }

    async fn patiently<T>(&self, wait: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::time::timeout(self.settings.idle_timeout, wait).await.map_err(|_| Failure::Silent)
    }

    fn refusals_of(&self, model: &str) -> Refusals {
        self.all_refusals().get(model).cloned().unwrap_or_default()
    }

    fn remember(&self, model: &str, refusals: Refusals) {
        self.all_refusals().entry(model.to_owned()).or_default().absorb(refusals);
    }

    fn all_refusals(&self) -> MutexGuard<'_, HashMap<String, Refusals>> {
        self.refusals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
