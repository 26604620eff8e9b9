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
use crate::error::{Reason, Refusal};
use crate::flags::Flags;
use crate::studio::Studio;
use crate::types::FailurePlace;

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

pub(super) fn around(router: Router<Studio>, studio: &Studio) -> anyhow::Result<Router<Studio>> {
    let mut csrf = CsrfLayer::new();
    if let Some(url) = &studio.platform.flags.public_url {
        csrf = csrf.add_trusted_origin(url.origin().ascii_serialization())?;
    }
    let cross_site = |_: ProtectionError| Refusal::from(Reason::CrossSite).into_response();
    let panicked = |_| Reason::Internal.with_detail("a request panicked").into_response();
    let router =
        router.layer(csrf.with_rejection_response(cross_site)).layer(CatchPanicLayer::custom(panicked));
    Ok(router.layer(from_fn_with_state(studio.clone(), protect)))
}

async fn protect(State(studio): State<Studio>, request: Request, next: Next) -> Response {
    let host = hosts::host_of(request.headers());
    // An app's host has none of the studio's routes.
    if let Some(label) = host.as_ref().and_then(|host| studio.builder.label_in(host.host())) {
        return recorded(&studio, hosts::serve(&studio.builder, &label, request).await).await;
    }
    let response = match host.filter(|host| !answers_to(&studio.platform.flags, host.host())) {
        Some(host) => Refusal::from(Reason::UnknownHost { host: host.to_string() }).into_response(),
        None => next.run(request).await,
    };
    let mut response = recorded(&studio, response).await;
    for (name, value) in INERT {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Lists a refusal for the admin, if it has a detail.
async fn recorded(studio: &Studio, mut response: Response) -> Response {
    if let Some(refusal) = response.extensions_mut().remove::<Refusal>() {
        studio.platform.db.record_failure(None, FailurePlace::Server, &refusal).await;
    }
    response
}

/// Any site can point its own name at loopback, and would then be of the same origin.
fn answers_to(flags: &Flags, host: &str) -> bool {
    let public = flags.public_url.as_ref().and_then(|url| url.host_str());
    !flags.host.is_loopback()
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || [Some("localhost"), public].into_iter().flatten().any(|name| host.eq_ignore_ascii_case(name))
}
