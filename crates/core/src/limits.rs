//! Bounds of a run.

use std::time::Duration;

/// Requests for a plan, the first included, before its faults end the run.
pub(crate) const MAX_PLAN_ATTEMPTS: usize = 3;
/// Steps in a plan.
pub(crate) const MAX_PLAN_STEPS: usize = 200;
/// Requests for one file, the first included, before the gate's refusal fails its step.
pub(crate) const MAX_FILE_ATTEMPTS: usize = 4;
/// Rounds of healing, unless `--max-recovery-attempts` says otherwise.
pub(crate) const DEFAULT_RECOVERY_ATTEMPTS: usize = 3;
/// Files generated at once, unless `--jobs` says otherwise.
pub(crate) const DEFAULT_JOBS: usize = 8;
/// Tokens of context at or under which a model gets the compact prompts.
pub(crate) const COMPACT_CONTEXT_TOKENS: usize = 8_192;
/// Tokens of a prompt spent on showing the project, however much the model can hold.
pub(crate) const MAX_PROJECT_TOKENS: usize = 12_000;
/// Bytes in a file that the model is asked to rewrite whole. For a larger one it is asked for edits.
pub(crate) const WHOLE_FILE_BYTES: usize = 6_000;
/// Bytes of a failure that the model and the user are shown.
pub(crate) const MAX_FAILURE_BYTES: usize = 3_000;
/// Time for a command, a type check or a build, unless its step says otherwise.
pub(crate) const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);
/// Time for the dev server to accept a connection.
pub(crate) const DEV_SERVER_TIMEOUT: Duration = Duration::from_secs(90);
/// Dialogs that are dismissed while a page loads.
pub(crate) const MAX_DIALOGS: usize = 10;
