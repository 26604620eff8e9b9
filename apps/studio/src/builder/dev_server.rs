//! A tree's Vite, in the sandbox, where it has no network and listens on a socket.

use std::sync::Arc;

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::shell::{RunCommand, TUNNEL_LOG_VARIABLE};

use super::Builder;
use super::files::OWN_FOLDER;
use super::proxy::Upstream;
use super::publish::failure;
use super::tree::Tree;
use crate::error::{Answer, AppCommand, Reason};

pub(super) const STORAGE: &str = include_str!("../../web/preview/storage.js");
const SCRIPTS: [(&str, &str); 5] = [
    ("storage.js", STORAGE),
    ("serve.mjs", include_str!("../../web/preview/serve.mjs")),
    ("sources.mjs", include_str!("../../web/preview/sources.mjs")),
    ("picker.js", include_str!("../../../../crates/mcp-web/src/page/picker.js")),
    ("bridge.js", include_str!("../../web/preview/bridge.js")),
];

/// Dropping it ends it too, without waiting.
pub(super) struct DevServer {
    servers: Servers,
    pub(super) upstream: Upstream,
}

impl DevServer {
    pub(super) async fn start(builder: &Arc<Builder>, tree: &Arc<Tree>) -> Answer<Self> {
        builder.ensure_sandbox()?;
        tree.install(builder, &[]).await?;
        for (name, source) in SCRIPTS {
            tree.write(format!("{OWN_FOLDER}/{name}"), source.into()).await?;
        }
        // E2B shares no folder with this machine, and brings a port here instead.
        let socket = (!builder.platform.launcher.is_remote()).then(|| format!("{OWN_FOLDER}/socket"));
        let time = builder.platform.flags.build_timeout;
        let start = RunCommand {
            command: format!("exec node {OWN_FOLDER}/serve.mjs {}", socket.as_deref().unwrap_or_default()),
            wait_for: Some("^Listening on .+".to_owned()),
            timeout: Some(time.as_millis() as u64),
            ..Default::default()
        };
        let (mut walls, tunnels) = (builder.app_walls(), tree.private.join("tunnels"));
        std::fs::write(&tunnels, "")?;
        walls.variables.push((TUNNEL_LOG_VARIABLE, tunnels.clone().into()));
        let servers = Servers::new(&tree.root, Arc::new(walls));
        let state =
            servers.call(start).await.map_err(|error| Reason::SandboxFailed.with_detail(error))?.typed;
        let upstream = match (socket, &state.url) {
            _ if !state.running || state.timed_out => None,
            (Some(socket), _) => tree.take_socket(&socket).and_then(Upstream::at_socket).ok(),
            // What it prints could name any port of this machine, so only a tunnel's is believed.
            (None, url) => {
                let is_named = |address: &&str| *url == Some(format!("http://{address}/"));
                std::fs::read_to_string(tunnels)?
                    .lines()
                    .find(is_named)
                    .and_then(|address| Upstream::at_address(address).ok())
            }
        };
        match upstream {
            Some(upstream) => Ok(Self { servers, upstream }),
            None => {
                servers.stop_all().await;
                Err(failure(AppCommand::DevServer, time, &state))
            }
        }
    }

    pub(super) async fn stop(self) {
        self.servers.stop_all().await;
    }
}
