//! An app's own database. The app calls statements by name, and only the studio knows where they go.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::Method;
use axum::response::{IntoResponse, Response};
use frontagent_core::external::{ExternalTool, ToolAnswer};
use frontagent_llm::Tool;
use frontagent_text::without_bom;
use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Builder;
use super::neon::{Database, Neon};
use super::templates;
use super::tree::Tree;
use crate::error::{Answer, Reason, Refusal, Thing, no_such};
use crate::limits::MAX_JSON_BYTES;

pub(super) const QUERIES: &str = "db/queries.json";
const CREATE: &str = "create_database";
const ROUTE: &str = "/api/db/";
const CONFIG: &str = "vite.config.ts";

/// Give the app a PostgreSQL database, for data that its users share. The result says how to use it.
#[derive(JsonSchema)]
struct CreateDatabase {}

/// Run one SQL statement on that database, such as a create table. It is not undone by a rollback.
#[derive(Deserialize, JsonSchema)]
struct RunSql {
    sql: String,
}

/// One of the two, for one project.
struct DatabaseTool {
    spec: Tool,
    builder: Arc<Builder>,
    project: String,
    tree: Arc<Tree>,
}

/// Returns none unless the studio can make databases.
pub(super) fn tools(builder: &Arc<Builder>, project: &str, tree: &Arc<Tree>) -> Vec<Arc<dyn ExternalTool>> {
    let mut tools: Vec<Arc<dyn ExternalTool>> = Vec::new();
    if builder.neon.is_none() {
        return tools;
    }
    for spec in [Tool::of::<CreateDatabase>(CREATE), Tool::of::<RunSql>("run_sql")] {
        let tool =
            DatabaseTool { spec, builder: builder.clone(), project: project.to_owned(), tree: tree.clone() };
        tools.push(Arc::new(tool));
    }
    tools
}

impl ExternalTool for DatabaseTool {
    fn spec(&self) -> Tool {
        self.spec.clone()
    }

    fn is_read_only(&self) -> bool {
        false
    }

    fn call(&self, arguments: Map<String, Value>) -> BoxFuture<'_, Result<ToolAnswer, String>> {
        Box::pin(async move {
            let outcome =
                if self.spec.name == CREATE { self.create().await } else { self.run_sql(arguments).await };
            let text = outcome.map_err(|refusal| refusal.error)?;
            Ok(ToolAnswer { text, images: Vec::new() })
        })
    }
}

impl DatabaseTool {
    async fn create(&self) -> Answer<String> {
        let Self { builder, project, tree, .. } = self;
        if stored(builder, project).await?.is_none() {
            let made = neon(builder)?.create(&format!("frontagent-{project}")).await.map_err(failed)?;
            builder.platform.db.set_neon(project, &serde_json::to_string(&made)?).await?;
        }
        if tree.read(QUERIES).await.is_none() {
            connect(tree).await?;
        }
        Ok(include_str!("database.md").to_owned())
    }

    async fn run_sql(&self, arguments: Map<String, Value>) -> Answer<String> {
        let RunSql { sql } = serde_json::from_value(arguments.into()).map_err(|error| {
            Reason::MalformedRequest { why: format!("the arguments of run_sql are not valid: {error}") }
        })?;
        Ok(json!(run(&self.builder, &self.project, &sql, &[]).await?).to_string())
    }
}

/// Adds the app's client, and the plugin that serves its queries outside the studio.
async fn connect(tree: &Arc<Tree>) -> Answer<()> {
    for (path, bytes) in templates::overlay("database") {
        tree.write(path, bytes.into()).await?;
    }
    let config = String::from_utf8(tree.read(CONFIG).await.unwrap_or_default()).unwrap_or_default();
    if let Some((before, after)) = config.split_once("plugins: [") {
        let config =
            format!("import {{ database }} from './db/plugin.js'\n{before}plugins: [database(), {after}");
        tree.write(CONFIG.to_owned(), config.into()).await?;
    }
    Ok(())
}

pub(super) fn is_query(request: &Request) -> bool {
    request.method() == Method::POST && request.uri().path().starts_with(ROUTE)
}

/// `queries` is the text of the app's file of them.
pub(super) async fn answer(
    builder: &Builder,
    project: &str,
    queries: &[u8],
    request: Request,
) -> Answer<Response> {
    let queries = String::from_utf8_lossy(queries);
    let queries: BTreeMap<String, String> = serde_json::from_str(without_bom(&queries))
        .map_err(|error| Reason::MalformedRequest { why: format!("{QUERIES} is not valid: {error}") })?;
    let sql = queries.get(&request.uri().path()[ROUTE.len()..]).ok_or_else(|| no_such(Thing::Query))?;
    let body = to_bytes(request.into_body(), MAX_JSON_BYTES)
        .await
        .map_err(|_| Reason::RequestTooLarge { mebibytes: MAX_JSON_BYTES >> 20 })?;
    let params: Vec<Value> = serde_json::from_slice(&body)
        .map_err(|_| Reason::MalformedRequest { why: "send a JSON list of parameters".to_owned() })?;
    Ok(Json(run(builder, project, sql, &params).await?).into_response())
}

/// A failure is only logged, so that the project can be deleted all the same.
pub(super) async fn drop_database(builder: &Builder, project: &str) -> Answer<()> {
    if let Some(database) = stored(builder, project).await?
        && let Err(refusal) = async { neon(builder)?.delete(&database).await.map_err(failed) }.await
    {
        tracing::warn!("frontagent-{project} is left at Neon: {}", refusal.error);
    }
    Ok(())
}

async fn run(builder: &Builder, project: &str, sql: &str, params: &[Value]) -> Answer<Vec<Value>> {
    let database = stored(builder, project).await?.ok_or(Reason::NoDatabase)?;
    let _turn = builder.queries.acquire().await?;
    neon(builder)?.query(&database, sql, params).await.map_err(failed)
}

async fn stored(builder: &Builder, project: &str) -> Answer<Option<Database>> {
    let json = builder.platform.db.neon(project).await?;
    Ok((!json.is_empty()).then(|| serde_json::from_str(&json)).transpose()?)
}

fn neon(builder: &Builder) -> Answer<&Neon> {
    builder
        .neon
        .as_ref()
        .ok_or_else(|| Reason::DatabasesOff.with_detail("the studio was started without NEON_API_KEY"))
}

fn failed(error: anyhow::Error) -> Refusal {
    Reason::QueryFailed { why: error.to_string() }.into()
}
