use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use utoipa::ToSchema;

use crate::error::Refusal;

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ConversationSummary {
    pub(crate) id: String,
    /// Empty until the first message.
    pub(crate) title: String,
    pub(crate) username: String,
    /// Milliseconds since 1970, like every time here.
    pub(crate) updated_at: i64,
}

/// The most recently active come first.
#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ConversationList {
    pub(crate) conversations: Vec<ConversationSummary>,
    pub(crate) has_more: bool,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct Conversation {
    #[serde(flatten)]
    pub(crate) summary: ConversationSummary,
    pub(crate) messages: Vec<Message>,
}

#[derive(Deserialize, ToSchema, TS)]
pub(crate) struct Renaming {
    pub(crate) title: String,
}

#[derive(Deserialize, ToSchema, TS)]
#[ts(optional_fields)]
pub(crate) struct NewMessage {
    pub(crate) content: String,
    /// Paths in the workspace, as uploading gave them.
    pub(crate) attachments: Option<Vec<String>>,
    /// The name of one of the user's models.
    pub(crate) model: Option<String>,
    /// Left to the model if absent. Also taken as `enable_thinking`.
    #[serde(alias = "enable_thinking", alias = "enableThinking")]
    pub(crate) thinking: Option<bool>,
    /// The id of the conversation's last question. It and its reply go if, and only if, this message is taken.
    pub(crate) replaces: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Message {
    pub(crate) id: String,
    pub(crate) role: Role,
    pub(crate) status: Status,
    /// The text of its parts, joined.
    pub(crate) content: String,
    pub(crate) parts: Vec<Part>,
    pub(crate) attachments: Vec<WorkspaceFile>,
    /// What the user might ask next.
    pub(crate) suggestions: Vec<String>,
    pub(crate) model: Option<String>,
    /// Why it failed, in English.
    pub(crate) error: Option<String>,
    /// The same, with its reason.
    pub(crate) problem: Option<Refusal>,
    pub(crate) created_at: i64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    User,
    Assistant,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Running,
    Done,
    /// By the user.
    Stopped,
    Failed,
    /// The server ended in the middle of it.
    Interrupted,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Part {
    Text { text: String },
    Thinking { text: String },
    Tool { card: ToolCard },
    Notice { notice: Notice },
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ToolCard {
    pub(crate) id: String,
    pub(crate) name: String,
    #[ts(type = "unknown")]
    pub(crate) arguments: Value,
    pub(crate) has_started: bool,
    pub(crate) outcome: Option<ToolOutcome>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ToolOutcome {
    /// The start of what the model was told.
    pub(crate) text: String,
    pub(crate) is_error: bool,
    /// What it wrote.
    pub(crate) files: Vec<WorkspaceFile>,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Notice {
    /// The reply reached the model's token limit.
    CutOff,
    /// Older messages became notes, to fit the model's context.
    Compacted,
    /// The model used up its rounds of tools, or kept repeating a call.
    ToolsEnded,
    /// The model takes no images, so it was told only their names.
    ImagesUnseen,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WorkspaceFile {
    pub(crate) path: String,
    pub(crate) size: u64,
    /// Downloads it.
    pub(crate) url: String,
    /// Of an attached PDF: the pages that are scans or pictures, which the model can't read. The first is 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<u32>>", optional)]
    pub(crate) unread_pages: Vec<u32>,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FileList {
    pub(crate) files: Vec<WorkspaceFile>,
    pub(crate) has_more: bool,
}

/// The data of a server-sent event, whose name is its `type`. A stream ends with `done` or `error`.
#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum ReplyEvent {
    /// Both messages are stored. The reply is still empty.
    Started {
        question: Box<Message>,
        reply: Box<Message>,
    },
    Token {
        text: String,
    },
    Thinking {
        text: String,
    },
    /// The model's stream broke off. Drop the text and thinking since the last tool or notice.
    Retry,
    ToolCall {
        id: String,
        name: String,
        #[ts(type = "unknown")]
        arguments: Value,
    },
    ToolExecutionStart {
        id: String,
    },
    ToolResult {
        id: String,
        #[serde(flatten)]
        outcome: ToolOutcome,
    },
    Notice {
        notice: Notice,
    },
    /// The reply is whole and stored, and the next message may be sent. A title and suggestions may follow.
    Answered {
        reply: Box<Message>,
    },
    Title {
        title: String,
    },
    /// Its status is `done` or `stopped`.
    Done {
        content: String,
        suggestions: Vec<String>,
        reply: Box<Message>,
    },
    /// Its status is `failed` or `interrupted`.
    Error {
        error: String,
        reply: Box<Message>,
    },
}
