//! Where settings come from.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::io::ErrorKind;
use std::ops::{Bound, RangeBounds};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, anyhow};
use etcetera::BaseStrategy;
use frontagent_llm::provider::PRESETS;
use frontagent_text::without_bom;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use url::Url;

/// A value, and the flag, variable or file that an error about it should name.
pub struct Setting {
    pub value: String,
    pub source: String,
}

impl Setting {
    /// An empty value is no value.
    pub fn new(value: Option<&str>, source: &str) -> Option<Self> {
        let value = value.map(str::trim).filter(|value| !value.is_empty())?;
        Some(Self { value: value.to_owned(), source: source.to_owned() })
    }

    pub fn is(&self, other: &str) -> bool {
        self.value.eq_ignore_ascii_case(other)
    }

    pub fn wrong(&self, rule: &str) -> anyhow::Error {
        anyhow!("{} is `{}`, and {rule}", self.source, self.value)
    }

    pub fn number<T: FromStr>(&self) -> anyhow::Result<T> {
        let kind = if "0.5".parse::<T>().is_ok() { "must be a number" } else { "must be a whole number" };
        self.value.parse().map_err(|_| self.wrong(kind))
    }

    pub fn within<T: FromStr + Display + PartialOrd>(&self, range: impl RangeBounds<T>) -> anyhow::Result<T> {
        let value = self.number()?;
        match (range.start_bound(), range.end_bound()) {
            _ if range.contains(&value) => Ok(value),
            (Bound::Included(least), Bound::Included(most)) => {
                Err(self.wrong(&format!("must be from {least} to {most}")))
            }
            (Bound::Included(least), _) => Err(self.wrong(&format!("must be at least {least}"))),
            _ => Err(self.wrong("is out of range")),
        }
    }

    pub fn http_url(&self) -> anyhow::Result<Url> {
        let url = Url::parse(&self.value).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.ok_or_else(|| self.wrong("must be a URL such as http://localhost:8080/v1"))
    }
}

/// The environment, over the `--env-file`. That file never enters the environment, so commands don't see it.
pub struct Variables(HashMap<String, String>);

/// The names that are read without a prefix.
const PLAIN_NAMES: [&str; 13] = [
    "PROVIDER",
    "BASE_URL",
    "MODEL",
    "MODEL_FOR",
    "API_KEY",
    "CONTEXT_TOKENS",
    "TEMPERATURE",
    "TOP_P",
    "TOP_K",
    "THINKING",
    "VISION",
    "EXECUTION_ENGINE",
    "LANGGRAPH_CHECKPOINT",
];

/// The file's other lines are the app's, in whatever dialect its tools read.
pub(crate) fn is_ours(line: &str) -> bool {
    let name = line.split(['=', ':']).next().unwrap_or_default().trim().to_uppercase();
    let name = name.trim_start_matches("EXPORT ");
    ["FRONTAGENT_", "LLM_", "MAX_", "QWEN_", "OTEL_", "LANGFUSE_", "HF_ENDPOINT", "GOOGLE_API_KEY"]
        .iter()
        .any(|start| name.starts_with(start))
        || PRESETS.iter().any(|preset| name.starts_with(&preset.variable("")))
        || name.split(' ').next().is_some_and(|name| PLAIN_NAMES.contains(&name))
}

impl Variables {
    pub fn load(env_file: Option<PathBuf>) -> anyhow::Result<Self> {
        let Some(path) = env_file else { return Ok(Self(HashMap::new())) };
        let text =
            std::fs::read_to_string(&path).with_context(|| format!("can't read {}", path.display()))?;
        let lines = without_bom(&text).lines().flat_map(|line| line.split('\r'));
        let text: String = lines.flat_map(|line| [if is_ours(line) { line } else { "" }, "\n"]).collect();
        let entries = dotenvy::from_read_iter(text.as_bytes());
        let entries = entries
            .map(|entry| entry.map(|(name, value)| (name.to_uppercase(), value)))
            .collect::<Result<_, _>>();
        // The parser's own message quotes the line, which may hold a key.
        entries.map(Self).map_err(|error| {
            let bad =
                if let dotenvy::Error::LineParse(part, _) = &error { text.find(part.trim()) } else { None };
            let line = bad.map_or(1, |at| text[..at].matches('\n').count() + 1);
            anyhow!("{}:{line}: write NAME=value, with quotes around a value that has spaces", path.display())
        })
    }

    pub fn exactly(&self, name: &str) -> Option<Setting> {
        Setting::new(std::env::var(name).ok().as_deref(), name)
            .or_else(|| Setting::new(self.0.get(name).map(String::as_str), name))
    }

    /// With the `FRONTAGENT_` prefix, or else without it.
    pub fn get(&self, name: &str) -> Option<Setting> {
        self.exactly(&format!("FRONTAGENT_{name}")).or_else(|| self.exactly(name))
    }

    pub fn number<T: FromStr>(&self, name: &str) -> anyhow::Result<Option<T>> {
        self.get(name).map(|setting| setting.number()).transpose()
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConfigFile {
    provider: Option<String>,
    #[serde(alias = "baseUrl", alias = "base-url")]
    base_url: Option<String>,
    model: Option<String>,
    #[serde(alias = "apiKey", alias = "api-key")]
    api_key: Option<String>,
    #[serde(default, alias = "modelFor", alias = "model-for")]
    pub(crate) model_for: BTreeMap<String, String>,
    pub(crate) thinking: Option<Switch>,
    #[serde(default, alias = "thinkingFor", alias = "thinking-for")]
    pub(crate) thinking_for: BTreeMap<String, Switch>,
    pub(crate) effort: Option<String>,
    #[serde(default)]
    pub(crate) headers: BTreeMap<String, String>,
    pub(crate) vision: Option<Switch>,
    #[serde(alias = "maxTokens", alias = "max-tokens")]
    pub(crate) max_tokens: Option<u32>,
    #[serde(alias = "contextTokens", alias = "context-tokens")]
    pub(crate) context_tokens: Option<usize>,
    pub(crate) temperature: Option<f64>,
    #[serde(alias = "topP", alias = "top-p")]
    pub(crate) top_p: Option<f64>,
    #[serde(alias = "topK", alias = "top-k")]
    pub(crate) top_k: Option<u32>,
    #[serde(alias = "llmTimeoutMs", alias = "llm-timeout-ms")]
    pub(crate) llm_timeout_ms: Option<u64>,
    #[serde(alias = "llmTimeoutRetries", alias = "llm-timeout-retries")]
    pub(crate) llm_timeout_retries: Option<u32>,
    #[serde(default)]
    pub allow: Vec<String>,
}

/// `on` or `off`, or the same as a boolean.
#[derive(Clone, Copy)]
pub struct Switch(pub bool);

impl FromStr for Switch {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.trim().to_lowercase().as_str() {
            "on" | "true" | "1" => Ok(Self(true)),
            "off" | "false" | "0" => Ok(Self(false)),
            _ => Err("must be on or off"),
        }
    }
}

impl<'de> Deserialize<'de> for Switch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::Boolean(on) => Ok(Self(on)),
            other => other.as_str().unwrap_or_default().parse().map_err(D::Error::custom),
        }
    }
}

pub fn config_path() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("frontagent/config.toml"))
}

pub fn beside_config(name: &str) -> Option<PathBuf> {
    Some(config_path()?.with_file_name(name))
}

pub fn read_if_there(path: &Path) -> anyhow::Result<Option<String>> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("can't read {}", path.display())),
    }
}

pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> anyhow::Result<T> {
    toml::from_str(text).map_err(|error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        anyhow!("{}:{line}: {}", path.display(), error.message())
    })
}

impl ConfigFile {
    pub(crate) fn load() -> anyhow::Result<Self> {
        let Some(path) = config_path() else { return Ok(Self::default()) };
        parse_toml(&path, &read_if_there(&path)?.unwrap_or_default())
    }

    /// The provider, base URL, model and key.
    pub(crate) fn endpoint(&self) -> [Option<Setting>; 4] {
        [
            (&self.provider, "provider"),
            (&self.base_url, "base_url"),
            (&self.model, "model"),
            (&self.api_key, "api_key"),
        ]
        .map(|(value, key)| Setting::new(value.as_deref(), &format!("{key} in config.toml")))
    }
}
