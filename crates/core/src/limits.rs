//! Bounds of a run.

use std::time::Duration;

/// Requests for a plan or an answer, the first included, before its faults end the run.
pub(crate) const MAX_PLAN_ATTEMPTS: usize = 3;
/// Steps in a plan.
pub(crate) const MAX_PLAN_STEPS: usize = 200;
/// Requests for one file, the first included, before the gate's refusal fails its step.
pub(crate) const MAX_FILE_ATTEMPTS: usize = 4;
/// Rounds of healing, unless `--max-recovery-attempts` says otherwise.
pub(crate) const DEFAULT_RECOVERY_ATTEMPTS: usize = 3;
/// Files generated at once, unless `--jobs` says otherwise.
pub(crate) const DEFAULT_JOBS: usize = 8;
/// The project's map and files take one part in this many of the model's context, in its first prompt.
pub(crate) const PROJECT_SHARE: usize = 5;
/// Tokens that they take, however much the model holds. It reads the rest as it needs to.
pub(crate) const MAX_PROJECT_TOKENS: usize = 80_000;
/// The spec, the team's notes, its knowledge and the outline of the app each take one part in this many.
pub(crate) const SECTION_SHARE: usize = 10;
/// The instructions of skills take one part in this many.
pub(crate) const SKILLS_SHARE: usize = 8;
/// The tools of the user's own MCP servers take one part in this many.
pub(crate) const TOOLS_SHARE: usize = 5;
/// A failure, with its logs and the files that it is about, takes one part in this many.
pub(crate) const FAILURE_SHARE: usize = 4;
/// A model gets one round of tool calls for this many tokens of its context, unless `--max-rounds` says otherwise.
pub(crate) const TOKENS_PER_ROUND: usize = 2_000;
/// The fewest rounds that it gets.
pub(crate) const LEAST_ROUNDS: usize = 40;
/// The most rounds that it gets.
pub(crate) const MOST_ROUNDS: usize = 200;
/// Lines that one search returns.
pub(crate) const MAX_SEARCH_LINES: usize = 200;
/// Bytes of one line of a file that a model is shown.
pub(crate) const MAX_LINE_BYTES: usize = 2_000;
/// Shared components whose props the first prompt gives.
pub(crate) const MAX_LISTED_COMPONENTS: usize = 40;
/// Screenshots that come with a failure.
pub(crate) const MAX_FAILURE_SCREENSHOTS: usize = 2;
/// Images that come with a task or a message.
pub(crate) const MAX_IMAGES: usize = 10;
/// Bytes in an image that a model is shown. Providers refuse a larger one.
pub(crate) const MAX_IMAGE_BYTES: usize = 3_750_000;
/// Pixels on each side of such an image.
pub(crate) const MAX_IMAGE_SIDE: usize = 8_000;
/// Lines from which a file may not lose over half of itself to a reply, unless its step says `rewrite`.
pub(crate) const LEAST_GUARDED_LINES: usize = 20;
/// Files that are named as the importers of one file, or in a pull request.
pub(crate) const MAX_LISTED_FILES: usize = 50;
/// Files that a planner is shown whole without asking.
pub(crate) const MAX_SHOWN_FILES: usize = 40;
/// Bytes in a file that the model is asked to rewrite whole. For a larger one it is asked for edits.
pub(crate) const WHOLE_FILE_BYTES: usize = 6_000;
/// Earlier runs that are searched for a failure that has come again.
pub(crate) const LESSON_MEMORY_RUNS: usize = 20;
/// Fixes kept in the lessons. The oldest go first.
pub(crate) const MAX_LEARNT_FIXES: usize = 20;
/// Time for the registry to say whether a package exists.
pub(crate) const REGISTRY_TIMEOUT: Duration = Duration::from_secs(30);
/// Pages whose screenshots a run keeps, beside those of the acceptance steps. Changed pages come first.
pub(crate) const MAX_PICTURED_PAGES: usize = 5;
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
/// Tokens of a diff in one request of a review, as a model misses more in a longer one.
pub(crate) const MAX_REVIEW_PART_TOKENS: usize = 24_000;
/// Lines around each change that a reviewing model is shown.
pub(crate) const REVIEW_CONTEXT_LINES: usize = 15;
/// Time that work waits for one of the user's MCP servers to start. It goes on without a slower one.
pub(crate) const TOOL_SERVER_PATIENCE: Duration = Duration::from_secs(15);
/// Time after which that server is given up.
pub(crate) const TOOL_SERVER_START_TIMEOUT: Duration = Duration::from_secs(120);
/// Time for a call of its tools, unless its `timeout` says otherwise.
pub(crate) const TOOL_CALL_TIMEOUT: Duration = Duration::from_secs(60);
/// Bytes of such a tool's description.
pub(crate) const MAX_TOOL_DESCRIPTION_BYTES: usize = 1_000;
/// The name of a tool of the user's own server, which is as long as every provider accepts.
pub(crate) const MAX_TOOL_NAME_BYTES: usize = 64;
