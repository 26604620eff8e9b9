//! The agent loop: ask the model, run the tools that it calls, and give it their results, until it stops.
//! It knows no project. Internal: this API may change in any release.
//!
//! A [`Tool`] is a type that holds a call's arguments. A [`Registry`] lists the tools on offer, and an [`Agent`] runs
//! a conversation with them. The conversation only grows at its end, until [`compact`] must shorten it.

mod agent;
mod compaction;
pub mod limits;
mod progress;
mod registry;
mod tool;

pub use agent::{Agent, AgentEvent, Stop};
pub use compaction::{Compaction, compact};
pub use registry::Registry;
pub use tool::{Call, Output, Tool, ToolError, ToolResult};
