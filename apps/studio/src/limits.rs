//! Bounds of the studio.

use std::time::Duration;

/// Time for which a user stays signed in: 30 days.
pub(crate) const USER_SESSION: Duration = Duration::from_secs(2_592_000);
/// The same for the admin: 12 hours.
pub(crate) const ADMIN_SESSION: Duration = Duration::from_secs(43_200);
/// Time over which attempts are counted.
pub(crate) const ATTEMPT_WINDOW: Duration = Duration::from_secs(900);
/// Wrong passwords for one account in that time.
pub(crate) const MAX_ACCOUNT_ATTEMPTS: i64 = 5;
/// Wrong passwords and admin keys from one address in that time.
pub(crate) const MAX_ADDRESS_ATTEMPTS: i64 = 30;
/// Registrations from one address in that time.
pub(crate) const MAX_REGISTRATIONS: i64 = 200;
/// Characters that a password has at least.
pub(crate) const MIN_PASSWORD_CHARS: usize = 8;
/// Characters in a password, a username, a title, or the name of the site, a model or a file.
pub(crate) const MAX_NAME_CHARS: usize = 200;
/// Bytes in an attachment's name. A disk takes 255, and a second copy gets a number.
pub(crate) const MAX_FILE_NAME_BYTES: usize = 240;
/// Characters of a first message that stand as the title until the model has given one.
pub(crate) const FIRST_TITLE_CHARS: usize = 60;
/// Bytes in a JSON request, and so in a message.
pub(crate) const MAX_JSON_BYTES: usize = 1024 * 1024;
/// Conversations or users on one page of a list.
pub(crate) const PAGE_SIZE: usize = 50;
/// Days in the admin's chart.
pub(crate) const CHART_DAYS: i64 = 30;
/// Bytes in an attachment, a document that is read, or a zip of skills.
pub(crate) const MAX_UPLOAD_BYTES: usize = 25 * 1024 * 1024;
/// Uploads that are in memory at once. Others wait on the disk.
pub(crate) const MAX_HELD_UPLOADS: usize = 4;
/// Attachments of one message.
pub(crate) const MAX_ATTACHMENTS: usize = 10;
/// Bytes in an attached image. Some providers refuse more.
pub(crate) const MAX_ATTACHED_IMAGE_BYTES: usize = 3_750_000;
/// Pixels on each side of it.
pub(crate) const MAX_IMAGE_SIDE: usize = 8_000;
/// Images that a model is sent. Older ones are only named.
pub(crate) const MAX_SENT_IMAGES: usize = 10;
/// Bytes of them, in base64.
pub(crate) const MAX_SENT_IMAGE_BYTES: usize = 15_000_000;
/// Bytes in a favicon or background.
pub(crate) const MAX_BRAND_IMAGE_BYTES: usize = 5 * 1024 * 1024;
/// Bytes that a zip of skills expands to.
pub(crate) const MAX_UNZIPPED_BYTES: u64 = 64 * 1024 * 1024;
/// Entries in it.
pub(crate) const MAX_ZIP_ENTRIES: usize = 5_000;
/// Bytes in a workspace, past which uploads and the tools that write are refused.
pub(crate) const MAX_WORKSPACE_BYTES: u64 = 512 * 1024 * 1024;
/// Files and folders that a workspace's listing goes through.
pub(crate) const MAX_WORKSPACE_ENTRIES: usize = 2_000;
/// Files and folders past which it counts as full.
pub(crate) const MAX_MEASURED_ENTRIES: usize = 100_000;
/// Rounds of tool calls in one reply, unless `MAX_TOOL_ROUNDS` says otherwise.
pub(crate) const DEFAULT_TOOL_ROUNDS: u8 = 5;
/// Replies that have file and shell servers running at once, in one process. Others wait.
pub(crate) const MAX_TOOL_SESSIONS: usize = 64;
/// The list of skills takes one part in this many of the model's context.
pub(crate) const SKILLS_SHARE: usize = 10;
/// Bytes of a tool's result that its card shows.
pub(crate) const MAX_CARD_BYTES: usize = 4_000;
/// Files that it links to.
pub(crate) const MAX_CARD_FILES: usize = 20;
/// Time for a bash command.
pub(crate) const BASH_TIMEOUT: Duration = Duration::from_secs(60);
/// MiB of memory for it.
pub(crate) const BASH_MIB: u64 = 1_024;
/// Time between measurements of the workspace while it runs.
pub(crate) const BASH_WATCH_PERIOD: Duration = Duration::from_millis(200);
/// Time for `http_request`, redirects included.
pub(crate) const HTTP_TIMEOUT: Duration = Duration::from_secs(30);
/// Redirects that it follows.
pub(crate) const MAX_HTTP_REDIRECTS: usize = 5;
/// Bytes that it reads of a response.
pub(crate) const MAX_HTTP_BYTES: usize = 1024 * 1024;
/// Time to read a document.
pub(crate) const DOCUMENT_TIMEOUT: Duration = Duration::from_secs(60);
/// Bytes of memory for that.
pub(crate) const DOCUMENT_MEMORY: u64 = 2048 * 1024 * 1024;
/// Documents that are read at once. The same for passwords that are hashed, and the editor's checks.
pub(crate) const MAX_HEAVY_JOBS: usize = 2;
/// Time for the model to give a title and suggestions, or to answer the admin's test.
pub(crate) const ASIDE_TIMEOUT: Duration = Duration::from_secs(60);
/// Bytes of the question and of the reply that those are made from.
pub(crate) const MAX_ASIDE_BYTES: usize = 1_500;
/// Time between stores of a running reply on SQLite: what a crash can lose of it.
pub(crate) const SQLITE_STORE_PERIOD: Duration = Duration::from_secs(1);
/// The same on PostgreSQL, where it is also how far another process lags behind.
pub(crate) const POSTGRES_STORE_PERIOD: Duration = Duration::from_millis(100);
/// Time between searches for the replies of dead processes.
pub(crate) const SWEEP_PERIOD: Duration = Duration::from_secs(5);
/// Time for a process that has lost its connection to PostgreSQL to show that it lives.
pub(crate) const RECONNECT_GRACE: Duration = Duration::from_secs(3);
/// Time for which an ended reply's stream can still be replayed.
pub(crate) const STREAM_KEPT: Duration = Duration::from_secs(120);
/// Silence on a stream after which a comment is sent, so that proxies keep it open.
pub(crate) const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// Time for a reply to stop once it is told to.
pub(crate) const STOP_TIMEOUT: Duration = Duration::from_secs(15);
/// Time that running replies get to finish at shutdown.
pub(crate) const SHUTDOWN_GRACE: Duration = Duration::from_secs(20);
/// Time for the database to answer `/healthz`.
pub(crate) const HEALTH_TIMEOUT: Duration = Duration::from_secs(2);
/// Connections to PostgreSQL from one process, or readers of SQLite.
pub(crate) const DATABASE_CONNECTIONS: u32 = 8;
/// Time for which a failure is listed for the admin: 7 days.
pub(crate) const FAILURE_KEPT: Duration = Duration::from_secs(604_800);
/// Time for which a request with an `Idempotency-Key` gets its first answer again: 1 day.
pub(crate) const REQUEST_KEPT: Duration = Duration::from_secs(86_400);
/// Time for which such a request waits for the first to be answered.
pub(crate) const REPEAT_TIMEOUT: Duration = Duration::from_secs(15);
/// Bytes in a message to the builder.
pub(crate) const MAX_INSTRUCTION_BYTES: usize = 20_000;
/// Features in one build.
pub(crate) const MAX_FEATURES: usize = 15;
/// Requests to Mike or Emma, the first included, before an unreadable reply is a failure.
pub(crate) const MAX_ROLE_ATTEMPTS: usize = 3;
/// The latest cards of a project, whose messages and approvals the model is reminded of.
pub(crate) const REMEMBERED_CARDS: i64 = 40;
/// Times that QA has a build fixed.
pub(crate) const MAX_FIXES: usize = 3;
/// Rounds of tool calls that a role gets in agent mode, and again for each fix.
pub(crate) const AGENT_ROUNDS: usize = 15;
/// The latest faults, and the first notes, on a game's card.
pub(crate) const MAX_GAME_FAULTS: usize = 200;
/// Errors of the console that go with a request to fix a bug.
pub(crate) const MAX_CONSOLE_ERRORS: usize = 10;
/// Bytes of an error, or of a feature's detail, on a card.
pub(crate) const MAX_PROBLEM_BYTES: usize = 1_500;
/// Time between stores of the cards of a running build.
pub(crate) const CARD_STORE_PERIOD: Duration = Duration::from_millis(200);
/// Time for all the work on one message or approval.
pub(crate) const JOB_TIMEOUT: Duration = Duration::from_secs(3_600);
/// Builds that run at once in one process. Others wait.
pub(crate) const MAX_BUILDS: usize = 4;
/// Those of them that one user may have, so that others never wait for that user alone.
pub(crate) const MAX_BUILDS_OF_ONE_USER: usize = 2;
/// Projects and games of one user that are being built or wait for a turn, unless the admin says otherwise.
pub(crate) const DEFAULT_USER_BUILDS: i64 = 3;
/// Projects and games that one user has, unless the admin says otherwise.
pub(crate) const DEFAULT_USER_PROJECTS: i64 = 200;
/// MiB in one user's projects and workspaces, unless the admin says otherwise.
pub(crate) const DEFAULT_USER_MIB: i64 = 5_120;
/// Pictures in a message to the builder.
pub(crate) const MAX_PICTURES: usize = 4;
/// Bytes of stack for a build.
pub(crate) const RUN_STACK_BYTES: usize = 16 * 1024 * 1024;
/// MiB of memory for each of an app's commands.
pub(crate) const APP_MIB: u64 = 3_072;
/// Files in a project, or in its build.
pub(crate) const MAX_PROJECT_FILES: usize = 1_000;
/// Bytes in them.
pub(crate) const MAX_PROJECT_BYTES: usize = 32 * 1024 * 1024;
/// The same for a game, whose images are large.
pub(crate) const MAX_GAME_BYTES: usize = 512 * 1024 * 1024;
/// Packages that a project's package.json names.
pub(crate) const MAX_DEPENDENCIES: usize = 150;
/// Time for an install.
pub(crate) const INSTALL_TIMEOUT: Duration = Duration::from_secs(600);
/// Installed sets of packages that are kept. The one used least recently goes first, unless an app runs on it.
pub(crate) const MAX_PACKAGE_SETS: usize = 30;
/// Previews that run at once in one process, unless `MAX_PREVIEWS` says otherwise.
pub(crate) const DEFAULT_PREVIEWS: u16 = 8;
/// Time to connect to a dev server, or to the process that runs it.
pub(crate) const PREVIEW_CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Time for it to begin its answer.
pub(crate) const PREVIEW_TIMEOUT: Duration = Duration::from_secs(120);
/// Queries that one process has at Neon at once. Others wait.
pub(crate) const MAX_QUERIES: usize = 16;
/// Bytes in the result of an app's query.
pub(crate) const MAX_QUERY_BYTES: usize = 4 * 1024 * 1024;
