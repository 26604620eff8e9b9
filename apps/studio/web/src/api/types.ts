// Made from the server's types by `cargo xtask docs`.

export type Code = "bad_input" | "bad_username" | "weak_password" | "unreadable_file" | "signed_out" | "wrong_password" | "wrong_key" | "admin_only" | "cross_site" | "registration_closed" | "attachments_off" | "not_found" | "username_taken" | "still_replying" | "project_busy" | "file_changed" | "too_large" | "build_failed" | "query_failed" | "token_limit" | "share_used_up" | "no_sandbox" | "too_many_attempts" | "no_model" | "model_failed" | "unavailable" | "internal";

export type Refusal = { code: Code, 
/**
 * The reason, in English.
 */
error: string, reason: Reason, };

export type Reason = { "kind": "bad_username", most: number, } | { "kind": "weak_password", least: number, most: number, } | { "kind": "weak_password_or_pin", least: number, most: number, } | { "kind": "username_taken" } | { "kind": "registration_closed" } | { "kind": "signed_out" } | { "kind": "wrong_password" } | { "kind": "wrong_key" } | { "kind": "admin_only" } | { "kind": "too_many_attempts", minutes: number, } | { "kind": "cross_site" } | { "kind": "unknown_host", host: string, } | { "kind": "malformed_request", why: string, } | { "kind": "request_too_large", mebibytes: number, } | { "kind": "request_unanswered" } | { "kind": "not_found", thing: Thing, } | { "kind": "bad_name", most: number, } | { "kind": "empty_message" } | { "kind": "message_too_long", bytes: number, } | { "kind": "shutting_down" } | { "kind": "interrupted" } | { "kind": "database_down" } | { "kind": "internal" } | { "kind": "unrecorded" } | { "kind": "no_model" } | { "kind": "unknown_model", name: string, } | { "kind": "model_unreachable" } | { "kind": "model_misconfigured" } | { "kind": "model_refused" } | { "kind": "model_busy" } | { "kind": "model_broke_off" } | { "kind": "model_silent" } | { "kind": "model_unusable" } | { "kind": "model_blind" } | { "kind": "context_full" } | { "kind": "user_token_limit", limit: number, } | { "kind": "project_token_limit", limit: number, } | { "kind": "build_limit", limit: number, } | { "kind": "project_limit", limit: number, } | { "kind": "disk_limit", mebibytes: number, } | { "kind": "still_replying" } | { "kind": "reply_not_stopped" } | { "kind": "conversation_moved_on" } | { "kind": "attachments_off" } | { "kind": "too_many_attachments", most: number, } | { "kind": "upload_broke_off" } | { "kind": "empty_file" } | { "kind": "bad_file_name" } | { "kind": "file_name_too_long", bytes: number, } | { "kind": "not_an_image", name: string, } | { "kind": "image_too_large", name: string, bytes: number, pixels: number, } | { "kind": "unreadable_document", name: string, fault: DocumentFault, why: string, } | { "kind": "file_missing", path: string, } | { "kind": "file_too_large", path: string, mebibytes: number, } | { "kind": "unwritable", path: string, why: string, } | { "kind": "workspace_crowded", most: number, } | { "kind": "workspace_full", mebibytes: number, } | { "kind": "no_sandbox" } | { "kind": "sandbox_failed" } | { "kind": "unknown_template", known: string, } | { "kind": "project_busy" } | { "kind": "work_not_stopped" } | { "kind": "race_waits" } | { "kind": "file_changed", path: string, } | { "kind": "file_exists", path: string, } | { "kind": "bad_path", path: string, } | { "kind": "path_clash", path: string, other: string, } | { "kind": "project_too_large", files: number, mebibytes: number, } | { "kind": "target_gone" } | { "kind": "wrong_answer" } | { "kind": "no_feature_ticked" } | { "kind": "too_many_features", most: number, } | { "kind": "feature_too_long", characters: number, bytes: number, } | { "kind": "feature_untitled", detail: string, } | { "kind": "feature_twice", title: string, } | { "kind": "work_failed", why: string, } | { "kind": "nothing_changed" } | { "kind": "took_too_long", minutes: number, } | { "kind": "bad_manifest", why: string, } | { "kind": "too_many_packages", most: number, } | { "kind": "foreign_package", name: string, range: string, } | { "kind": "command_failed", command: AppCommand, output: string, } | { "kind": "command_timed_out", command: AppCommand, seconds: number, output: string, } | { "kind": "no_page_built" } | { "kind": "preview_asleep" } | { "kind": "preview_unreachable" } | { "kind": "service_worker" } | { "kind": "databases_off" } | { "kind": "no_database" } | { "kind": "query_failed", why: string, } | { "kind": "bad_game", why: string, } | { "kind": "game_unplayable" } | { "kind": "game_takes_no_questions" } | { "kind": "images_missing", count: number, } | { "kind": "bad_link" } | { "kind": "not_a_brand_image" } | { "kind": "unknown_provider", known: string, } | { "kind": "model_name_missing" } | { "kind": "bad_context_size", least: number, } | { "kind": "bad_model_settings", why: string, } | { "kind": "model_from_environment" } | { "kind": "model_test_failed", why: string, } | { "kind": "bad_zip", why: string, } | { "kind": "zip_too_large", mebibytes: number, } | { "kind": "zip_crowded", most: number, } | { "kind": "zip_escapes", name: string, } | { "kind": "no_skill_in_zip" } | { "kind": "bad_skill", why: string, } | { "kind": "built_in_skill" };

export type Thing = "app" | "card" | "conversation" | "file" | "game" | "image" | "message" | "model" | "project" | "query" | "reply" | "route" | "skill" | "user" | "version" | "work";

export type AppCommand = "install" | "build" | "dev_server";

export type DocumentFault = "no_text" | "encrypted" | "damaged" | "wrong_kind" | "not_text" | "too_complex";

export type Site = { name: string, faviconUrl: string | null, backgroundUrl: string | null, githubUrl: string | null, registrationOpen: boolean, pinsAllowed: boolean, attachmentsAllowed: boolean, maxUploadBytes: number, maxAttachments: number, };

export type Credentials = { 
/**
 * A name or an email address. Letter case doesn't count.
 */
username: string, 
/**
 * Eight characters or more, or four digits where PINs are allowed.
 */
password: string, };

export type Token = { token: string, };

export type Me = { id: string, username: string, 
/**
 * The default one is first.
 */
models: Array<ModelChoice>, 
/**
 * False if no sandbox works on the server.
 */
hasBash: boolean, };

export type ModelChoice = { name: string, seesImages: boolean, };

export type PasswordChange = { current: string, password: string, };

export type ConversationSummary = { id: string, 
/**
 * Empty until the first message.
 */
title: string, username: string, 
/**
 * Milliseconds since 1970, like every time here.
 */
updatedAt: number, };

export type ConversationList = { conversations: Array<ConversationSummary>, hasMore: boolean, };

export type Conversation = { messages: Array<Message>, id: string, 
/**
 * Empty until the first message.
 */
title: string, username: string, 
/**
 * Milliseconds since 1970, like every time here.
 */
updatedAt: number, };

export type Renaming = { title: string, };

export type NewMessage = { content: string, 
/**
 * Paths in the workspace, as uploading gave them.
 */
attachments?: Array<string>, 
/**
 * The name of one of the user's models.
 */
model?: string, 
/**
 * Left to the model if absent. Also taken as `enable_thinking`.
 */
thinking?: boolean, 
/**
 * The id of the conversation's last question. It and its reply go if, and only if, this message is taken.
 */
replaces?: string, };

export type Message = { id: string, role: Role, status: Status, 
/**
 * The text of its parts, joined.
 */
content: string, parts: Array<Part>, attachments: Array<WorkspaceFile>, 
/**
 * What the user might ask next.
 */
suggestions: Array<string>, model: string | null, 
/**
 * Why it failed, in English.
 */
error: string | null, 
/**
 * The same, with its reason.
 */
problem: Refusal | null, createdAt: number, };

export type Role = "user" | "assistant";

export type Status = "running" | "done" | "stopped" | "failed" | "interrupted";

export type Part = { "type": "text", text: string, } | { "type": "thinking", text: string, } | { "type": "tool", card: ToolCard, } | { "type": "notice", notice: Notice, };

export type ToolCard = { id: string, name: string, arguments: unknown, hasStarted: boolean, outcome: ToolOutcome | null, };

export type ToolOutcome = { 
/**
 * The start of what the model was told.
 */
text: string, isError: boolean, 
/**
 * What it wrote.
 */
files: Array<WorkspaceFile>, };

export type Notice = "cut_off" | "compacted" | "tools_ended" | "images_unseen";

export type WorkspaceFile = { path: string, size: number, 
/**
 * Downloads it.
 */
url: string, 
/**
 * Of an attached PDF: the pages that are scans or pictures, which the model can't read. The first is 1.
 */
unreadPages?: Array<number>, };

export type FileList = { files: Array<WorkspaceFile>, hasMore: boolean, };

export type ReplyEvent = { "type": "started", question: Message, reply: Message, } | { "type": "token", text: string, } | { "type": "thinking", text: string, } | { "type": "retry" } | { "type": "tool_call", id: string, name: string, arguments: unknown, } | { "type": "tool_execution_start", id: string, } | { "type": "tool_result", id: string, 
/**
 * The start of what the model was told.
 */
text: string, isError: boolean, 
/**
 * What it wrote.
 */
files: Array<WorkspaceFile>, } | { "type": "notice", notice: Notice, } | { "type": "answered", reply: Message, } | { "type": "title", title: string, } | { "type": "done", content: string, suggestions: Array<string>, reply: Message, } | { "type": "error", error: string, reply: Message, };

export type AdminKey = { key: string, };

export type AdminSettings = { name: string, 
/**
 * Empty for no link.
 */
githubUrl: string, 
/**
 * Empty for the built-in one.
 */
systemPrompt: string, builtInPrompt: string, registrationOpen: boolean, pinsAllowed: boolean, attachmentsAllowed: boolean, 
/**
 * For each user in a calendar month, in the chat and the builder together. 0 for none.
 */
userTokenLimit: number, 
/**
 * For each project in all. 0 for none.
 */
projectTokenLimit: number, 
/**
 * Projects and games of one user that may be at work at once. 0 for no limit, like the next two.
 */
userBuildLimit: number, userProjectLimit: number, 
/**
 * MiB in one user's projects and workspaces.
 */
userDiskLimit: number, 
/**
 * Of the webhook. The rest of its address is a secret.
 */
webhookHost: string | null, 
/**
 * The default one is first.
 */
models: Array<ModelEntry>, 
/**
 * The names that a model's `provider` may have.
 */
providers: Array<string>, 
/**
 * Why the bash tool and the builder are off, if they are.
 */
bashProblem: string | null, };

export type SettingsChange = { name?: string, githubUrl?: string, systemPrompt?: string, registrationOpen?: boolean, pinsAllowed?: boolean, attachmentsAllowed?: boolean, 
/**
 * 0 for none.
 */
userTokenLimit?: number, projectTokenLimit?: number, userBuildLimit?: number, userProjectLimit?: number, 
/**
 * In MiB.
 */
userDiskLimit?: number, 
/**
 * Is sent `{"text": …}` when a build ends. Empty for none.
 */
webhookUrl?: string, 
/**
 * A model's name.
 */
defaultModel?: string, };

export type ModelEntry = { 
/**
 * What users choose it by.
 */
name: string, provider: string, 
/**
 * Without any password or query that it has.
 */
baseUrl: string, 
/**
 * Its name at the provider.
 */
model: string, hasKey: boolean, contextTokens: number, seesImages: boolean, 
/**
 * The admin said so. Otherwise it goes by the model's name and answers.
 */
isSightSet: boolean, 
/**
 * It comes from the server's variables, and can't be changed here.
 */
isFromEnvironment: boolean, };

export type ModelChange = { 
/**
 * Whose API the endpoint speaks.
 */
provider: string, 
/**
 * The provider's own if absent or empty.
 */
baseUrl?: string, model: string, 
/**
 * If absent, the stored key is kept for as long as the endpoint stays the same. Empty for none.
 */
apiKey?: string, 
/**
 * The provider's usual size if absent.
 */
contextTokens?: number, 
/**
 * Judged by the model's name if absent.
 */
seesImages?: boolean, };

export type Skill = { name: string, description: string, 
/**
 * Those that are built in can't be removed.
 */
isBuiltIn: boolean, };

export type SkillList = { skills: Array<Skill>, };

export type Stats = { users: number, conversations: number, messages: number, 
/**
 * Ever spent, in deleted conversations too.
 */
tokens: number, 
/**
 * The last 30, oldest first.
 */
days: Array<Day>, };

export type Day = { 
/**
 * Such as 2026-01-31, in UTC.
 */
date: string, replies: number, tokens: number, };

export type User = { id: string, username: string, createdAt: number, conversations: number, tokens: number, };

export type UserList = { users: Array<User>, hasMore: boolean, };

export type NewPassword = { password: string, };

export type Failure = { happenedAt: number, username: string | null, place: FailurePlace, 
/**
 * What the user was told.
 */
problem: Refusal, 
/**
 * What they were not told, such as an address or a provider's words.
 */
detail: string, };

export type FailurePlace = "chat" | "builder" | "games" | "server";

export type FailureList = { failures: Array<Failure>, };

export type BuilderInfo = { 
/**
 * Why nothing can be built or previewed here, if so.
 */
problem: string | null, 
/**
 * The address of an app, with `*` for its label.
 */
appsUrl: string, 
/**
 * The user's, in this calendar month.
 */
tokensUsed: number, 
/**
 * 0 for none.
 */
userTokenLimit: number, projectTokenLimit: number, };

export type NewProject = { 
/**
 * If absent, the model names it after the first message.
 */
title?: string, 
/**
 * `react` (the default), `vue`, `svelte`, or a React app to start from: `dashboard`, `landing` or `shop`.
 */
template?: string, };

export type ProjectSummary = { id: string, title: string, template: string, 
/**
 * The number of the version in use.
 */
head: number, 
/**
 * That version's. Absent if QA has not seen it.
 */
verdict: Verdict | null, 
/**
 * Absent unless there is work to finish, and nothing is running.
 */
resume: Resume | null, 
/**
 * Grows with every change.
 */
revision: number, isBusy: boolean, tokens: number, thumbnailUrl: string | null, hasDatabase: boolean, updatedAt: number, };

export type Resume = "continue" | "mend" | "restart";

export type ProjectList = { projects: Array<ProjectSummary>, hasMore: boolean, };

export type Project = { 
/**
 * Its timeline, in order.
 */
cards: Array<Card>, share: Share | null, id: string, title: string, template: string, 
/**
 * The number of the version in use.
 */
head: number, 
/**
 * That version's. Absent if QA has not seen it.
 */
verdict: Verdict | null, 
/**
 * Absent unless there is work to finish, and nothing is running.
 */
resume: Resume | null, 
/**
 * Grows with every change.
 */
revision: number, isBusy: boolean, tokens: number, thumbnailUrl: string | null, hasDatabase: boolean, updatedAt: number, };

export type Share = { url: string, version: number, };

export type Instruction = { 
/**
 * `@mike`, `@emma`, `@bob`, `@alex` or `@qa` in it addresses that role.
 */
content: string, 
/**
 * `team` if absent.
 */
mode?: Mode, model?: string, 
/**
 * The second model of a race.
 */
rival?: string, target?: Target, 
/**
 * Makes it a request to fix a bug: these errors from the console, which may be none, and what QA last found.
 */
errors?: Array<string>, 
/**
 * The hashes of pictures of what to build, as uploading gave them.
 */
pictures?: Array<string>, };

export type Mode = "team" | "engineer" | "agent" | "agents" | "race";

export type Target = { file: string, line: number, 
/**
 * Such as `<button> Add`.
 */
label: string, };

export type CardAnswer = { 
/**
 * For Mike: the prompt to go on with.
 */
prompt?: string, 
/**
 * For Emma.
 */
features?: Array<Feature>, 
/**
 * For a race: the version to keep.
 */
keep?: number, model?: string, };

export type WithModel = { 
/**
 * The default one if absent.
 */
model?: string, };

export type Version = { number: number, 
/**
 * The version that it was made from. 0 for the first.
 */
parent: number, origin: Origin, 
/**
 * What was built, the file that was edited, or the number that was restored.
 */
summary: string, model: string | null, tokens: number, 
/**
 * Absent if QA has not seen it.
 */
verdict: Verdict | null, 
/**
 * What QA found wrong.
 */
problems: string, failingFeatures: Array<string>, createdAt: number, };

export type Origin = "template" | "build" | "edit" | "restore";

export type Verdict = "passed" | "failed" | "unverified" | "unfinished";

export type VersionList = { versions: Array<Version>, };

export type Changes = { files: Array<ChangedFile>, screens: Array<ChangedScreen>, };

export type ChangedFile = { path: string, isNew: boolean, isRemoved: boolean, 
/**
 * Unified hunks. Absent if it is not text.
 */
diff: string | null, };

export type ChangedScreen = { 
/**
 * A page's path, or where the steps had led.
 */
scene: string, width: number, 
/**
 * The hashes of the pictures. There is none from before if QA had not been there.
 */
before: string | null, after: string, };

export type UploadedPicture = { hash: string, };

export type SourceMove = { from: string, to: string, };

export type SourceList = { files: Array<SourceFile>, };

export type SourceFile = { path: string, hash: string, size: number, 
/**
 * Absent if it is not text.
 */
lines: number | null, };

export type SourceText = { path: string, content: string, 
/**
 * A save is refused if the file's hash is no longer this.
 */
expectedHash?: string, };

export type FindingList = { findings: Array<Finding>, };

export type Finding = { file: string, line: number, column: number, isError: boolean, message: string, 
/**
 * How to mend it.
 */
help: string | null, };

export type Preview = { url: string, 
/**
 * Changes when its dev server is started anew, and the page must be loaded again.
 */
run: string, };

export type Card = { position: number, speaker: Speaker, status: CardStatus, text: string, body: CardBody, model: string | null, 
/**
 * In a race: 0 or 1.
 */
lane: number | null, 
/**
 * Why the work ended early.
 */
problem: Refusal | null, createdAt: number, };

export type Speaker = "user" | "mike" | "emma" | "bob" | "alex" | "qa";

export type CardStatus = "running" | "waiting" | "done" | "skipped" | "stopped" | "failed";

export type CardBody = { "type": "words", target: Target | null, 
/**
 * The hashes of those that the user attached.
 */
pictures: Array<string>, } | { "type": "prompts", original: string, options: Array<PromptOption>, picked: string | null, } | { "type": "features", prompt: string, features: Array<Feature>, } | { "type": "tree", nodes: Array<TreeNode>, } | { "type": "work", steps: Array<WorkStep>, } | { "type": "trial" } & Trial | { "type": "review", scores: Scores, findings: Array<Finding>, } | { "type": "race", entries: Array<RaceEntry>, kept: number | null, } | { "type": "game" } & GameWork;

export type PromptOption = { title: string, prompt: string, };

export type Feature = { title: string, detail: string, isWanted: boolean, };

export type TreeNode = { path: string, depth: number, purpose: string, };

export type WorkStep = { id: string, 
/**
 * A tool's name.
 */
action: string, target: string, progress: Progress, 
/**
 * Of the model's reply so far.
 */
bytes: number, 
/**
 * What the gate refused on the way, or why it failed.
 */
notes: Array<string>, };

export type Progress = "pending" | "running" | "passed" | "failed" | "unavailable";

export type Trial = { checks: Array<Tried>, features: Array<Tried>, fixes: Array<Fix>, verdict: Verdict | null, 
/**
 * The one that the build made.
 */
version: number | null, 
/**
 * The features that failed before this build, and count against its version though they were not tried again.
 */
stillFailing: Array<string>, };

export type Tried = { name: string, progress: Progress, 
/**
 * Why it didn't pass.
 */
detail: string, };

export type Fix = { problem: string, 
/**
 * Empty until it is planned.
 */
summary: string, };

export type Scores = { quality: number, performance: number, accessibility: number, security: number, };

export type RaceEntry = { model: string, version: number, verdict: Verdict | null, tokens: number, 
/**
 * Stands for `*` in the apps' address until one is kept. Absent if it doesn't build.
 */
label: string | null, };

export type GameOutline = { 
/**
 * In an order in which they can run.
 */
tools: Array<GameTool>, edges: Array<GameEdge>, 
/**
 * The presets' names.
 */
personas: Array<string>, };

export type GameTool = { id: string, phase: string, };

export type GameEdge = { from: string, to: string, 
/**
 * When it holds.
 */
condition: string, };

export type NewGame = { brief: string, 
/**
 * A preset's name, or any words.
 */
persona?: string, model?: string, };

export type GameChange = { content: string, model?: string, };

export type GameWork = { stage: GameStage, 
/**
 * Times that the whole design has gone back to its tools.
 */
revisions: number, 
/**
 * Only those that have run.
 */
tools: Array<GameToolState>, 
/**
 * Those whose contract has held.
 */
phases: Array<string>, faults: Array<GameFault>, evaluation: GameEvaluation | null, 
/**
 * The ids of the images that have been made.
 */
images: Array<string>, playtest: GamePlaytest | null, notes: Array<string>, 
/**
 * What could not be done: `consistency`, `evaluation`, `style`, `mechanic`, `playtest` or `playtest_timed_out`.
 */
omissions: Array<string>, 
/**
 * The change came back with the game as it was.
 */
isUnchanged: boolean, requests: Array<GameRequest>, verdict: Verdict | null, 
/**
 * The one that it made.
 */
version: number | null, };

export type GameStage = "design" | "assets" | "mechanics" | "playtest";

export type GameToolState = { id: string, progress: Progress, repairs: number, error: string | null, };

export type GameFault = { from: string, to: string, 
/**
 * `rules`, `model`, `evaluator`, `playtest` or `change`.
 */
by: string, problem: string, suggestion: string, isMended: boolean, };

export type GameEvaluation = { 
/**
 * `reject`, `revise`, `test` or `prioritize`.
 */
decision: string, reason: string, scores: GameScores, };

export type GameScores = { fun: number, clarity: number, balance: number, coherence: number, fit: number, };

export type GamePlaytest = { isWon: boolean, seconds: number, inputs: number, firstRewardSeconds: number | null, scenes: Array<string>, findings: Array<GameFinding>, };

export type GameFinding = { kind: string, problem: string, };

export type GameRequest = { purpose: string, 
/**
 * A tool, or an image.
 */
step: string | null, milliseconds: number, tokens: number, 
/**
 * Of `{prompt, reply, error}`, of which `reply` or `error` is null.
 */
url: string, };

export type GameDesign = { 
/**
 * Markdown.
 */
document: string, 
/**
 * Its rules hold, and its assets are packed.
 */
isPlayable: boolean, width: number, height: number, palette: Array<string>, images: Array<GameImage>, sounds: Array<GameSound>, evaluation: GameEvaluation | null, playtest: GamePlaytest | null, };

export type GameImage = { id: string, description: string, 
/**
 * `endpoint`, `drawn`, `own` or `placeholder`.
 */
source: string, problems: Array<string>, 
/**
 * A background's own PNG, or the atlas.
 */
url: string, 
/**
 * Where it is in the atlas.
 */
frame: GameFrame | null, };

export type GameFrame = { x: number, y: number, w: number, h: number, };

export type GameSound = { id: string, url: string, };

export type GameComparison = { tools: Array<GameToolChange>, };

export type GameToolChange = { tool: string, 
/**
 * Unified, from A to B.
 */
diff: string, };
