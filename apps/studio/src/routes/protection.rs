//! What holds for every request and response.

use std::net::IpAddr;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::csrf::{CsrfLayer, ProtectionError};

use crate::builder::hosts;
use crate::error::Code;
use crate::studio::Shared;

/// Only the page itself sets a looser policy. Whatever else a browser is led to open can run nothing.
const INERT: [(HeaderName, &str); 4] = [
    (
        CONTENT_SECURITY_POLICY,
        "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    ),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "same-origin"),
    (CACHE_CONTROL, "no-store"),
];

pub(super) fn around(router: Router<Shared>, studio: &Shared) -> anyhow::Result<Router<Shared>> {
    let mut csrf = CsrfLayer::new();
    if let Some(url) = &studio.flags.public_url {
        csrf = csrf.add_trusted_origin(url.origin().ascii_serialization())?;
    }
    let cross_site =
        |_: ProtectionError| Code::CrossSite.because("the request came from another site").into_response();
    let panicked = |_| Code::Internal.because("the server failed. Its log has the cause").into_response();
    let router =
        router.layer(csrf.with_rejection_response(cross_site)).layer(CatchPanicLayer::custom(panicked));
    Ok(router.layer(from_fn_with_state(studio.clone(), protect)))
}

async fn protect(State(studio): State<Shared>, request: Request, next: Next) -> Response {
    let host = hosts::host_of(request.headers());
    // An app's host has none of the studio's routes.
    if let Some(label) = host.as_ref().and_then(|host| studio.label_in(host.host())) {
        return hosts::serve(&studio, &label, request).await;
    }
    let mut response = match host.filter(|host| !answers_to(&studio, host.host())) {
        Some(host) => Code::CrossSite
            .because(format!("to serve as {host}, start the studio with --public-url"))
            .into_response(),
        None => next.run(request).await,
    };
    for (name, value) in INERT {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Any site can point its own name at loopback, and would then be of the same origin.
fn answers_to(studio: &Shared, host: &str) -> bool {
    let public = studio.flags.public_url.as_ref().and_then(|url| url.host_str());
    !studio.flags.host.is_loopback()
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || [Some("localhost"), public].into_iter().flatten().any(|name| host.eq_ignore_ascii_case(name))
}
