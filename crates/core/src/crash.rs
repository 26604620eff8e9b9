//! Putting in order what a killed run left half done.

use std::time::{Duration, SystemTime};

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::{Rollback, content_hash};
use frontagent_mcp_kit::limits::HEARTBEAT;

use crate::journal::{Ledger, Note, OpenCommand};
use crate::lock::ProjectLock;
use crate::{Error, Event};

/// Call before any server of this run starts again, as they would renew its sign of life.
pub(crate) fn note_last_alive(ledger: &Ledger, lock: &ProjectLock) -> Result<(), Error> {
    let is_unknown = ledger.progress().open_command.as_ref().is_some_and(|open| open.last_alive.is_none());
    let at =
        lock.last_alive(&ledger.run_id).and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    if is_unknown {
        ledger.note(Note::LastAlive { at: at.unwrap_or_default().as_millis() as u64 })
    } else {
        Ok(())
    }
}

pub(crate) async fn settle(ledger: &Ledger, root: &std::path::Path, servers: &Servers) -> Result<(), Error> {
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
async fn take_back(
    ledger: &Ledger,
    root: &std::path::Path,
    servers: &Servers,
    open: OpenCommand,
) -> Result<(), Error> {
    let died =
        SystemTime::UNIX_EPOCH + Duration::from_millis(open.last_alive.unwrap_or_default()) + HEARTBEAT * 3;
    let rollback = || Rollback { snapshot_id: open.checkpoint.clone(), ..Rollback::default() };
    let mut keep = servers.call(Rollback { dry_run: true, ..rollback() }).await?.typed.changed;
    keep.retain(|path| {
        // Of a file that is gone, only its folder can say when it went.
        let nearest = root.join(path).ancestors().find_map(|path| path.symlink_metadata().ok());
        nearest.and_then(|file| file.modified().ok()).is_some_and(|time| time > died)
    });
    let restored = servers.call(Rollback { keep, ..rollback() }).await?.typed;
    if !restored.changed.is_empty() {
        let message = format!(
            "`{}` was cut short, so its changes were taken back: {} (snapshot {} holds them)",
            open.command,
            restored.changed.join(", "),
            restored.snapshot_id
        );
        ledger.emit(Event::Notice { message })?;
    }
    ledger.emit(Event::CommandFinished { step_id: open.step_id, succeeded: false, changed_files: Vec::new() })
}
