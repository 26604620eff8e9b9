//! Who takes part, and how each one is started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::bench::npm;
use crate::bench::programs::program;

pub(super) struct Peer {
    package: &'static str,
    version: &'static str,
    script: &'static str,
}

pub(super) const FILESYSTEM: Peer = Peer {
    package: "@modelcontextprotocol/server-filesystem",
    version: "2026.8.31",
    script: "dist/index.js",
};
pub(super) const COMMANDS: Peer =
    Peer { package: "mcp-server-commands", version: "0.5.0", script: "build/index.js" };
pub(super) const PLAYWRIGHT: Peer = Peer { package: "@playwright/mcp", version: "0.0.86", script: "cli.js" };
pub(super) const DEVTOOLS: Peer = Peer {
    package: "chrome-devtools-mcp",
    version: "1.13.0",
    script: "out/Default/gen/src/bin/chrome-devtools-mcp.js",
};

/// A server's command line, to start as often as needed.
#[derive(Clone)]
pub(super) struct Launch {
    pub(super) name: &'static str,
    pub(super) version: &'static str,
    program: PathBuf,
    arguments: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
    folder: PathBuf,
}

impl Launch {
    pub(super) fn ours(name: &'static str, root: &Path) -> anyhow::Result<Self> {
        Ok(Self::new(name, env!("CARGO_PKG_VERSION"), program(name)?, root).args([root]))
    }

    /// Installs the peers if need be. It runs on `node` itself, as `npx` would add a start of its own.
    pub(super) fn peer(peer: &Peer, folder: &Path) -> anyhow::Result<Self> {
        let node = which::which("node")
            .context("Node 20.19 or later is needed, with npm. Get it from nodejs.org")?;
        let all = [FILESYSTEM, COMMANDS, PLAYWRIGHT, DEVTOOLS].map(|peer| (peer.package, peer.version));
        let packages = npm::installed("bench-servers", all.into_iter().collect())?.join("node_modules");
        let script = packages.join(peer.package).join(peer.script);
        Ok(Self::new(peer.package, peer.version, node, folder).args([script]))
    }

    fn new(name: &'static str, version: &'static str, program: PathBuf, folder: &Path) -> Self {
        Self { name, version, program, arguments: vec![], variables: vec![], folder: folder.to_owned() }
    }

    pub(super) fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub(super) fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).envs(self.variables.iter().cloned()).current_dir(&self.folder);
        command
    }
}
