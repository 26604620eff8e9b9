//! Starting a dev server or a preview, and finding out where it listens.

use std::time::{Duration, Instant};

use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::shell::{CommandState, ReadOutput, RunCommand, StopCommand};
use frontagent_workspace::shell::failure;
use frontagent_workspace::{Scan, is_dev_server, with_arguments};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use url::Url;

use crate::limits::SERVER_TIMEOUT;

/// A server may listen a moment before it prints its URL, which must still win.
const PRINT_DELAY: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Vite names this flag when it refuses to start beside another server of the project, such as the user's own.
const BYPASS_LOCK: &str = "--bypass-lock";

/// It would open the user's own browser whatever `BROWSER` says, and by default its frames lead to no line of the source.
const WEBPACK_FLAGS: &str = "--no-open --devtool cheap-module-source-map";

pub struct Running {
    /// The command's id at the shell.
    pub id: String,
    pub url: Url,
}

/// How to start one server.
#[derive(Clone)]
pub struct Launch {
    pub(crate) command: String,
    /// Where it runs, if not at the shell's root.
    pub(crate) folder: Option<String>,
    /// They go before the command.
    pub(crate) variables: String,
    /// It counts if the server prints no URL.
    pub(crate) usual_port: u16,
    takes_port_flag: bool,
    answers_before_ready: bool,
}

impl Launch {
    pub fn of(scan: &Scan, command: &str) -> Self {
        // A flag reaches only the last command of a script.
        let last = scan.line_behind(command).rsplit(['&', ';', '|']).next().unwrap_or_default();
        // A quoted command is another program's to start, which would get the flags.
        let is_webpack = ["webpack serve", "webpack-cli serve", "webpack-dev-server"]
            .iter()
            .any(|words| last.contains(words))
            && !last.contains(['"', '\'']);
        Self {
            command: if is_webpack { with_arguments(command, WEBPACK_FLAGS) } else { command.to_owned() },
            folder: None,
            variables: scan.framework.map_or("", |framework| framework.server_variables).to_owned(),
            usual_port: scan.dev_port,
            answers_before_ready: scan.framework.is_some_and(|framework| framework.answers_before_ready),
            takes_port_flag: is_dev_server(last)
                || [" preview", "next start", "nx run"].iter().any(|words| last.contains(words)),
        }
    }

    pub(crate) fn suggest_free_port(&mut self) {
        let listener = std::net::TcpListener::bind("127.0.0.1:0");
        if let Ok(address) = listener.and_then(|listener| listener.local_addr()) {
            self.variables += &format!("PORT={} ", address.port());
            self.usual_port = address.port();
        }
    }

    /// A flag outranks a port in the script or in a config, which `PORT` does not.
    pub(crate) fn force_free_port(&mut self) {
        self.suggest_free_port();
        if self.takes_port_flag {
            self.command = with_arguments(&self.command, &format!("--port {}", self.usual_port));
        }
    }

    /// The error says why nothing is served.
    pub async fn start(&self, servers: &Servers) -> Result<Running, String> {
        let attempt = async |launch: &Self| match try_start(servers, launch).await {
            Ok(outcome) => outcome,
            Err(error) => Err(error.to_string()),
        };
        match attempt(self).await {
            Err(why) if why.contains(BYPASS_LOCK) => {
                attempt(&Self { command: with_arguments(&self.command, BYPASS_LOCK), ..self.clone() }).await
            }
            outcome => outcome,
        }
    }
}

async fn try_start(servers: &Servers, launch: &Launch) -> Result<Result<Running, String>, CallError> {
    let Launch { command, variables, usual_port, .. } = launch;
    let call = RunCommand {
        // Some dev servers would open the user's own browser.
        command: format!("BROWSER=none {variables}{command}"),
        working_directory: launch.folder.clone(),
        background: true,
        timeout: Some(200),
        ..RunCommand::default()
    };
    let id = servers.call(call).await?.typed.id;
    let started = Instant::now();
    let mut listening_since = None;
    loop {
        let read = ReadOutput { id: id.clone(), offset: Some(0), ..ReadOutput::default() };
        let state = servers.call(read).await?.typed;
        if !state.running {
            let why = failure(command, &state)
                .unwrap_or_else(|| format!("`{command}` ended without serving a page"));
            return Ok(Err(why));
        }
        let printed = state.url.as_deref().and_then(|url| Url::parse(url).ok());
        // Anyone else on the usual port is a stranger, and must not be tested in our server's place.
        let is_on_usual_port = state.ports.contains(usual_port);
        let usual =
            if is_on_usual_port { Url::parse(&format!("http://localhost:{usual_port}/")).ok() } else { None };
        if let Some(url) = printed.clone().or(usual)
            && accepts(&url).await
            && !(launch.answers_before_ready && is_starting(&url).await)
            && (printed.is_some()
                || listening_since.get_or_insert_with(Instant::now).elapsed() >= PRINT_DELAY)
        {
            return Ok(Ok(Running { id, url }));
        }
        if started.elapsed() > SERVER_TIMEOUT {
            servers.call(StopCommand { id }).await?;
            let why = failure(command, &CommandState { timed_out: true, ..state }).unwrap_or_default();
            return Ok(Err(format!(
                "no URL was printed and nothing of ours listens on port {usual_port}; {why}"
            )));
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

/// Whether it still answers every request with a 503.
async fn is_starting(url: &Url) -> bool {
    let ask = async {
        let mut stream = TcpStream::connect(&url.socket_addrs(|| None)?[..]).await?;
        stream.write_all(b"HEAD /favicon.ico HTTP/1.0\r\nHost: localhost\r\n\r\n").await?;
        let mut status = [0; "HTTP/1.1 503".len()];
        stream.read_exact(&mut status).await?;
        std::io::Result::Ok(status.ends_with(b" 503"))
    };
    matches!(tokio::time::timeout(PRINT_DELAY, ask).await, Ok(Ok(true)) | Err(_))
}

/// `why` is the reason that a server did not start.
pub(crate) fn is_port_taken(why: &str) -> bool {
    ["EADDRINUSE", "in use", "nothing of ours listens"].iter().any(|sign| why.contains(sign))
}

pub async fn accepts(url: &Url) -> bool {
    let addresses = url.socket_addrs(|| None).unwrap_or_default();
    TcpStream::connect(&addresses[..]).await.is_ok()
}
