//! What is asked of a model.

use serde::{Deserialize, Serialize};

use crate::{ModelSettings, Reasoning, Tool, ToolCall, purpose};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Message {
    System(String),
    User(String),
    /// Each is a PNG, JPEG, GIF or WebP in base64.
    UserWithImages {
        text: String,
        images: Vec<String>,
    },
    Assistant(String),
    /// A whole reply, from [`crate::Reply::into_message`]. A conversation with tools must send these back.
    AssistantTurn {
        text: String,
        tool_calls: Vec<ToolCall>,
        reasoning: Box<Reasoning>,
    },
    ToolResult {
        call_id: String,
        text: String,
        is_error: bool,
        /// As in `UserWithImages`. A model that can't see is told that they were left out.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        images: Vec<String>,
    },
}

impl Message {
    /// Each image is in base64.
    pub fn from_user(text: String, images: Vec<String>) -> Self {
        if images.is_empty() { Self::User(text) } else { Self::UserWithImages { text, images } }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::System(text) | Self::User(text) | Self::Assistant(text) => text,
            Self::UserWithImages { text, .. } | Self::AssistantTurn { text, .. } => text,
            Self::ToolResult { text, .. } => text,
        }
    }

    pub fn images(&self) -> &[String] {
        match self {
            Self::UserWithImages { images, .. } | Self::ToolResult { images, .. } => images,
            _ => &[],
        }
    }

    /// An estimate, which leaves out images.
    pub fn tokens(&self) -> usize {
        let calls = if let Self::AssistantTurn { tool_calls, .. } = self { &tool_calls[..] } else { &[] };
        let calls = calls.iter().map(|call| estimate_tokens(&format!("{}{}", call.name, call.arguments)));
        estimate_tokens(self.text()) + calls.sum::<usize>()
    }

    pub fn text_mut(&mut self) -> &mut String {
        match self {
            Self::System(text) | Self::User(text) | Self::Assistant(text) => text,
            Self::UserWithImages { text, .. } | Self::AssistantTurn { text, .. } => text,
            Self::ToolResult { text, .. } => text,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Chooses the model, and is sent as `X-Frontagent-Purpose`.
    pub purpose: &'static str,
    /// Wins over the model that the settings have for the purpose.
    pub model: Option<String>,
    /// Sent as `X-Frontagent-Step`.
    pub step: Option<String>,
    pub messages: Vec<Message>,
    /// A JSON Schema that the reply is held to. An endpoint that can't do that gets it in the prompt.
    pub schema: Option<serde_json::Value>,
    /// An endpoint without native tools gets them in the prompt.
    pub tools: Vec<Tool>,
    /// Wins over the settings.
    pub thinking: Option<bool>,
    /// Used if the settings name none.
    pub temperature: Option<f64>,
    /// Used if the settings name none.
    pub max_tokens: Option<u32>,
    /// A ceiling on the reply that wins over a larger setting.
    pub token_cap: Option<u32>,
    /// How many replies to the same question have been refused.
    pub attempt: usize,
}

impl Request {
    /// An estimate for its messages and tools.
    pub fn tokens(&self) -> usize {
        self.messages.iter().map(Message::tokens).chain(self.tools.iter().map(Tool::tokens)).sum()
    }

    pub(crate) fn model<'a>(&'a self, settings: &'a ModelSettings) -> &'a str {
        self.model.as_deref().unwrap_or_else(|| purpose::model(settings, self.purpose))
    }

    /// Whether the user shows any. A request can do without those of tools.
    pub(crate) fn has_images(&self) -> bool {
        let shows = |message: &Message| matches!(message, Message::UserWithImages { images, .. } if !images.is_empty());
        self.messages.iter().any(shows)
    }
}

/// On the high side for English, and about right for code and Chinese.
pub const BYTES_PER_TOKEN: usize = 3;

pub fn estimate_tokens(text: &str) -> usize {
    text.len().div_ceil(BYTES_PER_TOKEN)
}
