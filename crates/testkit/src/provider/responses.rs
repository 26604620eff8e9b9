//! OpenAI's Responses API.

use serde_json::{Value, json};

use super::{THOUGHT, Turn, check_arguments, check_closed, has_only, is_one_of};
use crate::wire::{items, require};

const FIELDS: &str = "model input instructions stream store prompt_cache_key include tools text reasoning max_output_tokens temperature top_p";

/// What holds for every model.
pub(crate) fn check(body: &Value) -> Result<(), String> {
    require(has_only(body, FIELDS), "a field is unknown")?;
    require(body["max_output_tokens"].as_u64().is_none_or(|tokens| tokens >= 16), "the limit is too low")?;
    for tool in items(&body["tools"]) {
        require(tool["type"] == "function" && tool["name"].is_string(), "one is in the older form")?;
        check_arguments(&tool["parameters"])?;
    }
    let input = items(&body["input"]);
    let mut awaited = Vec::new();
    for (at, item) in input.iter().enumerate() {
        match item["type"].as_str().unwrap_or("message") {
            "function_call" => awaited.push(&item["call_id"]),
            "function_call_output" => {
                let call = awaited.iter().position(|id| **id == item["call_id"]);
                awaited.remove(call.ok_or("a result answers no call")?);
            }
            "reasoning" => {
                let sealed = format!("sealed {}", item["id"].as_str().unwrap_or_default());
                require(item["encrypted_content"] == sealed, "an item was never stored")?;
                require(
                    input.get(at + 1).is_some_and(|next| next["id"].is_string()),
                    "an item lacks the next",
                )?;
            }
            _ => require(item["role"].is_string(), "an item is of no known kind")?,
        }
        if item["type"] != "reasoning" && item["id"].is_string() {
            require(at > 0 && input[at - 1]["id"].is_string(), "an item lacks the one before it")?;
        }
        for part in items(&item["content"]).iter().chain(items(&item["output"])) {
            let kinds = if item["role"] == "assistant" { "output_text" } else { "input_text input_image" };
            require(is_one_of(&part["type"], kinds), "a part is in the older form")?;
        }
    }
    require(awaited.is_empty(), "a call has no result")
}

pub(super) fn check_current_model(body: &Value) -> Result<(), String> {
    require(is_one_of(&body["reasoning"]["effort"], "low medium high xhigh max"), "no such level")?;
    require(body["temperature"].is_null() && body["top_p"].is_null(), "sampling is fixed")?;
    check_closed(&body["text"]["format"]["schema"])
}

/// `finish_reason` is in the words of Chat Completions. With none, the stream just stops.
pub(crate) fn events(request: &Value, turn: &Turn, finish_reason: Option<&str>) -> Vec<Value> {
    let number = items(&request["input"]).len();
    let mut events = vec![json!({ "type": "response.created", "response": { "status": "in_progress" } })];
    let mut output = Vec::new();
    let mut add = |started: Value, delta: Option<(&str, &str)>, done: Value| {
        events.push(json!({ "type": "response.output_item.added", "item": started }));
        events.extend(
            delta.map(|(kind, delta)| json!({ "type": format!("response.{kind}.delta"), "delta": delta })),
        );
        events.push(json!({ "type": "response.output_item.done", "item": done }));
        output.push(done);
    };

    let id = format!("rs_{number}");
    let summary = request["reasoning"]["summary"].is_string().then_some(("reasoning_summary_text", THOUGHT));
    let done =
        json!({ "type": "reasoning", "id": id, "summary": [], "encrypted_content": format!("sealed {id}") });
    add(json!({ "type": "reasoning", "id": id, "summary": [], "encrypted_content": "sea" }), summary, done);
    if !turn.text.is_empty() {
        let done = json!({
            "type": "message", "id": format!("msg_{number}"), "role": "assistant", "status": "completed",
            "phase": "final_answer", "content": [{ "type": "output_text", "text": turn.text, "annotations": [] }],
        });
        add(json!({ "type": "message" }), Some(("output_text", turn.text)), done);
    }
    for (index, (name, arguments)) in turn.calls.iter().enumerate() {
        let arguments = arguments.to_string();
        let done = json!({
            "type": "function_call", "id": format!("fc_{number}_{index}"), "call_id": format!("call_{number}_{index}"),
            "name": name, "arguments": arguments,
        });
        add(json!({ "type": "function_call" }), Some(("function_call_arguments", &arguments)), done);
    }

    let Some(reason) = finish_reason else { return events };
    let (status, details) = match reason {
        "stop" => ("completed", Value::Null),
        "length" => ("incomplete", json!({ "reason": "max_output_tokens" })),
        own => ("incomplete", json!({ "reason": own })),
    };
    let usage =
        json!({ "input_tokens": 100, "input_tokens_details": { "cached_tokens": 60 }, "output_tokens": 10 });
    let response =
        json!({ "status": status, "incomplete_details": details, "output": output, "usage": usage });
    events.push(json!({ "type": format!("response.{status}"), "response": response }));
    events
}
