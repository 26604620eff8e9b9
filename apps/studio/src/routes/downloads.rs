//! Sending a file so that a browser saves it, and never shows it as a page.

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::images::is_image;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub(super) fn saved_as(name: &str, body: impl Into<Body>) -> Response {
    // With its own type, a script could be loaded by the page's origin.
    let kind = mime_guess::from_path(name)
        .first_raw()
        .filter(|_| is_image(name))
        .unwrap_or("application/octet-stream");
    let disposition = format!("attachment; filename*=UTF-8''{}", utf8_percent_encode(name, ESCAPED));
    ([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, disposition.as_str())], body.into()).into_response()
}
