use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    System(String),
    User(String),
    /// Each picture is a PNG in base64.
    UserWithImages {
        text: String,
        pngs: Vec<String>,
    },
    Assistant(String),
}

impl Message {
    pub fn text(&self) -> &str {
        let (Self::System(text)
        | Self::User(text)
        | Self::UserWithImages { text, .. }
        | Self::Assistant(text)) = self;
        text
    }
}

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Sent as `X-Frontagent-Purpose`.
    pub purpose: &'static str,
    /// Sent as `X-Frontagent-Step`.
    pub step: Option<String>,
    pub messages: Vec<Message>,
    /// A JSON Schema that the reply is held to, where the endpoint can do that.
    pub schema: Option<serde_json::Value>,
    /// Used if the settings name none.
    pub temperature: Option<f64>,
    /// Used if the settings name none.
    pub max_tokens: Option<u32>,
    /// A ceiling on the reply that wins over a larger setting.
    pub token_cap: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Reply {
    /// Without the model's thinking.
    pub text: String,
    /// The model was stopped before it had finished, by a token limit or a filter.
    pub cut_off: bool,
    pub usage: Usage,
}

/// Tokens spent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Usage {
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// An endpoint gave no counts, so some are guessed from the length of the text.
    pub estimated: bool,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.estimated |= other.estimated;
    }
}

/// On the high side for English, and about right for code and Chinese.
pub fn estimate_tokens(text: &str) -> usize {
    text.len().div_ceil(3)
}
