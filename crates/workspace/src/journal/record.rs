//! The lines of a journal that say what was done to the project. Any other line is the caller's own.

use frontagent_guard::Diagnostic;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Record {
    /// This is about to be written. If a crash follows, the disk says whether it was.
    Writing {
        step_id: String,
        path: String,
        hash: String,
        created: bool,
    },
    FileWritten {
        step_id: String,
        path: String,
        created: bool,
        fixed: Vec<Diagnostic>,
    },
    /// With no `step_id`, the command is one of the checks.
    CommandStarted {
        command: String,
        step_id: Option<String>,
        checkpoint: String,
    },
    CommandFinished {
        step_id: Option<String>,
        succeeded: bool,
        changed_files: Vec<String>,
    },
    /// The first install has begun, or with `None` has ended. Half a `node_modules` looks like a whole one.
    Installing {
        command: Option<String>,
    },
    /// The next command formats these files, so what it does to them is the run's work.
    Formatting {
        files: Vec<String>,
    },
    /// The snapshot has the changes of a step's command that was interrupted. It is `None` once they are taken back.
    Interrupted {
        command: String,
        snapshot: Option<String>,
    },
    /// The killed run was last alive at this time, in microseconds since 1970.
    LastAlive {
        at: u64,
    },
    /// Before the first change, the working tree was this git tree, on this branch.
    Repository {
        tree: String,
        branch: String,
    },
    /// An undo has stored what it overwrote. The time, in microseconds since 1970, orders the runs for `redo`.
    Undone {
        at: u64,
    },
    RunUndone {
        restored_files: Vec<String>,
    },
    RunRedone {
        restored_files: Vec<String>,
    },
    Notice {
        message: String,
    },
    /// The caller writes this line, with more fields.
    RunResumed {},
    /// The caller writes this line, with more fields.
    RunFinished {
        changed_files: Vec<String>,
    },
}
