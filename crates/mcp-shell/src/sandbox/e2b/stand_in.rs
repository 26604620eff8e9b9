//! The local process that stands in for one command in the sandbox.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Mutex;

use super::api::Machine;
use super::copy::{Copies, Hashes};
use super::process::{Heard, Process, Script};
use super::tunnel::Tunnels;
use crate::limits::E2B_WATCH_PERIOD;

pub(super) const ERRAND_VARIABLE: &str = "FRONTAGENT_E2B_ERRAND";

/// What a container's client exits with when it is not the command that failed.
const OWN_FAILURE: u8 = 125;
const TERMINATED: u8 = 143;

const IS_INSTALLED: &str = "test ! -f package.json || cmp -s package.json node_modules/.installed-from";
/// Only Yarn 1 takes `--ignore-scripts`, and later ones refuse it.
const INSTALL: &str = "if test -f pnpm-lock.yaml; then pnpm install --ignore-scripts
    elif test -f yarn.lock && [[ $(yarn --version) == 1.* ]]; then yarn install --ignore-scripts
    elif test -f yarn.lock; then yarn install --mode=skip-build
    else npm install --ignore-scripts --no-save --no-audit --no-fund --git=false; fi >&2
    installed=$?; mkdir -p node_modules; cp package.json node_modules/.installed-from; exit $installed";

#[derive(Serialize, Deserialize)]
pub(super) struct Errand {
    pub(super) machine: Machine,
    pub(super) root: PathBuf,
    pub(super) folder: String,
    pub(super) has_network: bool,
    /// No command has been started in this sandbox before.
    pub(super) is_first: bool,
    pub(super) is_background: bool,
    pub(super) takes_input: bool,
}

/// If this process is a stand-in, does that job.
pub(crate) fn stand_in_if_asked() -> Option<ExitCode> {
    let errand = std::env::var(ERRAND_VARIABLE).ok()?;
    let run = || {
        let (errand, runtime): (Errand, _) = (serde_json::from_str(&errand)?, super::runtime()?);
        let ending = runtime.block_on(errand.run(&std::env::args().nth(1).context("there is no command")?));
        // A read of stdin can't be cancelled.
        runtime.shutdown_background();
        ending
    };
    Some(ExitCode::from(run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        OWN_FAILURE
    })))
}

impl Errand {
    async fn run(&self, command: &str) -> anyhow::Result<u8> {
        let copies = Copies { machine: &self.machine, root: &self.root };
        let sent = Mutex::new(copies.send().await.context("can't copy the project to E2B")?);
        self.install().await?;
        if !self.has_network {
            // Each time, as the command that opened it may have been ended before it got here.
            self.machine.allow_network(false).await?;
        }
        let (mut terminate, mut interrupt) =
            (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let (source, folder, takes_input) = (command, Some(&*self.folder), self.takes_input);
        let mut process =
            self.machine.start(Script { source, folder, takes_input, ..Script::default() }).await?;
        let id = process.id;
        let code = tokio::select! {
            code = self.relay(&mut process) => Some(code?),
            () = async { tokio::join!(self.pass_input(id), self.keep_sending(&copies, &sent)); std::future::pending().await } => None,
            _ = terminate.recv() => None,
            _ = interrupt.recv() => None,
        };
        let Some(code) = code else {
            self.machine.end(id).await;
            return Ok(TERMINATED);
        };
        copies.fetch(&sent.into_inner()).await.context("can't copy the changes back from E2B")?;
        Ok(code)
    }

    /// The sandbox gets no `node_modules`, which may be built for another system.
    async fn install(&self) -> anyhow::Result<()> {
        let run = |source| {
            self.machine.run(Script { source, folder: self.root.to_str(), ..Script::default() }, &[])
        };
        if run(IS_INSTALLED).await.is_ok() {
            return Ok(());
        }
        match (self.has_network, self.is_first) {
            (true, _) => {}
            (false, true) => self.machine.allow_network(true).await?,
            // What an earlier command has left running would get the network too.
            (false, false) => {
                eprintln!(
                    "package.json has changed. With no network, packages are installed only when the sandbox starts."
                );
                return Ok(());
            }
        }
        if let Err(error) = run(INSTALL).await {
            // The command may be the one that mends this.
            eprintln!("The packages could not be installed in E2B: {error:#}");
        }
        Ok(())
    }

    async fn relay(&self, process: &mut Process) -> anyhow::Result<u8> {
        let (mut tunnels, mut stdout) = (Tunnels::new(&self.machine), std::io::stdout());
        loop {
            match process.next().await? {
                Heard::Output(bytes) | Heard::Complaint(bytes) if self.is_background => {
                    stdout.write_all(&tunnels.with_local_addresses(&bytes).await?)?
                }
                Heard::Output(bytes) | Heard::Complaint(bytes) => stdout.write_all(&bytes)?,
                Heard::Exit(code) => return Ok(code.try_into().unwrap_or(TERMINATED)),
            }
            stdout.flush()?;
        }
    }

    async fn pass_input(&self, process: u64) {
        let (mut stdin, mut buffer) = (tokio::io::stdin(), [0; 8192]);
        while self.takes_input
            && let Ok(length @ 1..) = stdin.read(&mut buffer).await
        {
            drop(self.machine.send(process, &buffer[..length]).await);
        }
    }

    /// So that a dev server reloads.
    async fn keep_sending(&self, copies: &Copies<'_>, sent: &Mutex<Hashes>) {
        if !self.is_background {
            return;
        }
        // Empty, since files may have changed during the install.
        let mut known = Default::default();
        loop {
            let now = copies.local();
            if now != known
                && let Ok(hashes) = copies.send().await
            {
                sent.lock().await.extend(hashes.into_iter().filter(|(path, _)| now.contains_key(path)));
                known = now;
            }
            tokio::time::sleep(E2B_WATCH_PERIOD).await;
        }
    }
}
