//! Putting back every byte that a run changed, and taking that back in turn.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use frontagent_mcp_kit::client::{Launcher, Servers};
use frontagent_mcp_kit::file::{Changes, Rollback, snapshot_of_run};
use frontagent_mcp_kit::monorepo::top_of;
use frontagent_text::first_few;

use crate::journal::{Journal, JournalStore, Record, run_ids};
use crate::lock::{Lifeline, ProjectLock};
use crate::set_aside::set_aside;
use crate::workspace::file_servers;
use crate::{WorkspaceError, crash};

/// A run that has ended, with the project locked.
pub struct PastRun {
    root: PathBuf,
    journal: Arc<Journal>,
    servers: Servers,
    _lifeline: Lifeline,
    _lock: ProjectLock,
}

impl PastRun {
    /// `journal` must have been read with `lock` held.
    pub fn open(
        root: PathBuf,
        lock: ProjectLock,
        journal: Arc<Journal>,
        launcher: Arc<dyn Launcher>,
    ) -> Result<Self, WorkspaceError> {
        let lifeline = lock.lifeline(&journal)?;
        let servers = file_servers(&root, &top_of_run(&root, &journal.run_id), launcher);
        Ok(Self { servers, root, journal, _lifeline: lifeline, _lock: lock })
    }

    /// Restores the run's files, having stored what they hold now. If one was edited since, it takes `force`.
    pub async fn undo(self, force: bool) -> Result<Changes, WorkspaceError> {
        let changes = self.roll_back(force).await;
        self.servers.stop_all().await;
        let changes = changes?;
        self.journal.record(Record::Undone { at: jiff::Timestamp::now().as_microsecond().unsigned_abs() })?;
        self.journal.record(Record::RunUndone { restored_files: changes.changed.clone() })?;
        Ok(changes)
    }

    /// Puts the files back as they were just before the undo.
    pub async fn redo(self, force: bool) -> Result<Changes, WorkspaceError> {
        let changes = self.roll_forward(force).await;
        self.servers.stop_all().await;
        let changes = changes?;
        self.journal.record(Record::RunRedone { restored_files: changes.changed.clone() })?;
        Ok(changes)
    }

    /// The snapshot of what an undo overwrites. One that is killed and run again adds to the same snapshot.
    fn undo_snapshot(&self) -> String {
        snapshot_of_run(&self.journal.run_id, &format!("undo-{}", self.journal.state().revivals))
    }

    async fn roll_back(&self, force: bool) -> Result<Changes, WorkspaceError> {
        let run_id = &self.journal.run_id;
        crash::settle(&self.journal, &self.root, &self.servers, self.undo_snapshot()).await?;
        if !self.journal.state().has_changed() {
            return Ok(Changes::default());
        }
        let batch = Some(self.undo_snapshot());
        let rollback = Rollback { snapshot_id: run_id.clone(), force, batch, ..Rollback::default() };
        let changes = self.servers.call(rollback).await?.typed;
        if !changes.conflicts.is_empty() {
            return Err(WorkspaceError::Failed(format!(
                "nothing was undone: {} changed after run {run_id}. --force overwrites those edits, and `frontagent redo` brings them back",
                first_few(&changes.conflicts)
            )));
        }
        Ok(changes)
    }

    async fn roll_forward(&self, force: bool) -> Result<Changes, WorkspaceError> {
        let run_id = &self.journal.run_id;
        let rollback = || Rollback { snapshot_id: self.undo_snapshot(), ..Rollback::default() };
        let edited = match self.servers.call(Rollback { dry_run: true, ..rollback() }).await {
            Ok(preview) => preview.typed.conflicts,
            // The run was killed before its first write, so the undo had nothing to store.
            Err(_) if !self.journal.state().has_changed() => return Ok(Changes::default()),
            Err(error) => return Err(error.into()),
        };
        let batch = Some(self.journal.new_snapshot_id("redo"));
        let mut changes = self.servers.call(Rollback { force, batch, ..rollback() }).await?.typed;
        if !changes.conflicts.is_empty() {
            return Err(WorkspaceError::Failed(format!(
                "nothing was redone: {} changed after run {run_id} was undone. --force overwrites those edits, and keeps copies",
                first_few(&changes.conflicts)
            )));
        }
        changes.copies.retain(|path, _| edited.contains(path));
        if let Some(folder) = set_aside(&self.root, run_id, &changes.copies)? {
            self.journal.notice(format!("the edits that were overwritten are in {folder}"))?;
        }
        Ok(changes)
    }
}

/// The run may have broken the very file that makes its folder a package, so its own snapshot says how far it reached.
fn top_of_run(root: &Path, run_id: &str) -> PathBuf {
    let snapshot = format!(".frontagent/snapshots/{run_id}.jsonl");
    match root.ancestors().skip(1).find(|folder| folder.join(&snapshot).is_file()) {
        Some(top) => top.to_owned(),
        None => top_of(root),
    }
}

/// Returns the id of the wanted run, or of the latest whose changes still stand.
pub fn run_to_undo(store: &Arc<dyn JournalStore>, wanted: Option<&str>) -> Result<String, WorkspaceError> {
    for id in run_ids(&**store, wanted)? {
        if Journal::reopen(store.clone(), &id, drop)?.state().has_standing_changes() {
            return Ok(id);
        }
    }
    Err(WorkspaceError::Input(match wanted {
        Some(id) => format!("run {id} changed nothing, or is already undone"),
        None => "there is no run to undo".to_owned(),
    }))
}

/// Returns the id of the wanted run, or of the one that was last undone.
pub fn run_to_redo(store: &Arc<dyn JournalStore>, wanted: Option<&str>) -> Result<String, WorkspaceError> {
    let mut undone = Vec::new();
    for id in run_ids(&**store, wanted)? {
        if let Some(time) = Journal::reopen(store.clone(), &id, drop)?.state().undone_at {
            undone.push((time, id));
        }
    }
    match (undone.into_iter().max(), wanted) {
        (Some((_, id)), _) => Ok(id),
        (None, Some(id)) => {
            Err(WorkspaceError::Input(format!("run {id} has no undo that can be taken back")))
        }
        (None, None) => Err(WorkspaceError::Input("there is no undo to take back".to_owned())),
    }
}
