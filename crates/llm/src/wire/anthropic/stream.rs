//! Reading the events of a Messages stream.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::error::Failure;
use crate::http::message_of;
use crate::wire::{Counts, Draft, End, Reader, append, filled};
use crate::{Reasoning, ToolCall};

#[derive(Default)]
pub(in crate::wire) struct Blocks {
    blocks: BTreeMap<u64, Block>,
    text: String,
    thinking: String,
    usage: Map<String, Value>,
    end: Option<End>,
}

struct Block {
    fields: Map<String, Value>,
    /// A tool's input, which comes as pieces of JSON text.
    input: String,
}

impl Reader for Blocks {
    fn read(&mut self, mut event: Value) -> Result<usize, Failure> {
        let index = event["index"].as_u64().unwrap_or(0);
        match event["type"].as_str().unwrap_or_default() {
            "message_start" => self.count(&event["message"]["usage"]),
            "content_block_start" => {
                if let Value::Object(fields) = event["content_block"].take() {
                    self.blocks.insert(index, Block { fields, input: String::new() });
                }
            }
            "content_block_delta" => {
                self.text.push_str(event["delta"]["text"].as_str().unwrap_or_default());
                self.thinking.push_str(event["delta"]["thinking"].as_str().unwrap_or_default());
                let orphan = || Failure::Broken("a block went on that had not started".to_owned());
                return Ok(self.blocks.get_mut(&index).ok_or_else(orphan)?.extend(&event["delta"]));
            }
            "message_delta" => {
                self.count(&event["usage"]);
                self.end = match filled(&event["delta"]["stop_reason"]) {
                    None => self.end,
                    Some("end_turn" | "stop_sequence" | "tool_use") => Some(End::Finished),
                    Some("max_tokens" | "model_context_window_exceeded") => Some(End::CutOff),
                    Some("refusal") => {
                        return Err(Failure::Declined(refusal(&event["delta"]["stop_details"])));
                    }
                    // Such as `schema_enforcement_failed`, after which no call of the reply may run.
                    Some(reason) => {
                        return Err(Failure::Broken(format!("the endpoint ended it with `{reason}`")));
                    }
                };
            }
            _ if !event["error"].is_null() => return Err(Failure::Broken(message_of(&event))),
            _ => {}
        }
        Ok(0)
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
        let counts = self.counts();
        let (mut text, mut tool_calls, mut blocks, mut has_thinking) =
            (String::new(), Vec::new(), Vec::new(), false);
        for Block { fields, input } in self.blocks.into_values() {
            let mut block = Value::Object(fields);
            match block["type"].as_str().unwrap_or_default() {
                "text" => {
                    let part = block["text"].as_str().unwrap_or_default();
                    text.push_str(part);
                    if part.trim().is_empty() {
                        continue;
                    }
                }
                "tool_use" => {
                    let input = if input.is_empty() { block["input"].to_string() } else { input };
                    let call = ToolCall::new(
                        filled(&block["id"]),
                        block["name"].as_str().unwrap_or_default(),
                        &input,
                    );
                    (block["id"], block["input"]) = (call.id.as_str().into(), call.argument_object());
                    tool_calls.push(call);
                }
                "thinking" | "redacted_thinking" => has_thinking = true,
                _ => continue,
            }
            blocks.push(block);
        }
        let blocks = if has_thinking { blocks } else { Vec::new() };
        Draft { text, tool_calls, reasoning: Reasoning { blocks, ..Reasoning::default() }, counts }
    }
}

impl Blocks {
    /// Later counts are running totals, and may leave some out.
    fn count(&mut self, usage: &Value) {
        let given = usage.as_object().into_iter().flatten().filter(|(_, tokens)| tokens.is_u64());
        self.usage.extend(given.map(|(name, tokens)| (name.clone(), tokens.clone())));
    }

    fn counts(&self) -> Counts {
        let tokens = |name: &str| self.usage.get(name).and_then(Value::as_u64);
        let cache_read = tokens("cache_read_input_tokens").unwrap_or(0);
        let cache_write = tokens("cache_creation_input_tokens").unwrap_or(0);
        Counts {
            // This API leaves cached tokens out of its input count.
            input: tokens("input_tokens")
                .map(|fresh| fresh.saturating_add(cache_read).saturating_add(cache_write)),
            output: tokens("output_tokens").filter(|_| self.end.is_some()),
            cache_read,
            cache_write,
            dollars: None,
        }
    }
}

fn refusal(details: &Value) -> String {
    let mut words = "the model declined to answer".to_owned();
    if let Some(category) = filled(&details["category"]) {
        words += &format!(" ({category})");
    }
    if let Some(explanation) = filled(&details["explanation"]) {
        words += &format!(": {explanation}");
    }
    words
}

impl Block {
    fn extend(&mut self, delta: &Value) -> usize {
        let json = delta["partial_json"].as_str().unwrap_or_default();
        self.input.push_str(json);
        let pieces = ["text", "thinking", "signature"]
            .into_iter()
            .filter_map(|name| Some((name, delta[name].as_str()?)));
        json.len()
            + pieces
                .map(|(name, piece)| append(self.fields.entry(name).or_insert(Value::Null), piece))
                .sum::<usize>()
    }
}
