//! Reading the events of a Responses stream.

use serde_json::Value;

use crate::error::Failure;
use crate::http::message_of;
use crate::wire::{Counts, Draft, End, Reader, filled};
use crate::{Reasoning, ToolCall};

/// Words in the code of a failure that the same request would meet again.
const LASTING_ERRORS: [&str; 8] =
    ["invalid", "context_length", "quota", "authentication", "permission", "policy", "image", "not_found"];

#[derive(Default)]
pub(in crate::wire) struct Items {
    text: String,
    thinking: String,
    refusal: String,
    /// Those that are done. Only then is a reasoning item's encrypted content whole.
    items: Vec<Value>,
    usage: Value,
    end: Option<End>,
}

impl Reader for Items {
    fn read(&mut self, mut event: Value) -> Result<usize, Failure> {
        let delta = event["delta"].as_str().unwrap_or_default();
        let written = delta.len();
        match event["type"].as_str().unwrap_or_default() {
            "response.output_text.delta" => self.text.push_str(delta),
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                self.thinking.push_str(delta)
            }
            "response.refusal.delta" => self.refusal.push_str(delta),
            "response.reasoning_summary_part.added" if !self.thinking.is_empty() => {
                self.thinking.push_str("\n\n")
            }
            "response.output_item.added" if event["item"]["type"] == "message" && !self.text.is_empty() => {
                self.text.push_str("\n\n");
            }
            "response.output_item.done" => self.items.push(event["item"].take()),
            "response.completed" | "response.incomplete" => self.finish(event["response"].take())?,
            "response.failed" => {
                self.usage = event["response"]["usage"].take();
                return Err(failure(&event["response"]["error"]));
            }
            "error" => return Err(failure(event.get("error").unwrap_or(&event))),
            _ if !event["error"].is_null() => return Err(failure(&event["error"])),
            _ => {}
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
        let Self { mut text, mut items, usage, .. } = *self;
        let mut tool_calls = Vec::new();
        for item in items.iter().filter(|item| item["type"] == "function_call") {
            let name = item["name"].as_str().unwrap_or_default();
            let arguments = item["arguments"].as_str().unwrap_or_default();
            tool_calls.push(ToolCall::new(filled(&item["call_id"]), name, arguments));
        }
        if text.is_empty() {
            let messages = items.iter().filter(|item| item["type"] == "message");
            let parts = messages.filter_map(|message| message["content"].as_array()).flatten();
            text = parts.filter_map(|part| part["text"].as_str()).collect();
        }
        // Without its content, a reasoning item is only the id of something that was never stored.
        if items
            .iter()
            .any(|item| item["type"] == "reasoning" && filled(&item["encrypted_content"]).is_none())
        {
            items.clear();
        }
        let details = &usage["input_tokens_details"];
        let counts = Counts {
            input: usage["input_tokens"].as_u64(),
            output: usage["output_tokens"].as_u64(),
            cache_read: details["cached_tokens"].as_u64().unwrap_or(0),
            cache_write: details["cache_write_tokens"].as_u64().unwrap_or(0),
            dollars: None,
        };
        Draft { text, tool_calls, reasoning: Reasoning { items, ..Reasoning::default() }, counts }
    }
}

impl Items {
    fn finish(&mut self, mut response: Value) -> Result<(), Failure> {
        if !self.refusal.is_empty() {
            return Err(Failure::Declined(self.refusal.clone()));
        }
        self.end = match filled(&response["incomplete_details"]["reason"]) {
            None if response["status"] != "incomplete" => Some(End::Finished),
            Some("max_output_tokens") => Some(End::CutOff),
            Some("content_filter") => {
                return Err(Failure::Declined("its content filter stopped the reply".to_owned()));
            }
            reason => {
                return Err(Failure::Broken(format!(
                    "the endpoint ended it with `{}`",
                    reason.unwrap_or("incomplete")
                )));
            }
        };
        self.usage = response["usage"].take();
        // Some gateways send the items only here.
        if self.items.is_empty()
            && let Value::Array(items) = response["output"].take()
        {
            self.items = items;
        }
        Ok(())
    }
}

fn failure(error: &Value) -> Failure {
    let message = message_of(error);
    match filled(&error["code"]) {
        Some(code) if LASTING_ERRORS.iter().any(|word| code.contains(word)) => {
            Failure::Status { code: 400, message, retry_after: None }
        }
        _ => Failure::Broken(message),
    }
}
