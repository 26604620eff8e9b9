//! How a request is refused.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

pub(crate) type Answer<T> = Result<T, Refusal>;

/// The body of every error.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct Refusal {
    pub(crate) code: Code,
    /// The cause, in English.
    pub(crate) error: String,
}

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
    NoSandbox,
    TooManyAttempts,
    NoModel,
    ModelFailed,
    Unavailable,
    Internal,
}

impl Code {
    pub(crate) fn because(self, cause: impl ToString) -> Refusal {
        Refusal { code: self, error: cause.to_string() }
    }

    pub(crate) fn unless(self, holds: bool, cause: impl ToString) -> Answer<()> {
        if holds { Ok(()) } else { Err(self.because(cause)) }
    }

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
            Self::TooManyAttempts | Self::TokenLimit => StatusCode::TOO_MANY_REQUESTS,
            Self::ModelFailed => StatusCode::BAD_GATEWAY,
            Self::NoModel | Self::NoSandbox | Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

pub(crate) fn no_such(thing: &str) -> Refusal {
    Code::NotFound.because(format!("there is no such {thing}"))
}

/// The cause may name the server's paths or tables, so only the log gets it.
impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        tracing::error!("{:#}", error.into());
        Code::Internal.because("the server failed. Its log has the cause")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.code.status(), Json(self)).into_response()
    }
}
