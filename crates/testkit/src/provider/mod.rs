//! A hosted provider's default model, as its newest SDK describes it: what it refuses, and how it signs its thinking.
//!
//! No fault names a field, so that a client can't hide one by falling back.

mod anthropic;
mod chat;
mod responses;

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::http::HeaderMap;
use serde_json::Value;

pub(crate) use self::anthropic::events as anthropic_events;
pub(crate) use self::responses::{check as check_responses, events as responses_events};
use crate::wire::{Wire, items, require};

pub const THOUGHT: &str = "Let me see";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    DeepSeek,
    DashScope,
    OpenRouter,
}

/// What a scripted model says in one turn.
pub(crate) struct Turn<'a> {
    pub(crate) text: &'a str,
    pub(crate) calls: &'a [(String, Value)],
}

impl Provider {
    pub const ALL: [Self; 6] =
        [Self::OpenAi, Self::Anthropic, Self::Gemini, Self::DeepSeek, Self::DashScope, Self::OpenRouter];

    /// One of its variables, such as `OPENAI_API_KEY` for `API_KEY`.
    pub fn variable(self, suffix: &str) -> String {
        format!("{self:?}_{suffix}").to_uppercase()
    }

    fn model(self) -> &'static str {
        match self {
            Self::OpenAi => "gpt-6.2-sol",
            Self::Anthropic => "claude-sonnet-5-6",
            Self::Gemini => "gemini-flash-latest",
            Self::DeepSeek => "deepseek-flash",
            Self::DashScope => "qwen3.7-plus",
            Self::OpenRouter => "anthropic/claude-sonnet-5.6",
        }
    }

    pub(crate) fn check(self, wire: Wire, headers: &HeaderMap, body: &Value) -> Result<(), String> {
        require(body["model"] == self.model(), "that one is not served")?;
        require(headers.contains_key("authorization") || headers.contains_key("x-api-key"), "who are you?")?;
        match (self, wire) {
            (Self::OpenAi, Wire::Responses) => responses::check_current_model(body),
            (Self::Anthropic, Wire::Anthropic) => anthropic::check(body),
            (Self::Anthropic, _) | (_, Wire::Anthropic | Wire::Responses) => {
                Err("there is no such API".to_owned())
            }
            (_, Wire::OpenAi) => chat::check(self, body),
        }
    }

    /// The stream of a turn that follows `request`, with the model's thinking.
    pub(crate) fn events(self, wire: Wire, request: &Value, turn: &Turn) -> Vec<Value> {
        match wire {
            Wire::Responses => responses::events(request, turn, Some("stop")),
            Wire::Anthropic => anthropic::events(request, turn, true),
            Wire::OpenAi => chat::events(self, request, turn),
        }
    }
}

/// Stands for all that came before message number `end`. Marks for the cache may move, and don't count.
fn signature(body: &Value, end: usize) -> String {
    let before =
        format!("{}{}{}", body["tools"], body["system"], Value::from(&items(&body["messages"])[..end]));
    let mut hasher = DefaultHasher::new();
    before.replace(r#","cache_control":{"type":"ephemeral"}"#, "").hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

fn has_only(object: &Value, fields: &str) -> bool {
    let mut keys = object.as_object().into_iter().flatten().map(|(key, _)| key);
    keys.all(|key| fields.split(' ').any(|field| field == key))
}

fn is_one_of(value: &Value, words: &str) -> bool {
    value.is_null() || words.split(' ').any(|word| value == word)
}

fn check_arguments(schema: &Value) -> Result<(), String> {
    let has_choice = ["oneOf", "anyOf", "allOf"].iter().any(|keyword| schema.get(keyword).is_some());
    require(schema["type"] == "object" && !has_choice, "some arguments are not one object")
}

/// OpenAI and Anthropic hold a reply only to a schema in which every object is closed.
fn check_closed(schema: &Value) -> Result<(), String> {
    if schema["type"] == "object" {
        require(schema["additionalProperties"] == false, "an object of the reply is open")?;
    }
    let fields = schema["properties"].as_object().into_iter().flatten().map(|(_, field)| field);
    for part in fields.chain(items(&schema["anyOf"])).chain(schema.get("items")) {
        check_closed(part)?;
    }
    Ok(())
}
