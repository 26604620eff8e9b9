//! Bounds that all three servers share.

use std::time::Duration;

/// Bytes in one MCP message, which has room for the largest file that can be written. A longer request is refused as invalid.
pub const MAX_MCP_MESSAGE_BYTES: usize = 128 * 1024 * 1024;
/// Bytes that one edit may put in by `replaceAll`, with each replacement counted as 16 at least.
pub const MAX_REPLACED_BYTES: usize = 16 * 1024 * 1024;
/// Bytes of text in one tool result. Longer text is cut, and says how to get the rest.
pub const MAX_RESULT_BYTES: usize = 50_000;
/// Bytes of a file, listing, log or page snapshot in one result.
pub const PAGE_BYTES: usize = 40_000;
/// Calls that are running, or whose replies the client has yet to read. A server then reads no more until one is done.
pub const MAX_PENDING_CALLS: usize = 256;
/// Time between progress notifications.
pub const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);
/// Questions to the user that await an answer. An older one is asked again.
pub const MAX_OPEN_QUESTIONS: usize = 256;
/// Time that calls under way have to finish after stdin closes.
pub const CLOSING_GRACE: Duration = Duration::from_secs(1);
/// Time that a server has to start, and to clean up and exit.
pub const SERVER_GRACE: Duration = Duration::from_secs(15);
/// Time between the signs of life of a run's servers. It tells when they died, if they are killed too.
pub const HEARTBEAT: Duration = Duration::from_millis(250);
/// Depth of brackets, substitutions and inner shells to which the policy reads a command.
pub const MAX_NESTING: usize = 12;

/// Folders below the top of a monorepo in which a package is looked for.
pub const MAX_PACKAGE_DEPTH: usize = 6;
