//! The app builder's routes.

mod games;
mod pictures;
mod running;
mod sources;
mod versions;
mod work;

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use super::input::{Body, Params, Search, name};
use crate::auth::{Member, OwnedProject};
use crate::builder::Builder;
use crate::builder::{Start, hosts, templates};
use crate::cluster::Cluster;
use crate::config::LiveConfig;
use crate::db::Db;
use crate::error::Answer;
use crate::types::{BuilderInfo, NewProject, Project, ProjectList, ProjectSummary, Renaming, Share};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(builder_info))
        .routes(routes!(list_projects, create_project))
        .routes(routes!(project, rename_project, delete_project))
        .routes(routes!(pictures::thumbnail))
        .routes(routes!(pictures::add_picture))
        .routes(routes!(pictures::picture))
        .routes(routes!(work::instruct))
        .routes(routes!(work::answer_card))
        .routes(routes!(work::review))
        .routes(routes!(work::retry))
        .routes(routes!(work::stop_work))
        .routes(routes!(sources::list_sources))
        .routes(routes!(sources::source, sources::save_source, sources::move_source, sources::delete_source))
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
fn apps_url(builder: &Builder, headers: &HeaderMap) -> String {
    builder.apps_url(
        hosts::host_of(headers).as_ref().and_then(|host| host.port()).as_ref().map(|port| port.as_str()),
    )
}

/// What the builder can do for this user
#[utoipa::path(get, path = "/api/builder", operation_id = "builder", responses((status = 200, body = BuilderInfo)))]
async fn builder_info(
    State(db): State<Arc<Db>>,
    State(config): State<Arc<LiveConfig>>,
    State(builder): State<Arc<Builder>>,
    member: Member,
    headers: HeaderMap,
) -> Answer<Json<BuilderInfo>> {
    let config = config.current();
    Ok(Json(BuilderInfo {
        problem: builder.ensure_sandbox().err().map(|refusal| refusal.error),
        apps_url: apps_url(&builder, &headers),
        tokens_used: db.tokens_this_month(&member.account.id).await?,
        user_token_limit: config.stored.user_token_limit,
        project_token_limit: config.stored.project_token_limit,
    }))
}

/// List or search the user's projects
#[utoipa::path(get, path = "/api/projects", params(Search), responses((status = 200, body = ProjectList)))]
async fn list_projects(
    State(db): State<Arc<Db>>,
    member: Member,
    Params(search): Params<Search>,
) -> Answer<Json<ProjectList>> {
    Ok(Json(db.projects(&member.account.id, false, &search.q, search.offset).await?))
}

/// Start a project from a template
#[utoipa::path(post, path = "/api/projects", request_body = NewProject, responses((status = 200, body = ProjectSummary)))]
async fn create_project(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    member: Member,
    Body(new): Body<NewProject>,
) -> Answer<Json<ProjectSummary>> {
    let title = match new.title {
        Some(title) if !title.trim().is_empty() => name(&title)?,
        _ => String::new(),
    };
    let template = templates::named(new.template.as_deref())?;
    let start =
        Start { title: &title, template, summary: template, contents: templates::contents(template)? };
    let id = builder.create_project(&member.account.id, start).await?;
    Ok(Json(db.summary(&id).await?))
}

/// A project and its timeline
#[utoipa::path(get, path = "/api/projects/{id}", params(Since), responses((status = 200, body = Project)))]
async fn project(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    headers: HeaderMap,
    Params(since): Params<Since>,
) -> Answer<Json<Project>> {
    let id = &owned.project.id;
    if let Some(revision) = since.after {
        builder.wait_for_change(id, revision).await?;
    }
    // In this order, so that no card is older than the revision.
    let summary = db.summary(id).await?;
    let cards = db.cards(id, since.after.unwrap_or_default()).await?;
    let share = db.shared_site(id).await?;
    let share = share
        .map(|(label, version)| Share { url: apps_url(&builder, &headers).replace('*', &label), version });
    Ok(Json(Project { summary, cards, share }))
}

/// Rename a project
#[utoipa::path(patch, path = "/api/projects/{id}", request_body = Renaming, responses((status = 204)))]
async fn rename_project(
    State(db): State<Arc<Db>>,
    State(cluster): State<Arc<Cluster>>,
    owned: OwnedProject,
    Body(renaming): Body<Renaming>,
) -> Answer<StatusCode> {
    db.name_project(&owned.project.id, &name(&renaming.title)?, true).await?;
    cluster.project_changed(&owned.project.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a project, with its versions, its link and its database
#[utoipa::path(delete, path = "/api/projects/{id}", responses((status = 204)))]
async fn delete_project(State(builder): State<Arc<Builder>>, owned: OwnedProject) -> Answer<StatusCode> {
    builder.delete_project(&owned.project.id).await.map(|()| StatusCode::NO_CONTENT)
}
