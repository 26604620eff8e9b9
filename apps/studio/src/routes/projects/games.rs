//! Games. Each is a project too, whose routes give its cards, versions, preview, link and export.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use frontagent_game::{EDGES, PERSONAS, Tool};
use serde::Deserialize;
use utoipa::IntoParams;

use super::apps_url;
use crate::auth::{Member, OwnedProject};
use crate::builder::Builder;
use crate::builder::games::{design_of, pack_of};
use crate::builder::job::{Ask, fitting};
use crate::builder::{Start, publish};
use crate::db::Db;
use crate::error::{Answer, Reason, Thing, no_such};
use crate::limits::FIRST_TITLE_CHARS;
use crate::routes::input::{Body, Params, Search, number};
use crate::text::one_line;
use crate::types::{
    GAME_TEMPLATE, GameChange, GameComparison, GameDesign, GameEdge, GameOutline, GameTool, NewGame,
    ProjectList, ProjectSummary, Share, WithModel, twin,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Pair {
    /// A version's number.
    a: i64,
    b: i64,
}

fn as_game(owned: OwnedProject) -> Answer<OwnedProject> {
    Some(owned).filter(|owned| owned.project.template == GAME_TEMPLATE).ok_or_else(|| no_such(Thing::Game))
}

/// The tools that design a game, the edges between them, and the preset personas
#[utoipa::path(get, path = "/api/games/outline", responses((status = 200, body = GameOutline)))]
pub(super) async fn game_outline(_: Member) -> Json<GameOutline> {
    let edges = EDGES.iter().filter(|edge| edge.from != edge.to);
    Json(GameOutline {
        tools: Tool::ALL
            .map(|tool| GameTool { id: tool.to_string(), phase: tool.phase().to_string() })
            .into(),
        edges: edges
            .map(|edge| GameEdge {
                from: edge.from.to_string(),
                to: edge.to.to_string(),
                condition: edge.condition.to_owned(),
            })
            .collect(),
        personas: PERSONAS.map(|(name, _)| name.to_owned()).into(),
    })
}

/// List or search the user's games
#[utoipa::path(get, path = "/api/games", params(Search), responses((status = 200, body = ProjectList)))]
pub(super) async fn list_games(
    State(db): State<Arc<Db>>,
    member: Member,
    Params(search): Params<Search>,
) -> Answer<Json<ProjectList>> {
    Ok(Json(db.projects(&member.account.id, true, &search.q, search.offset).await?))
}

/// Start making a game from a brief
#[utoipa::path(post, path = "/api/games", request_body = NewGame, responses((status = 200, body = ProjectSummary)))]
pub(super) async fn create_game(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    member: Member,
    Body(new): Body<NewGame>,
) -> Answer<Json<ProjectSummary>> {
    let account = member.account;
    let contents =
        frontagent_game::starting_files(fitting(&new.brief)?, new.persona.as_deref().unwrap_or_default());
    let contents = contents.map_err(|error| Reason::BadGame { why: error.to_string() })?;
    // Refused here, it leaves no game behind.
    builder.ready_model(&account.id, None, new.model.as_deref()).await?;
    let title = one_line(&new.brief, FIRST_TITLE_CHARS);
    let start = Start { title: "", template: GAME_TEMPLATE, summary: &title, contents };
    let id = builder.create_project(&account.id, start).await?;
    db.name_project(&id, &title, false).await?;
    let owned = OwnedProject { account, project: db.summary(&id).await? };
    builder.start_job(owned, new.model, Ask::MakeGame(new.brief)).await?;
    Ok(Json(db.summary(&id).await?))
}

/// Change a game in plain words, as a new version
#[utoipa::path(post, path = "/api/games/{id}/changes", request_body = GameChange, responses((status = 202)))]
pub(super) async fn change_game(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Body(change): Body<GameChange>,
) -> Answer<StatusCode> {
    builder.start_job(as_game(owned)?, change.model, Ask::ChangeGame(change.content)).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Finish the work that is unfinished, or else the version in use, and have the game played again
#[utoipa::path(post, path = "/api/games/{id}/resume", request_body = WithModel, responses((status = 202)))]
pub(super) async fn resume_game(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Body(with): Body<WithModel>,
) -> Answer<StatusCode> {
    builder.start_job(as_game(owned)?, with.model, Ask::FinishGame).await?;
    Ok(StatusCode::ACCEPTED)
}

/// A version's design document, assets and verdicts
#[utoipa::path(get, path = "/api/games/{id}/versions/{number}", responses((status = 200, body = GameDesign)))]
pub(super) async fn game_design(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Path((_, which)): Path<(String, String)>,
) -> Answer<Json<GameDesign>> {
    let id = as_game(owned)?.project.id;
    let version = db.version(&id, Some(number(Thing::Version, &which)?)).await?;
    Ok(Json(design_of(&builder, &id, &version.files).await?))
}

/// Build a version, to be played beside another. Its address lasts until the next change
#[utoipa::path(put, path = "/api/games/{id}/versions/{number}/site", responses((status = 200, body = Share)))]
pub(super) async fn game_site(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    headers: HeaderMap,
    Path((_, which)): Path<(String, String)>,
) -> Answer<Json<Share>> {
    let OwnedProject { account, project } = as_game(owned)?;
    let id = project.id;
    let version = number(Thing::Version, &which)?;
    let label = match db.unshared_site(&id, version).await? {
        Some(label) => label,
        None => publish(&builder, &account.id, &id, version, false).await?,
    };
    Ok(Json(Share { url: apps_url(&builder, &headers).replace('*', &label), version }))
}

/// How the designs of two versions differ
#[utoipa::path(get, path = "/api/games/{id}/comparison", params(Pair), responses((status = 200, body = GameComparison)))]
pub(super) async fn compare_games(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Params(pair): Params<Pair>,
) -> Answer<Json<GameComparison>> {
    let id = as_game(owned)?.project.id;
    let pack = async |number| pack_of(&builder, &id, &db.version(&id, Some(number)).await?.files).await;
    Ok(Json(twin(&frontagent_game::compare(&pack(pair.a).await?, &pack(pair.b).await?))?))
}

/// An image, a sound, or a request to the model with its reply
#[utoipa::path(get, path = "/api/games/{id}/files/{hash}", responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn game_file(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Path((_, hash)): Path<(String, String)>,
) -> Answer<impl IntoResponse> {
    let bytes = builder.blobs(&as_game(owned)?.project.id).read(&hash).await?;
    let kind = match bytes.get(..4) {
        Some(b"\x89PNG") => "image/png",
        Some(b"RIFF") => "audio/wav",
        _ => "application/json",
    };
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, "private, max-age=86400")], bytes))
}
