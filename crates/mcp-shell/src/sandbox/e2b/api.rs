//! E2B's REST API: making a sandbox, keeping it alive, and ending it.

use std::sync::OnceLock;

use anyhow::{Context, anyhow, bail};
use frontagent_mcp_kit::shell::{E2B_KEY_VARIABLE, e2b_key};
use frontagent_text::shorten;
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::limits::{E2B_LEASE, E2B_TIMEOUT};

/// Where the daemon inside each sandbox listens.
pub(super) const DAEMON_PORT: u16 = 49_983;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Machine {
    pub(super) id: String,
    pub(super) daemon_url: String,
    pub(super) daemon_token: String,
    api_url: String,
    key: String,
}

impl Machine {
    pub(super) async fn create(template: Option<String>, network: bool) -> anyhow::Result<Self> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let key = e2b_key().with_context(|| format!("{E2B_KEY_VARIABLE} is not set"))?;
        let domain = variable("E2B_DOMAIN").unwrap_or("e2b.app".to_owned());
        let api_url = variable("E2B_API_URL").unwrap_or(format!("https://api.{domain}"));
        let wanted = json!({
            "templateID": template.or(variable("E2B_TEMPLATE")).unwrap_or("base".to_owned()),
            "timeout": E2B_LEASE.as_secs(),
            "allow_internet_access": network,
            // Its servers are reached through the daemon alone.
            "network": { "allowPublicTraffic": false },
        });
        let request = client()?.post(format!("{api_url}/v2/sandboxes")).header("x-api-key", &key);
        let made: Value = sent(request.json(&wanted).timeout(E2B_TIMEOUT)).await?.json().await?;
        let id = made["sandboxID"].as_str().context("E2B named no sandbox")?.to_owned();
        let domain = made["domain"].as_str().filter(|own| !own.is_empty()).unwrap_or(&domain);
        Ok(Self {
            daemon_url: variable("E2B_SANDBOX_URL").unwrap_or(format!("https://{DAEMON_PORT}-{id}.{domain}")),
            daemon_token: made["envdAccessToken"].as_str().unwrap_or_default().to_owned(),
            id,
            api_url,
            key,
        })
    }

    pub(super) async fn renew(&self) -> anyhow::Result<()> {
        self.ask(Method::POST, "/timeout", Some(json!({ "timeout": E2B_LEASE.as_secs() }))).await
    }

    pub(super) async fn allow_network(&self, is_allowed: bool) -> anyhow::Result<()> {
        self.ask(Method::PUT, "/network", Some(json!({ "allow_internet_access": is_allowed }))).await
    }

    pub(super) async fn delete(&self) -> anyhow::Result<()> {
        self.ask(Method::DELETE, "", None).await
    }

    async fn ask(&self, method: Method, path: &str, body: Option<Value>) -> anyhow::Result<()> {
        let request = client()?.request(method, format!("{}/sandboxes/{}{path}", self.api_url, self.id));
        let request = request.header("x-api-key", &self.key).timeout(E2B_TIMEOUT);
        sent(body.iter().fold(request, RequestBuilder::json)).await.map(drop)
    }
}

pub(super) fn client() -> anyhow::Result<&'static Client> {
    static CLIENT: OnceLock<reqwest::Result<Client>> = OnceLock::new();
    // A running command is pinged for more often than this.
    let client = CLIENT.get_or_init(|| Client::builder().read_timeout(E2B_TIMEOUT).build());
    client.as_ref().map_err(|error| anyhow!("can't make an HTTP client: {error}"))
}

pub(super) async fn sent(request: RequestBuilder) -> anyhow::Result<Response> {
    let response = request.send().await.context("can't reach E2B")?;
    match response.status() {
        status if status.is_success() => Ok(response),
        StatusCode::UNAUTHORIZED => bail!("E2B refused the key. Check {E2B_KEY_VARIABLE}"),
        status => {
            let body: Value = response.json().await.unwrap_or_default();
            bail!("E2B answered {status}: {}", shorten(body["message"].as_str().unwrap_or_default(), 500))
        }
    }
}
