//! Bounds of a run.

use std::time::Duration;

/// Requests for a plan or an answer, the first included, before its faults end the run.
pub(crate) const MAX_PLAN_ATTEMPTS: usize = 3;
/// Steps in a plan.
pub(crate) const MAX_PLAN_STEPS: usize = 200;
/// Rounds in which the model may look around before it plans or answers.
pub(crate) const MAX_LOOK_ROUNDS: usize = 3;
/// Reads, searches and listings in one such round.
pub(crate) const MAX_LOOKS: usize = 8;
/// Lines that one such search returns.
pub(crate) const MAX_SEARCH_LINES: usize = 100;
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
/// Tokens of a prompt spent on the instructions of skills.
pub(crate) const MAX_SKILL_TOKENS: usize = 16_000;
/// Files that a planner is shown whole without asking.
pub(crate) const MAX_SHOWN_FILES: usize = 40;
/// Bytes in a file that a model may be shown, other than the one that it changes.
pub(crate) const MAX_SHOWN_FILE_BYTES: u64 = 1024 * 1024;
/// Tokens in one reply under `--budget`.
pub(crate) const MAX_BUDGETED_REPLY_TOKENS: u64 = 16_000;
/// Tokens that a screenshot is taken to cost.
pub(crate) const IMAGE_TOKENS: usize = 1_600;
/// Bytes in a file that the model is asked to rewrite whole. For a larger one it is asked for edits.
pub(crate) const WHOLE_FILE_BYTES: usize = 6_000;
/// Items in one list of facts, and files named in a pull request.
pub(crate) const MAX_LISTED_FACTS: usize = 50;
/// Errors of failed steps among the facts.
pub(crate) const MAX_RECENT_ERRORS: usize = 5;
/// Earlier runs that are searched for a failure that has come again.
pub(crate) const LESSON_MEMORY_RUNS: usize = 20;
/// Fixes kept in the lessons. The oldest go first.
pub(crate) const MAX_LEARNT_FIXES: usize = 20;
/// Time for a command, unless its step says otherwise.
pub(crate) const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);
/// Time for the registry to say whether a package exists.
pub(crate) const REGISTRY_TIMEOUT: Duration = Duration::from_secs(30);
/// Pages whose screenshots a run keeps, beside those of the acceptance steps. Changed pages come first.
pub(crate) const MAX_PICTURED_PAGES: usize = 5;
/// Time for the servers of a killed run to end, before the next run gives up.
pub(crate) const LEFTOVER_TIMEOUT: Duration = Duration::from_secs(30);
/// Rounds of tool calls in one turn of a chat or of a role.
pub(crate) const MAX_AGENT_ROUNDS: usize = 40;
/// Tokens that the results of one round share, and that one request of a review is shown.
pub(crate) const MAX_RESULTS_TOKENS: usize = 24_000;
/// Tokens of notes that stand for the older part of a long conversation.
pub(crate) const MAX_NOTES_TOKENS: usize = 4_000;
/// Bytes of each call and result that those notes are made from.
pub(crate) const MAX_NOTED_RESULT_BYTES: usize = 1_500;
/// Times that the guard's errors go back to the model at the end of a chat's turn.
pub(crate) const MAX_CHAT_REPAIRS: usize = 2;
/// Roles in a team.
pub(crate) const MAX_ROLES: usize = 20;
/// Times that a coder may hand on its code, unless `--rounds` says otherwise.
pub(crate) const DEFAULT_TEAM_ROUNDS: usize = 3;
/// Time for which a program with no tests must run without an error.
pub(crate) const CLEAN_START_TIME: Duration = Duration::from_secs(3);
/// Scripts that are started for that, where package.json has no start script.
pub(crate) const MAX_STARTED_SCRIPTS: usize = 5;
/// Changed files in one review.
pub(crate) const MAX_REVIEWED_FILES: usize = 2_000;
/// Lines around each change that a reviewing model is shown.
pub(crate) const REVIEW_CONTEXT_LINES: usize = 15;
/// Time that work waits for one of the user's MCP servers to start. It goes on without a slower one.
pub(crate) const TOOL_SERVER_PATIENCE: Duration = Duration::from_secs(15);
/// Time after which that server is given up.
pub(crate) const TOOL_SERVER_START_TIMEOUT: Duration = Duration::from_secs(120);
/// Time for a call of its tools, unless its `timeout` says otherwise.
pub(crate) const TOOL_CALL_TIMEOUT: Duration = Duration::from_secs(60);
/// Characters of base64 in an image from such a tool that a model is shown. Providers refuse a larger one.
pub(crate) const MAX_TOOL_IMAGE_CHARS: usize = 5_000_000;
/// Bytes of such a tool's description.
pub(crate) const MAX_TOOL_DESCRIPTION_BYTES: usize = 1_000;
/// The name of a tool of the user's own server, which is as long as every provider accepts.
pub(crate) const MAX_TOOL_NAME_BYTES: usize = 64;
