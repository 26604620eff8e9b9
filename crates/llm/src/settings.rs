use std::fmt;
use std::time::Duration;

use crate::limits::{DEFAULT_CONTEXT_TOKENS, DEFAULT_IDLE_TIMEOUT, DEFAULT_RETRIES};

/// Which model to ask, and how.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ModelSettings {
    /// An OpenAI-compatible endpoint, up to and including `/v1` or its like.
    pub base_url: String,
    pub model: String,
    pub api_key: Option<ApiKey>,
    pub max_tokens: Option<u32>,
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub top_k: Option<u32>,
    /// What the model can hold. Prompts are cut to fit.
    pub context_tokens: usize,
    /// Whether the model takes images. `None` goes by its name.
    pub vision: Option<bool>,
    pub idle_timeout: Duration,
    pub retries: u32,
}

impl ModelSettings {
    pub fn new(base_url: impl Into<String>, model: impl Into<String>) -> Self {
        Self {
            base_url: base_url.into(),
            model: model.into(),
            api_key: None,
            max_tokens: None,
            temperature: None,
            top_p: None,
            top_k: None,
            context_tokens: DEFAULT_CONTEXT_TOKENS,
            vision: None,
            idle_timeout: DEFAULT_IDLE_TIMEOUT,
            retries: DEFAULT_RETRIES,
        }
    }
}

/// A key that never prints.
#[derive(Clone)]
pub struct ApiKey {
    secret: String,
    setting: String,
}

impl ApiKey {
    /// `setting` is where the key came from, such as `OPENAI_API_KEY`. Errors name that instead of the key.
    pub fn new(secret: impl Into<String>, setting: impl Into<String>) -> Self {
        Self { secret: secret.into(), setting: setting.into() }
    }

    pub fn expose(&self) -> &str {
        &self.secret
    }

    pub fn setting(&self) -> &str {
        &self.setting
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "ApiKey({})", self.setting)
    }
}
