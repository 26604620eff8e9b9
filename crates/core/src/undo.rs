//! Putting back every byte that a run changed, and taking that back in turn.

use frontagent_mcp_kit::file::Changes;
use frontagent_workspace::{PastRun, ProjectLock, canonical_root, run_to_redo, run_to_undo};

use crate::log::RunLog;
use crate::{Error, Host};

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
    let (run, log) = open(&host, &run_to_undo(&host.journal, options.run_id.as_deref())?).await?;
    Ok(Undone::of(&log, run.undo(options.force).await?))
}

/// Puts the files back as they were just before an [`undo`].
pub async fn redo(host: Host, options: UndoOptions) -> Result<Undone, Error> {
    let (run, log) = open(&host, &run_to_redo(&host.journal, options.run_id.as_deref())?).await?;
    Ok(Undone::of(&log, run.redo(options.force).await?))
}

async fn open(host: &Host, run_id: &str) -> Result<(PastRun, RunLog), Error> {
    let root = canonical_root(&host.project)?;
    let lock = ProjectLock::take(&root).await?;
    let log = RunLog::reopen(host, run_id)?;
    Ok((PastRun::open(root, lock, log.journal.clone(), host.launcher.clone())?, log))
}

impl Undone {
    fn of(log: &RunLog, changes: Changes) -> Self {
        Self {
            run_id: log.run_id().to_owned(),
            restored_files: changes.changed,
            unrestored_files: changes.unrestorable,
            branch: log.progress().branch.clone(),
        }
    }
}
