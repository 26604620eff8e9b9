//! The user's own MCP servers. Their tools are named `mcp__SERVER__TOOL`.

mod answer;
mod connection;
mod using;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use frontagent_llm::Tool;
use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::text::shorten;
use futures::FutureExt;
use futures::future::{BoxFuture, Shared, join_all};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

pub(crate) use self::answer::ToolAnswer;
use self::connection::Connection;
use crate::limits::{
    MAX_TOOL_DESCRIPTION_BYTES, MAX_TOOL_NAME_BYTES, TOOL_CALL_TIMEOUT, TOOL_SERVER_PATIENCE,
};

#[derive(Clone)]
pub struct ToolServer {
    pub name: String,
    pub transport: Transport,
    /// For one call.
    pub timeout: Option<Duration>,
}

#[derive(Clone)]
pub enum Transport {
    /// A variable that is `None` is kept from the server.
    Stdio {
        command: String,
        arguments: Vec<String>,
        variables: BTreeMap<String, Option<String>>,
        folder: PathBuf,
    },
    Http {
        url: String,
        headers: BTreeMap<String, String>,
    },
}

#[derive(Clone)]
pub(crate) struct CustomTool {
    pub(crate) tool: Tool,
    /// By its server's word.
    pub(crate) is_read_only: bool,
    own_name: String,
    connection: Arc<Connection>,
}

type Listing = Shared<BoxFuture<'static, Result<Vec<CustomTool>, String>>>;

/// They start side by side on first use, and end when this is dropped.
#[derive(Default)]
pub struct ToolServers {
    connections: Vec<Arc<Connection>>,
    listings: OnceLock<(Instant, Vec<Listing>)>,
    told: Mutex<Vec<String>>,
}

impl ToolServers {
    pub fn new(servers: Vec<ToolServer>) -> Self {
        let connections = servers.into_iter().map(|server| Arc::new(Connection::new(server))).collect();
        Self { connections, listings: OnceLock::new(), told: Mutex::default() }
    }

    /// The tools that are ready, and news of the servers that are not. A slow one is waited for once, and joins later.
    pub(crate) async fn tools(&self) -> (Vec<CustomTool>, Vec<String>) {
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
        let (mut tools, mut news) = (Vec::<CustomTool>::new(), Vec::new());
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
        (tools, news)
    }

    /// Whether the user has yet to hear this.
    pub(crate) fn is_news(&self, message: &str) -> bool {
        let mut told = locked(&self.told);
        let is_new = !told.iter().any(|old| old == message);
        told.extend(is_new.then(|| message.to_owned()));
        is_new
    }
}

impl Drop for ToolServers {
    fn drop(&mut self) {
        self.connections.iter().for_each(|connection| connection.close());
    }
}

impl Connection {
    fn timeout(&self) -> Duration {
        self.server.timeout.unwrap_or(TOOL_CALL_TIMEOUT)
    }
}

async fn list(connection: Arc<Connection>) -> Result<Vec<CustomTool>, String> {
    let custom = |listed: rmcp::model::Tool| {
        let mut parameters = (*listed.input_schema).clone();
        parameters.shift_remove("$schema");
        parameters.insert("type".to_owned(), json!("object"));
        parameters.entry("properties").or_insert(json!({}));
        CustomTool {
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
