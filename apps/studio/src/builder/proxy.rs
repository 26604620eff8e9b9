//! Passing a request, or a WebSocket, on to a dev server or to the process that runs it.

use std::path::PathBuf;

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use hyper_util::rt::TokioIo;
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder};

use crate::limits::{PREVIEW_CONNECT_TIMEOUT, PREVIEW_TIMEOUT};

/// Marks a request that another process has passed on, and that must go no further.
pub(super) const PASSED_ON: &str = "x-frontagent-passed-on";

/// The only headers that pass, either way. So no cookie goes in, and an app's server can grant no other site anything.
const KEPT: [&str; 17] = [
    "accept",
    "accept-ranges",
    "cache-control",
    "connection",
    "content-encoding",
    "content-length",
    "content-range",
    "content-type",
    "etag",
    "host",
    "if-none-match",
    "location",
    "origin",
    "range",
    "sec-fetch-dest",
    "upgrade",
    PASSED_ON,
];

#[derive(Clone)]
pub(super) struct Upstream {
    client: Client,
    origin: String,
}

impl Upstream {
    pub(super) fn at_socket(path: PathBuf) -> anyhow::Result<Self> {
        Ok(Self { client: plain().unix_socket(path).build()?, origin: "http://localhost".to_owned() })
    }

    pub(super) fn at_address(address: &str) -> anyhow::Result<Self> {
        Ok(Self { client: plain().build()?, origin: format!("http://{address}") })
    }

    pub(super) async fn forward(&self, mut request: Request) -> anyhow::Result<Response> {
        let upgrade = hyper::upgrade::on(&mut request);
        let (parts, body) = request.into_parts();
        let path = parts.uri.path_and_query().map(|path| path.as_str()).filter(|path| path.starts_with('/'));
        let mut outward =
            self.client.request(parts.method.clone(), format!("{}{}", self.origin, path.unwrap_or("/")));
        if !parts.method.is_safe() {
            outward = outward.body(reqwest::Body::wrap_stream(body.into_data_stream()));
        }
        let answer =
            tokio::time::timeout(PREVIEW_TIMEOUT, outward.headers(kept(&parts.headers)).send()).await??;
        let mut response = Response::new(Body::empty());
        (*response.status_mut(), *response.headers_mut()) = (answer.status(), kept(answer.headers()));
        if answer.status() == StatusCode::SWITCHING_PROTOCOLS {
            tokio::spawn(async move {
                let (mut inner, mut outer) = (answer.upgrade().await?, TokioIo::new(upgrade.await?));
                anyhow::Ok(tokio::io::copy_bidirectional(&mut inner, &mut outer).await?)
            });
        } else {
            *response.body_mut() = Body::from_stream(answer.bytes_stream());
        }
        Ok(response)
    }
}

fn plain() -> ClientBuilder {
    Client::builder()
        .no_proxy()
        .redirect(Policy::none())
        .tls_certs_only([])
        .connect_timeout(PREVIEW_CONNECT_TIMEOUT)
}

fn kept(headers: &HeaderMap) -> HeaderMap {
    let is_kept = |name: &str| KEPT.contains(&name) || name.starts_with("sec-websocket-");
    headers
        .iter()
        .filter(|(name, _)| is_kept(name.as_str()))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}
