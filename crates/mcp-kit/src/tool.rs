//! A tool's description and its reply.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The `_meta` key under which a result carries its typed twin.
pub const RESULT_KEY: &str = "frontagent/result";

/// The arguments of one tool. The type's doc comment is the description that a model reads.
pub trait ToolCall: Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    const SERVER: crate::client::Server;
    const NAME: &'static str;
    const EFFECT: Effect;
    type Output: Serialize + DeserializeOwned + Send;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    ReadOnly,
    Additive,
    Destructive,
}

/// Text for a model, and its typed twin for a program.
pub struct Reply<T> {
    pub(crate) text: String,
    pub(crate) typed: T,
    pub(crate) png_base64: Option<String>,
    pub(crate) failed: bool,
}

impl<T> Reply<T> {
    pub fn new(text: impl Into<String>, typed: T) -> Self {
        Self { text: text.into(), typed, png_base64: None, failed: false }
    }

    pub fn with_png(self, base64: String) -> Self {
        Self { png_base64: Some(base64), ..self }
    }

    /// Marks a failure that still has a typed result, such as a command's exit code.
    pub fn failed_if(self, failed: bool) -> Self {
        Self { failed, ..self }
    }
}

macro_rules! tools {
    ($server:ident: $($call:ty: $name:literal, $effect:ident -> $output:ty;)*) => {$(
        impl $crate::ToolCall for $call {
            const SERVER: $crate::client::Server = $crate::client::Server::$server;
            const NAME: &'static str = $name;
            const EFFECT: $crate::Effect = $crate::Effect::$effect;
            type Output = $output;
        }
    )*};
}
pub(crate) use tools;
