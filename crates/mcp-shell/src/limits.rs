//! Bounds of `mcp-shell`.

use std::time::Duration;

/// Time that a command may take, unless `timeout` says otherwise.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// Silence after which a background command with no `waitFor` and no URL is taken to be ready.
pub(crate) const QUIET_IS_READY: Duration = Duration::from_secs(2);
/// Bytes of one command's log that are kept. Past it, the oldest half goes.
pub(crate) const MAX_LOG_BYTES: usize = 32 * 1024 * 1024;
/// Characters in one line of a log. A longer line wraps.
pub(crate) const MAX_LINE_CHARS: usize = 16_384;
/// Commands running at once.
pub(crate) const MAX_RUNNING_JOBS: usize = 64;
/// Finished commands whose logs can still be read.
pub(crate) const MAX_FINISHED_JOBS: usize = 50;
