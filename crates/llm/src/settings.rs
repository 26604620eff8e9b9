use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::limits::{DEFAULT_CONTEXT_TOKENS, DEFAULT_IDLE_TIMEOUT, DEFAULT_RETRIES, OLLAMA_CONTEXT_TOKENS};
use crate::provider::Preset;
use crate::{Effort, Provider, catalogue, purpose};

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
    /// How hard the model thinks, where it does. `None` leaves it to the model.
    pub effort: Option<Effort>,
    /// Whether the models take images. `None` goes by the catalogue.
    pub vision: Option<bool>,
    pub api_key: Option<ApiKey>,
    /// More headers for each request, by name. Their values are kept as secret as a key.
    pub headers: Vec<(String, ApiKey)>,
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
    /// The models that Ollama says have no tools.
    pub(crate) ollama_without_tools: Vec<String>,
}

impl ModelSettings {
    /// A provider's own address sets `provider`, and any other is taken to follow OpenAI. The catalogue of
    /// models sets `context_tokens`.
    pub fn new(base_url: impl Into<String>, model: impl Into<String>) -> Self {
        let base_url = base_url.into();
        let preset = Preset::at(&base_url);
        let mut settings = Self {
            base_url,
            provider: preset.map_or(Provider::OpenAi, |preset| preset.provider),
            model: model.into(),
            model_for: BTreeMap::new(),
            thinking: None,
            thinking_for: BTreeMap::new(),
            effort: None,
            vision: None,
            api_key: None,
            headers: Vec::new(),
            max_tokens: None,
            temperature: None,
            top_p: None,
            top_k: None,
            context_tokens: DEFAULT_CONTEXT_TOKENS,
            idle_timeout: DEFAULT_IDLE_TIMEOUT,
            retries: DEFAULT_RETRIES,
            ollama_vision: BTreeMap::new(),
            ollama_without_tools: Vec::new(),
        };
        settings.context_tokens = settings.listed_context_tokens();
        settings
    }

    /// What the smallest of its models holds, by the catalogue. Use it again after changing the provider or a model.
    pub fn listed_context_tokens(&self) -> usize {
        if self.provider == Provider::Ollama {
            return OLLAMA_CONTEXT_TOKENS;
        }
        let of = |model| match catalogue::find(self.provider, model) {
            Some(entry) => entry.facts.context,
            None => DEFAULT_CONTEXT_TOKENS,
        };
        purpose::models(self).into_iter().map(of).min().unwrap_or(DEFAULT_CONTEXT_TOKENS)
    }

    /// The key and the headers' values, which no prompt, message or command may show.
    #[doc(hidden)]
    pub fn secrets(&self) -> Vec<&str> {
        let keys = self.api_key.iter().chain(self.headers.iter().map(|(_, value)| value));
        // A header's secret may follow a scheme, as in `Bearer abc`.
        keys.filter_map(|key| key.expose().split_whitespace().last()).collect()
    }

    /// Whether the address is the provider's own, and no gateway's.
    pub(crate) fn is_at_provider(&self) -> bool {
        Preset::at(&self.base_url).is_some_and(|preset| preset.provider == self.provider)
    }

    pub(crate) fn sees_images(&self, model: &str) -> bool {
        let is_known_to = match self.provider {
            Provider::Ollama => self.ollama_vision.get(model) == Some(&true),
            provider => catalogue::find(provider, model).is_some_and(|entry| entry.facts.images),
        };
        self.vision.unwrap_or(is_known_to)
    }
}

/// A key that never prints.
#[derive(Clone)]
pub struct ApiKey {
    secret: String,
    setting: String,
    /// It goes in `Authorization`, even to an API that has a header of its own for keys.
    pub(crate) is_token: bool,
}

impl ApiKey {
    /// `setting` is where the key came from, such as `OPENAI_API_KEY`. Errors name that instead of the key.
    pub fn new(secret: impl Into<String>, setting: impl Into<String>) -> Self {
        Self { secret: secret.into(), setting: setting.into(), is_token: false }
    }

    /// A bearer token, as gateways to Anthropic's API take.
    pub fn token(secret: impl Into<String>, setting: impl Into<String>) -> Self {
        Self { is_token: true, ..Self::new(secret, setting) }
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
