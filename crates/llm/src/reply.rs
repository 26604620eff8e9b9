//! What a model answers.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Message, ToolCall};

#[derive(Debug, Clone)]
pub struct Reply {
    /// Without the model's thinking.
    pub text: String,
    /// Empty in a reply that was cut off, since half a call must never run.
    pub tool_calls: Vec<ToolCall>,
    pub reasoning: Reasoning,
    /// The model was stopped before it had finished, by a token limit.
    pub cut_off: bool,
    pub usage: Usage,
}

impl Reply {
    pub fn into_message(self) -> Message {
        Message::AssistantTurn {
            text: self.text,
            tool_calls: self.tool_calls,
            reasoning: self.reasoning.into(),
        }
    }
}

/// News of a reply that is under way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Streamed<'a> {
    /// Its size so far, thinking and tool calls included.
    Bytes(usize),
    /// The next piece of what is meant for a reader. The pieces are a start of [`Reply::text`].
    Prose(&'a str),
    /// The next piece of the model's thinking, where the provider shows it.
    Thought(&'a str),
    /// The attempt has failed, and its pieces count for nothing.
    Abandoned,
}

/// A model's thinking and its signatures, which the provider wants back as they came.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reasoning {
    /// Anthropic: every block of a turn that has thinking, since their order counts.
    pub(crate) blocks: Vec<Value>,
    /// Chat Completions: fields of the assistant's message.
    pub(crate) fields: Map<String, Value>,
    /// Chat Completions: each call's `extra_content`, by its id.
    pub(crate) call_extras: Map<String, Value>,
    /// Responses: every item of the turn, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) items: Vec<Value>,
    /// The model that thought this, as no other can read its signatures.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) model: String,
    /// Claude: the hash of all that came before the turn, to which its signatures are bound.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) prefix: String,
}

/// Tokens spent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Usage {
    pub requests: u64,
    /// The whole prompt, cached or not.
    pub input_tokens: u64,
    /// Thinking included.
    pub output_tokens: u64,
    /// The part of the input that was read from the provider's cache.
    #[serde(default)]
    pub cache_read_tokens: u64,
    /// The part of the input that was written to the provider's cache.
    #[serde(default)]
    pub cache_write_tokens: u64,
    /// An endpoint gave no counts, so some are guessed from the length of the text.
    pub estimated: bool,
    /// At list prices, in millionths of a dollar. `None` unless every request's price is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost_microdollars: Option<u64>,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.cost_microdollars = match (self.cost_microdollars, other.cost_microdollars) {
            (_, cost) if self.requests == 0 => cost,
            (cost, _) if other.requests == 0 => cost,
            (Some(ours), Some(theirs)) => Some(ours.saturating_add(theirs)),
            _ => None,
        };
        self.requests += other.requests;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.cache_read_tokens += other.cache_read_tokens;
        self.cache_write_tokens += other.cache_write_tokens;
        self.estimated |= other.estimated;
    }
}
