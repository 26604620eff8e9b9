//! Starting a dev server or a preview, and finding out where it listens.

use std::time::{Duration, Instant};

use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::shell::{CommandState, ReadOutput, RunCommand, StopCommand};
use frontagent_workspace::Scan;
use frontagent_workspace::shell::failure;
use tokio::net::TcpStream;
use url::Url;

use crate::limits::SERVER_TIMEOUT;

/// A server may listen a moment before it prints its URL, which must still win.
const PRINT_DELAY: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Vite names this flag when it refuses to start beside another server of the project, such as the user's own.
const BYPASS_LOCK: &str = "--bypass-lock";

pub struct Running {
    /// The command's id at the shell.
    pub id: String,
    pub url: Url,
}

/// `variables` go before the command, and `usual_port` counts if it prints no URL. The error says why nothing is served.
pub async fn start(
    servers: &Servers,
    variables: &str,
    command: &str,
    usual_port: u16,
) -> Result<Running, String> {
    let attempt = async |command: &str| match try_start(servers, variables, command, usual_port).await {
        Ok(outcome) => outcome,
        Err(error) => Err(error.to_string()),
    };
    match attempt(command).await {
        Err(why) if why.contains(BYPASS_LOCK) => attempt(&Scan::with_arguments(command, BYPASS_LOCK)).await,
        outcome => outcome,
    }
}

async fn try_start(
    servers: &Servers,
    variables: &str,
    command: &str,
    usual_port: u16,
) -> Result<Result<Running, String>, CallError> {
    // Some dev servers would open the user's own browser.
    let line = format!("BROWSER=none {variables}{command}");
    let call = RunCommand { command: line, background: true, timeout: Some(200), ..RunCommand::default() };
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
        let is_on_usual_port = state.ports.contains(&usual_port);
        let usual =
            if is_on_usual_port { Url::parse(&format!("http://localhost:{usual_port}/")).ok() } else { None };
        if let Some(url) = printed.clone().or(usual)
            && accepts(&url).await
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

pub(crate) fn free_port() -> Option<u16> {
    Some(std::net::TcpListener::bind("127.0.0.1:0").ok()?.local_addr().ok()?.port())
}

/// `why` is the reason that a server did not start.
pub(crate) fn is_port_taken(why: &str) -> bool {
    ["EADDRINUSE", "in use", "nothing of ours listens"].iter().any(|sign| why.contains(sign))
}

pub async fn accepts(url: &Url) -> bool {
    let addresses = url.socket_addrs(|| None).unwrap_or_default();
    TcpStream::connect(&addresses[..]).await.is_ok()
}
