//! Setting the team to work. It goes on if the client leaves, and its cards are in the project.

use axum::extract::{Path, State};
use axum::http::StatusCode;

use crate::auth::OwnedProject;
use crate::builder::job::{self, Ask};
use crate::error::Answer;
use crate::routes::input::{Body, number};
use crate::studio::Shared;
use crate::types::{CardAnswer, Instruction, WithModel};

async fn accepted(
    studio: Shared,
    owned: OwnedProject,
    model: Option<String>,
    ask: Ask,
) -> Answer<StatusCode> {
    job::start(studio, owned, model, ask).await.map(|()| StatusCode::ACCEPTED)
}

/// Describe an app or a change, or ask a question
#[utoipa::path(post, path = "/api/projects/{id}/messages", request_body = Instruction, responses((status = 202)))]
pub(super) async fn instruct(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Body(said): Body<Instruction>,
) -> Answer<StatusCode> {
    accepted(studio, owned, said.model.clone(), Ask::Message(said)).await
}

/// Answer a card that waits: pick a prompt, approve features, or keep one of a race
#[utoipa::path(post, path = "/api/projects/{id}/cards/{position}", request_body = CardAnswer, responses((status = 202)))]
pub(super) async fn answer_card(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Path((_, position)): Path<(String, String)>,
    Body(answer): Body<CardAnswer>,
) -> Answer<StatusCode> {
    accepted(studio, owned, answer.model.clone(), Ask::Answer(number("card", &position)?, answer)).await
}

/// Have the whole app reviewed and scored
#[utoipa::path(post, path = "/api/projects/{id}/review", request_body = WithModel, responses((status = 202)))]
pub(super) async fn review(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Body(with): Body<WithModel>,
) -> Answer<StatusCode> {
    accepted(studio, owned, with.model, Ask::Review).await
}

/// Do the last piece of work again, on the version in use
#[utoipa::path(post, path = "/api/projects/{id}/retry", request_body = WithModel, responses((status = 202)))]
pub(super) async fn retry(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Body(with): Body<WithModel>,
) -> Answer<StatusCode> {
    accepted(studio, owned, with.model, Ask::Retry).await
}

/// Stop the work. What it has written is kept as an unfinished version
#[utoipa::path(post, path = "/api/projects/{id}/stop", responses((status = 204)))]
pub(super) async fn stop_work(State(studio): State<Shared>, owned: OwnedProject) -> Answer<StatusCode> {
    studio.stop_job(&owned.project.id).await.map(|()| StatusCode::NO_CONTENT)
}
