//! Tool calls as text, for a model without native ones. The tags are those that most open models know.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::structured::leading_value;
use crate::{Message, Tool, ToolCall};

const OPEN: &str = "<tool_call>";
const CLOSE: &str = "</tool_call>";

pub(crate) fn instructions(tools: &[Tool]) -> String {
    format!(
        "{}{}",
        include_str!("text.md"),
        tools.iter().map(|tool| entry(&tool.with_plain_schema())).collect::<Vec<_>>().join("\n")
    )
}

/// A list, because a small model that is shown a JSON Schema sends the schema as its arguments.
fn entry(Tool { name, description, parameters }: &Tool) -> String {
    let argument = |(name, schema): (&String, &Value)| {
        let is_required = parameters["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        let mut shape = schema.as_object().cloned().unwrap_or_default();
        let meaning =
            shape.shift_remove("description").and_then(|text| Some(format!(": {}", text.as_str()?)));
        let shape = match schema["type"].as_str() {
            Some(kind) if shape.len() == 1 => kind.to_owned(),
            _ => Value::Object(shape).to_string(),
        };
        format!(
            "\n  - argument \"{name}\" ({shape}{}){}",
            if is_required { "" } else { ", optional" },
            meaning.unwrap_or_default()
        )
    };
    let arguments: String =
        parameters["properties"].as_object().into_iter().flatten().map(argument).collect();
    format!("- {name}: {description}{arguments}")
}

/// The conversation with its calls and results as plain turns.
pub(crate) fn spelled_out(messages: Vec<Message>) -> Vec<Message> {
    let (mut plain, mut names, mut after_result) = (Vec::<Message>::new(), HashMap::new(), false);
    for message in messages {
        let is_result = matches!(message, Message::ToolResult { .. });
        let mut images = Vec::new();
        let message = match message {
            Message::AssistantTurn { mut text, tool_calls, .. } => {
                for ToolCall { id, name, arguments } in tool_calls {
                    text.push_str(&format!(
                        "\n{OPEN}{}{CLOSE}",
                        json!({ "name": name, "arguments": arguments })
                    ));
                    names.insert(id, name);
                }
                Message::Assistant(text.trim_start().to_owned())
            }
            Message::ToolResult { call_id, text, is_error, images: shown } => {
                images = shown;
                let (name, failed) =
                    (names.remove(&call_id).unwrap_or_default(), if is_error { " failed" } else { "" });
                Message::User(format!("<tool_result name=\"{name}\"{failed}>\n{text}\n</tool_result>"))
            }
            other => other,
        };
        match (plain.last_mut(), message) {
            // Some chat templates insist that the roles alternate.
            (Some(results), Message::User(text)) if after_result => {
                results.text_mut().push_str(&format!("\n{text}"))
            }
            (_, message) => plain.push(message),
        }
        if let Some(results) = plain.last_mut()
            && !images.is_empty()
        {
            let images = [results.images(), &images].concat();
            *results = Message::UserWithImages { text: results.text().to_owned(), images };
        }
        after_result = is_result;
    }
    plain
}

/// The start of `text` that can't be a part of a call, whatever follows.
pub(crate) fn before_calls(text: &str) -> &str {
    let opens = |at: &usize| text[*at..].starts_with(OPEN) || OPEN.starts_with(&text[*at..]);
    &text[..text.match_indices('<').map(|(at, _)| at).find(opens).unwrap_or(text.len())]
}

/// The prose before the calls, and the calls. What a model writes after them is its guess at their results.
pub(crate) fn read(reply: &str) -> (String, Vec<ToolCall>) {
    let (mut prose, mut calls, mut rest) = (reply, Vec::new(), reply);
    while let Some((before, after)) = rest.split_once(OPEN) {
        if !calls.is_empty() && before.contains("<tool_result") {
            break;
        }
        let after = after.trim_start().trim_start_matches("```json").trim_start();
        if !after.starts_with('{') {
            rest = after;
            continue;
        }
        if calls.is_empty() {
            prose = reply[..reply.len() - rest.len() + before.len()].trim_end();
        }
        // The JSON says where it ends, since a string in it may hold the closing tag.
        let (length, call) = match leading_value(after) {
            Some((length, Ok(call))) => {
                let arguments = call.get("arguments").unwrap_or(&call["parameters"]);
                let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
                (length, ToolCall::new(None, call["name"].as_str().unwrap_or_default(), &arguments))
            }
            _ => {
                let written = after.split_once(CLOSE).map_or(after, |(written, _)| written);
                (written.len(), ToolCall::new(None, "", written))
            }
        };
        calls.push(call);
        rest = &after[length..];
    }
    (prose.to_owned(), calls)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(reply: &str, prose: &str, expected: Value) {
        let (text, calls) = read(reply);
        let calls: Value = calls.into_iter().map(|call| json!([call.name, call.arguments])).collect();
        assert_eq!((text.as_str(), calls), (prose, expected));
    }

    #[test]
    fn calls_are_read_as_models_write_them() {
        check("Use <tool_call> tags.", "Use <tool_call> tags.", json!([]));
        check(
            r#"<tool_call>{"name":"ls","arguments":"{\"all\":true}"}"#,
            "",
            json!([["ls", { "all": true }]]),
        );
        check("Looking.\n<tool_call>\n{'name': 'ls'}", "Looking.", json!([["ls", {}]]));
        check(
            r#"<tool_call>{"name":"say","arguments":{"text":"</tool_call>"}}</tool_call><tool_call>{"name":"ls"}"#,
            "",
            json!([["say", { "text": "</tool_call>" }], ["ls", {}]]),
        );
        check("<tool_call>{\"name\": ls}</tool_call>", "", json!([["", "{\"name\": ls}"]]));
    }

    #[test]
    fn calls_that_follow_an_imagined_result_are_dropped() {
        let reply =
            r#"<tool_call>{"name":"ls"}</tool_call><tool_result>a</tool_result><tool_call>{"name":"rm"}"#;
        check(reply, "", json!([["ls", {}]]));
    }
}
