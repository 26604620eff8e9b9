//! What FrontAgent's MCP servers and their client share. Internal: this API may change in any release.
//!
//! A tool is its argument type ([`ToolCall`]). A server pairs each with a handler in a [`Toolbox`],
//! and core sends the same types, so the two sides can't drift apart.

pub mod client;
pub mod edit;
pub mod file;
pub mod limits;
mod patch;
pub mod platform;
mod schema;
mod server;
pub mod shell;
pub mod text;
mod tool;
pub mod web;

pub use server::{Call, Toolbox, run_server};
pub use tool::{Effect, RESULT_KEY, Reply, ToolCall};
