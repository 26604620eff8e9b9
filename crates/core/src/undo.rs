//! Putting back every byte that a run changed.

use std::sync::Arc;

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::Rollback;

use crate::journal::{self, Ledger};
use crate::lock::ProjectLock;
use crate::project::canonical_root;
use crate::{Error, Event, Host, crash};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct UndoOptions {
    /// By default, the latest run whose changes still stand.
    pub run_id: Option<String>,
    /// Overwrite edits made since the run.
    pub force: bool,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Undone {
    pub run_id: String,
    pub restored_files: Vec<String>,
    /// The branch that holds the run's commit, which stays.
    pub branch: Option<String>,
}

/// Restores all of a run's files or none.
pub async fn undo(host: Host, options: UndoOptions) -> Result<Undone, Error> {
    let root = canonical_root(&host.project)?;
    let run_id = find_run(&host, options.run_id.as_deref())?;
    let lock = ProjectLock::take(&root).await?;
    let ledger = Arc::new(Ledger::reopen(&host, &run_id)?);
    crash::note_last_alive(&ledger, &lock)?;
    let _lifeline = lock.lifeline(&ledger)?;

    let servers = Servers::new(&root, host.launcher.clone());
    let restore = async {
        crash::settle(&ledger, &root, &servers).await?;
        if !ledger.progress().has_changed() {
            return Ok(Vec::new());
        }
        let rollback = Rollback { snapshot_id: run_id.clone(), force: options.force, ..Rollback::default() };
        let changes = servers.call(rollback).await?.typed;
        match changes.conflicts.join(", ") {
            files if files.is_empty() => Ok(changes.changed),
            files => Err(Error::Failed(format!(
                "nothing was undone: {files} changed after run {run_id}. --force overwrites those edits"
            ))),
        }
    };
    let restored_files = restore.await;
    servers.stop_all().await;
    let restored_files = restored_files?;
    ledger.emit(Event::RunUndone { restored_files: restored_files.clone() })?;
    let branch = ledger.progress().branch.clone();
    Ok(Undone { run_id, restored_files, branch })
}

fn find_run(host: &Host, wanted: Option<&str>) -> Result<String, Error> {
    for id in journal::run_ids(&*host.journal, wanted)? {
        let ledger = Ledger::reopen(host, &id)?;
        let progress = ledger.progress();
        let was_cut_short =
            progress.open_command.is_some() || progress.report.is_none() && !progress.writing.is_empty();
        if !progress.is_undone && (progress.has_changed() || was_cut_short) {
            return Ok(id);
        }
    }
    Err(Error::Input(match wanted {
        Some(id) => format!("run {id} changed nothing, or is already undone"),
        None => "there is no run to undo".to_owned(),
    }))
}
