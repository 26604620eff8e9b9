//! The three formats in which models are spoken to. Each is read leniently, as JSON values: servers that claim
//! a format differ in all but its core.

mod anthropic;
mod chat;
mod responses;
mod transport;

use serde_json::Value;

pub(crate) use self::transport::Transport;
use crate::call::Call;
use crate::catalogue::Entry;
use crate::error::Failure;
use crate::fallback::{Feature, Refusals};
use crate::{ModelSettings, Provider, Reasoning, ToolCall};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    /// Anthropic's.
    Messages,
    /// OpenAI's, for its own models.
    Responses,
    /// OpenAI's older one, which every other provider and server follows.
    ChatCompletions,
}

impl Format {
    pub(crate) fn of(settings: &ModelSettings, entry: Option<Entry>, refusals: &Refusals) -> Self {
        if settings.provider == Provider::Anthropic {
            return Self::Messages;
        }
        if settings.provider != Provider::OpenAi || !refusals.allow(Feature::Responses) {
            return Self::ChatCompletions;
        }
        let is_openais = entry.is_some_and(|entry| entry.maker == Provider::OpenAi);
        if settings.is_at_provider() {
            Self::Responses
        } else if settings.base_url.contains(transport::CHAT_PATH) {
            Self::ChatCompletions
        } else if is_openais || settings.base_url.contains(transport::RESPONSES_PATH) {
            Self::Responses
        } else {
            Self::ChatCompletions
        }
    }
}

pub(crate) fn body(call: &Call) -> Value {
    match call.format {
        Format::Messages => anthropic::body(call),
        Format::Responses => responses::body(call),
        Format::ChatCompletions => chat::body(call),
    }
}

pub(crate) fn reader(format: Format) -> Box<dyn Reader> {
    match format {
        Format::Messages => Box::<anthropic::Blocks>::default(),
        Format::Responses => Box::<responses::Items>::default(),
        Format::ChatCompletions => Box::<chat::Chunks>::default(),
    }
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
    /// What the endpoint says that it charged.
    pub(crate) dollars: Option<f64>,
}

/// The name that OpenAI's formats want for a reply's schema.
fn schema_name(call: &Call) -> &'static str {
    if call.request.purpose.is_empty() { "reply" } else { call.request.purpose }
}

/// OpenAI's formats have no flag for a call that failed.
fn result_text(text: &str, is_error: bool) -> String {
    if is_error { format!("Error: {text}") } else { text.to_owned() }
}

/// Another model may have named a call in a way that Anthropic and OpenAI refuse, such as `functions.read_file:0`.
fn plain_call_id(id: &str) -> String {
    const LONGEST: usize = 64;
    let plain = id.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
    plain[plain.len().saturating_sub(LONGEST)..].to_owned()
}

fn data_url(image: &str) -> String {
    format!("data:{};base64,{image}", media_type(image))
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
