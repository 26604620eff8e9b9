use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LOCATION, CONTENT_TYPE, HeaderName};
use axum::response::{IntoResponse, Response};
use futures::StreamExt;

use super::input::{Body, id};
use crate::auth::Owned;
use crate::db::Db;
use crate::error::{Answer, Thing, no_such};
use crate::limits::KEEP_ALIVE;
use crate::reply::Frames;
use crate::reply::Replies;
use crate::types::{NewMessage, ReplyEvent};

/// Send a message, and stream the reply. It goes on if the client leaves
#[utoipa::path(post, path = "/api/conversations/{id}/messages", request_body = NewMessage,
    responses((status = 200, content_type = "text/event-stream", body = ReplyEvent)))]
pub(super) async fn send(
    State(replies): State<Arc<Replies>>,
    owned: Owned,
    Body(message): Body<NewMessage>,
) -> Answer<Response> {
    let location = format!("/api/conversations/{}/reply", owned.conversation.id);
    Ok(([(CONTENT_LOCATION, location)], streamed(replies.start(owned, message).await?)).into_response())
}

/// Stream the latest reply from its start, or only its last event if it ended minutes ago
#[utoipa::path(get, path = "/api/conversations/{id}/reply",
    responses((status = 200, content_type = "text/event-stream", body = ReplyEvent)))]
pub(super) async fn follow(State(replies): State<Arc<Replies>>, owned: Owned) -> Answer<Response> {
    Ok(streamed(replies.follow(&owned.conversation.id).await?))
}

/// Stop the running reply, and keep what it has said
#[utoipa::path(post, path = "/api/conversations/{id}/stop", responses((status = 204)))]
pub(super) async fn stop(State(replies): State<Arc<Replies>>, owned: Owned) -> Answer<StatusCode> {
    replies.stop(&owned.conversation.id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Delete a message and all after it. The workspace stays as it is
#[utoipa::path(delete, path = "/api/conversations/{id}/messages/{messageId}", responses((status = 204)))]
pub(super) async fn rewind(
    State(db): State<Arc<Db>>,
    State(replies): State<Arc<Replies>>,
    owned: Owned,
    Path((_, message)): Path<(String, String)>,
) -> Answer<StatusCode> {
    let conversation = &owned.conversation.id;
    let position = db
        .position_of(conversation, &id(Thing::Message, &message)?)
        .await?
        .ok_or_else(|| no_such(Thing::Message))?;
    replies.stop(conversation).await?;
    db.delete_from(conversation, position).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn streamed(frames: Frames) -> Response {
    let next = async |mut frames: Frames| {
        let more = tokio::time::timeout(KEEP_ALIVE, frames.next())
            .await
            .unwrap_or_else(|_| Some(":\n\n".to_owned()))?;
        Some((Ok::<_, Infallible>(more), frames))
    };
    let headers = [(CONTENT_TYPE, "text/event-stream"), (HeaderName::from_static("x-accel-buffering"), "no")];
    (headers, axum::body::Body::from_stream(futures::stream::unfold(frames, next))).into_response()
}
