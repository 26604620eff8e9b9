//! Finding a model on a running Ollama, through its own API.

use serde_json::{Value, json};

use crate::ModelSettings;
use crate::limits::{OLLAMA_CONTEXT_TOKENS, OLLAMA_PROBE_TIMEOUT};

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

/// Settings for `model`, or else for the best installed one: a coder before others, then the largest.
/// `None` if no Ollama answers there or it has no model to chat with.
pub async fn discover(origin: &str, model: Option<&str>) -> Option<ModelSettings> {
    let http = reqwest::Client::builder().no_proxy().timeout(OLLAMA_PROBE_TIMEOUT).build().ok()?;
    let tags: Value = http.get(format!("{origin}/api/tags")).send().await.ok()?.json().await.ok()?;
    let installed = tags["models"].as_array()?.iter().filter_map(|entry| {
        let name = entry["name"].as_str()?;
        let embeds =
            name.contains("embed") || entry["details"]["family"].as_str().is_some_and(|f| f.contains("bert"));
        // A cloud model would send the project's code off this machine, which nobody has asked for.
        (!embeds && entry["remote_host"].is_null())
            .then(|| (name.contains("code"), entry["size"].as_u64(), name))
    });
    let model = model.or(installed.max().map(|(_, _, name)| name))?;

    let shown = http.post(format!("{origin}/api/show")).json(&json!({ "model": model })).send().await.ok()?;
    let shown: Value = shown.json().await.unwrap_or_default();
    let mut parameters = shown["parameters"].as_str().unwrap_or_default().lines();
    let context = parameters.find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok());
    let mut settings = ModelSettings::new(format!("{origin}/v1"), model);
    settings.context_tokens = context.unwrap_or(OLLAMA_CONTEXT_TOKENS);
    Some(settings)
}
