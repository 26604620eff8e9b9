//! Bounds of `mcp-shell`.

use std::time::Duration;

/// Time that a command may take, unless `timeout` says otherwise.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// Bytes in a command. The system takes little more as one argument.
pub(crate) const MAX_COMMAND_BYTES: usize = 120_000;
/// Time that the policy has to read a command.
pub(crate) const POLICY_TIMEOUT: Duration = Duration::from_secs(5);
/// Silence after which a background command with no `waitFor` and no URL is taken to be ready.
pub(crate) const QUIET_IS_READY: Duration = Duration::from_secs(2);
/// The same for one that is named like a dev server and doesn't listen yet.
pub(crate) const QUIET_SERVER_IS_READY: Duration = Duration::from_secs(20);
/// Silence at a prompt after which a terminal is taken to wait for input.
pub(crate) const QUIET_IS_PROMPT: Duration = Duration::from_millis(700);
/// Time that `write_input` waits for the next prompt or the command's end.
pub(crate) const MAX_INPUT_WAIT: Duration = Duration::from_secs(10);
/// Bytes of one command's log that are kept. Past it, the oldest half goes.
pub(crate) const MAX_LOG_BYTES: usize = 32 * 1024 * 1024;
/// Characters in one line of a log. A longer line wraps.
pub(crate) const MAX_LINE_CHARS: usize = 16_384;
/// Commands running at once.
pub(crate) const MAX_RUNNING_JOBS: usize = 64;
/// Finished commands whose logs can still be read.
pub(crate) const MAX_FINISHED_JOBS: usize = 50;
/// Bytes in all of those logs. The oldest go first.
pub(crate) const MAX_FINISHED_BYTES: usize = 128 * 1024 * 1024;
/// MiB of memory for a sandboxed command, unless `--memory` says otherwise.
pub(crate) const DEFAULT_SANDBOX_MIB: u64 = 4_096;
/// Processes and threads for a sandboxed command, unless `--max-processes` says otherwise.
pub(crate) const DEFAULT_SANDBOX_PROCESSES: u64 = 1_024;
/// Time for which an E2B sandbox outlives a server that was killed.
pub(crate) const E2B_LEASE: Duration = Duration::from_secs(180);
/// Time for E2B to answer a request.
pub(crate) const E2B_TIMEOUT: Duration = Duration::from_secs(60);
/// Bytes of the project that go to E2B at once, and of changes or packages that come back.
pub(crate) const MAX_E2B_COPY_BYTES: u64 = 1024 * 1024 * 1024;
/// Time between looks for changed files while a background command runs in E2B.
pub(crate) const E2B_WATCH_PERIOD: Duration = Duration::from_millis(300);
