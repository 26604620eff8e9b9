//! A project as the checks see it. Internal: this API may change in any release.
//!
//! [`Scan`] says which commands check and serve it. A [`Change`] is its files now beside its files as they were, and a
//! [`Store`] keeps the scratch copies in which the earlier files can be built and served. Nothing here writes to the project.

mod app;
mod change;
mod dev_port;
mod git;
mod lessons;
pub mod limits;
mod scan;
mod scratch;
mod store;
mod tree;

pub use app::{AppSettings, CommandSetting, SETTINGS_FILE, StepJson};
pub use change::{Change, Original, Originals};
pub use git::originals_in_git;
pub use lessons::{LESSONS_FILE, Lessons};
pub use scan::{PACKAGE_MANAGERS, Scan, exec};
pub use scratch::ScratchCopy;
pub use store::Store;
pub use tree::{REPORT_START, Tree};

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    /// The user must mend a file or an argument.
    #[error("{0}")]
    Input(String),
    #[error("can't {action}: {source}")]
    Io { action: String, source: std::io::Error },
}

impl WorkspaceError {
    fn io(action: impl Into<String>) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { action: action.into(), source }
    }
}
