//! Each preview and each site has a host name of its own, whose first label is also the key to it.
//! Cookies ignore ports, so nothing less would keep an app from the studio's.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;

use super::Builder;
use super::database::{self, QUERIES};
use super::previews;
use crate::db::StoredSite;
use crate::error::{Answer, Reason, Thing, no_such};

/// Browsers take every name under it for this machine.
const LOCAL: &str = "localhost";

/// An app may do as it likes with itself, and can load or send nothing elsewhere.
const POLICY: &str =
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'; base-uri 'self'";

pub(crate) fn host_of(headers: &HeaderMap) -> Option<Authority> {
    headers.get(HOST)?.to_str().ok()?.parse().ok()
}

impl Builder {
    /// With `*` for an app's label. `port` is the one at which the user reaches the studio.
    pub(crate) fn apps_url(&self, port: Option<&str>) -> String {
        match &self.platform.flags.apps_url {
            Some(url) => format!("{}://*.{}", url.scheme(), url.authority()),
            None => format!("http://*.{LOCAL}:{}", port.unwrap_or("80")),
        }
    }

    pub(crate) fn label_in(&self, host: &str) -> Option<String> {
        let (label, domain) = host.split_once('.')?;
        let is_label = label.len() == 33 && label.bytes().skip(1).all(|digit| digit.is_ascii_hexdigit());
        (is_label && domain.eq_ignore_ascii_case(self.apps_domain())).then(|| label.to_lowercase())
    }

    pub(super) fn app_host(&self, label: &str) -> String {
        format!("{label}.{}", self.apps_domain())
    }

    fn apps_domain(&self) -> &str {
        self.platform.flags.apps_url.as_ref().and_then(|url| url.host_str()).unwrap_or(LOCAL)
    }
}

pub(crate) async fn serve(builder: &Arc<Builder>, label: &str, request: Request) -> Response {
    confined(request, async |request| {
        if label.starts_with('s') {
            let site = builder.platform.db.site(label).await?.ok_or_else(|| no_such(Thing::App))?;
            match database::is_query(&request) {
                true => query(builder, &site.project, Some(site.version), request).await,
                false => file_of(builder, &site, request.uri().path()).await,
            }
        } else if database::is_query(&request) {
            let home = builder.platform.db.preview_home(label).await?.ok_or_else(|| no_such(Thing::App))?;
            query(builder, &home.project, None, request).await
        } else {
            previews::serve(builder, label, request).await
        }
    })
    .await
}

/// What holds for every answer that an app's page gets.
pub(super) async fn confined<F: Future<Output = Answer<Response>>>(
    request: Request,
    answer: impl FnOnce(Request) -> F,
) -> Response {
    let is_for_person = request.headers().contains_key("upgrade-insecure-requests");
    let answer = match request.headers().contains_key("service-worker") {
        // It could make pages that have no policy, and would outlive a revoked link.
        true => Err(Reason::ServiceWorker.into()),
        false => answer(request).await,
    };
    let mut response = answer.unwrap_or_else(|refusal| match is_for_person {
        true => (refusal.code.status(), refusal.error).into_response(),
        false => refusal.into_response(),
    });
    let headers = response.headers_mut();
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (REFERRER_POLICY, "no-referrer"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A path that is no file's is one of the app's own routes.
async fn file_of(builder: &Builder, site: &StoredSite, path: &str) -> Answer<Response> {
    let path = percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy();
    let page = site.files.get_key_value("index.html").filter(|_| !path.contains('.'));
    let (path, blob) = site.files.get_key_value(&*path).or(page).ok_or_else(|| no_such(Thing::File))?;
    let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
    Ok(([(CONTENT_TYPE, kind)], builder.blobs(&site.project).read(&blob.hash).await?).into_response())
}

async fn query(builder: &Builder, project: &str, version: Option<i64>, request: Request) -> Answer<Response> {
    let blob = builder
        .platform
        .db
        .version(project, version)
        .await?
        .files
        .remove(QUERIES)
        .ok_or_else(|| no_such(Thing::Query))?;
    database::answer(builder, project, &builder.blobs(project).read(&blob.hash).await?, request).await
}
