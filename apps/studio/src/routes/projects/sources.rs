//! The files of the version in use.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::auth::OwnedProject;
use crate::builder::Builder;
use crate::db::Db;
use crate::error::{Answer, Thing, no_such};
use crate::routes::downloads::saved_as;
use crate::routes::input::{Body, Params};
use crate::types::{FindingList, SourceFile, SourceList, SourceMove, SourceText, Version};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct InProject {
    path: String,
}

/// List the files
#[utoipa::path(get, path = "/api/projects/{id}/files", responses((status = 200, body = SourceList)))]
pub(super) async fn list_sources(State(db): State<Arc<Db>>, owned: OwnedProject) -> Answer<Json<SourceList>> {
    let files = db.version(&owned.project.id, None).await?.files.into_iter();
    let files =
        files.map(|(path, blob)| SourceFile { path, hash: blob.hash, size: blob.size, lines: blob.lines });
    Ok(Json(SourceList { files: files.collect() }))
}

/// Download a file
#[utoipa::path(get, path = "/api/projects/{id}/file", params(InProject), responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn source(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Params(InProject { path }): Params<InProject>,
) -> Answer<Response> {
    let blob =
        db.version(&owned.project.id, None).await?.files.remove(&path).ok_or_else(|| no_such(Thing::File))?;
    Ok(saved_as(
        path.rsplit('/').next().unwrap_or_default(),
        builder.blobs(&owned.project.id).read(&blob.hash).await?,
    ))
}

/// Save a file, as a new version
#[utoipa::path(put, path = "/api/projects/{id}/file", request_body = SourceText, responses((status = 200, body = Version)))]
pub(super) async fn save_source(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Body(edit): Body<SourceText>,
) -> Answer<Json<Version>> {
    Ok(Json(builder.save_file(&owned, edit).await?))
}

/// Rename or move a file, as a new version. What imports it is left as it is
#[utoipa::path(patch, path = "/api/projects/{id}/file", request_body = SourceMove, responses((status = 200, body = Version)))]
pub(super) async fn move_source(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Body(paths): Body<SourceMove>,
) -> Answer<Json<Version>> {
    Ok(Json(builder.move_file(&owned.project.id, paths).await?))
}

/// Delete a file, as a new version
#[utoipa::path(delete, path = "/api/projects/{id}/file", params(InProject), responses((status = 200, body = Version)))]
pub(super) async fn delete_source(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Params(InProject { path }): Params<InProject>,
) -> Answer<Json<Version>> {
    Ok(Json(builder.delete_file(&owned.project.id, path).await?))
}

/// What the guard finds in a file, if it held this. Nothing is saved
#[utoipa::path(post, path = "/api/projects/{id}/check", request_body = SourceText, responses((status = 200, body = FindingList)))]
pub(super) async fn check_source(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Body(edit): Body<SourceText>,
) -> Answer<Json<FindingList>> {
    Ok(Json(FindingList { findings: builder.check_file(&owned.project.id, edit).await? }))
}

/// A zip of an ordinary Vite project, with the lockfile of what was tested
#[utoipa::path(get, path = "/api/projects/{id}/export", responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn export_project(
    State(builder): State<Arc<Builder>>,
    OwnedProject { project, .. }: OwnedProject,
) -> Answer<Response> {
    let name = if project.title.is_empty() { "app" } else { &project.title };
    Ok(saved_as(&format!("{name}.zip"), builder.export(&project.id).await?))
}
