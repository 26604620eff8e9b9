//! Bounds of the scratch copies and stored results that `verify` keeps.

use std::time::Duration;

/// Bytes in a file that is known by its content. A larger one is known by its size and time.
pub const MAX_HASHED_FILE_BYTES: u64 = 2 * 1024 * 1024;
/// Files that git ignores which go into a scratch copy, beside `.env*` and the installed packages.
pub const MAX_IGNORED_FILES: usize = 10_000;
/// Bytes of one project's stored results and screenshots. The oldest go first.
pub const MAX_STORED_BYTES: u64 = 512 * 1024 * 1024;
/// Time after which the copies and results of a project that is no longer verified are deleted.
pub const STORE_LIFETIME: Duration = Duration::from_secs(14 * 24 * 3_600);
/// Time for a command, unless its step says otherwise.
pub const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);
/// Time for the servers of a killed run to end, before the next run gives up.
pub const LEFTOVER_TIMEOUT: Duration = Duration::from_secs(30);
/// Bytes in a file that a model may be shown, other than the one that it changes.
pub const MAX_SHOWN_FILE_BYTES: u64 = 1024 * 1024;
/// Bytes of a failure that the user is shown. A model gets all of it.
pub const MAX_FAILURE_BYTES: usize = 3_000;
