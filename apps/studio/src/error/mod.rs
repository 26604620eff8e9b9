//! The one kind of error. A user is told its reason, which the page puts into their language. Addresses, flags and a
//! provider's words are its detail, which only the admin gets.

mod code;
mod reason;

use axum::Json;
use axum::response::{IntoResponse, Response};
use frontagent_llm::ModelError;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

pub(crate) use self::code::Code;
pub(crate) use self::reason::{AppCommand, DocumentFault, Reason, Thing};

pub(crate) type Answer<T> = Result<T, Refusal>;

/// The body of every error.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct Refusal {
    pub(crate) code: Code,
    /// The reason, in English.
    pub(crate) error: String,
    #[serde(default)]
    pub(crate) reason: Reason,
    /// It is never sent or stored with the rest. A refusal that has one is listed for the admin.
    #[serde(skip)]
    pub(crate) detail: Option<String>,
}

impl Refusal {
    pub(crate) fn of_model(error: &ModelError) -> Self {
        let reason = match error {
            ModelError::Unreachable { .. } => Reason::ModelUnreachable,
            ModelError::Unauthorized { .. } | ModelError::Settings(_) => Reason::ModelMisconfigured,
            ModelError::Refused(_) => Reason::ModelRefused,
            ModelError::NoImages(_) => Reason::ModelBlind,
            ModelError::Unavailable(_) => Reason::ModelBusy,
            ModelError::Interrupted(_) => Reason::ModelBrokeOff,
            ModelError::Silent(_) => Reason::ModelSilent,
            ModelError::OverLimit(_) => Reason::ContextFull,
        };
        reason.with_detail(error)
    }
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Self {
        Self { code: reason.code(), error: reason.to_string(), reason, detail: None }
    }
}

/// Any other error is the server's own, and may name its paths or tables.
impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        let detail = format!("{:#}", error.into());
        tracing::error!("{detail}");
        Reason::Internal.with_detail(detail)
    }
}

impl IntoResponse for Refusal {
    /// The refusal goes along as an extension, from which its detail is recorded.
    fn into_response(self) -> Response {
        let mut response = (self.code.status(), Json(&self)).into_response();
        response.extensions_mut().insert(self);
        response
    }
}

pub(crate) fn ensure(holds: bool, otherwise: Reason) -> Answer<()> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

pub(crate) fn no_such(thing: Thing) -> Refusal {
    Reason::NotFound { thing }.into()
}
