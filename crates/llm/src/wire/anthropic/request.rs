//! A call as the body of a Messages request.

use serde_json::{Value, json};

use crate::call::{Call, Shape};
use crate::fallback::Feature;
use crate::limits::THINKING_TOKENS;
use crate::wire::{media_type, plain_call_id, without_nulls};
use crate::{Message, Reasoning, Tool, ToolCall};

/// The API refuses a smaller budget.
const LEAST_THINKING_TOKENS: u32 = 1_024;

/// Keywords that the API refuses in the schema of a reply.
const UNHELD_KEYWORDS: [&str; 10] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
];

pub(in crate::wire) fn body(call: &Call) -> Value {
    let (mut system, mut turns) = conversation(&call.messages);
    if call.marks_cache() {
        // This covers the tools too, which come before it.
        mark_for_cache(&mut system);
        // Writing to the cache costs extra, and only a conversation with tools is sure to be sent again.
        if let Some((_, blocks)) = turns.last_mut().filter(|_| !call.request.tools.is_empty()) {
            mark_for_cache(blocks);
        }
    }
    let thinking = thinking(call);
    // A model that thinks takes no sampling settings.
    let samples = thinking.as_ref().is_none_or(|thinking| thinking["type"] == "disabled");
    let mut output = Value::Null;
    if let Shape::Schema(schema) = call.shape {
        output["format"] = json!({ "type": "json_schema", "schema": held(schema) });
    }
    if let Some(effort) = call.tuning.effort {
        output["effort"] = json!(effort.name());
    }
    without_nulls(json!({
        "model": call.model,
        "max_tokens": call.tuning.max_tokens,
        "system": (!system.is_empty()).then_some(system),
        "messages": turns.into_iter().map(|(role, blocks)| json!({ "role": role, "content": blocks })).collect::<Value>(),
        "tools": (!call.tools.is_empty()).then(|| call.tools.iter().map(tool).collect::<Value>()),
        "output_config": output,
        "thinking": thinking,
        "temperature": call.tuning.temperature.filter(|_| samples),
        "top_p": call.tuning.top_p.filter(|_| samples),
        "top_k": call.tuning.top_k.filter(|_| samples),
        "stream": true,
    }))
}

fn thinking(call: &Call) -> Option<Value> {
    let listed = call.listed_thinking();
    // Current models show their thinking only when asked for a summary.
    let shows_summary = listed.is_some() && call.refusals.allow(Feature::Summaries);
    let thinks = match call.tuning.thinking {
        Some(switch) => switch,
        None if shows_summary && call.refusals.allow(Feature::ThinkingOn) && listed?.by_default => true,
        None => return None,
    };
    if !thinks {
        return Some(json!({ "type": "disabled" }));
    }
    if listed.is_none_or(|listed| listed.adaptive) && call.refusals.allow(Feature::AdaptiveThinking) {
        return Some(without_nulls(
            json!({ "type": "adaptive", "display": shows_summary.then_some("summarized") }),
        ));
    }
    let budget = THINKING_TOKENS.min(call.tuning.max_tokens? / 2);
    (budget >= LEAST_THINKING_TOKENS).then(|| json!({ "type": "enabled", "budget_tokens": budget }))
}

/// The system prompt's blocks, and the turns, whose roles alternate.
fn conversation(messages: &[Message]) -> (Vec<Value>, Vec<(&'static str, Vec<Value>)>) {
    let (mut system, mut turns) = (Vec::new(), Vec::<(_, Vec<_>)>::new());
    for message in messages {
        let (role, blocks) = match message {
            Message::System(text) => {
                system.extend(text_block(text));
                continue;
            }
            Message::User(text) => ("user", Vec::from_iter(text_block(text))),
            Message::UserWithImages { text, images } => {
                ("user", images.iter().map(|data| image(data)).chain(text_block(text)).collect())
            }
            Message::Assistant(text) => ("assistant", Vec::from_iter(text_block(text))),
            Message::AssistantTurn { text, tool_calls, reasoning } => {
                ("assistant", turn(text, tool_calls, reasoning))
            }
            Message::ToolResult { call_id, text, is_error, images } => {
                ("user", vec![result(call_id, text, *is_error, images)])
            }
        };
        match turns.last_mut() {
            _ if blocks.is_empty() => {}
            Some((last, earlier)) if *last == role => earlier.extend(blocks),
            _ => turns.push((role, blocks)),
        }
    }
    (system, turns)
}

fn turn(text: &str, calls: &[ToolCall], reasoning: &Reasoning) -> Vec<Value> {
    let signed_calls = reasoning.blocks.iter().filter_map(|block| block["id"].as_str());
    if !reasoning.blocks.is_empty() && signed_calls.eq(calls.iter().map(|call| plain_call_id(&call.id))) {
        return reasoning.blocks.clone();
    }
    let used = |call: &ToolCall| json!({ "type": "tool_use", "id": plain_call_id(&call.id), "name": call.name, "input": call.argument_object() });
    text_block(text).into_iter().chain(calls.iter().map(used)).collect()
}

fn result(call_id: &str, text: &str, is_error: bool, images: &[String]) -> Value {
    let content = if !images.is_empty() {
        text_block(text).into_iter().chain(images.iter().map(|data| image(data))).collect()
    } else if text.trim().is_empty() {
        json!("(no output)")
    } else {
        json!(text)
    };
    json!({ "type": "tool_result", "tool_use_id": plain_call_id(call_id), "content": content, "is_error": is_error })
}

/// The API refuses a blank one.
fn text_block(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({ "type": "text", "text": text }))
}

fn image(data: &str) -> Value {
    json!({ "type": "image", "source": { "type": "base64", "media_type": media_type(data), "data": data } })
}

fn tool(Tool { name, description, parameters }: &Tool) -> Value {
    json!({ "name": name, "description": description, "input_schema": parameters })
}

fn mark_for_cache(blocks: &mut [Value]) {
    if let Some(last) = blocks.last_mut() {
        last["cache_control"] = json!({ "type": "ephemeral" });
    }
}

/// The schema with each bound that the API can't enforce moved into its description.
fn held(schema: &Value) -> Value {
    let Some(keywords) = schema.as_object() else { return schema.clone() };
    let (mut kept, mut bounds) = (json!({}), Vec::new());
    for (keyword, value) in keywords {
        kept[keyword] = match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(named)) => {
                named.iter().map(|(name, schema)| (name.clone(), held(schema))).collect()
            }
            ("anyOf" | "allOf", Value::Array(choices)) => choices.iter().map(held).collect(),
            ("items", _) => held(value),
            ("minItems", _) if value == 0 || value == 1 => value.clone(),
            (bound, _) if UNHELD_KEYWORDS.contains(&bound) => {
                bounds.push(format!("{bound}: {value}"));
                continue;
            }
            _ => value.clone(),
        };
    }
    if !bounds.is_empty() {
        let described = kept["description"].as_str().unwrap_or_default();
        kept["description"] = format!("{described} ({})", bounds.join(", ")).trim_start().into();
    }
    kept
}
