//! The Chat Completions wire format, read leniently: compatible servers differ in all but `delta.content`.

use std::error::Error;

use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::traits::RequestOptionsBuilder;
use futures::StreamExt;
use percent_encoding::{CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use crate::limits::MAX_REPLY_BYTES;
use crate::{Message, ModelError, ModelSettings, Reply, Request, Usage, estimate_tokens};

/// Fields that a request can do without, each with the words by which a refusal names it.
pub(crate) const OPTIONAL_FIELDS: [(&str, &[&str]); 6] = [
    ("response_format", &["response_format", "json_schema", "schema"]),
    ("stream_options", &["stream_options", "include_usage"]),
    ("max_tokens", &["max_completion_tokens"]),
    ("temperature", &["temperature"]),
    ("top_p", &["top_p"]),
    ("top_k", &["top_k"]),
];

pub(crate) struct Endpoint {
    client: async_openai::Client<OpenAIConfig>,
    settings: ModelSettings,
}

impl Endpoint {
    pub(crate) fn new(settings: &ModelSettings) -> Result<Self, ModelError> {
        let key = settings.api_key.as_ref();
        if let Some(key) = key.filter(|key| !key.expose().bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(ModelError::Settings(format!(
                "{} holds a space or a character that no key has",
                key.setting()
            )));
        }
        // Each of these would otherwise come from the environment.
        let config = OpenAIConfig::new()
            .with_api_base(settings.base_url.trim_end_matches('/'))
            .with_api_key(key.map_or("none", |key| key.expose()))
            .with_org_id("")
            .with_project_id("");
        let http =
            reqwest::Client::builder().build().map_err(|error| ModelError::Settings(root_cause(&error)))?;
        Ok(Self { client: async_openai::Client::build(http, config), settings: settings.clone() })
    }

    pub(crate) async fn stream(
        &self,
        request: &Request,
        without: &[&str],
        on_progress: impl Fn(usize),
    ) -> Result<Reply, ModelError> {
        let mut chat = self.client.chat();
        for (name, value) in
            [("X-Frontagent-Purpose", Some(request.purpose)), ("X-Frontagent-Step", request.step.as_deref())]
        {
            if let Some(value) = value {
                chat = chat
                    .header(name, utf8_percent_encode(value, CONTROLS).to_string())
                    .map_err(|e| self.explain(e))?;
            }
        }
        let chunks = self.patiently(chat.create_stream_byot::<_, Value>(self.body(request, without))).await?;
        let mut chunks = chunks.map_err(|error| self.explain(error))?;

        let (mut text, mut finish, mut usage, mut reported) = (String::new(), None, Value::Null, 0);
        while let Some(chunk) = self.patiently(chunks.next()).await? {
            let mut chunk = chunk.map_err(|error| self.interrupted(&error.to_string()))?;
            if !chunk["error"].is_null() {
                return Err(self
                    .interrupted(chunk["error"]["message"].as_str().unwrap_or(&chunk["error"].to_string())));
            }
            let choice = &chunk["choices"][0];
            text.push_str(choice["delta"]["content"].as_str().unwrap_or_default());
            finish = choice["finish_reason"]
                .as_str()
                .filter(|reason| !reason.is_empty())
                .map(str::to_lowercase)
                .or(finish);
            if chunk["usage"].is_object() {
                usage = chunk["usage"].take();
            }
            if text.len() > reported {
                reported = text.len();
                on_progress(reported);
            }
            if text.len() > MAX_REPLY_BYTES {
                finish = Some("length".to_owned());
                break;
            }
        }
        let cut_off = match finish.as_deref() {
            None => {
                return Err(self.interrupted("the stream ended before the model said that it had finished"));
            }
            Some("error" | "insufficient_system_resource") => {
                return Err(self.interrupted("the endpoint reported an error"));
            }
            Some(reason) => matches!(reason, "length" | "max_tokens" | "model_length" | "content_filter"),
        };
        Ok(Reply {
            usage: counted(&usage, request, &text),
            text: without_thinking(&text).to_owned(),
            cut_off,
        })
    }

    pub(crate) async fn models(&self) -> Result<Vec<String>, ModelError> {
        let list =
            self.patiently(self.client.models().list_byot::<Value>()).await?.map_err(|e| self.explain(e))?;
        let models = list["data"].as_array().into_iter().flatten();
        Ok(models.filter_map(|model| model["id"].as_str().map(str::to_owned)).collect())
    }

    fn body(&self, request: &Request, without: &[&str]) -> Value {
        let settings = &self.settings;
        let message = |message: &Message| {
            let role = match message {
                Message::System(_) => "system",
                Message::User(_) | Message::UserWithImages { .. } => "user",
                Message::Assistant(_) => "assistant",
            };
            let Message::UserWithImages { text, pngs } = message else {
                return json!({ "role": role, "content": message.text() });
            };
            let image = |png| json!({ "type": "image_url", "image_url": { "url": format!("data:image/png;base64,{png}") } });
            let parts = [json!({ "type": "text", "text": text })].into_iter().chain(pngs.iter().map(image));
            json!({ "role": role, "content": parts.collect::<Vec<_>>() })
        };
        let held_to = |schema| json!({ "type": "json_schema", "json_schema": { "name": request.purpose, "strict": true, "schema": schema } });
        let max_tokens =
            settings.max_tokens.or(request.max_tokens).into_iter().chain(request.token_cap).min();
        let mut body = json!({
            "model": settings.model,
            "messages": request.messages.iter().map(message).collect::<Vec<_>>(),
            "stream": true,
            "stream_options": { "include_usage": true },
            "response_format": request.schema.as_ref().map(held_to),
            "max_tokens": max_tokens,
            "max_completion_tokens": max_tokens.filter(|_| without.contains(&"max_tokens")),
            "temperature": settings.temperature.or(request.temperature),
            "top_p": settings.top_p,
            "top_k": settings.top_k,
        });
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|name, value| !value.is_null() && !without.contains(&name.as_str()));
        }
        body
    }

    async fn patiently<T>(&self, wait: impl Future<Output = T>) -> Result<T, ModelError> {
        let limit = self.settings.idle_timeout;
        tokio::time::timeout(limit, wait).await.map_err(|_| ModelError::Silent(limit))
    }

    fn explain(&self, error: OpenAIError) -> ModelError {
        match error {
            OpenAIError::Reqwest(error) if error.is_connect() || error.is_builder() => {
                ModelError::Unreachable { url: self.settings.base_url.clone(), reason: root_cause(&error) }
            }
            OpenAIError::Reqwest(error) => self.interrupted(&root_cause(&error)),
            OpenAIError::ApiError(response) => {
                let message = self.quotable(&format!("{}: {}", response.status_code, response.api_error));
                let setting = self
                    .settings
                    .api_key
                    .as_ref()
                    .map_or("FRONTAGENT_API_KEY, which is not set", |key| key.setting());
                match response.status_code.as_u16() {
                    401 | 403 => ModelError::Unauthorized { message, setting: setting.to_owned() },
                    _ => ModelError::Refused(message),
                }
            }
            OpenAIError::JSONDeserialize(_, body) => ModelError::Refused(self.quotable(&body)),
            other => ModelError::Refused(self.quotable(&other.to_string())),
        }
    }

    fn interrupted(&self, reason: &str) -> ModelError {
        ModelError::Interrupted(self.quotable(reason))
    }

    /// An endpoint's words, cut short, and without the key that some of them echo.
    fn quotable(&self, text: &str) -> String {
        let key = self.settings.api_key.as_ref().filter(|key| key.expose().len() >= 8);
        let text = key.map_or_else(|| text.to_owned(), |key| text.replace(key.expose(), "[key]"));
        text.trim().chars().take(500).collect()
    }
}

fn counted(usage: &Value, request: &Request, reply: &str) -> Usage {
    let (input, output) = (usage["prompt_tokens"].as_u64(), usage["completion_tokens"].as_u64());
    let prompt = || request.messages.iter().map(|message| estimate_tokens(message.text()) as u64).sum();
    Usage {
        requests: 1,
        input_tokens: input.unwrap_or_else(prompt),
        output_tokens: output.unwrap_or(estimate_tokens(reply) as u64),
        estimated: input.is_none() || output.is_none(),
    }
}

fn without_thinking(text: &str) -> &str {
    match text.trim_start().strip_prefix("<think>") {
        Some(thought) => thought.split_once("</think>").map_or("", |(_, answer)| answer),
        None => text,
    }
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
