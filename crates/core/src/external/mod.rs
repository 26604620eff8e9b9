//! Tools from outside: those of the user's own MCP servers, and those of the caller.

mod connection;
mod servers;
mod tool;

pub use self::connection::{ToolServer, Transport};
pub use self::servers::ToolServers;
pub use self::tool::{ExternalTool, ToolAnswer};
