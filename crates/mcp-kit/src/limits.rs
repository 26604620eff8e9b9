//! Bounds that all three servers share.

use std::time::Duration;

/// Bytes of text in one tool result. Longer text is cut, and says how to get the rest.
pub const MAX_RESULT_BYTES: usize = 50_000;
/// Bytes of a file, listing or log in one page of a result.
pub const PAGE_BYTES: usize = 40_000;
/// Time that a process has to end after SIGTERM, before SIGKILL.
pub const TERMINATION_GRACE: Duration = Duration::from_secs(2);
/// Time that a server has to start, and to clean up and exit.
pub const SERVER_GRACE: Duration = Duration::from_secs(15);
