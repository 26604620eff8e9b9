//! Bounds on other processes.

use std::time::Duration;

/// Time that a process has to end after SIGTERM, before SIGKILL.
pub(crate) const TERMINATION_GRACE: Duration = Duration::from_secs(2);
/// Time that the user's login shell has to tell its `PATH`.
pub(crate) const LOGIN_SHELL_TIMEOUT: Duration = Duration::from_secs(5);
