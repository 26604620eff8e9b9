//! The UI, from inside the binary.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use crate::builder::Builder;
use crate::error::{Answer, Thing, no_such};

static FILES: Dir = include_dir!("$OUT_DIR/ui");

const POLICY: &str = "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; \
    font-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'";

pub(super) async fn serve(State(builder): State<Arc<Builder>>, method: Method, uri: Uri) -> Answer<Response> {
    let path = uri.path().trim_start_matches('/');
    let is_hashed = path.starts_with("assets/");
    let page = FILES.get_file("index.html").filter(|_| !is_hashed && !path.starts_with("api/"));
    let file = FILES.get_file(path).or(page).filter(|_| method == Method::GET || method == Method::HEAD);
    let file = file.ok_or_else(|| no_such(Thing::Route))?;
    let kind = mime_guess::from_path(file.path()).first_raw().unwrap_or("application/octet-stream");
    let caching = if is_hashed { "public, max-age=31536000, immutable" } else { "no-cache" };
    let policy = format!("{POLICY}; frame-src {}", builder.apps_url(Some("*")));
    Ok((
        [(CONTENT_TYPE, kind), (CACHE_CONTROL, caching), (CONTENT_SECURITY_POLICY, &policy)],
        file.contents(),
    )
        .into_response())
}
