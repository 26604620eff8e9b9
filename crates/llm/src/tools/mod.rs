//! Tools that a model may call.

mod schema;
pub(crate) mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::structured::{arguments_schema, normalised, whole_value};
use crate::{Message, estimate_tokens};

#[derive(Debug, Clone, PartialEq)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    /// As the model wrote it, so perhaps no tool's.
    pub name: String,
    /// An object. If the model wrote no JSON, the string that it wrote, which the caller answers with an error.
    pub arguments: Value,
}

impl Tool {
    /// `T` holds its arguments, and the doc comment of `T` is its description.
    pub fn of<T: JsonSchema>(name: &str) -> Self {
        let mut parameters = arguments_schema::<T>();
        let comment = parameters.as_object_mut().and_then(|keywords| keywords.shift_remove("description"));
        let description = comment.as_ref().and_then(Value::as_str).unwrap_or_default().replace('\n', " ");
        Self { name: name.to_owned(), description, parameters }
    }

    pub fn tokens(&self) -> usize {
        estimate_tokens(&format!("{}{}{}", self.name, self.description, self.parameters))
    }

    pub(crate) fn with_plain_schema(&self) -> Self {
        Self { parameters: schema::as_one_object(&self.parameters), ..self.clone() }
    }
}

impl ToolCall {
    pub(crate) fn new(id: Option<&str>, name: &str, arguments: &str) -> Self {
        let arguments = match arguments.trim() {
            "" | "null" => json!({}),
            written => whole_value(written).unwrap_or_else(|| written.into()),
        };
        let invented = || format!("call_{:016x}", fastrand::u64(..));
        Self { id: id.map_or_else(invented, str::to_owned), name: name.to_owned(), arguments }
    }

    pub(crate) fn fitted_to(self, tools: &[Tool]) -> Self {
        match tools.iter().find(|tool| tool.name == self.name) {
            Some(tool) => Self { arguments: normalised(self.arguments, &tool.parameters), ..self },
            None => self,
        }
    }

    /// Providers refuse a history in which arguments are anything else.
    pub(crate) fn argument_object(&self) -> Value {
        if self.arguments.is_object() { self.arguments.clone() } else { json!({}) }
    }
}

/// The messages with each call's result right after its turn, as every provider demands. A call that was never
/// answered gets an error, and a result whose call was trimmed away becomes plain text.
pub(crate) fn paired(messages: &[Message]) -> Vec<Message> {
    let mut sent = Vec::with_capacity(messages.len());
    let is_reply =
        |message: &Message| matches!(message, Message::Assistant(_) | Message::AssistantTurn { .. });
    for round in messages.chunk_by(|_, next| !is_reply(next)) {
        let mut rest: Vec<_> = round.iter().collect();
        if let Some(turn @ Message::AssistantTurn { tool_calls, .. }) = round.first() {
            sent.push(turn.clone());
            rest.remove(0);
            for call in tool_calls {
                let answers = |message: &&Message| matches!(message, Message::ToolResult { call_id, .. } if *call_id == call.id);
                sent.push(
                    rest.iter()
                        .position(answers)
                        .map_or_else(|| unanswered(call), |at| rest.remove(at).clone()),
                );
            }
        }
        sent.extend(rest.into_iter().map(|message| match message {
            Message::ToolResult { text, .. } => {
                Message::User(format!("The result of an earlier tool call:\n{text}"))
            }
            other => other.clone(),
        }));
    }
    sent
}

fn unanswered(call: &ToolCall) -> Message {
    let text = "This call was interrupted, and has no result.".to_owned();
    Message::ToolResult { call_id: call.id.clone(), text, is_error: true, images: Vec::new() }
}

/// Takes from the tools' results each image that `must_go`, from the newest to the oldest. Says whether any went.
pub(crate) fn leave_out_images(
    messages: &mut [Message],
    why: &str,
    mut must_go: impl FnMut(&str) -> bool,
) -> bool {
    let mut has_any_gone = false;
    for message in messages.iter_mut().rev() {
        let Message::ToolResult { text, images, .. } = message else { continue };
        if images.extract_if(.., |image| must_go(image)).count() > 0 {
            text.push_str(&format!("\n[An image is left out, as {why}.]"));
            has_any_gone = true;
        }
    }
    has_any_gone
}
