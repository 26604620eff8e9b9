//! One run's events: each is journalled, folded into the run's progress, and passed to the listener.

mod history;
mod note;
mod progress;
mod run_log;

pub use self::history::{RunHistory, RunState, history, runs};
pub(crate) use self::note::{Baseline, Note};
pub(crate) use self::progress::Attempt;
pub use self::run_log::RunLog;
