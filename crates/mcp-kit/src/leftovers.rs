//! What a server must not leave behind. The server sweeps it up when it ends, and if the server is killed, a
//! small second process that keeps a copy of the list does.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::locked;
use crate::platform::{self, Lineage, ProcessTree};

const SWEEPER_VARIABLE: &str = "FRONTAGENT_SWEEPER";

#[derive(Clone, Serialize, Deserialize)]
pub enum Leftover {
    /// The process group that this process leads.
    Group(u32),
    Folder(PathBuf),
    /// Something that this command line removes.
    RemovedBy(Vec<String>),
}

/// Dropping it says that the leftover is gone.
pub struct Noted(u64);

struct List {
    leftovers: BTreeMap<u64, Leftover>,
    last: u64,
    sweeper: Option<Child>,
}

static LIST: Mutex<List> = Mutex::new(List { leftovers: BTreeMap::new(), last: 0, sweeper: None });

impl Leftover {
    pub fn note(self) -> Noted {
        let mut list = locked(&LIST);
        if list.last == 0 {
            list.sweeper = start_sweeper().inspect_err(|error| tracing::warn!("no sweeper: {error}")).ok();
        }
        list.last += 1;
        let number = list.last;
        list.set(number, Some(self));
        Noted(number)
    }

    pub fn remove(&self) {
        match self {
            Self::Group(leader) => ProcessTree::new(*leader, Lineage::unique()).terminate(),
            Self::Folder(path) => drop(std::fs::remove_dir_all(path)),
            Self::RemovedBy(line) => drop(Command::new(&line[0]).args(&line[1..]).output()),
        }
    }
}

impl Drop for Noted {
    fn drop(&mut self) {
        locked(&LIST).set(self.0, None);
    }
}

impl List {
    fn set(&mut self, number: u64, leftover: Option<Leftover>) {
        if let Some(input) = self.sweeper.as_mut().and_then(|sweeper| sweeper.stdin.as_mut())
            && let Ok(change) = serde_json::to_string(&(number, &leftover))
        {
            let _ = input.write_all(format!("{change}\n").as_bytes());
        }
        match leftover {
            Some(leftover) => self.leftovers.insert(number, leftover),
            None => self.leftovers.remove(&number),
        };
    }

    /// Folders go last, when nothing writes to them.
    fn sweep(&self, lineage: Lineage) {
        let (folders, living): (Vec<_>, Vec<_>) =
            self.leftovers.values().partition(|leftover| matches!(leftover, Leftover::Folder(_)));
        std::thread::scope(|scope| {
            living.iter().for_each(|leftover| drop(scope.spawn(|| leftover.remove())));
            ProcessTree::of(lineage).terminate();
        });
        folders.into_iter().for_each(Leftover::remove);
    }
}

fn start_sweeper() -> std::io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.env(SWEEPER_VARIABLE, Lineage::all().name());
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    platform::lead_own_group(&mut command);
    command.spawn()
}

/// If this process is a sweeper, does that job and returns true.
pub(crate) fn sweep_for_server() -> bool {
    let Ok(lineage) = std::env::var(SWEEPER_VARIABLE) else { return false };
    let mut list = List { leftovers: BTreeMap::new(), last: 0, sweeper: None };
    for line in std::io::stdin().lines().map_while(Result::ok) {
        if let Ok((number, leftover)) = serde_json::from_str(&line) {
            list.set(number, leftover);
        }
    }
    if let Some(lineage) = Lineage::from_name(lineage) {
        list.sweep(lineage);
    }
    true
}

pub(crate) fn sweep() {
    let mut list = locked(&LIST);
    if list.last > 0 {
        list.sweep(Lineage::all());
    }
    if let Some(mut sweeper) = list.sweeper.take() {
        let _ = sweeper.kill();
        let _ = sweeper.wait();
    }
}
