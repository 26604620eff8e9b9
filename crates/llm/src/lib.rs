//! One interface to models that chat, embed, rerank and make images. Internal: this API may change in any release.
//!
//! A [`Client`] streams a [`Request`] and returns a whole [`Reply`] or an error, never a part of one.
//! What each provider's wire format looks like stays in this crate.

mod call;
pub mod catalogue;
mod client;
mod effort;
mod error;
mod fallback;
mod http;
pub mod images;
pub mod limits;
pub mod ollama;
pub mod provider;
pub mod purpose;
mod reply;
mod request;
pub mod retrieval;
mod retry;
pub mod service;
mod settings;
mod signed;
pub mod structured;
mod tools;
mod tuning;
mod wire;

pub use client::Client;
pub use effort::Effort;
pub use error::{ModelError, without_secrets};
pub use http::root_cause;
pub use provider::Provider;
pub use reply::{Reasoning, Reply, Streamed, Usage};
pub use request::{BYTES_PER_TOKEN, Message, Request, estimate_tokens};
pub use settings::{ApiKey, ModelSettings};
pub use tools::{Tool, ToolCall};
