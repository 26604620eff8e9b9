//! A call as the body of a Responses request.

use serde_json::{Value, json};

use crate::call::{Call, Shape};
use crate::fallback::Feature;
use crate::wire::{data_url, plain_call_id, result_text, schema_name, without_nulls};
use crate::{Effort, Message, Reasoning, Tool, ToolCall};

/// The API refuses a lower limit.
const LEAST_REPLY_TOKENS: u32 = 16;

pub(in crate::wire) fn body(call: &Call) -> Value {
    let tuning = &call.tuning;
    let mut body = json!({
        "model": call.model,
        "input": call.messages.iter().flat_map(items).collect::<Value>(),
        "stream": true,
        "store": false,
        "prompt_cache_key": call.cache_key(),
        "temperature": tuning.temperature,
        "top_p": tuning.top_p,
    });
    if !call.tools.is_empty() {
        body["tools"] = call.tools.iter().map(tool).collect();
    }
    if let Shape::Schema(schema) = call.shape {
        let format =
            json!({ "type": "json_schema", "name": schema_name(call), "strict": true, "schema": schema });
        body["text"] = json!({ "format": format });
    }
    if let Some(tokens) = tuning.max_tokens
        && call.refusals.allow(Feature::ReplyLimit)
    {
        body["max_output_tokens"] = json!(tokens.max(LEAST_REPLY_TOKENS));
    }
    let effort = effort(call);
    if effort == Some("none") {
        body["reasoning"] = json!({ "effort": effort });
    } else if effort.is_some() || call.listed_thinking().is_some() {
        let summary = call.refusals.allow(Feature::Summaries).then_some("auto");
        body["reasoning"] = without_nulls(json!({ "effort": effort, "summary": summary }));
        if call.refusals.allow(Feature::Signatures) {
            body["include"] = json!(["reasoning.encrypted_content"]);
        }
    }
    without_nulls(body)
}

fn effort(call: &Call) -> Option<&'static str> {
    if let Some(effort) = call.tuning.effort {
        return Some(effort.name());
    }
    if !call.tuning.thinking? {
        return Some(if call.refusals.allow(Feature::NoEffort) { "none" } else { "low" });
    }
    let usual = call.listed_thinking().and_then(|thinking| Effort::Medium.nearest_of(&thinking.efforts));
    Some(usual.unwrap_or(Effort::Medium).name())
}

/// Unless it is told otherwise, the API makes every optional argument a required one.
fn tool(Tool { name, description, parameters }: &Tool) -> Value {
    json!({ "type": "function", "name": name, "description": description, "parameters": parameters, "strict": false })
}

fn items(message: &Message) -> Vec<Value> {
    match message {
        Message::System(text) => vec![json!({ "role": "system", "content": text })],
        Message::User(text) | Message::UserWithImages { text, .. } => {
            vec![json!({ "role": "user", "content": content(text, message.images()) })]
        }
        Message::Assistant(text) => vec![json!({ "role": "assistant", "content": text })],
        Message::AssistantTurn { text, tool_calls, reasoning } => turn(text, tool_calls, reasoning),
        Message::ToolResult { call_id, text, is_error, images } => {
            let output = content(&result_text(text, *is_error), images);
            vec![
                json!({ "type": "function_call_output", "call_id": plain_call_id(call_id), "output": output }),
            ]
        }
    }
}

fn content(text: &str, images: &[String]) -> Value {
    if images.is_empty() {
        return json!(text);
    }
    let image =
        |data: &String| json!({ "type": "input_image", "image_url": data_url(data), "detail": "auto" });
    [json!({ "type": "input_text", "text": text })].into_iter().chain(images.iter().map(image)).collect()
}

/// An item that has its id must come with the reasoning before it. So a turn goes back whole, or with no ids.
fn turn(text: &str, calls: &[ToolCall], reasoning: &Reasoning) -> Vec<Value> {
    let own_calls = reasoning.items.iter().filter_map(|item| item["call_id"].as_str());
    if !reasoning.items.is_empty() && own_calls.eq(calls.iter().map(|call| plain_call_id(&call.id))) {
        return reasoning.items.clone();
    }
    let mut items = Vec::new();
    if !text.is_empty() {
        items.push(json!({ "role": "assistant", "content": text }));
    }
    for call in calls {
        let arguments = call.argument_object().to_string();
        items.push(
            json!({ "type": "function_call", "call_id": plain_call_id(&call.id), "name": call.name, "arguments": arguments }),
        );
    }
    items
}
