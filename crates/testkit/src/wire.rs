//! What each provider's documentation says that it streams, and what it refuses.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use crate::provider::{Turn, check_responses, responses_events};

#[derive(Clone, Copy)]
pub(crate) enum Wire {
    OpenAi,
    Responses,
    Anthropic,
}

impl Wire {
    /// `finish_reason` is in OpenAI's words.
    pub(crate) fn events(self, request: &Value, text: &str, finish_reason: Option<&str>) -> Vec<Value> {
        let characters: Vec<_> = text.chars().collect();
        let pieces = characters.chunks(16).map(String::from_iter);
        let mut events = Vec::new();
        match self {
            Self::OpenAi => {
                events.extend(pieces.map(|piece| json!({ "choices": [{ "delta": { "content": piece } }] })));
                if let Some(reason) = finish_reason {
                    events.push(json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }));
                    events.push(
                        json!({ "choices": [], "usage": { "prompt_tokens": 100, "completion_tokens": 10 } }),
                    );
                }
            }
            Self::Responses => return responses_events(request, &Turn { text, calls: &[] }, finish_reason),
            Self::Anthropic => {
                let usage = json!({ "input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 1 });
                let delta = |text| json!({ "type": "text_delta", "text": text });
                events.push(json!({ "type": "message_start", "message": { "content": [], "usage": usage } }));
                events.push(json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "text", "text": "" } }));
                events.push(json!({ "type": "ping" }));
                events.extend(pieces.map(
                    |piece| json!({ "type": "content_block_delta", "index": 0, "delta": delta(piece) }),
                ));
                if let Some(reason) = finish_reason {
                    let reason = match reason {
                        "stop" => "end_turn",
                        "length" => "max_tokens",
                        own => own,
                    };
                    events.push(json!({ "type": "content_block_stop", "index": 0 }));
                    events.push(json!({ "type": "message_delta", "delta": { "stop_reason": reason }, "usage": { "output_tokens": 10 } }));
                    events.push(json!({ "type": "message_stop" }));
                }
            }
        }
        events
    }

    pub(crate) fn stream(self, events: &[Value], is_whole: bool) -> String {
        let frame = |event: &Value| match self {
            Self::OpenAi => format!("data: {event}\n\n"),
            Self::Responses | Self::Anthropic => {
                format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())
            }
        };
        let end = if is_whole && matches!(self, Self::OpenAi) { "data: [DONE]\n\n" } else { "" };
        format!(": keep-alive\n\n{}{end}", events.iter().map(frame).collect::<String>())
    }

    /// The faults name no field, so that a client can't hide one by falling back.
    pub(crate) fn check(self, headers: &HeaderMap, body: &Value) -> Result<(), String> {
        require(body["stream"] == true, "only streams are scripted")?;
        match self {
            Self::OpenAi => check_openai(items(&body["messages"])),
            Self::Responses => check_responses(body),
            Self::Anthropic => check_anthropic(headers, body),
        }
    }
}

fn check_openai(messages: &[Value]) -> Result<(), String> {
    let mut awaited = Vec::new();
    for message in messages {
        if message["role"] == "tool" {
            let at = awaited.iter().position(|id| *id == &message["tool_call_id"]);
            awaited.remove(at.ok_or("a result answers no call")?);
            require(message["content"].is_string(), "a result is more than text")?;
        } else {
            require(awaited.is_empty(), "a call has no result")?;
            awaited.extend(items(&message["tool_calls"]).iter().map(|call| &call["id"]));
        }
    }
    require(awaited.is_empty(), "a call has no result")
}

fn check_anthropic(headers: &HeaderMap, body: &Value) -> Result<(), String> {
    const FIELDS: [&str; 11] = [
        "model",
        "max_tokens",
        "system",
        "messages",
        "tools",
        "output_config",
        "thinking",
        "temperature",
        "top_p",
        "top_k",
        "stream",
    ];
    require(headers.contains_key("anthropic-version"), "the version header is missing")?;
    require(
        body.as_object().unwrap().keys().all(|key| FIELDS.contains(&key.as_str())),
        "a field is unknown",
    )?;
    let limit = body["max_tokens"].as_u64().ok_or("the reply has no limit")?;
    let thinks = body["thinking"].is_object() && body["thinking"]["type"] != "disabled";
    require(
        !thinks || body["temperature"].is_null() && body["top_k"].is_null(),
        "sampling is fixed in this mode",
    )?;
    let budget = body["thinking"]["budget_tokens"].as_u64();
    require(budget.is_none_or(|budget| (1024..limit).contains(&budget)), "the budget is out of range")?;
    require(
        items(&body["tools"]).iter().all(|tool| tool["input_schema"]["type"] == "object"),
        "an input is untyped",
    )?;
    require(body.to_string().matches("\"cache_control\":{").count() <= 4, "too many breakpoints")?;

    let (turns, mut awaited) = (items(&body["messages"]), Vec::new());
    require(turns.len() % 2 == 1, "the last turn must be the user's")?;
    for (turn, role) in turns.iter().zip(["user", "assistant"].into_iter().cycle()) {
        require(turn["role"] == role, "roles must alternate")?;
        let blocks = items(&turn["content"]);
        let results = blocks.iter().map_while(|block| block.get("tool_use_id"));
        require(results.eq(awaited.drain(..)), "a turn must open with the results of the calls before it")?;
        for block in blocks {
            let is_filled = |field: &str| block[field].as_str().is_some_and(|text| !text.trim().is_empty());
            match block["type"].as_str().unwrap() {
                "text" => require(is_filled("text"), "a text block is blank")?,
                "thinking" => require(is_filled("signature"), "a block is unsigned")?,
                "tool_use" => {
                    require(block["input"].is_object(), "an input is no object")?;
                    awaited.push(&block["id"]);
                }
                _ => {}
            }
        }
    }
    Ok(())
}

pub(crate) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}
