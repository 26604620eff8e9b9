//! What the user can be asked, and what they can answer.

use std::pin::Pin;

use serde::{Deserialize, Serialize};

/// The `rule` of an [`ApprovalRequest::Change`] that would make a check say less, as by skipping a test.
pub const WEAKER_CHECKS: &str = "weaker checks";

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
    /// A change under the spec's `require_approval`, whose pattern is `rule`, or one that bears on the checks.
    #[non_exhaustive]
    Change { path: String, rule: String, reason: Option<String>, diff: String },
    /// In a chat, any other change. `action` is such as `Create src/Cart.tsx`.
    #[non_exhaustive]
    Edit { action: String, diff: String },
    /// A call to one of the user's own MCP servers that no approved plan had.
    #[non_exhaustive]
    Tool { tool: String, arguments: serde_json::Value },
    /// The user's own unpushed commits, which a push would publish. Each is its short id and its subject.
    #[non_exhaustive]
    Publish { commits: Vec<String> },
    /// Requests that write, such as `DELETE /api/cart`, which a model's acceptance step needs to send.
    #[non_exhaustive]
    Write { requests: Vec<String> },
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Decision {
    Approved,
    /// And for the rest of this run or chat: every command, every edit, every write, that tool, or every change under the same rule.
    Always,
    Declined,
    /// Declined, with what to do instead. The model reads it, and goes on.
    Redirected(String),
    /// Nobody could be asked. The text says how to approve in advance.
    Unanswered(String),
}
