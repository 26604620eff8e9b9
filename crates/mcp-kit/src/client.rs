//! The client's side: each server starts on first use, in its own process.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RunningService;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{Peer, RoleClient, ServiceExt};
use serde_json::Value;
use tokio::process::Child;
use tokio::sync::Mutex;

use crate::limits::{MAX_MCP_MESSAGE_BYTES, SERVER_GRACE};
use crate::{RESULT_KEY, ServerTool, lifeline, platform};

/// One of FrontAgent's MCP servers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Server {
    File,
    Shell,
    Web,
}

impl Server {
    /// The name of its binary.
    pub fn program(self) -> &'static str {
        match self {
            Self::File => "mcp-file",
            Self::Shell => "mcp-shell",
            Self::Web => "mcp-web",
        }
    }
}

/// Says how to start a server. The caller appends the server's arguments.
pub trait Launcher: Send + Sync {
    fn command(&self, server: Server) -> io::Result<Command>;

    /// Where that server works, if not in the client's own root.
    #[doc(hidden)]
    fn other_root(&self, _: Server) -> Option<&Path> {
        None
    }
}

/// Finds the servers beside the running program, then on `PATH`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LocalLauncher {
    /// Environment variables, such as keys, that no server or command may see.
    pub withheld_variables: Vec<String>,
}

impl Launcher for LocalLauncher {
    fn command(&self, server: Server) -> io::Result<Command> {
        let name = server.program();
        let beside = std::env::current_exe()?.canonicalize()?.with_file_name(name);
        let program = which::which(beside).or_else(|_| which::which(name));
        let missing = || {
            let why = format!("it is neither beside this program nor on PATH. Install frontagent-{name} too");
            io::Error::new(io::ErrorKind::NotFound, why)
        };
        let mut command = Command::new(program.map_err(|_| missing())?);
        for variable in &self.withheld_variables {
            command.env_remove(variable);
        }
        Ok(command)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error("can't use {server}: {reason}")]
    Unavailable { server: &'static str, reason: String },
    /// The tool's own words.
    #[error("{0}")]
    Failed(String),
}

pub struct Answer<T> {
    pub typed: T,
    pub text: String,
    pub png_base64: Option<String>,
}

struct Connection {
    service: RunningService<RoleClient, ()>,
    child: Child,
}

/// The servers of one project.
pub struct Servers {
    root: PathBuf,
    launcher: Arc<dyn Launcher>,
    arguments: [Vec<String>; 3],
    lifeline: Option<PathBuf>,
    connections: [Mutex<Option<Connection>>; 3],
}

impl Servers {
    pub fn new(root: &Path, launcher: Arc<dyn Launcher>) -> Self {
        let (arguments, connections) = Default::default();
        Self { root: root.to_owned(), launcher, arguments, lifeline: None, connections }
    }

    pub fn with_arguments(mut self, server: Server, arguments: Vec<String>) -> Self {
        self.arguments[server as usize] = arguments;
        self
    }

    /// Each server holds a shared lock on this file, if it exists, for as long as it lives.
    pub fn with_lifeline(self, file: PathBuf) -> Self {
        Self { lifeline: Some(file), ..self }
    }

    /// A failure that has a typed result, such as a command's exit code, is an answer and not an error.
    pub async fn call<T: ServerTool>(&self, call: T) -> Result<Answer<T::Output>, CallError> {
        let arguments = serde_json::to_value(call).map_err(|error| unavailable(T::SERVER, error))?;
        let result = self.send(T::SERVER, T::NAME, arguments).await?;
        let text = text_of(&result);
        let Some(typed) = result.meta.as_ref().and_then(|meta| meta.0.get(RESULT_KEY)) else {
            return Err(CallError::Failed(text));
        };
        let mismatch =
            |error| unavailable(T::SERVER, format!("it is of another version than this program ({error})"));
        let png_base64 = result.content.iter().find_map(|part| Some(part.as_image()?.data.clone()));
        Ok(Answer { typed: serde_json::from_value(typed.clone()).map_err(mismatch)?, text, png_base64 })
    }

    /// Calls a tool by name, and returns its text and its images in base64.
    pub async fn call_named(
        &self,
        server: Server,
        tool: &str,
        arguments: Value,
    ) -> Result<(String, Vec<String>), CallError> {
        let result = self.send(server, tool, arguments).await?;
        if result.is_error == Some(true) {
            return Err(CallError::Failed(text_of(&result)));
        }
        let images = result.content.iter().filter_map(|part| Some(part.as_image()?.data.clone()));
        Ok((text_of(&result), images.collect()))
    }

    /// Starts the server if it isn't running, and counts its tools.
    pub async fn tool_count(&self, server: Server) -> Result<usize, CallError> {
        Ok(self.peer(server).await?.list_all_tools().await.map_err(|error| unavailable(server, error))?.len())
    }

    /// Ends a server, with all that it started. Its next use starts it again.
    pub async fn stop(&self, server: Server) {
        let Some(Connection { service, mut child }) = self.connections[server as usize].lock().await.take()
        else {
            return;
        };
        child.id().into_iter().for_each(platform::request_exit);
        if tokio::time::timeout(SERVER_GRACE, child.wait()).await.is_err() {
            let _ = child.kill().await;
        }
        drop(service);
    }

    pub async fn stop_all(&self) {
        tokio::join!(self.stop(Server::File), self.stop(Server::Shell), self.stop(Server::Web));
    }

    async fn send(&self, server: Server, tool: &str, arguments: Value) -> Result<CallToolResult, CallError> {
        let arguments = if let Value::Object(fields) = arguments { fields } else { Default::default() };
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        self.peer(server).await?.call_tool(request).await.map_err(|error| unavailable(server, error))
    }

    async fn peer(&self, server: Server) -> Result<Peer<RoleClient>, CallError> {
        let mut slot = self.connections[server as usize].lock().await;
        let connection = match slot.take().filter(|connection| !connection.service.is_transport_closed()) {
            Some(connection) => connection,
            None => self.connect(server).await.map_err(|error| unavailable(server, error))?,
        };
        Ok(slot.insert(connection).service.peer().clone())
    }

    async fn connect(&self, server: Server) -> anyhow::Result<Connection> {
        let mut command = self.launcher.command(server)?;
        let root = self.launcher.other_root(server).unwrap_or(&self.root);
        command.arg(root).stdin(Stdio::piped()).stdout(Stdio::piped());
        // The caller has its own gate and its own approval.
        match server {
            Server::File => command.args(["--guard", "off"]),
            Server::Shell => command.args(["--approval", "client"]),
            Server::Web => &mut command,
        };
        command.args(&self.arguments[server as usize]);
        command.envs(self.lifeline.iter().map(|file| (lifeline::VARIABLE, file)));
        // Ctrl-C then reaches only the client, which has work left for the servers before it ends them.
        platform::lead_own_group(&mut command);
        // The thread waits until the program has started, which on a busy machine holds up other tasks.
        let spawning = tokio::task::spawn_blocking(|| tokio::process::Command::from(command).spawn());
        let mut child = spawning.await??;
        let (output, input) =
            child.stdout.take().zip(child.stdin.take()).ok_or_else(|| io::Error::other("it has no pipes"))?;
        let transport =
            AsyncRwTransport::new_client(output, input).with_max_line_length(MAX_MCP_MESSAGE_BYTES);
        let service = tokio::time::timeout(SERVER_GRACE, ().serve(transport)).await??;
        Ok(Connection { service, child })
    }
}

fn text_of(result: &CallToolResult) -> String {
    result.content.iter().filter_map(|part| Some(part.as_text()?.text.as_str())).collect()
}

fn unavailable(server: Server, reason: impl ToString) -> CallError {
    CallError::Unavailable { server: server.program(), reason: reason.to_string() }
}
