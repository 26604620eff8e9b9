//! `http_request`. Each hop's host is resolved once, judged, and then connected to by those very addresses.

use std::net::SocketAddr;

use anyhow::{Context, anyhow, bail, ensure};
use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_llm::root_cause;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Method, Response, StatusCode};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::Toolset;
use super::address::is_public;
use crate::limits::{HTTP_TIMEOUT, MAX_HTTP_BYTES, MAX_HTTP_REDIRECTS};

/// Send a request to a public web address.
#[derive(Deserialize, JsonSchema)]
pub(super) struct HttpRequest {
    url: String,
    /// GET by default
    method: Option<String>,
    /// Each as "Name: value"
    headers: Option<Vec<String>>,
    body: Option<String>,
}

impl Tool<Toolset<'_>> for HttpRequest {
    const NAME: &'static str = "http_request";

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let response = send(self, &tools.platform.flags.allow_origin).await;
        Ok(call.budget.cut(&response.map_err(|error| format!("{error:#}"))?).into())
    }
}

/// The response as text. Origins in `allowed` may be private.
async fn send(request: HttpRequest, allowed: &[Url]) -> anyhow::Result<String> {
    let response =
        tokio::time::timeout(HTTP_TIMEOUT, async { text_of(follow(request, allowed).await?).await });
    response.await.map_err(|_| anyhow!("there was no whole answer in {} s", HTTP_TIMEOUT.as_secs()))?
}

async fn follow(
    HttpRequest { url, method, headers, mut body }: HttpRequest,
    allowed: &[Url],
) -> anyhow::Result<Response> {
    let mut url = Url::parse(url.trim()).with_context(|| format!("`{url}` is no URL"))?;
    let mut method: Method = method.as_deref().unwrap_or("GET").to_uppercase().parse()?;
    let mut fields = HeaderMap::new();
    for line in headers.unwrap_or_default() {
        let (name, value) =
            line.split_once(':').with_context(|| format!("write the header `{line}` as Name: value"))?;
        fields.append(name.trim().parse::<HeaderName>()?, value.trim().parse()?);
    }
    for _ in 0..=MAX_HTTP_REDIRECTS {
        let addresses = addresses_of(&url, allowed).await?;
        // A proxy would resolve the name again, to whatever it liked.
        let client = reqwest::Client::builder().no_proxy().redirect(Policy::none());
        let client = client.resolve_to_addrs(url.host_str().unwrap_or_default(), &addresses);
        let client = client.user_agent(concat!("frontagent-studio/", env!("CARGO_PKG_VERSION"))).build()?;
        let mut request = client.request(method.clone(), url.clone()).headers(fields.clone());
        if let Some(body) = &body {
            request = request.body(body.clone());
        }
        let response =
            request.send().await.map_err(|error| anyhow!("can't reach {url}: {}", root_cause(&error)))?;
        let Some(location) = response.headers().get(LOCATION).filter(|_| response.status().is_redirection())
        else {
            return Ok(response);
        };
        let next =
            url.join(&String::from_utf8_lossy(location.as_bytes())).context("it redirects to no URL")?;
        if !matches!(response.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT) {
            (method, body) = (Method::GET, None);
        }
        if next.origin() != url.origin() {
            fields.clear();
        }
        url = next;
    }
    bail!("it redirects more than {MAX_HTTP_REDIRECTS} times")
}

async fn addresses_of(url: &Url, allowed: &[Url]) -> anyhow::Result<Vec<SocketAddr>> {
    ensure!(
        matches!(url.scheme(), "http" | "https"),
        "only http and https addresses can be reached, and not {url}"
    );
    let (host, asked) = (url.host_str().unwrap_or_default(), url.clone());
    let addresses = tokio::task::spawn_blocking(move || asked.socket_addrs(|| None)).await?;
    let addresses =
        addresses.ok().filter(|all| !all.is_empty()).with_context(|| format!("there is no host {host}"))?;
    ensure!(
        addresses.iter().all(|address| is_public(address.ip()))
            || allowed.iter().any(|origin| origin.origin() == url.origin()),
        "{host} is a private address, which this tool may not reach"
    );
    Ok(addresses)
}

async fn text_of(mut response: Response) -> anyhow::Result<String> {
    let kind =
        response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or("no content type");
    let (head, mut bytes) = (format!("{} from {} ({kind})", response.status(), response.url()), Vec::new());
    while bytes.len() < MAX_HTTP_BYTES
        && let Some(chunk) =
            response.chunk().await.map_err(|error| anyhow!("the answer broke off: {}", root_cause(&error)))?
    {
        bytes.extend(chunk);
    }
    let body =
        if bytes.contains(&0) { "[The body is not text.]".into() } else { String::from_utf8_lossy(&bytes) };
    Ok(format!("{head}\n\n{body}"))
}
