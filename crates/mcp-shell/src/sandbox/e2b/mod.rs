//! E2B: one machine in the cloud for the life of the server, with a copy of the project at the same path.
//! Each command has a local process that stands in for it, so that logs, time-outs and stops work as ever.

mod api;
mod copy;
mod process;
mod stand_in;
mod tunnel;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread::JoinHandle;

use anyhow::Context;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::shell::RunCommand;
use tokio::sync::oneshot;

use self::api::Machine;
pub(crate) use self::stand_in::stand_in_if_asked;
use self::stand_in::{ERRAND_VARIABLE, Errand};
use super::{Confinement, Launch, Sandbox, text};
use crate::limits::E2B_LEASE;

pub(super) struct E2b {
    machine: Machine,
    confinement: Confinement,
    own_program: String,
    is_used: AtomicBool,
    keeper: Mutex<Option<(oneshot::Sender<()>, JoinHandle<()>)>>,
}

impl E2b {
    pub(super) fn open(template: Option<String>, confinement: Confinement) -> anyhow::Result<Self> {
        let ((made, outcome), (close, closed)) = (mpsc::channel(), oneshot::channel());
        let (root, network, runtime) = (text(&confinement.root), confinement.network, runtime()?);
        let keeper = std::thread::spawn(move || {
            runtime.block_on(async {
                let machine = match Machine::create(template, network).await {
                    Ok(machine) => machine,
                    Err(error) => return drop(made.send(Err(error))),
                };
                let prepared = machine.make_folder(&root).await.map(|()| machine.clone());
                let is_ready = prepared.is_ok();
                drop(made.send(prepared));
                if is_ready {
                    keep(&machine, closed).await;
                }
                drop(machine.delete().await);
            })
        });
        let machine = match outcome.recv()? {
            Ok(machine) => machine,
            Err(error) => {
                drop(keeper.join());
                return Err(error);
            }
        };
        let own_program = text(&std::env::current_exe()?);
        Ok(Self {
            machine,
            confinement,
            own_program,
            is_used: false.into(),
            keeper: Some((close, keeper)).into(),
        })
    }
}

async fn keep(machine: &Machine, mut closed: oneshot::Receiver<()>) {
    while tokio::time::timeout(E2B_LEASE / 3, &mut closed).await.is_err() {
        // Two more tries fit in the lease.
        drop(machine.renew().await);
    }
}

fn runtime() -> anyhow::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().context("can't start a runtime")
}

impl Sandbox for E2b {
    fn launch(&self, args: &RunCommand, folder: &Path) -> Launch {
        let errand = Errand {
            machine: self.machine.clone(),
            root: self.confinement.root.clone(),
            folder: text(folder),
            has_network: self.confinement.network,
            is_first: !self.is_used.swap(true, Ordering::Relaxed),
            is_background: args.background,
            takes_input: args.background || args.pty,
        };
        let variables = vec![(ERRAND_VARIABLE, serde_json::to_string(&errand).unwrap_or_default())];
        Launch { variables, ..Launch::of(&[&self.own_program, &args.command]) }
    }

    fn walls(&self) -> Option<String> {
        let network = if self.confinement.network { "" } else { ", and no network" };
        Some(format!("in E2B, on a copy of the project without .git, secrets or what git ignores{network}"))
    }

    fn close(&self) {
        if let Some((close, keeper)) = locked(&self.keeper).take() {
            drop(close);
            drop(keeper.join());
        }
    }
}
