//! Why a request failed: as a wire saw it, and as the user is told.

use std::time::Duration;

use reqwest::Url;

use crate::limits::{MAX_QUOTED_CHARS, MAX_RETRY_AFTER};
use crate::{ModelSettings, catalogue};

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("can't reach the model at {url}: {reason}")]
    Unreachable { url: String, reason: String },
    #[error("the model's endpoint wants another key ({message}). Check {setting}")]
    Unauthorized { message: String, setting: String },
    #[error("the model's endpoint refused the request: {0}")]
    Refused(String),
    #[error("the model takes no images: {0}")]
    NoImages(String),
    #[error("the model's endpoint is busy or down: {0}")]
    Unavailable(String),
    #[error("the model's reply broke off: {0}")]
    Interrupted(String),
    #[error("the model was silent for {0:?}. Raise LLM_TIMEOUT_MS if it is just slow")]
    Silent(Duration),
    #[error("{0}")]
    Settings(String),
    /// The request was not sent, as it would pass the model's context or a budget.
    #[error("{0}")]
    OverLimit(String),
}

/// One failed attempt. Its text is the endpoint's own, and may hold the key.
#[derive(Debug, thiserror::Error)]
#[error("the attempt failed")]
pub(crate) enum Failure {
    Unreachable(String),
    /// What answered is no model API.
    WrongAddress(String),
    Status {
        code: u16,
        message: String,
        retry_after: Option<Duration>,
    },
    /// The stream reported an error, or stopped.
    Broken(String),
    Silent,
    /// The model would not answer.
    Declined(String),
}

impl Failure {
    /// Whether the same request may work later.
    pub(crate) fn may_pass(&self) -> bool {
        match self {
            // OpenAI reports an empty account as a rate limit.
            Self::Status { code: 429, message, .. } => !message.contains("insufficient_quota"),
            Self::Status { code, .. } => matches!(code, 408 | 409 | 500 | 502..),
            Self::Broken(_) | Self::Silent => true,
            Self::Unreachable(_) | Self::WrongAddress(_) | Self::Declined(_) => false,
        }
    }

    /// The endpoint's words in lower case, if they may blame a part of the request.
    /// The model's name is left out, since it can hold words such as "thinking".
    pub(crate) fn complaint(&self, model: &str) -> Option<String> {
        // Routers answer 404 when no backend has a feature, and local servers often 500.
        let Self::Status { code: 400 | 404 | 415 | 422 | 500 | 501, message, .. } = self else { return None };
        let words = message.split_inclusive(|letter: char| letter.is_whitespace() || "\"'`".contains(letter));
        let is_name = |word: &str| model.len() > 3 && word.contains(model);
        Some(words.filter(|word| !is_name(word)).collect::<String>().to_lowercase())
    }

    /// Whether nothing may answer at the path that was asked for.
    pub(crate) fn is_missing_route(&self) -> bool {
        matches!(self, Self::Status { code: 404 | 405 | 501, .. } | Self::WrongAddress(_))
    }

    pub(crate) fn quoted(&self, secrets: &[&str]) -> String {
        let text = match self {
            Self::Status { code, message, .. } => &format!("{code}: {message}"),
            Self::Unreachable(text)
            | Self::WrongAddress(text)
            | Self::Broken(text)
            | Self::Declined(text) => text,
            Self::Silent => "silence",
        };
        let mut text = text.to_owned();
        for secret in secrets.iter().filter(|secret| secret.len() >= 8) {
            text = text.replace(secret, "[key]");
        }
        let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
        let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        line.trim_end_matches([':', '.']).chars().take(MAX_QUOTED_CHARS).collect()
    }

    pub(crate) fn explained(&self, settings: &ModelSettings, model: &str) -> ModelError {
        let (message, url) = (self.quoted(&settings.secrets()), without_secrets(&settings.base_url));
        let unauthorized = |message| {
            let setting =
                settings.api_key.as_ref().map_or("FRONTAGENT_API_KEY, which is not set", |key| key.setting());
            ModelError::Unauthorized { message, setting: setting.to_owned() }
        };
        let today = catalogue::today();
        let retired = catalogue::find(settings.provider, model).filter(|entry| entry.is_retired(today));
        if let Self::Status { code: 400 | 404 | 410, .. } = self
            && let Some(retirement) = retired.and_then(|entry| entry.retirement(model, today))
        {
            return ModelError::Settings(format!("{retirement}. The endpoint says {message}"));
        }
        match self {
            Self::Unreachable(_) => ModelError::Unreachable { url, reason: message },
            Self::Status { code: 401 | 403, .. } => unauthorized(message),
            // Gemini's answer to a wrong key.
            Self::Status { code: 400, .. } if message.contains("API key") => unauthorized(message),
            Self::Status { code: 404, .. } if message.contains(model) && message.contains("model") => {
                ModelError::Settings(format!(
                    "{url} has no model `{model}` ({message}). Check --model and --base-url"
                ))
            }
            Self::Status { code: 404 | 405, .. } | Self::WrongAddress(_) => ModelError::Settings(format!(
                "no model API answers at {url} ({message}). Check --base-url, which usually ends in /v1"
            )),
            Self::Status { retry_after: Some(wait), .. } if *wait > MAX_RETRY_AFTER => {
                ModelError::Unavailable(format!("{message}. It says to try again in {} s", wait.as_secs()))
            }
            Self::Status { .. } if self.may_pass() => ModelError::Unavailable(message),
            Self::Status { .. } | Self::Declined(_) => ModelError::Refused(message),
            Self::Broken(_) => ModelError::Interrupted(message),
            Self::Silent => ModelError::Silent(settings.idle_timeout),
        }
    }
}

/// A URL that is safe to print. Gateways take passwords and keys in it.
pub fn without_secrets(url: &str) -> String {
    Url::parse(url).map_or_else(
        |_| url.to_owned(),
        |url| format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/')),
    )
}
