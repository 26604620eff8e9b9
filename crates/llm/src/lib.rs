//! One interface to models that chat, embed, rerank and make images. Internal: this API may change in any release.
//!
//! A [`Client`] streams a [`Request`] and returns a whole [`Reply`] or an error, never a part of one.
//! A [`Model`] adds what one piece of work needs: secrets are hidden, and tokens are counted against a budget.
//! [`ask_for`] asks until a reply is of a given type.
//! What each provider's wire format looks like stays in this crate.

mod ask;
mod budget;
mod call;
pub mod catalogue;
mod client;
mod effort;
mod error;
mod fallback;
mod http;
pub mod images;
pub mod limits;
mod model;
pub mod ollama;
pub mod provider;
pub mod purpose;
mod reply;
mod request;
pub mod retrieval;
mod retry;
mod secrets;
pub mod service;
mod settings;
mod signed;
pub mod structured;
mod tools;
mod tuning;
mod wire;

pub use ask::{Ask, AskError, ask_for};
pub use budget::TokenBudget;
pub use client::Client;
pub use effort::Effort;
pub use error::{ModelError, without_secrets};
pub use http::root_cause;
pub use model::{Meter, Model, ModelEvent};
pub use provider::Provider;
pub use reply::{Reasoning, Reply, Streamed, Usage};
pub use request::{BYTES_PER_TOKEN, Message, Request, estimate_tokens};
pub use secrets::Secrets;
pub use settings::{ApiKey, ModelSettings};
pub use tools::{Tool, ToolCall};

/// No holder of these locks leaves their data half changed, so a panic elsewhere doesn't spoil it.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
