//! A call as the body of a Chat Completions request.

use serde_json::{Value, json};

use crate::call::{Call, Shape};
use crate::fallback::Feature;
use crate::wire::{data_url, result_text, schema_name, without_nulls};
use crate::{Effort, Message, Provider, Reasoning, Tool, ToolCall};

/// Gemini takes this in the place of the signature of a call that it didn't make.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub(in crate::wire) fn body(call: &Call) -> Value {
    let allow = |feature| call.refusals.allow(feature);
    let response_format = match call.shape {
        Shape::Free => Value::Null,
        Shape::AnyJson => json!({ "type": "json_object" }),
        Shape::Schema(schema) => {
            let held_to = json!({ "name": schema_name(call), "strict": true, "schema": schema });
            json!({ "type": "json_schema", "json_schema": held_to })
        }
    };
    let limit_name = if allow(Feature::OldLimitName) { "max_tokens" } else { "max_completion_tokens" };
    let mut body = json!({
        "model": call.model,
        "messages": messages(call),
        "tools": (!call.tools.is_empty()).then(|| call.tools.iter().map(tool).collect::<Value>()),
        "stream": true,
        "stream_options": allow(Feature::StreamUsage).then(|| json!({ "include_usage": true })),
        "response_format": response_format,
        limit_name: call.tuning.max_tokens.filter(|_| allow(Feature::ReplyLimit)),
        "temperature": call.tuning.temperature,
        "top_p": call.tuning.top_p,
        "top_k": call.tuning.top_k,
        "prompt_cache_key": call.cache_key(),
    });
    set_thinking(&mut body, call);
    // Writing to the cache costs extra, and only a conversation with tools is sure to be sent again.
    if call.marks_cache() && !call.request.tools.is_empty() {
        body["cache_control"] = json!({ "type": "ephemeral" });
    }
    without_nulls(body)
}

fn set_thinking(body: &mut Value, call: &Call) {
    let switch = call.tuning.thinking;
    let effort = call.tuning.effort;
    match call.provider {
        Provider::DeepSeek => {
            body["thinking"] =
                json!(switch.map(|on| json!({ "type": if on { "enabled" } else { "disabled" } })));
            body["reasoning_effort"] = json!(effort.map(Effort::name));
        }
        Provider::DashScope => {
            body["enable_thinking"] = json!(switch);
            body["reasoning_effort"] = json!(effort.map(Effort::name));
        }
        Provider::OpenRouter => match (effort, switch) {
            (Some(effort), _) => body["reasoning"] = json!({ "effort": effort.name() }),
            (None, Some(on)) => body["reasoning"] = json!({ "enabled": on }),
            (None, None) => {}
        },
        _ => {
            body["reasoning_effort"] = match (effort, switch) {
                (Some(effort), _) => json!(effort.name()),
                (None, Some(true)) => json!("medium"),
                (None, Some(false)) if call.refusals.allow(Feature::NoEffort) => json!("none"),
                (None, Some(false)) => json!("low"),
                (None, None) => Value::Null,
            }
        }
    }
}

fn tool(Tool { name, description, parameters }: &Tool) -> Value {
    json!({ "type": "function", "function": { "name": name, "description": description, "parameters": parameters } })
}

fn messages(call: &Call) -> Vec<Value> {
    let is_result = |message: &Message| matches!(message, Message::ToolResult { .. });
    let mut sent = Vec::new();
    for group in call.messages.chunk_by(|a, b| is_result(a) && is_result(b)) {
        sent.extend(group.iter().map(|each| message(each, call)));
        // A result holds only text, and nothing may come between the results of one turn.
        let images: Vec<_> =
            group.iter().filter(|each| is_result(each)).flat_map(Message::images).cloned().collect();
        if !images.is_empty() {
            sent.push(user("The tools returned these images, in order.", &images));
        }
    }
    sent
}

fn message(message: &Message, call: &Call) -> Value {
    match message {
        Message::System(text) if call.marks_cache() => {
            let part = json!({ "type": "text", "text": text, "cache_control": { "type": "ephemeral" } });
            json!({ "role": "system", "content": [part] })
        }
        Message::System(text) => json!({ "role": "system", "content": text }),
        Message::User(text) | Message::UserWithImages { text, .. } => user(text, message.images()),
        Message::Assistant(text) => turn(text, &[], &Reasoning::default(), call.provider),
        Message::AssistantTurn { text, tool_calls, reasoning } => {
            turn(text, tool_calls, reasoning, call.provider)
        }
        Message::ToolResult { call_id, text, is_error, .. } => {
            json!({ "role": "tool", "tool_call_id": call_id, "content": result_text(text, *is_error) })
        }
    }
}

fn user(text: &str, images: &[String]) -> Value {
    if images.is_empty() {
        return json!({ "role": "user", "content": text });
    }
    let image = |data: &String| json!({ "type": "image_url", "image_url": { "url": data_url(data) } });
    let parts = [json!({ "type": "text", "text": text })].into_iter().chain(images.iter().map(image));
    json!({ "role": "user", "content": parts.collect::<Value>() })
}

/// Claude and Gemini refuse their own thinking if it comes back unsigned.
fn lacks_its_signature(detail: &Value) -> bool {
    let is_signed_kind =
        ["anthropic-claude-v1", "google-gemini-v1"].iter().any(|format| detail["format"] == *format);
    detail["type"] == "reasoning.text"
        && is_signed_kind
        && detail["signature"].as_str().is_none_or(str::is_empty)
}

fn turn(text: &str, calls: &[ToolCall], reasoning: &Reasoning, provider: Provider) -> Value {
    let call = |call: &ToolCall| {
        without_nulls(json!({
            "id": call.id,
            "type": "function",
            "function": { "name": call.name, "arguments": call.argument_object().to_string() },
            "extra_content": reasoning.call_extras.get(&call.id),
        }))
    };
    let mut turn = Value::Object(reasoning.fields.clone());
    if let Some(details) = turn.get_mut("reasoning_details").and_then(Value::as_array_mut) {
        details.retain(|detail| !lacks_its_signature(detail));
    }
    turn["role"] = json!("assistant");
    turn["content"] = json!(text);
    if !calls.is_empty() {
        turn["tool_calls"] = calls.iter().map(call).collect();
        if provider == Provider::Gemini && reasoning.call_extras.is_empty() {
            turn["tool_calls"][0]["extra_content"] =
                json!({ "google": { "thought_signature": NO_SIGNATURE } });
        }
    }
    // DeepSeek refuses a turn without the field, even one that had no thinking.
    if provider == Provider::DeepSeek && turn.get("reasoning_content").is_none() {
        turn["reasoning_content"] = json!("");
    }
    turn
}
