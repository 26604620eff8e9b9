//! Each provider's dialect of Chat Completions.

use serde_json::{Value, json};

use super::{Provider, THOUGHT, Turn, check_arguments, has_only, is_one_of, signature};
use crate::wire::{items, require};

const COMMON_FIELDS: &str =
    "model messages tools stream stream_options response_format max_tokens temperature top_p";

pub(super) fn check(provider: Provider, body: &Value) -> Result<(), String> {
    let own_fields = match provider {
        Provider::DeepSeek => "thinking reasoning_effort",
        Provider::DashScope => "enable_thinking top_k",
        Provider::OpenRouter => "reasoning cache_control top_k",
        Provider::OpenAi => "reasoning_effort prompt_cache_key",
        _ => "reasoning_effort",
    };
    require(has_only(body, &format!("{COMMON_FIELDS} {own_fields}")), "a field is unknown")?;
    for tool in items(&body["tools"]) {
        check_arguments(&tool["function"]["parameters"])?;
    }
    let messages = items(&body["messages"]);
    let mut turns = messages.iter().enumerate().filter(|(_, message)| message["role"] == "assistant");
    match provider {
        Provider::OpenAi => require(body["tools"].is_null(), "use the newer API for that"),
        Provider::DeepSeek => {
            require(is_one_of(&body["reasoning_effort"], "low high max"), "no such level")?;
            require(is_one_of(&body["response_format"]["type"], "json_object"), "that form is unavailable")?;
            let asks_for_json = body["messages"].to_string().to_lowercase().contains("json");
            require(body["response_format"].is_null() || asks_for_json, "the prompt must ask for that form")?;
            require(
                turns.all(|(_, turn)| turn["reasoning_content"].is_string()),
                "a turn has lost its thoughts",
            )
        }
        Provider::Gemini => {
            require(is_one_of(&body["reasoning_effort"], "low medium high"), "no such level")?;
            let is_signed = |call: &Value| call["extra_content"]["google"]["thought_signature"].is_string();
            require(
                turns.all(|(_, turn)| items(&turn["tool_calls"]).first().is_none_or(is_signed)),
                "a call is unsigned",
            )
        }
        Provider::OpenRouter => {
            require(
                is_one_of(&body["reasoning"]["effort"], "minimal low medium high xhigh"),
                "no such level",
            )?;
            require(body["reasoning"]["enabled"] != false, "this one always decides for itself")?;
            let holds = |(at, turn): (usize, &Value)| {
                items(&turn["reasoning_details"])
                    .iter()
                    .all(|block| block["signature"] == signature(body, at))
            };
            require(turns.all(holds), "a block was made in another conversation")
        }
        _ => Ok(()),
    }
}

pub(super) fn events(provider: Provider, request: &Value, turn: &Turn) -> Vec<Value> {
    let length = items(&request["messages"]).len();
    let mut deltas = vec![match provider {
        Provider::DeepSeek | Provider::DashScope => json!({ "reasoning_content": THOUGHT }),
        Provider::OpenRouter => {
            let block = json!({
                "type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0,
                "text": THOUGHT, "signature": signature(request, length),
            });
            json!({ "reasoning": THOUGHT, "reasoning_details": [block] })
        }
        _ => json!({}),
    }];
    deltas.push(json!({ "content": turn.text }));
    for (index, (name, arguments)) in turn.calls.iter().enumerate() {
        let function = json!({ "name": name, "arguments": arguments.to_string() });
        let mut call =
            json!({ "index": index, "id": format!("call_{length}_{index}"), "function": function });
        if provider == Provider::Gemini && index == 0 {
            call["extra_content"] = json!({ "google": { "thought_signature": "c2ln" } });
        }
        deltas.push(json!({ "tool_calls": [call] }));
    }
    let mut events: Vec<_> = deltas.iter().map(|delta| json!({ "choices": [{ "delta": delta }] })).collect();
    let reason = if turn.calls.is_empty() { "stop" } else { "tool_calls" };
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10 });
    events.push(json!({ "choices": [{ "delta": {}, "finish_reason": reason }], "usage": usage }));
    events
}
