//! The two formats in which models are spoken to. Both are read leniently, as JSON values: servers that claim
//! a format differ in all but its core.

mod anthropic;
mod openai;

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use percent_encoding::{CONTROLS, utf8_percent_encode};
use reqwest::Url;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::call::Call;
use crate::error::Failure;
use crate::{ModelError, ModelSettings, Provider, Reasoning, Request, ToolCall};

pub(crate) type Events = BoxStream<'static, Result<Value, Failure>>;

pub(crate) trait Wire: Send + Sync {
    fn body(&self, call: &Call) -> Value;
    /// Sends the call once.
    fn open<'a>(&'a self, call: &'a Call) -> BoxFuture<'a, Result<Events, Failure>>;
    fn reader(&self) -> Box<dyn Reader>;
}

/// Builds a reply from the events of one stream.
pub(crate) trait Reader: Send {
    /// Returns how many bytes the model wrote in this event.
    fn read(&mut self, event: Value) -> Result<usize, Failure>;
    /// What the model has said so far, without its thinking blocks and native calls.
    fn text(&self) -> &str;
    /// What it has thought so far, in fields or blocks apart from that.
    fn thinking(&self) -> &str;
    /// `None` until the stream has said that the reply is over.
    fn end(&self) -> Option<End>;
    fn into_draft(self: Box<Self>) -> Draft;
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Finished,
    CutOff,
}

pub(crate) struct Draft {
    pub(crate) text: String,
    pub(crate) tool_calls: Vec<ToolCall>,
    pub(crate) reasoning: Reasoning,
    pub(crate) counts: Counts,
}

/// Tokens, as far as the endpoint has told them.
#[derive(Default)]
pub(crate) struct Counts {
    pub(crate) input: Option<u64>,
    pub(crate) output: Option<u64>,
    pub(crate) cache_read: u64,
    pub(crate) cache_write: u64,
}

pub(crate) fn to(settings: &ModelSettings) -> Result<Box<dyn Wire>, ModelError> {
    let key = settings.api_key.as_ref();
    if let Some(key) = key.filter(|key| !key.expose().bytes().all(|byte| byte.is_ascii_graphic())) {
        let setting = key.setting();
        return Err(ModelError::Settings(format!("{setting} holds a space or a character that no key has")));
    }
    let base = Url::parse(&settings.base_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let base = base.ok_or_else(|| ModelError::Settings("the model's base URL is no HTTP URL".to_owned()))?;
    Ok(match settings.provider {
        Provider::Anthropic => Box::new(anthropic::Messages::new(base, settings)?),
        _ => Box::new(openai::ChatCompletions::new(base, settings)?),
    })
}

/// Lets a gateway attribute the cost.
fn labels(request: &Request) -> HeaderMap {
    let mut headers = HeaderMap::new();
    for (name, value) in
        [("x-frontagent-purpose", Some(request.purpose)), ("x-frontagent-step", request.step.as_deref())]
    {
        if let Some(Ok(value)) = value.map(|value| utf8_percent_encode(value, CONTROLS).to_string().parse()) {
            headers.insert(name, value);
        }
    }
    headers
}

/// Of an image, by how its base64 starts.
fn media_type(data: &str) -> &'static str {
    let kinds = [("/9j/", "image/jpeg"), ("R0lG", "image/gif"), ("UklG", "image/webp")];
    kinds.into_iter().find(|(start, _)| data.starts_with(start)).map_or("image/png", |(_, kind)| kind)
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// Adds `more` to a string that may not be there yet, and returns its length.
fn append(field: &mut Value, more: &str) -> usize {
    match field {
        Value::String(text) => text.push_str(more),
        absent => *absent = more.into(),
    }
    more.len()
}
