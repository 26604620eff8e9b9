//! Setting the team to work. It goes on if the client leaves, and its cards are in the project.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;

use crate::auth::OwnedProject;
use crate::builder::Builder;
use crate::builder::job::Ask;
use crate::error::{Answer, Thing};
use crate::routes::input::{Body, number};
use crate::types::{CardAnswer, Instruction, WithModel};

/// Describe an app or a change, or ask a question
#[utoipa::path(post, path = "/api/projects/{id}/messages", request_body = Instruction, responses((status = 202)))]
pub(super) async fn instruct(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Body(said): Body<Instruction>,
) -> Answer<StatusCode> {
    builder.start_job(owned, said.model.clone(), Ask::Message(said)).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Answer a card that waits: pick a prompt, approve features, or keep one of a race
#[utoipa::path(post, path = "/api/projects/{id}/cards/{position}", request_body = CardAnswer, responses((status = 202)))]
pub(super) async fn answer_card(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Path((_, position)): Path<(String, String)>,
    Body(answer): Body<CardAnswer>,
) -> Answer<StatusCode> {
    builder
        .start_job(owned, answer.model.clone(), Ask::Answer(number(Thing::Card, &position)?, answer))
        .await?;
    Ok(StatusCode::ACCEPTED)
}

/// Have the whole app reviewed and scored
#[utoipa::path(post, path = "/api/projects/{id}/review", request_body = WithModel, responses((status = 202)))]
pub(super) async fn review(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Body(with): Body<WithModel>,
) -> Answer<StatusCode> {
    builder.start_job(owned, with.model, Ask::Review).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Finish the work that is unfinished, from where it was. With none, do the last piece of work again
#[utoipa::path(post, path = "/api/projects/{id}/retry", request_body = WithModel, responses((status = 202)))]
pub(super) async fn retry(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Body(with): Body<WithModel>,
) -> Answer<StatusCode> {
    builder.start_job(owned, with.model, Ask::Retry).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Stop the work. What it has written is kept as an unfinished version
#[utoipa::path(post, path = "/api/projects/{id}/stop", responses((status = 204)))]
pub(super) async fn stop_work(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
) -> Answer<StatusCode> {
    builder.stop_job(&owned.project.id).await.map(|()| StatusCode::NO_CONTENT)
}
