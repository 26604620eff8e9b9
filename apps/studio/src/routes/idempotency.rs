//! A request that is sent again with the same `Idempotency-Key` gets its first answer, and does nothing more.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LOCATION, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use frontagent_mcp_kit::file::content_hash;
use serde::{Deserialize, Serialize};

use crate::auth::Accounts;
use crate::db::Db;
use crate::error::{Answer, Reason};
use crate::limits::{MAX_JSON_BYTES, REPEAT_TIMEOUT};

const HEADER: &str = "idempotency-key";

/// As it is stored.
#[derive(Serialize, Deserialize)]
enum Stored {
    Whole {
        status: u16,
        json: String,
    },
    /// A stream can't be kept, but can be followed at this address.
    Stream {
        location: String,
    },
}

pub(super) async fn answer_once(
    State(accounts): State<Arc<Accounts>>,
    request: Request,
    next: Next,
) -> Answer<Response> {
    let headers = request.headers();
    let is_upload =
        headers.get(CONTENT_TYPE).is_some_and(|kind| !kind.as_bytes().starts_with(b"application/json"));
    // The answer to a change of password holds a token, which must not be stored.
    let is_exempt = request.method().is_safe() || is_upload || request.uri().path().starts_with("/api/me");
    let key = match headers.get(HEADER) {
        Some(key) if !is_exempt => key.clone(),
        _ => return Ok(next.run(request).await),
    };
    let user = accounts.member(headers).await?.id;
    let (parts, body) = request.into_parts();
    let body = to_bytes(body, MAX_JSON_BYTES).await;
    let body = body.map_err(|_| Reason::RequestTooLarge { mebibytes: MAX_JSON_BYTES >> 20 })?;
    let line = format!("{user} {} {} {key:?}\n", parts.method, parts.uri);
    let hash = content_hash(&[line.as_bytes(), &body].concat());

    let request = Request::from_parts(parts, Body::from(body));
    // A client that leaves must not cancel this between the work and the record of it.
    tokio::spawn(async move { answer(&accounts.db, &hash, request, next).await }).await?
}

async fn answer(db: &Db, hash: &str, request: Request, next: Next) -> Answer<Response> {
    let deadline = tokio::time::Instant::now() + REPEAT_TIMEOUT;
    while !db.claim_request(hash).await? {
        if let Some(stored) = db.response_to(hash).await? {
            return replay(serde_json::from_str(&stored)?);
        }
        if tokio::time::Instant::now() > deadline {
            return Err(Reason::RequestUnanswered.into());
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }

    let response = next.run(request).await;
    // A request that was refused has done nothing, and may be tried again.
    if !response.status().is_success() {
        db.forget_request(hash).await?;
        return Ok(response);
    }
    if let Some(location) = response.headers().get(CONTENT_LOCATION) {
        let stored = Stored::Stream { location: location.to_str()?.to_owned() };
        db.store_response(hash, &serde_json::to_string(&stored)?).await?;
        return Ok(response);
    }
    let (parts, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await?;
    let stored = Stored::Whole { status: parts.status.as_u16(), json: String::from_utf8(body.to_vec())? };
    db.store_response(hash, &serde_json::to_string(&stored)?).await?;
    Ok(Response::from_parts(parts, Body::from(body)))
}

fn replay(stored: Stored) -> Answer<Response> {
    Ok(match stored {
        Stored::Whole { status, json } => {
            (StatusCode::from_u16(status)?, [(CONTENT_TYPE, "application/json")], json).into_response()
        }
        Stored::Stream { location } => Redirect::to(&location).into_response(),
    })
}
