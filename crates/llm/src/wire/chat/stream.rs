//! Reading Chat Completions chunks.

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::error::Failure;
use crate::http::message_of;
use crate::wire::{Counts, Draft, End, Reader, append, filled};
use crate::{Reasoning, ToolCall};

// Each reason for stopping goes by many names, and Gemini's come after a prefix such as `function_call_filter: `.
const RETRY_WORDS: [&str; 6] =
    ["malformed", "unexpected_tool", "too_many_tool", "error", "abort", "insufficient"];
const FILTER_WORDS: [&str; 8] =
    ["filter", "safety", "recitation", "sensitive", "blocklist", "prohibited", "spii", "refusal"];
const CUT_OFF_WORDS: [&str; 4] = ["length", "max_", "limit", "exceeded"];

#[derive(Default)]
pub(in crate::wire) struct Chunks {
    text: String,
    thinking: String,
    refusal: String,
    calls: Vec<PartialCall>,
    /// What goes back with the turn.
    fields: Map<String, Value>,
    usage: Value,
    end: Option<End>,
}

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    id: Option<String>,
    name: String,
    arguments: String,
    /// Gemini's thought signature is in here.
    extra: Option<Value>,
}

impl Reader for Chunks {
    fn read(&mut self, chunk: Value) -> Result<usize, Failure> {
        let choice = &chunk["choices"][0];
        if let Some(failed) = [&chunk, choice].into_iter().find(|part| !part["error"].is_null()) {
            return Err(Failure::Broken(message_of(failed)));
        }
        if chunk["usage"].is_object() {
            self.usage = chunk["usage"].clone();
        }
        let delta = &choice["delta"];
        self.refusal.push_str(filled(&delta["refusal"]).unwrap_or_default());
        let mut written = self.read_text(&delta["content"]) + self.read_reasoning(delta);
        for fragment in delta["tool_calls"].as_array().into_iter().flatten() {
            written += self.read_call(fragment);
        }
        if let Some(reason) = filled(&choice["finish_reason"]).filter(|reason| *reason != "null") {
            self.end = Some(self.end_for(reason)?);
        }
        Ok(written)
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn thinking(&self) -> &str {
        &self.thinking
    }

    fn end(&self) -> Option<End> {
        self.end
    }

    fn into_draft(self: Box<Self>) -> Draft {
        let mut reasoning = Reasoning { fields: self.fields, ..Reasoning::default() };
        let mut tool_calls: Vec<ToolCall> = Vec::new();
        for partial in self.calls {
            let id = partial.id.as_deref().filter(|id| tool_calls.iter().all(|earlier| earlier.id != *id));
            let call = ToolCall::new(id, &partial.name, &partial.arguments);
            reasoning.call_extras.extend(partial.extra.map(|extra| (call.id.clone(), extra)));
            tool_calls.push(call);
        }
        Draft { text: self.text, tool_calls, reasoning, counts: counts(&self.usage) }
    }
}

impl Chunks {
    fn end_for(&self, reason: &str) -> Result<End, Failure> {
        let has = |words: &[&str]| words.iter().any(|word| reason.to_lowercase().contains(word));
        if !self.refusal.is_empty() {
            Err(Failure::Declined(self.refusal.clone()))
        } else if has(&RETRY_WORDS) {
            Err(Failure::Broken(format!("the endpoint ended it with `{reason}`")))
        } else if has(&FILTER_WORDS) {
            Err(Failure::Declined(format!("its filter stopped the reply ({reason})")))
        } else if has(&CUT_OFF_WORDS) {
            Ok(End::CutOff)
        } else {
            Ok(End::Finished)
        }
    }

    fn read_text(&mut self, content: &Value) -> usize {
        let before = self.text.len();
        let parts = content.as_array().into_iter().flatten().filter_map(|part| part["text"].as_str());
        self.text.extend(content.as_str().into_iter().chain(parts));
        self.text.len() - before
    }

    fn read_reasoning(&mut self, delta: &Value) -> usize {
        if let Some(thought) = delta["reasoning_content"].as_str() {
            append(self.fields.entry("reasoning_content").or_insert(Value::Null), thought);
        }
        if delta["extra_content"].is_object() {
            self.fields.insert("extra_content".to_owned(), delta["extra_content"].clone());
        }
        for detail in delta["reasoning_details"].as_array().into_iter().flatten().filter_map(Value::as_object)
        {
            if let Value::Array(details) =
                self.fields.entry("reasoning_details").or_insert(Value::Array(Vec::new()))
            {
                add_detail(details, detail);
            }
        }
        let thought = filled(&delta["reasoning_content"]).or(filled(&delta["reasoning"])).unwrap_or_default();
        self.thinking.push_str(thought);
        thought.len()
    }

    /// Servers leave out the index or the id, give every call the same one, or repeat the name in each fragment.
    fn read_call(&mut self, fragment: &Value) -> usize {
        let (index, id) = (fragment["index"].as_u64(), filled(&fragment["id"]));
        let name = filled(&fragment["function"]["name"]);
        let arguments = match &fragment["function"]["arguments"] {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            whole => whole.to_string(),
        };
        let continues = |call: &PartialCall| match (name, id) {
            _ if index.is_some() && index != call.index => false,
            (_, Some(_)) if id == call.id.as_deref() => true,
            (None, Some(_)) => index.is_some() || call.id.is_none(),
            (None, None) => true,
            (Some(_), _) if call.name.is_empty() => true,
            (Some(_), Some(_)) => false,
            (Some(name), None) => name == call.name && !is_whole_json(&call.arguments),
        };
        let at = self.calls.iter().rposition(continues).unwrap_or_else(|| {
            self.calls.push(PartialCall { index, ..PartialCall::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[at];
        call.id = call.id.take().or(id.map(str::to_owned));
        if let Some(name) = name {
            call.name = name.to_owned();
        }
        call.arguments.push_str(&arguments);
        if fragment["extra_content"].is_object() {
            call.extra = Some(fragment["extra_content"].clone());
        }
        arguments.len() + name.map_or(0, str::len)
    }
}

/// Most fragments end in the middle of a string, and those are told without reading all that came before.
fn is_whole_json(text: &str) -> bool {
    text.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// OpenRouter streams a block of reasoning in pieces, and wants it back whole.
fn add_detail(details: &mut Vec<Value>, piece: &Map<String, Value>) {
    let same = |block: &Value| ["type", "index"].iter().all(|key| block.get(key) == piece.get(*key));
    let Some(block) = details.last_mut().filter(|block| same(block) && !piece.contains_key("data")) else {
        return details.push(Value::Object(piece.clone()));
    };
    for (key, value) in piece {
        match (key.as_str(), value) {
            ("text" | "summary", Value::String(more)) => {
                append(&mut block[key], more);
            }
            _ if value.is_null() || value == "" => {}
            _ => block[key] = value.clone(),
        }
    }
}

fn counts(usage: &Value) -> Counts {
    let (input, details) = (usage["prompt_tokens"].as_u64(), &usage["prompt_tokens_details"]);
    // Gemini counts its thinking only in the total.
    let rest = usage["total_tokens"].as_u64().zip(input).map(|(total, input)| total.saturating_sub(input));
    // With the user's own key at OpenRouter, the model's maker sends a bill too.
    let upstream = usage["cost_details"]["upstream_inference_cost"].as_f64();
    let own_key_cost = if usage["is_byok"] == true { upstream } else { None };
    Counts {
        input,
        output: usage["completion_tokens"].as_u64().max(rest),
        cache_read: details["cached_tokens"]
            .as_u64()
            .or(usage["prompt_cache_hit_tokens"].as_u64())
            .unwrap_or(0),
        cache_write: details["cache_write_tokens"].as_u64().unwrap_or(0),
        dollars: usage["cost"].as_f64().map(|dollars| dollars + own_key_cost.unwrap_or_default()),
    }
}
