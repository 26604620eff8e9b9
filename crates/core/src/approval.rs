//! Asking the user, through the caller.

use std::pin::Pin;

use serde::{Deserialize, Serialize};

/// Answers for the user. A run puts one question at a time.
pub trait Approver: Send + Sync {
    fn decide<'a>(
        &'a self,
        request: &'a ApprovalRequest,
    ) -> Pin<Box<dyn Future<Output = Decision> + Send + 'a>>;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ApprovalRequest {
    /// The plan just announced, with its commands, and these commands that verify it.
    #[non_exhaustive]
    Plan { checks: Vec<String> },
    /// A command that the approved plan didn't have.
    #[non_exhaustive]
    Command { command: String },
    /// A change under the spec's `require_approval`.
    #[non_exhaustive]
    Change { path: String, reason: Option<String>, diff: String },
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Decision {
    Approved,
    Declined,
    /// Nobody could be asked. The text says how to approve in advance.
    Unanswered(String),
}
