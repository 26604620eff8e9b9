//! A tool's description and its reply.

use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::schema::plain_schema;

/// The `_meta` key under which a result carries its typed twin.
pub const RESULT_KEY: &str = "frontagent/result";

/// The arguments of one tool. The type's doc comment is the description that a model reads.
pub trait ToolCall: Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    const EFFECT: Effect;
    type Output: Serialize + DeserializeOwned + Send;
}

/// A tool of the file, shell or web server.
pub trait ServerTool: ToolCall {
    const SERVER: crate::client::Server;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    ReadOnly,
    Additive,
    Destructive,
}

pub(crate) fn describe<T: ToolCall>() -> Tool {
    let mut schema = plain_schema::<T>();
    let description = schema.shift_remove("description");
    let description = description.as_ref().and_then(Value::as_str).unwrap_or_default().replace('\n', " ");
    let annotations = ToolAnnotations::new()
        .read_only(T::EFFECT == Effect::ReadOnly)
        .destructive(T::EFFECT == Effect::Destructive);
    Tool::new(T::NAME, description, schema).with_annotations(annotations)
}

/// An error's text goes to the model, so it says what to do next.
pub type Outcome<T> = anyhow::Result<Reply<T>>;

/// Text for a model, and its typed twin for a program.
pub struct Reply<T> {
    pub(crate) text: String,
    pub(crate) typed: T,
    /// Each one's media type and base64.
    pub(crate) images: Vec<(&'static str, String)>,
    pub(crate) failed: bool,
}

impl<T> Reply<T> {
    pub fn new(text: impl Into<String>, typed: T) -> Self {
        Self { text: text.into(), typed, images: Vec::new(), failed: false }
    }

    pub fn with_image(mut self, media_type: &'static str, base64: String) -> Self {
        self.images.push((media_type, base64));
        self
    }

    /// In base64.
    pub fn into_first_image(self) -> Option<String> {
        self.images.into_iter().next().map(|(_, base64)| base64)
    }

    /// Puts a line before the text.
    pub fn after(self, notice: Option<String>) -> Self {
        Self { text: notice.map(|notice| notice + "\n").unwrap_or_default() + &self.text, ..self }
    }

    /// Marks a failure that still has a typed result, such as a command's exit code.
    pub fn failed_if(self, failed: bool) -> Self {
        Self { failed, ..self }
    }
}

macro_rules! tools {
    ($server:ident: $($call:ty: $name:literal, $effect:ident -> $output:ty;)*) => {
        /// What `tools/list` gives, for the docs.
        pub fn catalogue() -> Vec<serde_json::Value> {
            let tools = [$($crate::tool::describe::<$call>()),*];
            tools.iter().filter_map(|tool| serde_json::to_value(tool).ok()).collect()
        }
    $(
        impl $crate::ServerTool for $call {
            const SERVER: $crate::client::Server = $crate::client::Server::$server;
        }
        impl $crate::ToolCall for $call {
            const NAME: &'static str = $name;
            const EFFECT: $crate::Effect = $crate::Effect::$effect;
            type Output = $output;
        }
    )*};
}
pub(crate) use tools;
