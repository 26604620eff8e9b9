//! All that a chat remembers, in the form that its caller stores.

use std::collections::BTreeMap;

use frontagent_llm::{Message, Secrets};
use frontagent_text::without_bom;
use serde::{Deserialize, Serialize};

use crate::Error;

const FORMAT_VERSION: u64 = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    version: u64,
    pub(super) messages: Vec<Message>,
    /// The hash of each file that the model has read whole, by its path.
    pub(super) seen: BTreeMap<String, String>,
    /// Those that changed files and still stand, oldest first.
    pub runs: Vec<String>,
    /// As Markdown: the files that were last written, or the last code in an answer.
    pub last_code: Option<String>,
}

impl Default for Conversation {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            messages: Vec::new(),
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
