//! The app builder's routes.

mod games;
mod running;
mod sources;
mod versions;
mod work;

use axum::Json;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use serde::Deserialize;
use tokio::sync::broadcast::Receiver;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use super::input::{Body, Params, Search, name};
use crate::auth::{Member, OwnedProject};
use crate::builder::{Contents, drop_database, hosts, templates};
use crate::db::{StoredVersion, new_id};
use crate::error::{Answer, no_such};
use crate::limits::KEEP_ALIVE;
use crate::studio::{Shared, Studio};
use crate::types::{BuilderInfo, NewProject, Project, ProjectList, ProjectSummary, Renaming, Share, Version};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(builder))
        .routes(routes!(list_projects, create_project))
        .routes(routes!(project, rename_project, delete_project))
        .routes(routes!(thumbnail))
        .routes(routes!(work::instruct))
        .routes(routes!(work::answer_card))
        .routes(routes!(work::review))
        .routes(routes!(work::retry))
        .routes(routes!(work::stop_work))
        .routes(routes!(sources::list_sources))
        .routes(routes!(sources::source, sources::save_source))
        .routes(routes!(sources::check_source))
        .routes(routes!(sources::export_project))
        .routes(routes!(versions::list_versions))
        .routes(routes!(versions::changes))
        .routes(routes!(versions::restore))
        .routes(routes!(running::spare))
        .routes(routes!(running::preview))
        .routes(routes!(running::share, running::revoke_share))
        .routes(routes!(games::game_outline))
        .routes(routes!(games::list_games, games::create_game))
        .routes(routes!(games::change_game))
        .routes(routes!(games::resume_game))
        .routes(routes!(games::game_design))
        .routes(routes!(games::game_site))
        .routes(routes!(games::compare_games))
        .routes(routes!(games::game_file))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Since {
    /// A revision. The answer waits up to 15 s for a later one, and has only the cards that have changed.
    after: Option<i64>,
}

/// With `*` for a label, as this client reaches it.
fn apps_url(studio: &Studio, headers: &HeaderMap) -> String {
    studio.apps_url(
        hosts::host_of(headers).as_ref().and_then(|host| host.port()).as_ref().map(|port| port.as_str()),
    )
}

/// What the builder can do for this user
#[utoipa::path(get, path = "/api/builder", responses((status = 200, body = BuilderInfo)))]
async fn builder(
    State(studio): State<Shared>,
    member: Member,
    headers: HeaderMap,
) -> Answer<Json<BuilderInfo>> {
    let config = studio.config();
    Ok(Json(BuilderInfo {
        problem: studio.launcher.sandbox_problem.clone(),
        apps_url: apps_url(&studio, &headers),
        tokens_used: studio.db.tokens_this_month(&member.account.id).await?,
        user_token_limit: config.stored.user_token_limit,
        project_token_limit: config.stored.project_token_limit,
    }))
}

/// List or search the user's projects
#[utoipa::path(get, path = "/api/projects", params(Search), responses((status = 200, body = ProjectList)))]
async fn list_projects(
    State(studio): State<Shared>,
    member: Member,
    Params(search): Params<Search>,
) -> Answer<Json<ProjectList>> {
    Ok(Json(studio.db.projects(&member.account.id, false, &search.q, search.offset).await?))
}

/// Start a project from a template
#[utoipa::path(post, path = "/api/projects", request_body = NewProject, responses((status = 200, body = ProjectSummary)))]
async fn create_project(
    State(studio): State<Shared>,
    member: Member,
    Body(new): Body<NewProject>,
) -> Answer<Json<ProjectSummary>> {
    let title = new
        .title
        .filter(|title| !title.trim().is_empty())
        .map(|title| name("a title", &title))
        .transpose()?;
    let (title, template) = (title.unwrap_or_default(), templates::named(new.template.as_deref())?);
    let id =
        new_project(&studio, &member.account.id, &title, template, template, templates::contents(template)?)
            .await?;
    Ok(Json(summary(&studio, &id).await?))
}

/// Returns its id. `summary` is that of its first version.
async fn new_project(
    studio: &Studio,
    user: &str,
    title: &str,
    template: &str,
    summary: &str,
    contents: Contents,
) -> Answer<String> {
    let id = new_id();
    let files = studio.blobs(&id).save(contents).await?;
    studio.db.add_project(&id, user, title, template).await?;
    let shown = Version { summary: summary.to_owned(), ..Version::default() };
    studio.db.add_version(&id, StoredVersion { shown, files, ..Default::default() }, 0, true).await?;
    Ok(id)
}

/// A project and its timeline
#[utoipa::path(get, path = "/api/projects/{id}", params(Since), responses((status = 200, body = Project)))]
async fn project(
    State(studio): State<Shared>,
    owned: OwnedProject,
    headers: HeaderMap,
    Params(since): Params<Since>,
) -> Answer<Json<Project>> {
    let (id, changes) = (&owned.project.id, studio.builder.changes.subscribe());
    if since.after == Some(summary(&studio, id).await?.revision) {
        studio.closing.run_until_cancelled(tokio::time::timeout(KEEP_ALIVE, change_of(id, changes))).await;
    }
    // In this order, so that no card is older than the revision.
    let (summary, cards) =
        (summary(&studio, id).await?, studio.db.cards(id, since.after.unwrap_or_default()).await?);
    let share = studio.db.shared_site(id).await?;
    let share = share
        .map(|(label, version)| Share { url: apps_url(&studio, &headers).replace('*', &label), version });
    Ok(Json(Project { summary, cards, share }))
}

async fn change_of(id: &str, mut changes: Receiver<String>) {
    while changes.recv().await.is_ok_and(|changed| changed != id) {}
}

async fn summary(studio: &Studio, id: &str) -> Answer<ProjectSummary> {
    studio.db.project(id, None).await?.ok_or_else(|| no_such("project"))
}

/// Rename a project
#[utoipa::path(patch, path = "/api/projects/{id}", request_body = Renaming, responses((status = 204)))]
async fn rename_project(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Body(renaming): Body<Renaming>,
) -> Answer<StatusCode> {
    studio.db.name_project(&owned.project.id, &name("a title", &renaming.title)?, true).await?;
    studio.project_changed(&owned.project.id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Delete a project, with its versions, its link and its database
#[utoipa::path(delete, path = "/api/projects/{id}", responses((status = 204)))]
async fn delete_project(State(studio): State<Shared>, owned: OwnedProject) -> Answer<StatusCode> {
    let id = &owned.project.id;
    studio.stop_job(id).await?;
    drop_database(&studio, id).await?;
    studio.db.delete_project(id).await?;
    studio.project_changed(id).await?;
    studio.blobs(id).destroy().await.map(|()| StatusCode::NO_CONTENT)
}

/// The app's first page, as QA last saw it
#[utoipa::path(get, path = "/api/projects/{id}/thumbnail", responses((status = 200, content_type = "image/png")))]
async fn thumbnail(State(studio): State<Shared>, owned: OwnedProject) -> Answer<impl IntoResponse> {
    let hash = studio.db.version(&owned.project.id, None).await?.thumbnail;
    let hash = Some(hash).filter(|hash| !hash.is_empty()).ok_or_else(|| no_such("thumbnail"))?;
    let headers = [(CONTENT_TYPE, "image/png"), (CACHE_CONTROL, "private, max-age=86400")];
    Ok((headers, studio.blobs(&owned.project.id).read(&hash).await?))
}
