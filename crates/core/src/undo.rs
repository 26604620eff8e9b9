//! Putting back every byte that a run changed, and taking that back in turn.

use std::path::PathBuf;
use std::sync::Arc;

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::{Changes, Rollback, snapshot_of_run};
use frontagent_mcp_kit::text::first_few;

use crate::journal::{self, Ledger, Note, Progress};
use crate::lock::{Lifeline, ProjectLock};
use crate::project::canonical_root;
use crate::set_aside::set_aside;
use crate::{Error, Event, Host, crash};

/// For [`undo`] and for [`redo`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct UndoOptions {
    /// By default, the latest run whose changes still stand, or for a redo the one that was last undone.
    pub run_id: Option<String>,
    /// Overwrite edits made since. A copy of each is kept.
    pub force: bool,
}

/// What [`undo`] or [`redo`] did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Undone {
    pub run_id: String,
    pub restored_files: Vec<String>,
    /// What was left as it is, as it was too large to copy or its copy is gone.
    pub unrestored_files: Vec<String>,
    /// The branch that holds the run's commit, which stays.
    pub branch: Option<String>,
}

/// Restores a run's files, having stored what they hold now. If one was edited since, it restores none.
pub async fn undo(host: Host, options: UndoOptions) -> Result<Undone, Error> {
    let run = PastRun::open(&host, &run_to_undo(&host, options.run_id.as_deref())?).await?;
    let changes = run.undo(options.force).await;
    run.servers.stop_all().await;
    let changes = changes?;
    run.ledger.note(Note::Undone { at: jiff::Timestamp::now().as_microsecond().unsigned_abs() })?;
    run.ledger.emit(Event::RunUndone { restored_files: changes.changed.clone() })?;
    Ok(run.outcome(changes))
}

/// Puts the files back as they were just before an [`undo`].
pub async fn redo(host: Host, options: UndoOptions) -> Result<Undone, Error> {
    let run = PastRun::open(&host, &run_to_redo(&host, options.run_id.as_deref())?).await?;
    let changes = run.redo(options.force).await;
    run.servers.stop_all().await;
    let changes = changes?;
    run.ledger.emit(Event::RunRedone { restored_files: changes.changed.clone() })?;
    Ok(run.outcome(changes))
}

/// Whether the run has a journal, and changes that still stand.
pub fn can_be_undone(host: &Host, run_id: &str) -> bool {
    run_to_undo(host, Some(run_id)).is_ok()
}

/// A run that has ended, with the project locked.
struct PastRun {
    root: PathBuf,
    ledger: Arc<Ledger>,
    servers: Servers,
    _lifeline: Lifeline,
    _lock: ProjectLock,
}

impl PastRun {
    async fn open(host: &Host, run_id: &str) -> Result<Self, Error> {
        let root = canonical_root(&host.project)?;
        let lock = ProjectLock::take(&root).await?;
        let ledger = Arc::new(Ledger::reopen(host, run_id)?);
        crash::note_last_alive(&ledger, &lock)?;
        let lifeline = lock.lifeline(&ledger)?;
        let servers = Servers::new(&root, host.launcher.clone());
        Ok(Self { root, ledger, servers, _lifeline: lifeline, _lock: lock })
    }

    /// The snapshot of what an undo overwrites. One that is killed and run again adds to the same snapshot.
    fn undo_snapshot(&self) -> String {
        snapshot_of_run(&self.ledger.run_id, &format!("undo-{}", self.ledger.progress().revivals))
    }

    async fn undo(&self, force: bool) -> Result<Changes, Error> {
        let run_id = &self.ledger.run_id;
        crash::settle(&self.ledger, &self.root, &self.servers, self.undo_snapshot()).await?;
        if !self.ledger.progress().has_changed() {
            return Ok(Changes::default());
        }
        let batch = Some(self.undo_snapshot());
        let rollback = Rollback { snapshot_id: run_id.clone(), force, batch, ..Rollback::default() };
        let changes = self.servers.call(rollback).await?.typed;
        if !changes.conflicts.is_empty() {
            return Err(Error::Failed(format!(
                "nothing was undone: {} changed after run {run_id}. --force overwrites those edits, and `frontagent redo` brings them back",
                first_few(&changes.conflicts)
            )));
        }
        Ok(changes)
    }

    async fn redo(&self, force: bool) -> Result<Changes, Error> {
        let run_id = &self.ledger.run_id;
        let rollback = || Rollback { snapshot_id: self.undo_snapshot(), ..Rollback::default() };
        let edited = match self.servers.call(Rollback { dry_run: true, ..rollback() }).await {
            Ok(preview) => preview.typed.conflicts,
            // The run was killed before its first write, so the undo had nothing to store.
            Err(_) if !self.ledger.progress().has_changed() => return Ok(Changes::default()),
            Err(error) => return Err(error.into()),
        };
        let batch = Some(self.ledger.new_snapshot_id("redo"));
        let mut changes = self.servers.call(Rollback { force, batch, ..rollback() }).await?.typed;
        if !changes.conflicts.is_empty() {
            return Err(Error::Failed(format!(
                "nothing was redone: {} changed after run {run_id} was undone. --force overwrites those edits, and keeps copies",
                first_few(&changes.conflicts)
            )));
        }
        changes.copies.retain(|path, _| edited.contains(path));
        if let Some(folder) = set_aside(&self.root, run_id, &changes.copies)? {
            self.ledger.emit(Event::Notice {
                message: format!("the edits that were overwritten are in {folder}"),
            })?;
        }
        Ok(changes)
    }

    fn outcome(&self, changes: Changes) -> Undone {
        Undone {
            run_id: self.ledger.run_id.clone(),
            restored_files: changes.changed,
            unrestored_files: changes.unrestorable,
            branch: self.ledger.progress().branch.clone(),
        }
    }
}

fn run_to_undo(host: &Host, wanted: Option<&str>) -> Result<String, Error> {
    for id in journal::run_ids(&*host.journal, wanted)? {
        if has_standing_changes(&Ledger::reopen(host, &id)?.progress()) {
            return Ok(id);
        }
    }
    Err(Error::Input(match wanted {
        Some(id) => format!("run {id} changed nothing, or is already undone"),
        None => "there is no run to undo".to_owned(),
    }))
}

fn has_standing_changes(progress: &Progress) -> bool {
    let was_cut_short =
        progress.open_command.is_some() || progress.report.is_none() && !progress.writing.is_empty();
    !progress.is_undone && (progress.has_changed() || was_cut_short)
}

fn run_to_redo(host: &Host, wanted: Option<&str>) -> Result<String, Error> {
    let mut undone = Vec::new();
    for id in journal::run_ids(&*host.journal, wanted)? {
        if let Some(time) = Ledger::reopen(host, &id)?.progress().undone_at {
            undone.push((time, id));
        }
    }
    match (undone.into_iter().max(), wanted) {
        (Some((_, id)), _) => Ok(id),
        (None, Some(id)) => Err(Error::Input(format!("run {id} has no undo that can be taken back"))),
        (None, None) => Err(Error::Input("there is no undo to take back".to_owned())),
    }
}
