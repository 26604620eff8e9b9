//! The record of one run: a header with the format's version, then one JSON object a line.
//! All that a run knows about itself is a fold over those lines, so resuming is reading them again.

mod record;
mod state;
mod store;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use frontagent_mcp_kit::file::snapshot_of_run;
use frontagent_mcp_kit::locked;
use frontagent_text::without_bom;
use serde::Serialize;

pub use self::record::Record;
pub(crate) use self::state::OpenCommand;
pub use self::state::State;
pub use self::store::{FolderJournal, JournalStore};
use crate::WorkspaceError;

pub const FORMAT_VERSION: u64 = 2;

pub struct Journal {
    pub run_id: String,
    store: Arc<dyn JournalStore>,
    /// The lines that wait for [`Self::keep`]. It is `None` once lines go straight to the store.
    held: Mutex<Option<Vec<String>>>,
    state: Mutex<State>,
    listener: Box<dyn Fn(Record) + Send + Sync>,
}

impl Journal {
    /// Nothing is stored before [`Self::keep`], so work that changes nothing need leave no trace.
    /// `listener` hears of each [`Record`] that the workspace adds.
    pub fn new(store: Arc<dyn JournalStore>, listener: impl Fn(Record) + Send + Sync + 'static) -> Self {
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%3f");
        Self {
            run_id: format!("{time}{}", random_digits(3)),
            store,
            held: Mutex::new(Some(Vec::new())),
            state: Mutex::default(),
            listener: Box::new(listener),
        }
    }

    pub fn reopen(
        store: Arc<dyn JournalStore>,
        run_id: &str,
        listener: impl Fn(Record) + Send + Sync + 'static,
    ) -> Result<Self, WorkspaceError> {
        let lines = read_lines(&*store, run_id)?;
        let journal =
            Self { run_id: run_id.to_owned(), held: Mutex::new(None), ..Self::new(store, listener) };
        for line in &lines {
            journal.fold(line);
        }
        Ok(journal)
    }

    /// Stores the lines so far, and from now on each line as it comes.
    pub fn keep(&self) -> Result<(), WorkspaceError> {
        let mut held = locked(&self.held);
        for line in held.iter().flatten() {
            self.store.append(&self.run_id, line).map_err(unwritable)?;
        }
        *held = None;
        Ok(())
    }

    /// If this fails, the action that the entry announces must not happen.
    pub fn append(&self, entry: &impl Serialize) -> Result<(), WorkspaceError> {
        let line = serde_json::to_string(entry).map_err(unwritable)?;
        self.fold(&line);
        match &mut *locked(&self.held) {
            Some(held) => held.push(line),
            None => self.store.append(&self.run_id, &line).map_err(unwritable)?,
        }
        Ok(())
    }

    pub fn record(&self, record: Record) -> Result<(), WorkspaceError> {
        let outcome = self.append(&record);
        (self.listener)(record);
        outcome
    }

    pub(crate) fn notice(&self, message: impl Into<String>) -> Result<(), WorkspaceError> {
        self.record(Record::Notice { message: message.into() })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }

    /// Keeps a file that belongs to the run, and says where.
    pub fn attach(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        if locked(&self.held).is_some() {
            return Err(io::Error::other("the run has no journal"));
        }
        self.store.attach(&self.run_id, name, bytes)
    }

    /// Returns an id for a snapshot that is kept as long as this journal.
    pub(crate) fn new_snapshot_id(&self, purpose: &str) -> String {
        snapshot_of_run(&self.run_id, &format!("{purpose}-{}", random_digits(8)))
    }

    fn fold(&self, line: &str) {
        if let Ok(record) = serde_json::from_str(line) {
            self.state().apply(record);
        }
    }
}

fn random_digits(count: usize) -> String {
    uuid::Uuid::new_v4().simple().to_string()[..count].to_owned()
}

fn unwritable(error: impl std::fmt::Display) -> WorkspaceError {
    WorkspaceError::Stopped(format!("can't write the run's journal: {error}"))
}

/// Returns the ids, newest first. With `wanted`, it returns only the one that is that, or starts or ends so.
pub fn run_ids(store: &dyn JournalStore, wanted: Option<&str>) -> Result<Vec<String>, WorkspaceError> {
    let mut ids =
        store.run_ids().map_err(|error| WorkspaceError::Input(format!("can't list the runs: {error}")))?;
    ids.sort_by(|a, b| b.cmp(a));
    let Some(wanted) = wanted.map(str::trim) else { return Ok(ids) };
    ids.retain(|id| !wanted.is_empty() && (id.starts_with(wanted) || id.ends_with(wanted)));
    match ids.len() {
        0 => Err(WorkspaceError::Input(format!(
            "this project has no run {wanted}. `frontagent runs` lists them"
        ))),
        1 => Ok(ids),
        _ => Err(WorkspaceError::Input(format!("{wanted} could be run {} or {}", ids[0], ids[1]))),
    }
}

/// Returns the id of the wanted run, or of the latest.
pub fn find_run(store: &dyn JournalStore, wanted: Option<&str>) -> Result<String, WorkspaceError> {
    let latest = run_ids(store, wanted)?.into_iter().next();
    latest.ok_or_else(|| WorkspaceError::Input("this project has no run yet".to_owned()))
}

/// A crash may have cut any line short, so a reader must pass over one that is not JSON.
pub fn read_lines(store: &dyn JournalStore, run_id: &str) -> Result<Vec<String>, WorkspaceError> {
    let mut lines = store
        .read(run_id)
        .map_err(|error| WorkspaceError::Input(format!("can't read the journal of {run_id}: {error}")))?;
    let Some(first) = lines.first_mut() else { return Ok(lines) };
    *first = without_bom(first).to_owned();
    let header: serde_json::Value = serde_json::from_str(first).unwrap_or_default();
    if header["version"].as_u64() > Some(FORMAT_VERSION) {
        return Err(WorkspaceError::Input(format!(
            "run {run_id} was made by a newer FrontAgent. Upgrade to open it"
        )));
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_journal_is_stored_only_once_it_is_kept_and_reads_back_to_the_same_state() {
        let folder = tempfile::tempdir().unwrap();
        let store = Arc::new(FolderJournal::new(folder.path()));
        let journal = Journal::new(store.clone(), drop);
        journal.append(&json!({ "type": "journal", "version": FORMAT_VERSION })).unwrap();
        journal
            .record(Record::CommandFinished {
                step_id: None,
                succeeded: true,
                changed_files: vec!["a".into()],
            })
            .unwrap();
        assert_eq!(store.run_ids().unwrap(), [""; 0]);

        journal.keep().unwrap();
        store.append(&journal.run_id, "{\"type\": \"file_wri").unwrap();
        journal
            .append(&json!({ "type": "run_finished", "changedFiles": ["b"], "status": "failed" }))
            .unwrap();
        let reopened = Journal::reopen(store, &journal.run_id, drop).unwrap();
        for journal in [journal, reopened] {
            assert_eq!(Vec::from_iter(journal.state().changed.clone()), ["b"]);
        }
    }
}
