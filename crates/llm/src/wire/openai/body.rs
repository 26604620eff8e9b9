//! A call as the body of a Chat Completions request.

use serde_json::{Value, json};

use crate::call::Call;
use crate::fallback::Feature;
use crate::wire::{media_type, without_nulls};
use crate::{Message, Provider, Reasoning, Tool, ToolCall};

pub(super) fn of(call: &Call, provider: Provider) -> Value {
    let allow = |feature| call.refusals.allow(feature);
    let held_to = |schema| {
        let name = if call.request.purpose.is_empty() { "reply" } else { call.request.purpose };
        json!({ "type": "json_schema", "json_schema": { "name": name, "strict": true, "schema": schema } })
    };
    let limit_name = if allow(Feature::OldLimitName) { "max_tokens" } else { "max_completion_tokens" };
    let mut body = json!({
        "model": call.model,
        "messages": call.messages.iter().map(message).collect::<Value>(),
        "tools": (!call.tools.is_empty()).then(|| call.tools.iter().map(tool).collect::<Value>()),
        "stream": true,
        "stream_options": allow(Feature::StreamUsage).then(|| json!({ "include_usage": true })),
        "response_format": call.schema.map(held_to),
        limit_name: call.max_tokens.filter(|_| allow(Feature::ReplyLimit)),
        "temperature": call.temperature,
        "top_p": call.top_p,
        "top_k": call.top_k,
    });
    if let Some(on) = call.thinking {
        let (name, value) = thinking_switch(provider, on, allow(Feature::NoEffort));
        body[name] = value;
    }
    without_nulls(body)
}

fn thinking_switch(provider: Provider, on: bool, can_stop: bool) -> (&'static str, Value) {
    match provider {
        Provider::DeepSeek => ("thinking", json!({ "type": if on { "enabled" } else { "disabled" } })),
        Provider::DashScope => ("enable_thinking", json!(on)),
        Provider::OpenRouter => ("reasoning", json!({ "enabled": on })),
        _ if on => ("reasoning_effort", json!("medium")),
        _ => ("reasoning_effort", json!(if can_stop { "none" } else { "low" })),
    }
}

fn tool(Tool { name, description, parameters }: &Tool) -> Value {
    json!({ "type": "function", "function": { "name": name, "description": description, "parameters": parameters } })
}

fn message(message: &Message) -> Value {
    match message {
        Message::System(text) => json!({ "role": "system", "content": text }),
        Message::UserWithImages { text, images } if !images.is_empty() => {
            let image = |data: &String| json!({ "type": "image_url", "image_url": { "url": format!("data:{};base64,{data}", media_type(data)) } });
            let parts = [json!({ "type": "text", "text": text })].into_iter().chain(images.iter().map(image));
            json!({ "role": "user", "content": parts.collect::<Value>() })
        }
        Message::User(text) | Message::UserWithImages { text, .. } => {
            json!({ "role": "user", "content": text })
        }
        Message::Assistant(text) => json!({ "role": "assistant", "content": text }),
        Message::AssistantTurn { text, tool_calls, reasoning } => turn(text, tool_calls, reasoning),
        Message::ToolResult { call_id, text, is_error } => {
            let label = if *is_error { "Error: " } else { "" };
            json!({ "role": "tool", "tool_call_id": call_id, "content": format!("{label}{text}") })
        }
    }
}

fn turn(text: &str, calls: &[ToolCall], reasoning: &Reasoning) -> Value {
    let call = |call: &ToolCall| {
        without_nulls(json!({
            "id": call.id,
            "type": "function",
            "function": { "name": call.name, "arguments": call.argument_object().to_string() },
            "extra_content": reasoning.call_extras.get(&call.id),
        }))
    };
    let mut turn = Value::Object(reasoning.fields.clone());
    turn["role"] = json!("assistant");
    turn["content"] = json!(text);
    if !calls.is_empty() {
        turn["tool_calls"] = calls.iter().map(call).collect();
    }
    turn
}
