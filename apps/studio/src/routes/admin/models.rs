use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use frontagent_llm::{Message, Request};

use super::settings::changed;
use crate::auth::Admin;
use crate::config::{MODELS, Offered};
use crate::error::{Answer, Code, Refusal, no_such};
use crate::limits::ASIDE_TIMEOUT;
use crate::routes::input::{Body, name};
use crate::studio::Shared;
use crate::types::{AdminSettings, ModelChange};

/// Add or replace a model
#[utoipa::path(put, path = "/api/admin/models/{name}", request_body = ModelChange, responses((status = 200, body = AdminSettings)))]
pub(super) async fn set_model(
    State(studio): State<Shared>,
    _: Admin,
    Path(given): Path<String>,
    Body(change): Body<ModelChange>,
) -> Answer<Json<AdminSettings>> {
    let name = name("a model's name", &given)?;
    let change = match studio.config().model(Some(&name)) {
        Ok(old) if old.is_from_environment => return Err(from_environment()),
        Ok(old) => old.completed(change)?,
        Err(_) => change,
    };
    Offered::new(&name, &change)?;
    studio.db.set(&format!("{MODELS}{name}"), &change).await?;
    changed(&studio).await
}

/// Remove a model
#[utoipa::path(delete, path = "/api/admin/models/{name}", responses((status = 200, body = AdminSettings)))]
pub(super) async fn remove_model(
    State(studio): State<Shared>,
    _: Admin,
    Path(name): Path<String>,
) -> Answer<Json<AdminSettings>> {
    studio.config().model(Some(&name)).map_err(|_| no_such("model"))?;
    if !studio.db.unset(&format!("{MODELS}{name}")).await? {
        return Err(from_environment());
    }
    changed(&studio).await
}

/// Ask a model for a word, to learn whether it answers
#[utoipa::path(post, path = "/api/admin/models/{name}/test", responses((status = 204)))]
pub(super) async fn test_model(
    State(studio): State<Shared>,
    _: Admin,
    Path(name): Path<String>,
) -> Answer<StatusCode> {
    let offered = studio.config().model(Some(&name)).map_err(|_| no_such("model"))?;
    let request = Request {
        purpose: "doctor",
        messages: vec![Message::User("Say OK.".to_owned())],
        token_cap: Some(16),
        ..Request::default()
    };
    match tokio::time::timeout(ASIDE_TIMEOUT, offered.model.chat(&request, |_| {})).await {
        Ok(Ok(_)) => Ok(StatusCode::NO_CONTENT),
        Ok(Err(error)) => Err(Code::ModelFailed.because(error)),
        Err(_) => {
            Err(Code::ModelFailed.because(format!("it gave no answer in {} s", ASIDE_TIMEOUT.as_secs())))
        }
    }
}

fn from_environment() -> Refusal {
    Code::BadInput.because("the model of that name comes from the server's own settings. Change it there")
}
