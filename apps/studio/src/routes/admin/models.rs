use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use frontagent_llm::{Message, Request};

use super::settings::shown;
use crate::auth::Admin;
use crate::cluster::Cluster;
use crate::cluster::Signal;
use crate::config::LiveConfig;
use crate::config::{MODELS, Offered, SITE};
use crate::db::Db;
use crate::error::{Answer, Reason, Thing, no_such};
use crate::launcher::Launcher;
use crate::limits::ASIDE_TIMEOUT;
use crate::routes::input::{Body, name};
use crate::types::{AdminSettings, ModelChange};

/// Add or replace a model
#[utoipa::path(put, path = "/api/admin/models/{name}", request_body = ModelChange, responses((status = 200, body = AdminSettings)))]
pub(super) async fn set_model(
    State(db): State<Arc<Db>>,
    State(config): State<Arc<LiveConfig>>,
    State(cluster): State<Arc<Cluster>>,
    State(launcher): State<Arc<Launcher>>,
    _: Admin,
    Path(given): Path<String>,
    Body(change): Body<ModelChange>,
) -> Answer<Json<AdminSettings>> {
    let name = name(&given)?;
    let change = match config.current().model(Some(&name)) {
        Ok(old) if old.is_from_environment => return Err(Reason::ModelFromEnvironment.into()),
        Ok(old) => old.completed(change)?,
        Err(_) => change,
    };
    Offered::new(&name, &change)?;
    // With none chosen, the first by name is the default, and a new one must not take its place.
    if let Ok(default) = config.current().model(None) {
        db.set(&format!("{SITE}defaultModel"), &default.name).await?;
    }
    db.set(&format!("{MODELS}{name}"), &change).await?;
    cluster.announce(Signal::ConfigChanged).await?;
    Ok(shown(&config, &launcher))
}

/// Remove a model
#[utoipa::path(delete, path = "/api/admin/models/{name}", responses((status = 200, body = AdminSettings)))]
pub(super) async fn remove_model(
    State(db): State<Arc<Db>>,
    State(config): State<Arc<LiveConfig>>,
    State(cluster): State<Arc<Cluster>>,
    State(launcher): State<Arc<Launcher>>,
    _: Admin,
    Path(name): Path<String>,
) -> Answer<Json<AdminSettings>> {
    config.current().model(Some(&name)).map_err(|_| no_such(Thing::Model))?;
    if !db.unset(&format!("{MODELS}{name}")).await? {
        return Err(Reason::ModelFromEnvironment.into());
    }
    cluster.announce(Signal::ConfigChanged).await?;
    Ok(shown(&config, &launcher))
}

/// Ask a model for a word, to learn whether it answers
#[utoipa::path(post, path = "/api/admin/models/{name}/test", responses((status = 204)))]
pub(super) async fn test_model(
    State(config): State<Arc<LiveConfig>>,
    _: Admin,
    Path(name): Path<String>,
) -> Answer<StatusCode> {
    let offered = config.current().model(Some(&name)).map_err(|_| no_such(Thing::Model))?;
    let request = Request {
        purpose: "doctor",
        messages: vec![Message::User("Say OK.".to_owned())],
        token_cap: Some(16),
        ..Request::default()
    };
    match tokio::time::timeout(ASIDE_TIMEOUT, offered.model.chat(&request, |_| {})).await {
        Ok(Ok(_)) => Ok(StatusCode::NO_CONTENT),
        Ok(Err(error)) => Err(Reason::ModelTestFailed { why: error.to_string() }.into()),
        Err(_) => Err(Reason::ModelTestFailed {
            why: format!("it gave no answer in {} s", ASIDE_TIMEOUT.as_secs()),
        }
        .into()),
    }
}
