//! Putting in order what a killed or interrupted run left half done.

use std::path::Path;
use std::time::{Duration, SystemTime};

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::{Changes, Rollback, content_hash};
use frontagent_mcp_kit::platform::last_touched;

use crate::journal::{Ledger, Note, OpenCommand};
use crate::lock::ProjectLock;
use crate::session::Session;
use crate::{Error, Event};

/// Call before any server of this run starts again, as they would renew its sign of life.
pub(crate) fn note_last_alive(ledger: &Ledger, lock: &ProjectLock) -> Result<(), Error> {
    if ledger.progress().open_command.as_ref().is_none_or(|open| open.last_alive.is_some()) {
        return Ok(());
    }
    let at =
        lock.last_alive(&ledger.run_id).and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    ledger.note(Note::LastAlive { at: at.unwrap_or_default().as_micros() as u64 })
}

pub(crate) async fn settle(ledger: &Ledger, root: &Path, servers: &Servers) -> Result<(), Error> {
    let open = ledger.progress().open_command.clone();
    if let Some(open) = open {
        take_back(ledger, root, servers, open).await?;
    }
    let writing = ledger.progress().writing.clone();
    for (step_id, write) in writing {
        if std::fs::read(root.join(&write.path)).is_ok_and(|bytes| content_hash(&bytes) == write.hash) {
            ledger.emit(Event::FileWritten {
                step_id,
                path: write.path,
                created: write.created,
                fixed: Vec::new(),
            })?;
        }
    }
    Ok(())
}

/// What the command had written goes, so that it can run again from its start. What changed after it died stays.
/// Nothing says when a file was deleted, so each comes back.
async fn take_back(ledger: &Ledger, root: &Path, servers: &Servers, open: OpenCommand) -> Result<(), Error> {
    let died = SystemTime::UNIX_EPOCH + Duration::from_micros(open.last_alive.unwrap_or_default());
    let rollback = || Rollback { snapshot_id: open.checkpoint.clone(), ..Rollback::default() };
    let mut keep = servers.call(Rollback { dry_run: true, ..rollback() }).await?.typed.changed;
    // Moving a folder touches nothing inside it.
    let is_later = |path: &Path| last_touched(&root.join(path)).is_some_and(|time| time > died);
    let arrived = |folder: &Path| {
        !folder.as_os_str().is_empty() && is_later(folder) && !was_written_in(&root.join(folder), died)
    };
    keep.retain(|path| {
        root.join(path).symlink_metadata().is_ok()
            && (is_later(Path::new(path)) || Path::new(path).ancestors().skip(1).any(arrived))
    });
    let restored = servers.call(Rollback { keep: keep.clone(), ..rollback() }).await?.typed;
    tell(ledger, &open.command, &restored, &keep)?;
    ledger.emit(Event::CommandFinished { step_id: open.step_id, succeeded: false, changed_files: Vec::new() })
}

/// A folder is touched too when an entry comes or goes, and only then does its own time move.
fn was_written_in(folder: &Path, since: SystemTime) -> bool {
    folder.metadata().and_then(|folder| folder.modified()).is_ok_and(|time| time > since)
}

impl Session {
    /// A step's command that Ctrl-C cut short kept its changes, for the user to see. It is now to run again.
    pub(crate) async fn take_back_interrupted(&self) -> Result<(), Error> {
        let Some((command, snapshot_id)) = self.progress().interrupted.clone() else { return Ok(()) };
        let rollback =
            || Rollback { snapshot_id: snapshot_id.clone(), batch: self.batch(), ..Rollback::default() };
        let keep = self.servers.call(Rollback { dry_run: true, ..rollback() }).await?.typed.conflicts;
        let restored = self.servers.call(Rollback { keep: keep.clone(), ..rollback() }).await?.typed;
        self.ledger.note(Note::Interrupted { command: command.clone(), snapshot: None })?;
        self.refresh();
        tell(&self.ledger, &command, &Changes { snapshot_id, ..restored }, &keep)
    }
}

fn tell(ledger: &Ledger, command: &str, restored: &Changes, kept: &[String]) -> Result<(), Error> {
    let Changes { changed, snapshot_id, .. } = restored;
    let taken = (!changed.is_empty()).then(|| {
        format!(
            ", so its changes were taken back: {} (snapshot {snapshot_id} holds them)",
            changed.join(", ")
        )
    });
    let left = (!kept.is_empty()).then(|| {
        format!("\nchanged since, and so left with anything that it wrote there: {}", kept.join(", "))
    });
    match [taken, left].into_iter().flatten().collect::<String>() {
        rest if rest.is_empty() => Ok(()),
        rest => ledger.emit(Event::Notice { message: format!("`{command}` was cut short{rest}") }),
    }
}
