//! What a running Ollama tells through its own API: its models, what they can do, and how much they hold.

use std::time::Duration;

use reqwest::{Method, Url};
use serde_json::{Value, json};

use crate::limits::{OLLAMA_CONTEXT_TOKENS, OLLAMA_LOAD_TIMEOUT, OLLAMA_PROBE_TIMEOUT};
use crate::{ApiKey, ModelSettings, Provider, http, purpose};

/// The origin that a value of `OLLAMA_HOST` stands for.
pub fn origin(host: Option<&str>) -> String {
    let host = host.unwrap_or("127.0.0.1").trim_end_matches('/').replace("0.0.0.0", "127.0.0.1");
    match host.rsplit_once(':') {
        _ if host.contains("://") => host,
        Some(("", port)) => format!("http://127.0.0.1:{port}"),
        Some((_, port)) if port.parse::<u16>().is_ok() => format!("http://{host}"),
        _ => format!("http://{host}:11434"),
    }
}

pub struct Ollama {
    http: reqwest::Client,
    root: String,
    key: Option<ApiKey>,
}

impl Ollama {
    /// `url` may end in `/v1`.
    pub fn at(url: &str, key: Option<ApiKey>) -> Option<Self> {
        let http = http::client(&Url::parse(url).ok()?).ok()?;
        Some(Self { http, root: url.trim_end_matches('/').trim_end_matches("/v1").to_owned(), key })
    }

    /// Settings for `model`, or else for the best installed one: a coder before others, then the largest.
    /// `None` if no Ollama answers, or it has no model to chat with.
    pub async fn settings(&self, model: Option<&str>) -> Option<ModelSettings> {
        let tags = self.ask("tags", None, OLLAMA_PROBE_TIMEOUT).await?;
        let installed = tags["models"].as_array()?.iter().filter_map(|entry| {
            let name = entry["name"].as_str()?;
            let embeds = name.contains("embed")
                || entry["details"]["family"].as_str().is_some_and(|f| f.contains("bert"));
            // A cloud model would send the project's code off this machine, which nobody has asked for.
            (!embeds && entry["remote_host"].is_null())
                .then(|| (name.contains("code"), entry["size"].as_u64(), name))
        });
        let model = model.or(installed.max().map(|(_, _, name)| name))?;
        let mut settings = ModelSettings::new(format!("{}/v1", self.root), model);
        (settings.provider, settings.context_tokens) = (Provider::Ollama, OLLAMA_CONTEXT_TOKENS);
        settings.api_key = self.key.clone();
        Some(settings)
    }

    /// Notes in `settings` which of its models take images and tools, and returns the tokens that the smallest holds.
    /// Ollama cuts a longer prompt without a word.
    pub async fn measure(&self, settings: &mut ModelSettings) -> Option<usize> {
        let mut vision = Vec::new();
        let mut without_tools = Vec::new();
        let mut sizes = Vec::new();
        // The main model goes last, so that it is the one left in memory.
        for model in purpose::models(settings).into_iter().rev() {
            let shown = self.ask("show", Some(model), OLLAMA_PROBE_TIMEOUT).await.unwrap_or_default();
            if let Some(capabilities) = shown["capabilities"].as_array() {
                vision.push((model.to_owned(), capabilities.contains(&json!("vision"))));
                if !capabilities.contains(&json!("tools")) {
                    without_tools.push(model.to_owned());
                }
            }
            sizes.push(self.context_tokens(model, &shown).await);
        }
        settings.ollama_vision.extend(vision);
        settings.ollama_without_tools = without_tools;
        sizes.into_iter().min().flatten()
    }

    async fn context_tokens(&self, model: &str, shown: &Value) -> Option<usize> {
        let mut facts = shown["model_info"].as_object().into_iter().flatten();
        let trained =
            facts.find(|(name, _)| name.ends_with(".context_length")).and_then(|(_, size)| size.as_u64());
        let mut parameters = shown["parameters"].as_str().unwrap_or_default().lines();
        let given = match parameters.find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok()) {
            Some(in_modelfile) => in_modelfile,
            None if shown["remote_host"].is_string() => trained?,
            None => self.loaded_context_tokens(model).await?,
        };
        usize::try_from(given.min(trained.unwrap_or(given))).ok()
    }

    /// The server's default depends on its memory and its settings, and shows only once a model is loaded.
    async fn loaded_context_tokens(&self, model: &str) -> Option<u64> {
        self.ask("generate", Some(model), OLLAMA_LOAD_TIMEOUT).await?;
        let running = self.ask("ps", None, OLLAMA_PROBE_TIMEOUT).await?;
        let untagged = |name: &str| name.trim_end_matches(":latest").to_lowercase();
        let is_ours =
            |entry: &&Value| entry["name"].as_str().is_some_and(|name| untagged(name) == untagged(model));
        running["models"].as_array()?.iter().find(is_ours)?["context_length"]
            .as_u64()
            .filter(|&size| size > 0)
    }

    async fn ask(&self, route: &str, model: Option<&str>, timeout: Duration) -> Option<Value> {
        let method = if model.is_some() { Method::POST } else { Method::GET };
        let mut request = self.http.request(method, format!("{}/api/{route}", self.root)).timeout(timeout);
        if let Some(model) = model {
            request = request.json(&json!({ "model": model }));
        }
        if let Some(key) = &self.key {
            request = request.bearer_auth(key.expose());
        }
        request.send().await.ok()?.error_for_status().ok()?.json().await.ok()
    }
}
