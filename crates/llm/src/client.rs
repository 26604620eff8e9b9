//! Retries, and falling back when an endpoint lacks an optional feature.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::openai::{Endpoint, OPTIONAL_FIELDS};
use crate::{ModelError, ModelSettings, Reply, Request};

pub struct Client {
    endpoint: Endpoint,
    model: String,
    vision: bool,
    retries: u32,
    /// Request fields that this endpoint has refused.
    refused_fields: Mutex<Vec<&'static str>>,
}

impl Client {
    pub fn new(settings: &ModelSettings) -> Result<Self, ModelError> {
        Ok(Self {
            endpoint: Endpoint::new(settings)?,
            model: settings.model.clone(),
            vision: settings.vision == Some(true),
            retries: settings.retries,
            refused_fields: Mutex::default(),
        })
    }

    pub fn model_for(&self, _purpose: &str) -> &str {
        &self.model
    }

    pub fn sees_images(&self, _purpose: &str) -> bool {
        self.vision
    }

    /// `on_progress` gets the reply's size so far, in bytes.
    pub async fn chat(&self, request: &Request, on_progress: impl Fn(usize)) -> Result<Reply, ModelError> {
        let mut retried = 0;
        loop {
            let mut without = self.refused_fields.lock().unwrap_or_else(PoisonError::into_inner).clone();
            match self.endpoint.stream(request, &without, &on_progress).await {
                Err(ModelError::Interrupted(_) | ModelError::Silent(_)) if retried < self.retries => {
                    tokio::time::sleep(Duration::from_secs(1 << retried.min(5))).await;
                    retried += 1;
                }
                Err(ModelError::Refused(message)) if message.contains("image") => {
                    return Err(ModelError::NoImages(message));
                }
                Err(ModelError::Refused(message)) => {
                    let named = OPTIONAL_FIELDS.iter().find(|(field, words)| {
                        !without.contains(field) && words.iter().any(|word| message.contains(word))
                    });
                    without.push(named.ok_or(ModelError::Refused(message))?.0);
                    self.refused_fields.lock().unwrap_or_else(PoisonError::into_inner).extend(without.pop());
                }
                finished => return finished,
            }
        }
    }

    /// The names of the endpoint's models. Costs no tokens.
    pub async fn models(&self) -> Result<Vec<String>, ModelError> {
        self.endpoint.models().await
    }
}
