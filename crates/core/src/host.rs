//! What a caller supplies.

use std::path::PathBuf;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::limits::{DEFAULT_JOBS, DEFAULT_RECOVERY_ATTEMPTS};
use crate::{Approver, Event, FolderJournal, JournalStore, Launcher, LocalLauncher, ModelSettings, Plan};

/// Where a run happens, and who hears of it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host {
    pub project: PathBuf,
    pub launcher: Arc<dyn Launcher>,
    pub journal: Arc<dyn JournalStore>,
    pub approver: Arc<dyn Approver>,
    pub on_event: Arc<dyn Fn(&Event) + Send + Sync>,
    /// Cancelling ends the run and all its processes. What it has written stays, and can be undone.
    pub cancel: CancellationToken,
}

impl Host {
    /// Servers from this machine, and journals in the project's `.frontagent/runs`.
    pub fn local(project: impl Into<PathBuf>, approver: Arc<dyn Approver>) -> Self {
        let project = project.into();
        Self {
            launcher: Arc::new(LocalLauncher::default()),
            journal: Arc::new(FolderJournal::new(project.join(".frontagent/runs"))),
            project,
            approver,
            on_event: Arc::new(|_| {}),
            cancel: CancellationToken::new(),
        }
    }
}

/// What to do.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunOptions {
    /// May be empty if there is a `plan`.
    pub task: String,
    /// Run this plan, and ask the model for none.
    pub plan: Option<Plan>,
    /// Only a plan that holds all its code can run without one.
    pub model: Option<ModelSettings>,
    /// The spec, if it isn't the project's `sdd.yaml`.
    pub sdd: Option<PathBuf>,
    /// Run the project's own checks and the browser. The guard runs either way.
    pub verify: bool,
    /// Files generated at once.
    pub jobs: usize,
    pub max_recovery_attempts: usize,
}

impl RunOptions {
    pub fn for_task(task: impl Into<String>) -> Self {
        Self {
            task: task.into(),
            plan: None,
            model: None,
            sdd: None,
            verify: true,
            jobs: DEFAULT_JOBS,
            max_recovery_attempts: DEFAULT_RECOVERY_ATTEMPTS,
        }
    }
}
