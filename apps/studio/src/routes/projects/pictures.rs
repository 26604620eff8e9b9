//! A project's pictures: those that the user attached, and those that QA took.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use crate::auth::OwnedProject;
use crate::builder::Builder;
use crate::db::Db;
use crate::error::{Answer, Thing, no_such};
use crate::flags::Flags;
use crate::images::media_type;
use crate::limits::MAX_UPLOAD_BYTES;
use crate::routes::input::{Named, Params, name, upload};
use crate::types::UploadedPicture;

/// Keep a picture of what to build, for a message to attach
#[utoipa::path(post, path = "/api/projects/{id}/pictures", params(Named),
    request_body(content_type = "application/octet-stream"), responses((status = 200, body = UploadedPicture)))]
pub(super) async fn add_picture(
    State(flags): State<Arc<Flags>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Params(named): Params<Named>,
    request: Request,
) -> Answer<Json<UploadedPicture>> {
    let (bytes, _turn) = upload(request, MAX_UPLOAD_BYTES, &flags.data).await?;
    Ok(Json(UploadedPicture { hash: builder.add_picture(&owned, &name(&named.name)?, bytes).await? }))
}

/// A picture that was attached, or that QA took
#[utoipa::path(get, path = "/api/projects/{id}/pictures/{hash}", responses((status = 200, content_type = "image/*")))]
pub(super) async fn picture(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Path((_, hash)): Path<(String, String)>,
) -> Answer<Response> {
    shown(builder.blobs(&owned.project.id).read(&hash).await?)
}

/// The app's first page, as QA last saw it
#[utoipa::path(get, path = "/api/projects/{id}/thumbnail", responses((status = 200, content_type = "image/png")))]
pub(super) async fn thumbnail(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
) -> Answer<Response> {
    let hash = db.version(&owned.project.id, None).await?.thumbnail;
    shown(builder.blobs(&owned.project.id).read(&hash).await?)
}

fn shown(bytes: Vec<u8>) -> Answer<Response> {
    let kind = media_type(&bytes).ok_or_else(|| no_such(Thing::Image))?;
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, "private, max-age=86400")], bytes).into_response())
}
