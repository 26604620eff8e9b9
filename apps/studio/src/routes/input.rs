//! What a request carries, with refusals in the API's own shape.

use std::path::Path;

use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_LENGTH;
use axum::http::request::Parts;
use futures::StreamExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio::sync::{Semaphore, SemaphorePermit};
use utoipa::IntoParams;

use crate::error::{Answer, Reason, Refusal, Thing, ensure, no_such};
use crate::limits::{MAX_HELD_UPLOADS, MAX_JSON_BYTES, MAX_NAME_CHARS};
use crate::text::one_line;

/// A JSON body.
pub(super) struct Body<T>(pub(super) T);

pub(super) struct Params<T>(pub(super) T);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Search {
    /// Text to look for, in any letter case.
    #[serde(default)]
    pub(super) q: String,
    /// How many to skip.
    #[serde(default)]
    pub(super) offset: u32,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Named {
    /// The file's name. Its ending tells what kind of file it is.
    pub(super) name: String,
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        match axum::Json::from_request(request, state).await {
            Ok(axum::Json(body)) => Ok(Self(body)),
            Err(error) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(too_large(MAX_JSON_BYTES)),
            Err(error) => Err(Reason::MalformedRequest { why: error.body_text() }.into()),
        }
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Answer<Self> {
        let params = Query::try_from_uri(&request.uri);
        params
            .map(|Query(params)| Self(params))
            .map_err(|error| Reason::MalformedRequest { why: error.body_text() }.into())
    }
}

/// One that says it is too large is refused before any of it is read. Keep the turn as long as the bytes.
pub(super) async fn upload(
    request: Request,
    most_bytes: usize,
    data: &Path,
) -> Answer<(Vec<u8>, SemaphorePermit<'static>)> {
    static HELD: Semaphore = Semaphore::const_new(MAX_HELD_UPLOADS);
    let declared =
        request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    if declared > Some(most_bytes) {
        return Err(too_large(most_bytes));
    }
    // It arrives on the disk, so that a slow sender holds neither memory nor a turn.
    let mut spool = tokio::fs::File::from_std(tempfile::tempfile_in(data)?);
    let (mut body, mut size) = (request.into_body().into_data_stream(), 0);
    while let Some(chunk) = body.next().await {
        let chunk = chunk.map_err(|_| Reason::UploadBrokeOff)?;
        size += chunk.len();
        if size > most_bytes {
            return Err(too_large(most_bytes));
        }
        spool.write_all(&chunk).await?;
    }
    ensure(size > 0, Reason::EmptyFile)?;
    spool.flush().await?;
    let (turn, mut bytes) = (HELD.acquire().await?, Vec::with_capacity(size));
    spool.rewind().await?;
    spool.read_to_end(&mut bytes).await?;
    Ok((bytes, turn))
}

fn too_large(most_bytes: usize) -> Refusal {
    Reason::RequestTooLarge { mebibytes: most_bytes >> 20 }.into()
}

/// On one line, and neither empty nor too long.
pub(super) fn name(text: &str) -> Answer<String> {
    let line = one_line(text, MAX_NAME_CHARS + 2);
    let fits = (1..=MAX_NAME_CHARS).contains(&line.chars().count());
    ensure(fits, Reason::BadName { most: MAX_NAME_CHARS })?;
    Ok(line)
}

/// Anything else names nothing, and need not reach the database.
pub(super) fn id(what: Thing, text: &str) -> Answer<String> {
    text.parse::<uuid::Uuid>().map(|id| id.to_string()).map_err(|_| no_such(what))
}

pub(super) fn number(what: Thing, text: &str) -> Answer<i64> {
    text.parse().map_err(|_| no_such(what))
}
