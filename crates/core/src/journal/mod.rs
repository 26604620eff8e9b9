//! The record of each run: a header line with the format's version, then one event or note a line.
//! All that a run knows about itself is a fold over those lines, so resuming is reading them again.

mod facts;
mod history;
mod progress;
mod store;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use facts::Facts;
use frontagent_mcp_kit::file::snapshot_of_run;
use frontagent_mcp_kit::locked;
pub use history::{RunHistory, RunState, history, runs};
pub(crate) use progress::{Attempt, OpenCommand, Progress};
use serde::{Deserialize, Serialize};
pub use store::{FolderJournal, JournalStore};

use crate::approval::Grants;
use crate::verify::Baseline;
use crate::{Error, Event, Host, RunOptions};

const FORMAT_VERSION: u64 = 2;

/// What resuming needs and no listener does.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(crate) enum Note {
    /// The header.
    Journal {
        version: u64,
        started: String,
        options: Box<RunOptions>,
    },
    Baseline(Box<Baseline>),
    /// The working tree as a git tree, and the branch, from before the first change.
    Repository {
        tree: String,
        branch: String,
    },
    /// This is about to be written. If a crash follows, the disk says whether it was.
    Writing {
        step_id: String,
        path: String,
        hash: String,
        created: bool,
    },
    /// The first install has begun, or with `None` has ended. Half a `node_modules` looks like a whole one.
    Installing {
        command: Option<String>,
    },
    /// The next command formats these files, so what it does to them is the run's work.
    Formatting {
        files: Vec<String>,
    },
    /// The acceptance step that the open heal is about, by its place in the list.
    FailedAcceptanceStep {
        index: usize,
    },
    /// When the killed run was last alive, in microseconds since 1970.
    LastAlive {
        at: u64,
    },
    /// An undo has stored what it overwrote. The time, in microseconds since 1970, orders the runs for `redo`.
    Undone {
        at: u64,
    },
    /// The changes of a step's command that was interrupted. `None` once they are taken back.
    Interrupted {
        command: String,
        snapshot: Option<String>,
    },
    /// Stands for all that the run had changed when a heal began.
    Fingerprint {
        hash: String,
    },
    /// The failed steps that the heal's plan is to take the place of.
    Replacing {
        steps: Vec<String>,
    },
    /// It failed, and the run goes on without it.
    Waived {
        step_id: String,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Entry {
    Event(Event),
    Note(Note),
}

/// One run's journal, its listener, and what the journal adds up to.
pub(crate) struct Ledger {
    pub(crate) run_id: String,
    /// `None` for work that leaves no trace in the project.
    store: Option<Arc<dyn JournalStore>>,
    listener: Arc<dyn Fn(&Event) + Send + Sync>,
    progress: Mutex<Progress>,
    facts: Mutex<Facts>,
    /// Lines that wait for [`Self::keep`].
    held: Mutex<Option<Vec<String>>>,
    pub(crate) grants: Arc<tokio::sync::Mutex<Grants>>,
}

impl Ledger {
    /// Nothing is stored before [`Self::begin`].
    pub(crate) fn new(host: &Host, is_kept: bool) -> Self {
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%3f");
        Self {
            run_id: format!("{time}{}", &uuid::Uuid::new_v4().simple().to_string()[..3]),
            store: is_kept.then(|| host.journal.clone()),
            listener: host.on_event.clone(),
            progress: Mutex::default(),
            facts: Mutex::default(),
            held: Mutex::default(),
            grants: Default::default(),
        }
    }

    /// For a turn of a chat, which is stored only if it comes to change something.
    pub(crate) fn held_back(host: &Host, grants: Arc<tokio::sync::Mutex<Grants>>) -> Self {
        Self { held: Some(Vec::new()).into(), grants, ..Self::new(host, true) }
    }

    pub(crate) fn keep(&self) -> Result<(), Error> {
        let held = locked(&self.held).take();
        held.into_iter().flatten().try_for_each(|line| self.store_line(&line))
    }

    pub(crate) fn reopen(host: &Host, run_id: &str) -> Result<Self, Error> {
        let ledger = Self { run_id: run_id.to_owned(), ..Self::new(host, true) };
        for entry in entries(&*host.journal, run_id)? {
            match entry {
                Entry::Event(event) => ledger.fold(&event),
                Entry::Note(note) => ledger.progress().note(note),
            }
        }
        Ok(ledger)
    }

    pub(crate) fn begin(&self, options: &RunOptions) -> Result<(), Error> {
        let started = format!("{:.0}", jiff::Timestamp::now());
        self.note(Note::Journal { version: FORMAT_VERSION, started, options: options.clone().into() })
    }

    /// Journals the event first. If that fails, the action that it announces must not happen.
    pub(crate) fn emit(&self, event: Event) -> Result<(), Error> {
        let recorded = self.append(&event);
        self.fold(&event);
        self.tell(&event);
        recorded
    }

    /// For the listener alone.
    pub(crate) fn tell(&self, event: &Event) {
        (self.listener)(event);
    }

    pub(crate) fn note(&self, note: Note) -> Result<(), Error> {
        self.append(&note)?;
        self.progress().note(note);
        Ok(())
    }

    /// An id for a snapshot that is kept as long as this run's journal.
    pub(crate) fn new_snapshot_id(&self, purpose: &str) -> String {
        snapshot_of_run(
            &self.run_id,
            &format!("{purpose}-{}", &uuid::Uuid::new_v4().simple().to_string()[..8]),
        )
    }

    pub(crate) fn attach(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        self.store.as_ref().ok_or(io::ErrorKind::Unsupported)?.attach(&self.run_id, name, bytes)
    }

    pub(crate) fn progress(&self) -> MutexGuard<'_, Progress> {
        locked(&self.progress)
    }

    pub(crate) fn facts(&self) -> MutexGuard<'_, Facts> {
        locked(&self.facts)
    }

    fn fold(&self, event: &Event) {
        self.progress().apply(event);
        self.facts().apply(event);
    }

    fn append(&self, entry: &impl Serialize) -> Result<(), Error> {
        if self.store.is_none() {
            return Ok(());
        }
        let line = serde_json::to_string(entry).map_err(unwritable)?;
        match &mut *locked(&self.held) {
            Some(held) => held.push(line),
            None => self.store_line(&line)?,
        }
        Ok(())
    }

    fn store_line(&self, line: &str) -> Result<(), Error> {
        self.store.iter().try_for_each(|store| store.append(&self.run_id, line)).map_err(unwritable)
    }
}

fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::Stopped(format!("can't write the run's journal: {error}"))
}

/// Newest first. With `wanted`, only the run whose id is that, or starts or ends so.
pub(crate) fn run_ids(store: &dyn JournalStore, wanted: Option<&str>) -> Result<Vec<String>, Error> {
    let mut ids = store.run_ids().map_err(|error| Error::Input(format!("can't list the runs: {error}")))?;
    ids.sort_by(|a, b| b.cmp(a));
    let Some(wanted) = wanted.map(str::trim) else { return Ok(ids) };
    ids.retain(|id| !wanted.is_empty() && (id.starts_with(wanted) || id.ends_with(wanted)));
    match ids.len() {
        0 => Err(Error::Input(format!("this project has no run {wanted}. `frontagent runs` lists them"))),
        1 => Ok(ids),
        _ => Err(Error::Input(format!("{wanted} could be run {} or {}", ids[0], ids[1]))),
    }
}

/// The wanted run, or the latest.
pub(crate) fn find_run(store: &dyn JournalStore, wanted: Option<&str>) -> Result<String, Error> {
    let latest = run_ids(store, wanted)?.into_iter().next();
    latest.ok_or_else(|| Error::Input("this project has no run yet".to_owned()))
}

/// Passes over a line that a crash cut short.
fn entries(store: &dyn JournalStore, run_id: &str) -> Result<Vec<Entry>, Error> {
    let lines = store
        .read(run_id)
        .map_err(|error| Error::Input(format!("can't read the journal of {run_id}: {error}")))?;
    let lines: Vec<_> = lines.iter().map(|line| line.trim_start_matches('\u{feff}')).collect();
    let header: serde_json::Value =
        lines.first().and_then(|line| serde_json::from_str(line).ok()).unwrap_or_default();
    if header["version"].as_u64() > Some(FORMAT_VERSION) {
        return Err(Error::Input(format!("run {run_id} was made by a newer FrontAgent. Upgrade to open it")));
    }
    Ok(lines.iter().filter_map(|line| serde_json::from_str(line).ok()).collect())
}
