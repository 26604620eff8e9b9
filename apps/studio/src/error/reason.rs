//! Every reason for which something is refused or fails. Each variant's doc comment is its text in English, and
//! `web/src/i18n/text/reasons.ts` has the page's sentence for it in both languages.

use displaydoc::Display;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{Code, Refusal};

/// Why, exactly, with the values that the sentence needs.
#[derive(Debug, Clone, Default, PartialEq, Display, Serialize, Deserialize, ToSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Reason {
    // Accounts
    /// a username has 1 to {most} letters, digits, spaces or @ . + - _ '
    BadUsername { most: usize },
    /// a password has {least} to {most} characters
    WeakPassword { least: usize, most: usize },
    /// a password has {least} to {most} characters, or is a PIN of 4 digits
    WeakPasswordOrPin { least: usize, most: usize },
    /// that username is taken
    UsernameTaken,
    /// registration is closed. Ask the admin for an account
    RegistrationClosed,
    /// sign in first
    SignedOut,
    /// the username or password is wrong
    WrongPassword,
    /// that is not the admin key
    WrongKey,
    /// this needs the admin key
    AdminOnly,
    /// too many attempts. Try again in {minutes} min
    TooManyAttempts { minutes: i64 },

    // Any request
    /// the request came from another site
    CrossSite,
    /// to serve as {host}, start the studio with --public-url
    UnknownHost { host: String },
    /// {why}
    MalformedRequest { why: String },
    /// that is over the limit of {mebibytes} MiB
    RequestTooLarge { mebibytes: usize },
    /// this request was sent before, and may have been carried out. Look before you send it anew
    RequestUnanswered,
    /// there is no such {thing}
    NotFound { thing: Thing },
    /// a name or title must have 1 to {most} characters
    BadName { most: usize },
    /// the message is empty
    EmptyMessage,
    /// a message takes up to {bytes} bytes
    MessageTooLong { bytes: usize },
    /// the server is shutting down. Try again
    ShuttingDown,
    /// the server stopped before this was finished
    Interrupted,
    /// the database doesn't answer
    DatabaseDown,
    /// the server failed. The admin can see why
    Internal,
    /// the reason was not recorded
    #[default]
    Unrecorded,

    // Models
    /// no model is set up. The admin can add one
    NoModel,
    /// there is no model `{name}`
    UnknownModel { name: String },
    /// the model can't be reached. Try again, or tell the admin
    ModelUnreachable,
    /// the model is not set up right. Choose another, or tell the admin
    ModelMisconfigured,
    /// the model refused the request. Reword it, or choose another model
    ModelRefused,
    /// the model is busy or down. Try again in a moment
    ModelBusy,
    /// the model's reply broke off. Try again
    ModelBrokeOff,
    /// the model gave no answer in time. Try again
    ModelSilent,
    /// the model gave no reply that can be used. Try again, or choose another model
    ModelUnusable,
    /// this model can't see pictures. Choose one that can
    ModelBlind,
    /// that is more than the model can read at once. Shorten it, or choose a larger model
    ContextFull,

    // Fair shares
    /// your monthly limit of {limit} tokens is reached. The admin can raise it
    UserTokenLimit { limit: i64 },
    /// this project's limit of {limit} tokens is reached. The admin can raise it
    ProjectTokenLimit { limit: i64 },
    /// you have {limit} builds running, which is your limit. Wait for one, or stop it
    BuildLimit { limit: i64 },
    /// you have {limit} projects and games, which is your limit. Delete one, or ask the admin
    ProjectLimit { limit: i64 },
    /// your {mebibytes} MiB of storage is used up. Delete a project or a conversation, or ask the admin
    DiskLimit { mebibytes: i64 },

    // Chat
    /// a reply is still being written. Wait for it, or stop it
    StillReplying,
    /// the reply has not stopped yet. Try again
    ReplyNotStopped,
    /// the conversation has gone on since that message
    ConversationMovedOn,
    /// attachments are switched off
    AttachmentsOff,
    /// a message takes up to {most} attachments
    TooManyAttachments { most: usize },
    /// the upload broke off
    UploadBrokeOff,
    /// the file is empty
    EmptyFile,
    /// that is no file's name
    BadFileName,
    /// the file's name is over {bytes} bytes. Shorten it
    FileNameTooLong { bytes: usize },
    /// {name} is no PNG, JPEG, GIF or WebP image
    NotAnImage { name: String },
    /// {name} is over {bytes} bytes or {pixels} pixels a side. Attach a smaller copy
    ImageTooLarge { name: String, bytes: usize, pixels: usize },
    /// can't read {name}: {why}
    UnreadableDocument { name: String, fault: DocumentFault, why: String },
    /// the workspace has no file {path}
    FileMissing { path: String },
    /// {path} is over the limit of {mebibytes} MiB
    FileTooLarge { path: String, mebibytes: usize },
    /// can't write {path}: {why}
    Unwritable { path: String, why: String },
    /// the workspace holds over {most} files. Delete some
    WorkspaceCrowded { most: usize },
    /// the workspace would hold over {mebibytes} MiB. Delete some files
    WorkspaceFull { mebibytes: u64 },

    // Projects
    /// apps run only in a sandbox, and this server has none. The admin can see why
    NoSandbox,
    /// the sandbox failed. Try again, or tell the admin
    SandboxFailed,
    /// the template must be one of {known}
    UnknownTemplate { known: String },
    /// the project is being changed. Wait for that, or stop it
    ProjectBusy,
    /// the work has not stopped yet. Try again
    WorkNotStopped,
    /// keep one of the race's versions first
    RaceWaits,
    /// {path} has changed since it was opened
    FileChanged { path: String },
    /// the project has a file {path} already
    FileExists { path: String },
    /// {path:?} can't be a file of a project. Give a path such as src/App.tsx
    BadPath { path: String },
    /// {path} can't be a file while {other} is one
    PathClash { path: String, other: String },
    /// a project or its build holds up to {files} files and {mebibytes} MiB
    ProjectTooLarge { files: usize, mebibytes: usize },
    /// the element's file is no longer in the project
    TargetGone,
    /// give `prompt` to Mike, `features` to Emma, or `keep` with one of a race's versions
    WrongAnswer,
    /// tick at least one feature
    NoFeatureTicked,
    /// a build takes up to {most} features
    TooManyFeatures { most: usize },
    /// a feature's title takes up to {characters} characters, and its detail {bytes} bytes
    FeatureTooLong { characters: usize, bytes: usize },
    /// the feature {detail:?} needs a title
    FeatureUntitled { detail: String },
    /// two features are named {title:?}
    FeatureTwice { title: String },

    // Builds and previews
    /// the work could not be finished: {why}
    WorkFailed { why: String },
    /// the work ended with every file as it was. Say it another way
    NothingChanged,
    /// it took over {minutes} minutes, and was ended
    TookTooLong { minutes: u64 },
    /// package.json is not valid: {why}
    BadManifest { why: String },
    /// a project takes up to {most} packages
    TooManyPackages { most: usize },
    /// package.json has {name:?}: {range:?}. Only packages of the registry are installed, by name and range
    ForeignPackage { name: String, range: String },
    /// {command} failed: {output}
    CommandFailed { command: AppCommand, output: String },
    /// {command} took over {seconds} s, and was ended: {output}
    CommandTimedOut { command: AppCommand, seconds: u64, output: String },
    /// the build made no dist/index.html
    NoPageBuilt,
    /// the preview has stopped. Reload to start it again
    PreviewAsleep,
    /// the preview doesn't answer. Reload to start it again
    PreviewUnreachable,
    /// an app can't have a service worker here
    ServiceWorker,
    /// this studio gives apps no database
    DatabasesOff,
    /// the app has no database yet
    NoDatabase,
    /// {why}
    QueryFailed { why: String },

    // Games
    /// {why}
    BadGame { why: String },
    /// this version of the game can't be played yet. Resume it
    GameUnplayable,
    /// the game team takes changes, and can't answer questions. Resume the work, or say what to change
    GameTakesNoQuestions,
    /// {count} of the game's images could not be made. Resume to try again
    ImagesMissing { count: usize },

    // The admin's settings
    /// a link or a webhook must start with https://
    BadLink,
    /// that is no PNG, JPEG, GIF, WebP, ICO or SVG image
    NotABrandImage,
    /// the provider must be one of {known}
    UnknownProvider { known: String },
    /// give the model's name at its provider
    ModelNameMissing,
    /// the context must hold from {least} to a billion tokens
    BadContextSize { least: usize },
    /// {why}
    BadModelSettings { why: String },
    /// the model of that name comes from the server's own settings. Change it there
    ModelFromEnvironment,
    /// {why}
    ModelTestFailed { why: String },
    /// that is no readable zip: {why}
    BadZip { why: String },
    /// the zip expands to over {mebibytes} MiB
    ZipTooLarge { mebibytes: u64 },
    /// the zip has over {most} entries
    ZipCrowded { most: usize },
    /// `{name}` in the zip is a link or reaches outside it
    ZipEscapes { name: String },
    /// the zip holds no SKILL.md
    NoSkillInZip,
    /// {why}
    BadSkill { why: String },
    /// a built-in skill can't be removed
    BuiltInSkill,
}

#[derive(Debug, Clone, Copy, PartialEq, Display, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Thing {
    /// app or link
    App,
    /// card that waits for an answer
    Card,
    /// conversation
    Conversation,
    /// file
    File,
    /// game
    Game,
    /// image
    Image,
    /// message
    Message,
    /// model
    Model,
    /// project
    Project,
    /// query
    Query,
    /// reply
    Reply,
    /// route
    Route,
    /// skill
    Skill,
    /// user
    User,
    /// version
    Version,
    /// work to try again
    Work,
}

#[derive(Debug, Clone, Copy, PartialEq, Display, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AppCommand {
    /// the install
    Install,
    /// the build
    Build,
    /// starting the dev server
    DevServer,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DocumentFault {
    NoText,
    Encrypted,
    Damaged,
    WrongKind,
    NotText,
    TooComplex,
}

impl Reason {
    pub(crate) fn with_detail(self, detail: impl ToString) -> Refusal {
        Refusal { detail: Some(detail.to_string()), ..self.into() }
    }

    pub(super) fn code(&self) -> Code {
        match self {
            Self::BadUsername { .. } => Code::BadUsername,
            Self::WeakPassword { .. } | Self::WeakPasswordOrPin { .. } => Code::WeakPassword,
            Self::UsernameTaken => Code::UsernameTaken,
            Self::RegistrationClosed => Code::RegistrationClosed,
            Self::SignedOut => Code::SignedOut,
            Self::WrongPassword => Code::WrongPassword,
            Self::WrongKey => Code::WrongKey,
            Self::AdminOnly => Code::AdminOnly,
            Self::TooManyAttempts { .. } => Code::TooManyAttempts,
            Self::CrossSite | Self::UnknownHost { .. } => Code::CrossSite,
            Self::MalformedRequest { .. }
            | Self::BadName { .. }
            | Self::EmptyMessage
            | Self::UnknownModel { .. }
            | Self::ModelBlind
            | Self::UploadBrokeOff
            | Self::BadFileName
            | Self::FileNameTooLong { .. }
            | Self::Unwritable { .. }
            | Self::UnknownTemplate { .. }
            | Self::BadPath { .. }
            | Self::PathClash { .. }
            | Self::TargetGone
            | Self::WrongAnswer
            | Self::NoFeatureTicked
            | Self::FeatureUntitled { .. }
            | Self::FeatureTwice { .. }
            | Self::ServiceWorker
            | Self::NoDatabase
            | Self::BadGame { .. }
            | Self::BadLink
            | Self::UnknownProvider { .. }
            | Self::ModelNameMissing
            | Self::BadContextSize { .. }
            | Self::BadModelSettings { .. }
            | Self::ModelFromEnvironment
            | Self::ZipEscapes { .. }
            | Self::NoSkillInZip
            | Self::BadSkill { .. }
            | Self::BuiltInSkill => Code::BadInput,
            Self::RequestTooLarge { .. }
            | Self::MessageTooLong { .. }
            | Self::ContextFull
            | Self::TooManyAttachments { .. }
            | Self::ImageTooLarge { .. }
            | Self::FileTooLarge { .. }
            | Self::WorkspaceCrowded { .. }
            | Self::WorkspaceFull { .. }
            | Self::ProjectTooLarge { .. }
            | Self::TooManyFeatures { .. }
            | Self::FeatureTooLong { .. }
            | Self::TooManyPackages { .. }
            | Self::ZipTooLarge { .. }
            | Self::ZipCrowded { .. } => Code::TooLarge,
            Self::RequestUnanswered | Self::ProjectBusy | Self::WorkNotStopped | Self::RaceWaits => {
                Code::ProjectBusy
            }
            Self::NotFound { .. } | Self::FileMissing { .. } => Code::NotFound,
            Self::ShuttingDown
            | Self::Interrupted
            | Self::DatabaseDown
            | Self::PreviewAsleep
            | Self::PreviewUnreachable
            | Self::DatabasesOff => Code::Unavailable,
            Self::Internal | Self::Unrecorded => Code::Internal,
            Self::NoModel => Code::NoModel,
            Self::ModelUnreachable
            | Self::ModelMisconfigured
            | Self::ModelRefused
            | Self::ModelBusy
            | Self::ModelBrokeOff
            | Self::ModelSilent
            | Self::ModelUnusable
            | Self::ModelTestFailed { .. } => Code::ModelFailed,
            Self::UserTokenLimit { .. } | Self::ProjectTokenLimit { .. } => Code::TokenLimit,
            Self::BuildLimit { .. } | Self::ProjectLimit { .. } | Self::DiskLimit { .. } => Code::ShareUsedUp,
            Self::StillReplying | Self::ReplyNotStopped | Self::ConversationMovedOn => Code::StillReplying,
            Self::AttachmentsOff => Code::AttachmentsOff,
            Self::EmptyFile
            | Self::NotAnImage { .. }
            | Self::UnreadableDocument { .. }
            | Self::NotABrandImage
            | Self::BadZip { .. } => Code::UnreadableFile,
            Self::NoSandbox | Self::SandboxFailed => Code::NoSandbox,
            Self::FileChanged { .. } | Self::FileExists { .. } => Code::FileChanged,
            Self::WorkFailed { .. }
            | Self::NothingChanged
            | Self::TookTooLong { .. }
            | Self::BadManifest { .. }
            | Self::ForeignPackage { .. }
            | Self::CommandFailed { .. }
            | Self::CommandTimedOut { .. }
            | Self::NoPageBuilt
            | Self::GameUnplayable
            | Self::GameTakesNoQuestions
            | Self::ImagesMissing { .. } => Code::BuildFailed,
            Self::QueryFailed { .. } => Code::QueryFailed,
        }
    }
}
