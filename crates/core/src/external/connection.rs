//! One server. Every wait for it is bounded, and if it dies its next call starts it again.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::io::{Read, Seek};
use std::iter::successors;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use frontagent_llm::{root_cause, without_secrets};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::platform::{Lineage, ProcessTree, lead_own_group};
use frontagent_text::{shorten, tail};
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{CallToolRequestParams, ProtocolVersion, Tool};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::{Map, Value};
use tokio::time::timeout;

use super::tool::ToolAnswer;
use crate::limits::{TOOL_CALL_TIMEOUT, TOOL_SERVER_START_TIMEOUT};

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

type Service = RunningService<RoleClient, ()>;

pub(super) struct Connection {
    pub(super) server: ToolServer,
    service: tokio::sync::Mutex<Option<Service>>,
    process: Mutex<Option<Process>>,
    is_closed: AtomicBool,
}

struct Process {
    /// Never reaped before it is ended, so that its number can't go to a stranger.
    _child: tokio::process::Child,
    tree: ProcessTree,
    stderr: std::fs::File,
}

impl Drop for Process {
    fn drop(&mut self) {
        self.tree.terminate();
    }
}

impl Connection {
    pub(super) fn new(server: ToolServer) -> Self {
        Self {
            server,
            service: Default::default(),
            process: Mutex::default(),
            is_closed: AtomicBool::new(false),
        }
    }

    pub(super) fn timeout(&self) -> Duration {
        self.server.timeout.unwrap_or(TOOL_CALL_TIMEOUT)
    }

    /// This is for good: a listing that is still under way would take the end for a crash, and start the server again.
    pub(super) fn close(&self) {
        self.is_closed.store(true, Ordering::SeqCst);
        locked(&self.process).take();
    }

    pub(super) async fn list(&self) -> Result<Vec<Tool>, String> {
        let listing =
            async { self.peer().await?.list_all_tools().await.map_err(|error| self.explain(&error)) };
        let silent = || format!("it gave no answer in {} s", TOOL_SERVER_START_TIMEOUT.as_secs());
        timeout(TOOL_SERVER_START_TIMEOUT, listing).await.unwrap_or_else(|_| Err(silent()))
    }

    /// The error is the tool's own words, or says what became of the server.
    pub(super) async fn call(&self, tool: &str, arguments: Map<String, Value>) -> Result<ToolAnswer, String> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let call =
            async { self.peer().await?.call_tool(request).await.map_err(|error| self.explain(&error)) };
        let silent = || format!("it gave no answer in {:?}", self.timeout());
        let result = timeout(self.timeout(), call).await.unwrap_or_else(|_| Err(silent()));
        let result = result.map_err(|why| format!("the MCP server `{}` failed: {why}", self.server.name))?;
        let answer = ToolAnswer::of(&result);
        if result.is_error == Some(true) { Err(answer.text) } else { Ok(answer) }
    }

    async fn peer(&self) -> Result<Peer<RoleClient>, String> {
        let mut slot = self.service.lock().await;
        let service = match slot.take().filter(|service| !service.is_transport_closed()) {
            Some(service) => service,
            None => match self.connect(ClientLifecycleMode::Initialize).await {
                Ok(service) => service,
                // Revision 2026-07-28 has no `initialize`.
                Err(why) => {
                    let mode =
                        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
                    self.connect(mode).await.map_err(|_| why)?
                }
            },
        };
        Ok(slot.insert(service).peer().clone())
    }

    async fn connect(&self, mode: ClientLifecycleMode) -> Result<Service, String> {
        match &self.server.transport {
            Transport::Stdio { command, arguments, variables, folder } => {
                let mut program = Command::new(command);
                program.args(arguments).current_dir(folder);
                for (name, value) in variables {
                    match value {
                        Some(value) => program.env(name, value),
                        None => program.env_remove(name),
                    };
                }
                let pipes =
                    self.spawn(program).map_err(|error| format!("can't start `{command}`: {error}"))?;
                ().serve_with_lifecycle(pipes, mode)
                    .await
                    .map_err(|error| self.last_words().unwrap_or_else(|| error.to_string()))
            }
            Transport::Http { url, headers } => {
                let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
                    .custom_headers(typed(headers)?);
                let service =
                    ().serve_with_lifecycle(StreamableHttpClientTransport::from_config(config), mode).await;
                let url = without_secrets(url);
                service.map_err(|error| match &error {
                    _ if error.is_authorization_required() => {
                        format!("{url} wants a sign-in; give it a token in `headers`")
                    }
                    // It doesn't give its cause as a source.
                    ClientInitializeError::TransportError { error, .. } => {
                        format!("can't reach {url}: {}", self.cause(error))
                    }
                    _ => format!("can't reach {url}: {}", self.cause(&error)),
                })
            }
        }
    }

    fn spawn(
        &self,
        mut command: Command,
    ) -> std::io::Result<(tokio::process::ChildStdout, tokio::process::ChildStdin)> {
        let mut process = locked(&self.process);
        process.take();
        if self.is_closed.load(Ordering::SeqCst) {
            return Err(std::io::ErrorKind::Interrupted.into());
        }
        let (lineage, stderr) = (Lineage::unique(), tempfile::tempfile()?);
        command
            .envs([lineage.variable()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.try_clone()?);
        // Ctrl-C ends a turn, and the server is wanted for the next.
        lead_own_group(&mut command);
        let mut child = tokio::process::Command::from(command).spawn()?;
        let ((output, input), id) = child
            .stdout
            .take()
            .zip(child.stdin.take())
            .zip(child.id())
            .ok_or(std::io::ErrorKind::BrokenPipe)?;
        *process = Some(Process { _child: child, tree: ProcessTree::new(id, lineage), stderr });
        Ok((output, input))
    }

    fn explain(&self, error: &ServiceError) -> String {
        match error {
            ServiceError::McpError(error) => error.message.to_string(),
            ServiceError::TransportClosed => self.last_words().unwrap_or_else(|| "it has ended".to_owned()),
            other => self.cause(other),
        }
    }

    /// Without the key that a URL may hold, or the HTML of an error page.
    fn cause(&self, error: &(dyn Error + 'static)) -> String {
        let hidden = successors(Some(error), |&error| error.source()).find_map(hidden_source);
        let cause = root_cause(hidden.unwrap_or(error));
        let before_page = cause.split_once(": <").map_or(cause.as_str(), |(status, _)| status);
        match &self.server.transport {
            Transport::Http { url, .. } => shorten(&before_page.replace(url, &without_secrets(url)), 300),
            Transport::Stdio { .. } => cause,
        }
    }

    fn last_words(&self) -> Option<String> {
        let (process, mut bytes) = (locked(&self.process), Vec::new());
        let mut stderr = &process.as_ref()?.stderr;
        stderr.seek(std::io::SeekFrom::Start(stderr.metadata().ok()?.len().saturating_sub(4096))).ok()?;
        stderr.read_to_end(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let said = text.lines().rfind(|line| line.contains("Error")).or(text.trim().lines().last());
        Some(format!(
            "it has ended{}",
            said.map(|line| format!(", saying: {}", tail(line.trim(), 300))).unwrap_or_default()
        ))
    }
}

/// The failure of the HTTP client, which the transport's error holds but doesn't give as its source.
fn hidden_source<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<StreamableHttpError<reqwest::Error>>()? {
        StreamableHttpError::Client(source) => Some(source),
        _ => None,
    }
}

fn typed(headers: &BTreeMap<String, String>) -> Result<HashMap<HeaderName, HeaderValue>, String> {
    let typed = |(name, value): (&String, &String)| {
        name.parse()
            .ok()
            .zip(value.parse().ok())
            .ok_or_else(|| format!("its header `{name}` can't be sent as it is"))
    };
    headers.iter().map(typed).collect()
}
