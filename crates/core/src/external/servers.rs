//! The user's own MCP servers. Their tools are named `mcp__SERVER__TOOL`.

use std::sync::{Arc, OnceLock};

use frontagent_llm::Tool;
use frontagent_mcp_kit::file::content_hash;
use frontagent_text::shorten;
use futures::FutureExt;
use futures::future::{BoxFuture, Shared, join_all};
use serde_json::{Map, Value, json};
use tokio::time::{Instant, timeout_at};

use super::connection::{Connection, ToolServer};
use super::tool::{ExternalTool, ToolAnswer};
use crate::limits::{MAX_TOOL_DESCRIPTION_BYTES, MAX_TOOL_NAME_BYTES, TOOL_SERVER_PATIENCE};

#[derive(Clone)]
struct ServerTool {
    tool: Tool,
    /// This is by its server's word.
    is_read_only: bool,
    own_name: String,
    connection: Arc<Connection>,
}

impl ExternalTool for ServerTool {
    fn spec(&self) -> Tool {
        self.tool.clone()
    }

    fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    fn call(&self, arguments: Map<String, Value>) -> BoxFuture<'_, Result<ToolAnswer, String>> {
        self.connection.call(&self.own_name, arguments).boxed()
    }
}

type Listing = Shared<BoxFuture<'static, Result<Vec<ServerTool>, String>>>;

/// They start side by side on first use, and end when this is dropped.
#[derive(Default)]
pub struct ToolServers {
    connections: Vec<Arc<Connection>>,
    listings: OnceLock<(Instant, Vec<Listing>)>,
}

impl ToolServers {
    pub fn new(servers: Vec<ToolServer>) -> Self {
        let connections = servers.into_iter().map(|server| Arc::new(Connection::new(server))).collect();
        Self { connections, listings: OnceLock::new() }
    }

    /// The tools that are ready, and news of the servers that are not. A slow one is waited for once, and joins later.
    pub(crate) async fn tools(&self) -> (Vec<Arc<dyn ExternalTool>>, Vec<String>) {
        let start = |connection: &Arc<Connection>| {
            tokio::spawn(list(connection.clone()))
                .map(|done| done.unwrap_or_else(|bug| Err(bug.to_string())))
                .boxed()
                .shared()
        };
        let (started, listings) =
            self.listings.get_or_init(|| (Instant::now(), self.connections.iter().map(start).collect()));
        let waits = self.connections.iter().zip(listings).map(|(connection, listing)| {
            timeout_at(*started + connection.timeout().min(TOOL_SERVER_PATIENCE), listing.clone())
        });
        let mut tools: Vec<ServerTool> = Vec::new();
        let mut news = Vec::new();
        for (connection, listed) in self.connections.iter().zip(join_all(waits.collect::<Vec<_>>()).await) {
            match listed.unwrap_or_else(|_| Err("it hasn't answered yet".to_owned())) {
                Ok(own) => tools.extend(own),
                Err(why) => {
                    news.push(format!("the MCP server `{}` is left out: {why}", connection.server.name))
                }
            }
        }
        let mut names = std::collections::HashSet::new();
        tools.retain(|tool| names.insert(tool.tool.name.clone()));
        (tools.into_iter().map(|tool| Arc::new(tool) as _).collect(), news)
    }
}

impl Drop for ToolServers {
    fn drop(&mut self) {
        self.connections.iter().for_each(|connection| connection.close());
    }
}

async fn list(connection: Arc<Connection>) -> Result<Vec<ServerTool>, String> {
    let custom = |listed: rmcp::model::Tool| {
        let mut parameters = (*listed.input_schema).clone();
        parameters.shift_remove("$schema");
        parameters.insert("type".to_owned(), json!("object"));
        parameters.entry("properties").or_insert(json!({}));
        ServerTool {
            tool: Tool {
                name: tool_name(&connection.server.name, &listed.name),
                description: shorten(
                    listed.description.as_deref().unwrap_or_default(),
                    MAX_TOOL_DESCRIPTION_BYTES,
                ),
                parameters: Value::Object(parameters),
            },
            is_read_only: listed.annotations.is_some_and(|hints| hints.read_only_hint == Some(true)),
            own_name: listed.name.into_owned(),
            connection: connection.clone(),
        }
    };
    Ok(connection.list().await?.into_iter().map(custom).collect())
}

/// A name that had to be changed ends in a mark of the real one, so that no two become alike.
fn tool_name(server: &str, tool: &str) -> String {
    let real = format!("mcp__{server}__{tool}");
    let mut name = real.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if !real.is_ascii() || name.len() > MAX_TOOL_NAME_BYTES {
        name.truncate(MAX_TOOL_NAME_BYTES - 7);
        name = format!("{name}_{}", &content_hash(real.as_bytes())[..6]);
    }
    name
}
