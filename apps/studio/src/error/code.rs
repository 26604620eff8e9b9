use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

/// The broad kind of a refusal, which decides its HTTP status.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Code {
    BadInput,
    BadUsername,
    WeakPassword,
    UnreadableFile,
    SignedOut,
    WrongPassword,
    WrongKey,
    AdminOnly,
    CrossSite,
    RegistrationClosed,
    AttachmentsOff,
    NotFound,
    UsernameTaken,
    StillReplying,
    ProjectBusy,
    FileChanged,
    TooLarge,
    BuildFailed,
    QueryFailed,
    TokenLimit,
    ShareUsedUp,
    NoSandbox,
    TooManyAttempts,
    NoModel,
    ModelFailed,
    Unavailable,
    Internal,
}

impl Code {
    pub(crate) fn status(self) -> StatusCode {
        match self {
            Self::BadInput | Self::BadUsername | Self::WeakPassword | Self::UnreadableFile => {
                StatusCode::BAD_REQUEST
            }
            Self::SignedOut | Self::WrongPassword | Self::WrongKey => StatusCode::UNAUTHORIZED,
            Self::AdminOnly | Self::CrossSite | Self::RegistrationClosed | Self::AttachmentsOff => {
                StatusCode::FORBIDDEN
            }
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::UsernameTaken | Self::StillReplying | Self::ProjectBusy | Self::FileChanged => {
                StatusCode::CONFLICT
            }
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::BuildFailed | Self::QueryFailed => StatusCode::UNPROCESSABLE_ENTITY,
            Self::TooManyAttempts | Self::TokenLimit | Self::ShareUsedUp => StatusCode::TOO_MANY_REQUESTS,
            Self::ModelFailed => StatusCode::BAD_GATEWAY,
            Self::NoModel | Self::NoSandbox | Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}
