//! Games. Each is a project too, whose routes give its cards, versions, preview, link and export.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use frontagent_game::{EDGES, PERSONAS, Tool, Work};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{apps_url, new_project, summary};
use crate::auth::{Member, OwnedProject};
use crate::builder::games::{TEMPLATE, design_of, pack_of};
use crate::builder::job::{self, Ask};
use crate::builder::publish;
use crate::error::{Answer, Code, no_such};
use crate::limits::FIRST_TITLE_CHARS;
use crate::routes::input::{Body, Params, Search, number};
use crate::studio::Shared;
use crate::text::one_line;
use crate::types::{
    GameChange, GameComparison, GameDesign, GameEdge, GameOutline, GameTool, NewGame, ProjectList,
    ProjectSummary, Share, WithModel, twin,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Pair {
    /// A version's number.
    a: i64,
    b: i64,
}

fn as_game(owned: OwnedProject) -> Answer<OwnedProject> {
    Some(owned).filter(|owned| owned.project.template == TEMPLATE).ok_or_else(|| no_such("game"))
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
    State(studio): State<Shared>,
    member: Member,
    Params(search): Params<Search>,
) -> Answer<Json<ProjectList>> {
    Ok(Json(studio.db.projects(&member.account.id, true, &search.q, search.offset).await?))
}

/// Start making a game from a brief
#[utoipa::path(post, path = "/api/games", request_body = NewGame, responses((status = 200, body = ProjectSummary)))]
pub(super) async fn create_game(
    State(studio): State<Shared>,
    member: Member,
    Body(new): Body<NewGame>,
) -> Answer<Json<ProjectSummary>> {
    let contents = frontagent_game::starting_files(&new.brief, new.persona.as_deref().unwrap_or_default());
    let contents = contents.map_err(|error| Code::BadInput.because(error))?;
    // Refused here, it leaves no game behind.
    studio.ready_model(&member.account.id, None, new.model.as_deref()).await?;
    let title = one_line(&new.brief, FIRST_TITLE_CHARS);
    let id = new_project(&studio, &member.account.id, "", TEMPLATE, &title, contents).await?;
    studio.db.name_project(&id, &title, false).await?;
    let owned = OwnedProject { account: member.account, project: summary(&studio, &id).await? };
    job::start(studio.clone(), owned, new.model, Ask::Game(Work::Resume, Some(new.brief))).await?;
    Ok(Json(summary(&studio, &id).await?))
}

/// Change a game in plain words, as a new version
#[utoipa::path(post, path = "/api/games/{id}/changes", request_body = GameChange, responses((status = 202)))]
pub(super) async fn change_game(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Body(change): Body<GameChange>,
) -> Answer<StatusCode> {
    let ask = Ask::Game(Work::Change(change.content.clone()), Some(change.content));
    job::start(studio, as_game(owned)?, change.model, ask).await.map(|()| StatusCode::ACCEPTED)
}

/// Finish the version in use, and have it played again
#[utoipa::path(post, path = "/api/games/{id}/resume", request_body = WithModel, responses((status = 202)))]
pub(super) async fn resume_game(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Body(with): Body<WithModel>,
) -> Answer<StatusCode> {
    job::start(studio, as_game(owned)?, with.model, Ask::Game(Work::Resume, None))
        .await
        .map(|()| StatusCode::ACCEPTED)
}

/// A version's design document, assets and verdicts
#[utoipa::path(get, path = "/api/games/{id}/versions/{number}", responses((status = 200, body = GameDesign)))]
pub(super) async fn game_design(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Path((_, which)): Path<(String, String)>,
) -> Answer<Json<GameDesign>> {
    let id = as_game(owned)?.project.id;
    let version = studio.db.version(&id, Some(number("version", &which)?)).await?;
    Ok(Json(design_of(&studio, &id, &version.files).await?))
}

/// Build a version, to be played beside another. Its address lasts until the next change
#[utoipa::path(put, path = "/api/games/{id}/versions/{number}/site", responses((status = 200, body = Share)))]
pub(super) async fn game_site(
    State(studio): State<Shared>,
    owned: OwnedProject,
    headers: HeaderMap,
    Path((_, which)): Path<(String, String)>,
) -> Answer<Json<Share>> {
    let (id, version) = (as_game(owned)?.project.id, number("version", &which)?);
    let label = match studio.db.unshared_site(&id, version).await? {
        Some(label) => label,
        None => publish(&studio, &id, version, false).await?,
    };
    Ok(Json(Share { url: apps_url(&studio, &headers).replace('*', &label), version }))
}

/// How the designs of two versions differ
#[utoipa::path(get, path = "/api/games/{id}/comparison", params(Pair), responses((status = 200, body = GameComparison)))]
pub(super) async fn compare_games(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Params(pair): Params<Pair>,
) -> Answer<Json<GameComparison>> {
    let id = as_game(owned)?.project.id;
    let pack = async |number| pack_of(&studio, &id, &studio.db.version(&id, Some(number)).await?.files).await;
    Ok(Json(twin(&frontagent_game::compare(&pack(pair.a).await?, &pack(pair.b).await?))?))
}

/// An image, a sound, or a request to the model with its reply
#[utoipa::path(get, path = "/api/games/{id}/files/{hash}", responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn game_file(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Path((_, hash)): Path<(String, String)>,
) -> Answer<impl IntoResponse> {
    let hash = Some(hash)
        .filter(|hash| hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
        .ok_or_else(|| no_such("file"))?;
    let bytes = studio.blobs(&as_game(owned)?.project.id).read(&hash).await.map_err(|_| no_such("file"))?;
    let kind = match bytes.get(..4) {
        Some(b"\x89PNG") => "image/png",
        Some(b"RIFF") => "audio/wav",
        _ => "application/json",
    };
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, "private, max-age=86400")], bytes))
}
