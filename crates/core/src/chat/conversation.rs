//! All that a chat remembers, in the form that its caller stores.

use std::collections::BTreeMap;

use frontagent_llm::{Message, Secrets};
use frontagent_text::without_bom;
use serde::{Deserialize, Serialize};

use crate::{Error, Step};

const FORMAT_VERSION: u64 = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    version: u64,
    pub(super) messages: Vec<Message>,
    /// Each message as the user wrote it, without the files that came with it.
    #[serde(default)]
    pub(super) typed: Vec<String>,
    /// The hash of each file that the model has read whole, by its path.
    pub(super) seen: BTreeMap<String, String>,
    /// Those that changed files and still stand, oldest first.
    pub runs: Vec<String>,
    /// As Markdown: the files that were last written, or the last code in an answer.
    pub last_code: Option<String>,
}

/// One part of a conversation, as the user saw it.
pub enum Said<'a> {
    User(&'a str),
    Model(&'a str),
    Call { tool: &'a str, target: String, has_failed: bool },
}

impl Default for Conversation {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            messages: Vec::new(),
            typed: Vec::new(),
            seen: BTreeMap::new(),
            runs: Vec::new(),
            last_code: None,
        }
    }
}

impl Conversation {
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let damaged = |error| Error::Input(format!("it is damaged: {error}"));
        let json: serde_json::Value = serde_json::from_str(without_bom(text)).map_err(damaged)?;
        if json["version"].as_u64() > Some(FORMAT_VERSION) {
            return Err(Error::Input("it was made by a newer FrontAgent. Upgrade to open it".to_owned()));
        }
        Ok(Self { version: FORMAT_VERSION, ..serde_json::from_value(json).map_err(damaged)? })
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// Returns it in order, for a caller that shows it again.
    pub fn transcript(&self) -> Vec<Said<'_>> {
        let mut said = Vec::new();
        for (index, message) in self.messages.iter().enumerate() {
            match message {
                Message::User(text) | Message::UserWithImages { text, .. } => {
                    let typed = self.typed.iter().filter(|typed| text.ends_with(typed.trim_end()));
                    match typed.max_by_key(|typed| typed.len()) {
                        Some(typed) => said.push(Said::User(typed)),
                        None if text.starts_with('[') && text.ends_with(']') => {}
                        None => said.push(Said::User(text)),
                    }
                }
                Message::AssistantTurn { text, tool_calls, .. } => {
                    if !text.trim().is_empty() {
                        said.push(Said::Model(text));
                    }
                    for (call, result) in tool_calls.iter().zip(&self.messages[index + 1..]) {
                        let target = Step::new(&call.name, call.arguments.clone()).target().to_owned();
                        let has_failed = !matches!(result, Message::ToolResult { is_error: false, .. });
                        said.push(Said::Call { tool: &call.name, target, has_failed });
                    }
                }
                _ => {}
            }
        }
        said
    }

    /// What the model last said.
    pub fn last_answer(&self) -> Option<&str> {
        let is_answer = |message: &&Message| matches!(message, Message::AssistantTurn { text, .. } if !text.trim().is_empty());
        self.messages.iter().rfind(is_answer).map(Message::text)
    }

    pub(super) fn hide(&mut self, secrets: &Secrets) {
        for message in &mut self.messages {
            *message.text_mut() = secrets.hide(message.text());
        }
    }

    /// Tells the model of something that happened between turns.
    pub fn note(&mut self, news: &str) {
        self.messages.push(Message::User(format!("[{news}]")));
    }
}
