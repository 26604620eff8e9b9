//! What the API takes and gives. The OpenAPI document and the UI's types are both made from these.

mod account;
mod admin;
mod cards;
mod chat;
mod games;
mod projects;

use ts_rs::{Config, TS};

pub(crate) use self::account::*;
pub(crate) use self::admin::*;
pub(crate) use self::cards::*;
pub(crate) use self::chat::*;
pub(crate) use self::games::*;
pub(crate) use self::projects::*;
use crate::error::{AppCommand, Code, DocumentFault, Reason, Refusal, Thing};

/// The text of `web/src/api/types.ts`.
pub(crate) fn typescript() -> String {
    let config = Config::new().with_large_int("number");
    macro_rules! declarations {
        ($($name:ty),* $(,)?) => { [$(format!("\nexport {}\n", <$name>::decl(&config))),*].concat() };
    }
    let declarations = declarations![
        Code,
        Refusal,
        Reason,
        Thing,
        AppCommand,
        DocumentFault,
        Site,
        Credentials,
        Token,
        Me,
        ModelChoice,
        PasswordChange,
        ConversationSummary,
        ConversationList,
        Conversation,
        Renaming,
        NewMessage,
        Message,
        Role,
        Status,
        Part,
        ToolCard,
        ToolOutcome,
        Notice,
        WorkspaceFile,
        FileList,
        ReplyEvent,
        AdminKey,
        AdminSettings,
        SettingsChange,
        ModelEntry,
        ModelChange,
        Skill,
        SkillList,
        Stats,
        Day,
        User,
        UserList,
        NewPassword,
        Failure,
        FailurePlace,
        FailureList,
        BuilderInfo,
        NewProject,
        ProjectSummary,
        Resume,
        ProjectList,
        Project,
        Share,
        Instruction,
        Mode,
        Target,
        CardAnswer,
        WithModel,
        Version,
        Origin,
        Verdict,
        VersionList,
        Changes,
        ChangedFile,
        ChangedScreen,
        UploadedPicture,
        SourceMove,
        SourceList,
        SourceFile,
        SourceText,
        FindingList,
        Finding,
        Preview,
        Card,
        Speaker,
        CardStatus,
        CardBody,
        PromptOption,
        Feature,
        TreeNode,
        WorkStep,
        Progress,
        Trial,
        Tried,
        Fix,
        Scores,
        RaceEntry,
        GameOutline,
        GameTool,
        GameEdge,
        NewGame,
        GameChange,
        GameWork,
        GameStage,
        GameToolState,
        GameFault,
        GameEvaluation,
        GameScores,
        GamePlaytest,
        GameFinding,
        GameRequest,
        GameDesign,
        GameImage,
        GameFrame,
        GameSound,
        GameComparison,
        GameToolChange,
    ];
    format!("// Made from the server's types by `cargo xtask docs`.\n{declarations}")
}
