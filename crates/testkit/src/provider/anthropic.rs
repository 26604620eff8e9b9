//! A current Claude model.

use serde_json::{Value, json};

use super::{THOUGHT, Turn, check_arguments, check_closed, is_one_of, signature};
use crate::wire::{items, require};

pub(super) fn check(body: &Value) -> Result<(), String> {
    require(body["max_tokens"].as_u64() <= Some(128_000), "the reply is too long")?;
    require(is_one_of(&body["thinking"]["type"], "adaptive"), "this one always decides for itself")?;
    require(
        ["temperature", "top_p", "top_k"].iter().all(|field| body[field].is_null()),
        "sampling is fixed",
    )?;
    require(is_one_of(&body["output_config"]["effort"], "low medium high xhigh max"), "no such level")?;
    check_closed(&body["output_config"]["format"]["schema"])?;
    for tool in items(&body["tools"]) {
        check_arguments(&tool["input_schema"])?;
    }
    for (at, message) in items(&body["messages"]).iter().enumerate() {
        for block in items(&message["content"]).iter().filter(|block| block["type"] == "thinking") {
            require(block["signature"] == signature(body, at), "a block was made in another conversation")?;
        }
    }
    Ok(())
}

pub(crate) fn events(request: &Value, turn: &Turn, thinks: bool) -> Vec<Value> {
    let mut blocks = Vec::new();
    if thinks {
        let shown = if request["thinking"]["display"] == "summarized" { THOUGHT } else { "" };
        let signature = signature(request, items(&request["messages"]).len());
        let deltas = vec![
            json!({ "type": "thinking_delta", "thinking": shown }),
            json!({ "type": "signature_delta", "signature": signature }),
        ];
        blocks.push((json!({ "type": "thinking", "thinking": "" }), deltas));
    }
    if !turn.text.is_empty() {
        blocks.push((
            json!({ "type": "text", "text": "" }),
            vec![json!({ "type": "text_delta", "text": turn.text })],
        ));
    }
    for (index, (name, arguments)) in turn.calls.iter().enumerate() {
        let id = format!("toolu_{}_{index}", items(&request["messages"]).len());
        let delta = json!({ "type": "input_json_delta", "partial_json": arguments.to_string() });
        blocks.push((json!({ "type": "tool_use", "id": id, "name": name, "input": {} }), vec![delta]));
    }

    let usage = json!({ "input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 1 });
    let mut events = vec![json!({ "type": "message_start", "message": { "content": [], "usage": usage } })];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        events.push(json!({ "type": "content_block_start", "index": index, "content_block": block }));
        for delta in deltas {
            events.push(json!({ "type": "content_block_delta", "index": index, "delta": delta }));
        }
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    let reason = if turn.calls.is_empty() { "end_turn" } else { "tool_use" };
    events.push(json!({ "type": "message_delta", "delta": { "stop_reason": reason }, "usage": { "output_tokens": 10 } }));
    events.push(json!({ "type": "message_stop" }));
    events
}
