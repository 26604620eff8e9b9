//! One run at a time in a project. The system frees these locks when their process dies, so none goes stale.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use frontagent_mcp_kit::file::LOCKS_FOLDER;
use frontagent_mcp_kit::limits::HEARTBEAT;
use frontagent_mcp_kit::monorepo::top_of;

use crate::WorkspaceError;
use crate::journal::{Journal, Record};
use crate::limits::LEFTOVER_TIMEOUT;

const PROJECT: &str = "project";

pub struct ProjectLock {
    _project: File,
    /// A run in any package of a monorepo may change all of it.
    _top: Option<File>,
    folder: PathBuf,
}

/// Held by a run and by its servers, which outlive it for a moment if it is killed.
pub(crate) struct Lifeline {
    _held: File,
    path: PathBuf,
    journal: Arc<Journal>,
}

impl ProjectLock {
    /// Fails at once if a run is at work. Waits for the servers of one that was killed.
    pub async fn take(root: &Path) -> Result<Self, WorkspaceError> {
        let project = lock_folder(root)?;
        let top = top_of(root);
        let top = if top == root { None } else { Some(lock_folder(&top)?) };
        let folder = root.join(LOCKS_FOLDER);
        let started = Instant::now();
        for entry in
            fs::read_dir(&folder).map_err(unusable)?.flatten().filter(|entry| entry.file_name() != PROJECT)
        {
            while is_held(&entry.path()) {
                if started.elapsed() > LEFTOVER_TIMEOUT {
                    return Err(busy());
                }
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        }
        Ok(Self { _project: project, _top: top, folder })
    }

    /// Returns the latest time at which the commands of a killed run can have been alive.
    fn last_alive(&self, run_id: &str) -> Option<SystemTime> {
        let file = self.folder.join(run_id).metadata().ok()?;
        let ended_in_order = file.len() > 0;
        Some(file.modified().ok()? + if ended_in_order { Duration::ZERO } else { HEARTBEAT * 2 })
    }

    pub(crate) fn lifeline(&self, journal: &Arc<Journal>) -> Result<Lifeline, WorkspaceError> {
        // This must come first, as the run's new servers will renew its sign of life.
        let was_killed = journal.state().open_command.as_ref().is_some_and(|open| open.last_alive.is_none());
        if was_killed {
            let time = self.last_alive(&journal.run_id).unwrap_or(SystemTime::UNIX_EPOCH);
            let at = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            journal.record(Record::LastAlive { at: at.as_micros() as u64 })?;
        }
        let path = self.folder.join(&journal.run_id);
        let held = open(&path).and_then(|file| file.lock_shared().map(|()| file)).map_err(unusable)?;
        Ok(Lifeline { _held: held, path, journal: journal.clone() })
    }
}

impl Drop for Lifeline {
    fn drop(&mut self) {
        // A command whose changes couldn't be recorded is later taken back by this file's time.
        if self.journal.state().open_command.is_none() {
            drop(fs::remove_file(&self.path));
        }
    }
}

fn lock_folder(root: &Path) -> Result<File, WorkspaceError> {
    let folder = root.join(LOCKS_FOLDER);
    fs::create_dir_all(&folder).map_err(unusable)?;
    let ignore = root.join(".frontagent/.gitignore");
    if ignore.symlink_metadata().is_err() {
        fs::write(ignore, "*\n").map_err(unusable)?;
    }
    let file = open(&folder.join(PROJECT)).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(busy()),
        Err(TryLockError::Error(error)) => Err(unusable(error)),
    }
}

fn busy() -> WorkspaceError {
    WorkspaceError::Stopped("another run is at work in this project. Wait for it, or stop it".to_owned())
}

pub(crate) fn lifeline_path(root: &Path, run_id: &str) -> PathBuf {
    root.join(LOCKS_FOLDER).join(run_id)
}

pub fn is_alive(root: &Path, run_id: &str) -> bool {
    is_held(&lifeline_path(root, run_id))
}

fn is_held(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}

fn open(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

fn unusable(error: io::Error) -> WorkspaceError {
    WorkspaceError::Input(format!("can't use {LOCKS_FOLDER} in the project: {error}"))
}
