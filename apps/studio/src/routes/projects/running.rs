//! Seeing an app: its live preview, and its public link.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};

use super::apps_url;
use crate::auth::{Member, OwnedProject};
use crate::builder::Builder;
use crate::builder::{keep_spare, previews, publish, templates};
use crate::cluster::Cluster;
use crate::db::Db;
use crate::error::Answer;
use crate::routes::input::Body;
use crate::types::{NewProject, Preview, Share};

/// Say that such a project may be made soon, so that its preview is ready by then
#[utoipa::path(post, path = "/api/builder/spare", request_body = NewProject, responses((status = 202)))]
pub(super) async fn spare(
    State(builder): State<Arc<Builder>>,
    _: Member,
    Body(new): Body<NewProject>,
) -> Answer<StatusCode> {
    keep_spare(&builder, templates::contents(templates::named(new.template.as_deref())?)?);
    Ok(StatusCode::ACCEPTED)
}

/// Start the live preview, or keep it running. Whoever has its address can open it
#[utoipa::path(post, path = "/api/projects/{id}/preview", responses((status = 200, body = Preview)))]
pub(super) async fn preview(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    headers: HeaderMap,
) -> Answer<Json<Preview>> {
    let label = db.preview_label(&owned.project.id).await?;
    Ok(Json(Preview {
        run: previews::start(&builder, &label).await?,
        url: apps_url(&builder, &headers).replace('*', &label),
    }))
}

/// Build the version in use, and put it behind the project's public link
#[utoipa::path(put, path = "/api/projects/{id}/share", responses((status = 200, body = Share)))]
pub(super) async fn share(
    State(cluster): State<Arc<Cluster>>,
    State(builder): State<Arc<Builder>>,
    OwnedProject { account, project }: OwnedProject,
    headers: HeaderMap,
) -> Answer<Json<Share>> {
    let label = publish(&builder, &account.id, &project.id, project.head, true).await?;
    cluster.project_changed(&project.id).await?;
    Ok(Json(Share { url: apps_url(&builder, &headers).replace('*', &label), version: project.head }))
}

/// Revoke the link for good. Sharing again makes another
#[utoipa::path(delete, path = "/api/projects/{id}/share", responses((status = 204)))]
pub(super) async fn revoke_share(
    State(db): State<Arc<Db>>,
    State(cluster): State<Arc<Cluster>>,
    owned: OwnedProject,
) -> Answer<StatusCode> {
    db.drop_shared_site(&owned.project.id).await?;
    cluster.project_changed(&owned.project.id).await?;
    Ok(StatusCode::NO_CONTENT)
}
