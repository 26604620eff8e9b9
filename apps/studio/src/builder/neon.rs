//! Neon: its API for making and deleting a project, and its SQL over HTTP.

use anyhow::{Context, anyhow, bail, ensure};
use frontagent_llm::root_cause;
use frontagent_text::shorten;
use reqwest::{Client, RequestBuilder, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use url::Url;

use crate::flags::variable;
use crate::limits::{HTTP_TIMEOUT, MAX_PROBLEM_BYTES, MAX_QUERY_BYTES};

/// PostgreSQL's numbers for the types whose text is JSON: two integers, two floats, json and jsonb.
const JSON_TYPES: [u64; 6] = [21, 23, 700, 701, 114, 3802];
const BOOLEAN: u64 = 16;

pub(super) struct Neon {
    client: Client,
    key: String,
    api_url: String,
}

/// As it is stored. It never leaves the server.
#[derive(Serialize, Deserialize)]
pub(super) struct Database {
    id: String,
    url: String,
}

impl Neon {
    pub(super) fn from_environment() -> anyhow::Result<Option<Self>> {
        let Some(key) = variable("NEON_API_KEY") else { return Ok(None) };
        let api_url = variable("NEON_API_URL").unwrap_or("https://console.neon.tech/api/v2".to_owned());
        Ok(Some(Self { client: Client::builder().timeout(HTTP_TIMEOUT).build()?, key, api_url }))
    }

    pub(super) async fn create(&self, name: &str) -> anyhow::Result<Database> {
        let mut wanted = json!({ "project": { "name": name } });
        if let Some(organisation) = variable("NEON_ORG_ID") {
            wanted["project"]["org_id"] = organisation.into();
        }
        let made = answer(
            self.client.post(format!("{}/projects", self.api_url)).bearer_auth(&self.key).json(&wanted),
        )
        .await?;
        let text = |field: &Value| field.as_str().map(str::to_owned).context("Neon gave no way to connect");
        Ok(Database {
            id: text(&made["project"]["id"])?,
            url: text(&made["connection_uris"][0]["connection_uri"])?,
        })
    }

    pub(super) async fn delete(&self, database: &Database) -> anyhow::Result<()> {
        let request = self.client.delete(format!("{}/projects/{}", self.api_url, database.id));
        answer(request.bearer_auth(&self.key)).await.map(drop)
    }

    /// One statement. No error names the database's host or password.
    pub(super) async fn query(
        &self,
        database: &Database,
        sql: &str,
        params: &[Value],
    ) -> anyhow::Result<Vec<Value>> {
        let url = Url::parse(&database.url)?;
        let host = url.host_str().unwrap_or_default();
        let usual = format!("https://api.{}/sql", host.split_once('.').map_or(host, |(_, region)| region));
        let as_text = |param: &Value| {
            if param.is_null() || param.is_string() { param.clone() } else { param.to_string().into() }
        };
        let request = self.client.post(variable("NEON_SQL_URL").unwrap_or(usual));
        let request = request.header("neon-connection-string", &database.url);
        let request = request.header("neon-raw-text-output", "true").header("neon-array-mode", "true");
        let body = json!({ "query": sql, "params": Value::from_iter(params.iter().map(as_text)) });
        let result = answer(request.json(&body)).await.map_err(|error| {
            let secrets = [&database.url, host].into_iter().chain(url.password());
            anyhow!(secrets.fold(error.to_string(), |text, secret| text.replace(secret, "[hidden]")))
        })?;
        let row = |cells: &Value| {
            let cell = |(field, text): (&Value, &Value)| {
                (field["name"].as_str().unwrap_or_default().to_owned(), typed(field, text))
            };
            items(&result["fields"]).zip(items(cells)).map(cell).collect::<Map<_, _>>().into()
        };
        Ok(items(&result["rows"]).map(row).collect())
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn typed(field: &Value, cell: &Value) -> Value {
    match (field["dataTypeID"].as_u64(), cell.as_str()) {
        (Some(BOOLEAN), Some(text)) => (text == "t").into(),
        (Some(kind), Some(text)) if JSON_TYPES.contains(&kind) => {
            serde_json::from_str(text).unwrap_or_default()
        }
        _ => cell.clone(),
    }
}

async fn answer(request: RequestBuilder) -> anyhow::Result<Value> {
    let unreachable = |error: reqwest::Error| anyhow!("can't reach Neon: {}", root_cause(&error));
    let (mut response, mut bytes) = (request.send().await.map_err(unreachable)?, Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        bytes.extend(chunk);
        ensure!(bytes.len() <= MAX_QUERY_BYTES, "the result is over {} MiB", MAX_QUERY_BYTES >> 20);
    }
    let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    match (response.status(), body["message"].as_str()) {
        (status, _) if status.is_success() => Ok(body),
        (StatusCode::UNAUTHORIZED, _) => bail!("Neon refused the key. The admin should check NEON_API_KEY"),
        (_, Some(message)) => bail!("{}", shorten(message, MAX_PROBLEM_BYTES)),
        (status, None) => bail!("Neon answered {status}"),
    }
}
