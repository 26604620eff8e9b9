//! Seeing an app: its live preview, and its public link.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};

use super::apps_url;
use crate::auth::{Member, OwnedProject};
use crate::builder::{keep_spare, previews, publish, templates};
use crate::error::Answer;
use crate::routes::input::Body;
use crate::studio::Shared;
use crate::types::{NewProject, Preview, Share};

/// Say that such a project may be made soon, so that its preview is ready by then
#[utoipa::path(post, path = "/api/builder/spare", request_body = NewProject, responses((status = 202)))]
pub(super) async fn spare(
    State(studio): State<Shared>,
    _: Member,
    Body(new): Body<NewProject>,
) -> Answer<StatusCode> {
    keep_spare(&studio, templates::contents(templates::named(new.template.as_deref())?)?);
    Ok(StatusCode::ACCEPTED)
}

/// Start the live preview, or keep it running. Whoever has its address can open it
#[utoipa::path(post, path = "/api/projects/{id}/preview", responses((status = 200, body = Preview)))]
pub(super) async fn preview(
    State(studio): State<Shared>,
    owned: OwnedProject,
    headers: HeaderMap,
) -> Answer<Json<Preview>> {
    let label = studio.db.preview_label(&owned.project.id).await?;
    Ok(Json(Preview {
        run: previews::start(&studio, &label).await?,
        url: apps_url(&studio, &headers).replace('*', &label),
    }))
}

/// Build the version in use, and put it behind the project's public link
#[utoipa::path(put, path = "/api/projects/{id}/share", responses((status = 200, body = Share)))]
pub(super) async fn share(
    State(studio): State<Shared>,
    OwnedProject { project, .. }: OwnedProject,
    headers: HeaderMap,
) -> Answer<Json<Share>> {
    let label = publish(&studio, &project.id, project.head, true).await?;
    studio.project_changed(&project.id).await?;
    Ok(Json(Share { url: apps_url(&studio, &headers).replace('*', &label), version: project.head }))
}

/// Revoke the link for good. Sharing again makes another
#[utoipa::path(delete, path = "/api/projects/{id}/share", responses((status = 204)))]
pub(super) async fn revoke_share(State(studio): State<Shared>, owned: OwnedProject) -> Answer<StatusCode> {
    studio.db.drop_sites(&owned.project.id, true).await?;
    studio.project_changed(&owned.project.id).await.map(|()| StatusCode::NO_CONTENT)
}
