//! One interface to chat models. Internal: this API may change in any release.
//!
//! A [`Client`] streams a [`Request`] and returns a whole [`Reply`] or an error, never a part of one.
//! What each provider's wire format looks like stays in this crate.

mod client;
mod error;
pub mod limits;
pub mod ollama;
mod openai;
mod request;
mod settings;
pub mod structured;

pub use client::Client;
pub use error::ModelError;
pub use request::{Message, Reply, Request, Usage, estimate_tokens};
pub use settings::{ApiKey, ModelSettings};
