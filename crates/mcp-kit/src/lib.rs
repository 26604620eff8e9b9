//! What FrontAgent's MCP servers and their client share. Internal: this API may change in any release.
//!
//! A tool is its argument type ([`ToolCall`]). A server pairs each with a handler in a [`Toolbox`],
//! and core sends the same types, so the two sides can't drift apart.

mod backpressure;
mod call;
pub mod client;
pub mod edit;
pub mod file;
pub mod generated;
pub mod inspection;
pub mod leftovers;
mod lifeline;
pub mod limits;
pub mod masking;
pub mod monorepo;
mod patch;
pub mod root;
pub mod schema;
mod server;
pub mod shell;
pub mod shell_syntax;
pub mod survey;
mod tool;
pub mod web;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use call::Call;
pub use frontagent_platform as platform;
pub use server::{Toolbox, run_server};
pub use tool::{Effect, Outcome, RESULT_KEY, Reply, ServerTool, ToolCall};

/// One call's panic must not fail every later call.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
