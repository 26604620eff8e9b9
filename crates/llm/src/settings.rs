use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::Provider;
use crate::limits::{DEFAULT_CONTEXT_TOKENS, DEFAULT_IDLE_TIMEOUT, DEFAULT_RETRIES};
use crate::provider::Preset;

/// Which model to ask, and how.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ModelSettings {
    /// The endpoint, up to and including `/v1` or its like.
    pub base_url: String,
    /// Whose API the endpoint speaks.
    pub provider: Provider,
    pub model: String,
    /// Other models at the same endpoint, by purpose: `plan`, `code`, `repair`, `heal`, `judge`, `answer`,
    /// `improve`, `rewrite`, `chat` or `review`.
    pub model_for: BTreeMap<String, String>,
    /// `None` leaves it to the model.
    pub thinking: Option<bool>,
    /// Exceptions to `thinking`, by purpose.
    pub thinking_for: BTreeMap<String, bool>,
    /// Whether the models take images. `None` goes by their names.
    pub vision: Option<bool>,
    pub api_key: Option<ApiKey>,
    pub max_tokens: Option<u32>,
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub top_k: Option<u32>,
    /// What the model can hold. Prompts are cut to fit.
    pub context_tokens: usize,
    pub idle_timeout: Duration,
    pub retries: u32,
    /// Whether each model takes images, as far as Ollama has said.
    pub(crate) ollama_vision: BTreeMap<String, bool>,
}

impl ModelSettings {
    /// A provider's own address sets `provider` and `context_tokens`. Any other is taken to follow OpenAI.
    pub fn new(base_url: impl Into<String>, model: impl Into<String>) -> Self {
        let base_url = base_url.into();
        let preset = Preset::at(&base_url);
        Self {
            base_url,
            provider: preset.map_or(Provider::OpenAi, |preset| preset.provider),
            model: model.into(),
            model_for: BTreeMap::new(),
            thinking: None,
            thinking_for: BTreeMap::new(),
            vision: None,
            api_key: None,
            max_tokens: None,
            temperature: None,
            top_p: None,
            top_k: None,
            context_tokens: preset.map_or(DEFAULT_CONTEXT_TOKENS, |preset| preset.context_tokens),
            idle_timeout: DEFAULT_IDLE_TIMEOUT,
            retries: DEFAULT_RETRIES,
            ollama_vision: BTreeMap::new(),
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
