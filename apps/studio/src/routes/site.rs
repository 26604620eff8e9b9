//! What anyone may know of the site.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::config::LiveConfig;
use crate::db::Db;
use crate::error::{Answer, Reason, Thing, ensure, no_such};
use crate::limits::{HEALTH_TIMEOUT, MAX_ATTACHMENTS, MAX_UPLOAD_BYTES};
use crate::types::Site;

/// As it is stored.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BrandImage {
    pub(super) media_type: String,
    pub(super) base64: String,
}

/// The name of its row.
pub(super) fn image_row(kind: &str) -> Answer<String> {
    matches!(kind, "favicon" | "background")
        .then(|| format!("image.{kind}"))
        .ok_or_else(|| no_such(Thing::Image))
}

/// Whether it is ready for requests
#[utoipa::path(get, path = "/healthz", responses((status = 200, body = String)))]
pub(super) async fn health(State(db): State<Arc<Db>>) -> Answer<&'static str> {
    let answer = tokio::time::timeout(HEALTH_TIMEOUT, sqlx::query("SELECT 1").execute(&db.reader));
    let has_database = matches!(answer.await, Ok(Ok(_)));
    ensure(has_database, Reason::DatabaseDown).map(|()| "ok")
}

/// Its name, look and switches
#[utoipa::path(get, path = "/api/site", responses((status = 200, body = Site)))]
pub(super) async fn site(State(config): State<Arc<LiveConfig>>) -> Json<Site> {
    let config = config.current();
    let stored = &config.stored;
    let address =
        |kind, hash: &Option<String>| hash.as_ref().map(|hash| format!("/api/site/images/{kind}?v={hash}"));
    Json(Site {
        name: stored.name.clone(),
        favicon_url: address("favicon", &stored.favicon),
        background_url: address("background", &stored.background),
        github_url: Some(stored.github_url.clone()).filter(|url| !url.is_empty()),
        registration_open: stored.registration_open,
        pins_allowed: stored.pins_allowed,
        attachments_allowed: stored.attachments_allowed,
        max_upload_bytes: MAX_UPLOAD_BYTES,
        max_attachments: MAX_ATTACHMENTS,
    })
}

/// The `favicon` or the `background`
#[utoipa::path(get, path = "/api/site/images/{kind}", responses((status = 200, content_type = "image/*")))]
pub(super) async fn image(State(db): State<Arc<Db>>, Path(kind): Path<String>) -> Answer<impl IntoResponse> {
    let stored: BrandImage = db.setting(&image_row(&kind)?).await?.ok_or_else(|| no_such(Thing::Image))?;
    let headers = [(CONTENT_TYPE, stored.media_type), (CACHE_CONTROL, "public, max-age=86400".to_owned())];
    Ok((headers, BASE64_STANDARD.decode(stored.base64)?))
}
