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

use crate::error::{Answer, Code, Refusal};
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

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        match axum::Json::from_request(request, state).await {
            Ok(axum::Json(body)) => Ok(Self(body)),
            Err(error) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(too_large(MAX_JSON_BYTES)),
            Err(error) => Err(Code::BadInput.because(error.body_text())),
        }
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Answer<Self> {
        let params = Query::try_from_uri(&request.uri);
        params.map(|Query(params)| Self(params)).map_err(|error| Code::BadInput.because(error.body_text()))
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
        let chunk = chunk.map_err(|_| Code::BadInput.because("the upload broke off"))?;
        size += chunk.len();
        if size > most_bytes {
            return Err(too_large(most_bytes));
        }
        spool.write_all(&chunk).await?;
    }
    Code::UnreadableFile.unless(size > 0, "the file is empty")?;
    spool.flush().await?;
    let (turn, mut bytes) = (HELD.acquire().await?, Vec::with_capacity(size));
    spool.rewind().await?;
    spool.read_to_end(&mut bytes).await?;
    Ok((bytes, turn))
}

fn too_large(most_bytes: usize) -> Refusal {
    Code::TooLarge.because(format!("that is over the limit of {} MiB", most_bytes >> 20))
}

/// On one line, and neither empty nor too long.
pub(super) fn name(what: &str, text: &str) -> Answer<String> {
    let line = one_line(text, MAX_NAME_CHARS + 2);
    let fits = (1..=MAX_NAME_CHARS).contains(&line.chars().count());
    Code::BadInput.unless(fits, format!("{what} must have 1 to {MAX_NAME_CHARS} characters"))?;
    Ok(line)
}

/// Anything else names nothing, and need not reach the database.
pub(super) fn id(what: &str, text: &str) -> Answer<String> {
    text.parse::<uuid::Uuid>().map(|id| id.to_string()).map_err(|_| crate::error::no_such(what))
}

pub(super) fn number(what: &str, text: &str) -> Answer<i64> {
    text.parse().map_err(|_| crate::error::no_such(what))
}
