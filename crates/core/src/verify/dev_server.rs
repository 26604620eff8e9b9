//! Starting the dev server, and finding out where it listens.

use std::time::{Duration, Instant};

use frontagent_mcp_kit::shell::{CommandState, ReadOutput, RunCommand};
use tokio::net::TcpStream;
use url::Url;

use crate::limits::DEV_SERVER_TIMEOUT;
use crate::session::Session;
use crate::{Error, command};

/// A server may listen a moment before it prints its URL, which must still win.
const PRINT_DELAY: Duration = Duration::from_secs(2);
/// Vite names this flag when it refuses to start beside another server of the project, such as the user's own.
const BYPASS_LOCK: &str = "--bypass-lock";

impl Session {
    /// Returns the command's id, and its URL or why it has none.
    pub(crate) async fn start_dev_server(
        &self,
        command: &str,
    ) -> Result<(String, Result<Url, String>), Error> {
        match self.try_dev_server(command).await? {
            (_, Err(why)) if why.contains(BYPASS_LOCK) => {
                // npm takes the flags before a `--` as its own.
                let dashes =
                    if command.starts_with("npm ") && !command.contains(" -- ") { " --" } else { "" };
                self.try_dev_server(&format!("{command}{dashes} {BYPASS_LOCK}")).await
            }
            tried => Ok(tried),
        }
    }

    async fn try_dev_server(&self, command: &str) -> Result<(String, Result<Url, String>), Error> {
        let port = self.scan().dev_port;
        let start = RunCommand {
            command: command.to_owned(),
            background: true,
            timeout: Some(200),
            ..RunCommand::default()
        };
        let id = self.servers.call(start).await?.typed.id;
        let (started, mut listening_since) = (Instant::now(), None);
        loop {
            let state = self
                .servers
                .call(ReadOutput { id: id.clone(), offset: Some(0), ..ReadOutput::default() })
                .await?
                .typed;
            let printed = state.url.as_deref().and_then(|url| Url::parse(url).ok());
            if !state.running {
                let why = command::failure(command, &state)
                    .unwrap_or_else(|| format!("`{command}` ended without serving a page"));
                return Ok((id, Err(why)));
            }
            // Anyone else on the detected port is a stranger, and must not be tested in our server's place.
            let ours =
                Url::parse(&format!("http://localhost:{port}/")).ok().filter(|_| state.ports.contains(&port));
            let candidate = printed.as_ref().or(ours.as_ref());
            if let Some(url) = candidate
                && accepts(url).await
                && (printed.is_some()
                    || listening_since.get_or_insert_with(Instant::now).elapsed() >= PRINT_DELAY)
            {
                return Ok((id, Ok(url.clone())));
            }
            if started.elapsed() > DEV_SERVER_TIMEOUT {
                let why =
                    command::failure(command, &CommandState { timed_out: true, ..state }).unwrap_or_default();
                return Ok((
                    id,
                    Err(format!("no URL was printed and nothing of ours listens on port {port}; {why}")),
                ));
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

pub(super) async fn accepts(url: &Url) -> bool {
    let addresses = url.socket_addrs(|| None).unwrap_or_default();
    TcpStream::connect(&addresses[..]).await.is_ok()
}
