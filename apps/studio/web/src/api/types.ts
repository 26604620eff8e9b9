// Made from the server's types by `cargo xtask docs`.

export type Code = "bad_input" | "bad_username" | "weak_password" | "unreadable_file" | "signed_out" | "wrong_password" | "wrong_key" | "admin_only" | "cross_site" | "registration_closed" | "attachments_off" | "not_found" | "username_taken" | "still_replying" | "too_large" | "too_many_attempts" | "no_model" | "model_failed" | "unavailable" | "internal";

export type Refusal = { code: Code, 
/**
 * The cause, in English.
 */
error: string, };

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
thinking?: boolean, };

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
 * Why it failed.
 */
error: string | null, createdAt: number, };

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
url: string, };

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
 * The default one is first.
 */
models: Array<ModelEntry>, 
/**
 * The names that a model's `provider` may have.
 */
providers: Array<string>, 
/**
 * Why the bash tool is off, if it is.
 */
bashProblem: string | null, };

export type SettingsChange = { name?: string, githubUrl?: string, systemPrompt?: string, registrationOpen?: boolean, pinsAllowed?: boolean, attachmentsAllowed?: boolean, 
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
