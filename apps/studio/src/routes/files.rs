//! A conversation's workspace.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use tokio_util::io::ReaderStream;
use utoipa::IntoParams;

use super::downloads::saved_as;
use super::input::{Params, name, upload};
use crate::auth::Owned;
use crate::documents::text_of;
use crate::error::{Answer, Code};
use crate::limits::{MAX_FILE_NAME_BYTES, MAX_UPLOAD_BYTES};
use crate::reply::{image_problem, is_image};
use crate::studio::Shared;
use crate::types::{FileList, WorkspaceFile};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Named {
    /// Its ending tells what kind of file it is.
    name: String,
}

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
    State(studio): State<Shared>,
    owned: Owned,
    Params(named): Params<Named>,
    request: Request,
) -> Answer<Json<WorkspaceFile>> {
    Code::AttachmentsOff
        .unless(studio.config().stored.attachments_allowed, "attachments are switched off")?;
    let name = name("a file's name", named.name.rsplit(['/', '\\']).next().unwrap_or_default())?;
    Code::BadInput.unless(name != "." && name != "..", "that is no file's name")?;
    let too_long = format!("the file's name is over {MAX_FILE_NAME_BYTES} bytes. Shorten it");
    Code::BadInput.unless(name.len() <= MAX_FILE_NAME_BYTES, too_long)?;
    let (bytes, _turn) = upload(request, MAX_UPLOAD_BYTES, &studio.data).await?;
    if is_image(&name) {
        image_problem(&name, &bytes)?;
    } else {
        text_of(&name, &bytes).await?;
    }
    Ok(Json(
        studio.workspace(&owned.conversation.id).with(move |workspace| workspace.add(&name, &bytes)).await?,
    ))
}

/// List the workspace
#[utoipa::path(get, path = "/api/conversations/{id}/files", responses((status = 200, body = FileList)))]
pub(super) async fn list_files(State(studio): State<Shared>, owned: Owned) -> Answer<Json<FileList>> {
    let listing = studio.workspace(&owned.conversation.id).with(|workspace| Ok(workspace.list())).await?;
    Ok(Json(FileList {
        files: listing.files.into_iter().map(|(file, _)| file).collect(),
        has_more: listing.is_partial,
    }))
}

/// Download a file
#[utoipa::path(get, path = "/api/conversations/{id}/file", params(Located), responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn download(
    State(studio): State<Shared>,
    owned: Owned,
    Params(file): Params<Located>,
) -> Answer<Response> {
    let (opened, file) =
        studio.workspace(&owned.conversation.id).with(move |workspace| workspace.open(&file.path)).await?;
    let body = axum::body::Body::from_stream(ReaderStream::with_capacity(
        tokio::fs::File::from_std(opened),
        1 << 16,
    ));
    Ok(saved_as(file.path.rsplit('/').next().unwrap_or_default(), body))
}

/// Delete a file
#[utoipa::path(delete, path = "/api/conversations/{id}/file", params(Located), responses((status = 204)))]
pub(super) async fn delete_file(
    State(studio): State<Shared>,
    owned: Owned,
    Params(file): Params<Located>,
) -> Answer<StatusCode> {
    studio.workspace(&owned.conversation.id).with(move |workspace| workspace.remove(&file.path)).await?;
    Ok(StatusCode::NO_CONTENT)
}
