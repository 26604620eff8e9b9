//! A conversation's workspace.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use tokio_util::io::ReaderStream;
use utoipa::IntoParams;

use super::downloads::saved_as;
use super::input::{Named, Params, name, upload};
use crate::allowance::Allowance;
use crate::auth::Owned;
use crate::config::LiveConfig;
use crate::db::Db;
use crate::documents;
use crate::error::{Answer, Reason, ensure};
use crate::flags::Flags;
use crate::images::{ensure_sendable, is_image};
use crate::limits::{MAX_FILE_NAME_BYTES, MAX_UPLOAD_BYTES};
use crate::types::{FileList, WorkspaceFile};
use crate::workspace::Workspace;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Located {
    /// In the workspace.
    path: String,
}

/// Put a file in the workspace, for a message to attach. One that a model couldn't be sent is refused
#[utoipa::path(post, path = "/api/conversations/{id}/attachments", params(Named),
    request_body(content_type = "application/octet-stream"), responses((status = 200, body = WorkspaceFile)))]
pub(super) async fn attach(
    State(db): State<Arc<Db>>,
    State(config): State<Arc<LiveConfig>>,
    State(flags): State<Arc<Flags>>,
    State(allowance): State<Arc<Allowance>>,
    owned: Owned,
    Params(named): Params<Named>,
    request: Request,
) -> Answer<Json<WorkspaceFile>> {
    ensure(config.current().stored.attachments_allowed, Reason::AttachmentsOff)?;
    let name = name(named.name.rsplit(['/', '\\']).next().unwrap_or_default())?;
    ensure(name != "." && name != "..", Reason::BadFileName)?;
    ensure(name.len() <= MAX_FILE_NAME_BYTES, Reason::FileNameTooLong { bytes: MAX_FILE_NAME_BYTES })?;
    let (bytes, _turn) = upload(request, MAX_UPLOAD_BYTES, &flags.data).await?;
    allowance.ensure_disk(&owned.account.id, bytes.len()).await?;
    let mut unread_pages = Vec::new();
    if is_image(&name) {
        ensure_sendable(&name, &bytes)?;
    } else {
        unread_pages = documents::read(&name, &bytes).await?.unread_pages;
    }
    let workspace = Workspace::new(&flags.data, &owned.conversation.id);
    let file = workspace.with(move |workspace| workspace.add(&name, &bytes)).await?;
    workspace.measure(&db).await?;
    Ok(Json(WorkspaceFile { unread_pages, ..file }))
}

/// List the workspace
#[utoipa::path(get, path = "/api/conversations/{id}/files", responses((status = 200, body = FileList)))]
pub(super) async fn list_files(State(flags): State<Arc<Flags>>, owned: Owned) -> Answer<Json<FileList>> {
    let listing =
        Workspace::new(&flags.data, &owned.conversation.id).with(|workspace| Ok(workspace.list())).await?;
    Ok(Json(FileList {
        files: listing.files.into_iter().map(|(file, _)| file).collect(),
        has_more: listing.is_partial,
    }))
}

/// Download a file
#[utoipa::path(get, path = "/api/conversations/{id}/file", params(Located), responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn download(
    State(flags): State<Arc<Flags>>,
    owned: Owned,
    Params(file): Params<Located>,
) -> Answer<Response> {
    let (opened, file) = Workspace::new(&flags.data, &owned.conversation.id)
        .with(move |workspace| workspace.open(&file.path))
        .await?;
    let body = axum::body::Body::from_stream(ReaderStream::with_capacity(
        tokio::fs::File::from_std(opened),
        1 << 16,
    ));
    Ok(saved_as(file.path.rsplit('/').next().unwrap_or_default(), body))
}

/// Delete a file
#[utoipa::path(delete, path = "/api/conversations/{id}/file", params(Located), responses((status = 204)))]
pub(super) async fn delete_file(
    State(db): State<Arc<Db>>,
    State(flags): State<Arc<Flags>>,
    owned: Owned,
    Params(file): Params<Located>,
) -> Answer<StatusCode> {
    let workspace = Workspace::new(&flags.data, &owned.conversation.id);
    workspace.with(move |workspace| workspace.remove(&file.path)).await?;
    workspace.measure(&db).await?;
    Ok(StatusCode::NO_CONTENT)
}
