//! Putting back every byte that a run changed.

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::Rollback;

use crate::project::canonical_root;
use crate::{Error, Event, Host, journal};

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
}

/// Restores all of a run's files or none.
pub async fn undo(host: Host, options: UndoOptions) -> Result<Undone, Error> {
    let root = canonical_root(&host.project)?;
    let run_id = find_run(&host, options.run_id.as_deref())?;
    let servers = Servers::new(&root, host.launcher.clone());
    let answer = servers
        .call(Rollback { snapshot_id: run_id.clone(), force: options.force, ..Rollback::default() })
        .await;
    servers.stop_all().await;
    let changes = answer?.typed;
    if !changes.conflicts.is_empty() {
        let files = changes.conflicts.join(", ");
        return Err(Error::Failed(format!(
            "nothing was undone: {files} changed after run {run_id}. --force overwrites those edits"
        )));
    }
    let event = Event::RunUndone { restored_files: changes.changed.clone() };
    journal::record(&*host.journal, &run_id, &event)?;
    (host.on_event)(&event);
    Ok(Undone { run_id, restored_files: changes.changed })
}

fn find_run(host: &Host, wanted: Option<&str>) -> Result<String, Error> {
    let mut ids =
        host.journal.run_ids().map_err(|error| Error::Input(format!("can't list the runs: {error}")))?;
    ids.retain(|id| wanted.is_none_or(|wanted| id == wanted));
    if let (Some(wanted), true) = (wanted, ids.is_empty()) {
        return Err(Error::Input(format!("this project has no run {wanted}")));
    }
    ids.sort();
    for id in ids.into_iter().rev() {
        if changes_stand(&journal::events(&*host.journal, &id)?) {
            return Ok(id);
        }
    }
    Err(Error::Input(match wanted {
        Some(id) => format!("run {id} changed nothing, or is already undone"),
        None => "there is no run to undo".to_owned(),
    }))
}

fn changes_stand(events: &[Event]) -> bool {
    let verdict = |event: &Event| match event {
        Event::RunUndone { .. } => Some(false),
        Event::RunFinished(report) => Some(!report.changed_files.is_empty()),
        // A run that was killed has no report.
        Event::FileWritten { .. } => Some(true),
        Event::CommandFinished { changed_files } => (!changed_files.is_empty()).then_some(true),
        _ => None,
    };
    events.iter().rev().find_map(verdict).unwrap_or(false)
}
