//! Past runs, for whoever wants to list or show them.

use super::{Entry, Note, entries, find_run, run_ids};
use crate::lock::is_alive;
use crate::{Error, Event, Host, RunReport, Status};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunHistory {
    pub run_id: String,
    /// RFC 3339.
    pub started: String,
    pub task: String,
    pub state: RunState,
    /// The last one, unless the run has gone on since.
    pub report: Option<RunReport>,
    pub events: Vec<Event>,
    /// It was one turn of a chat, and can't be resumed.
    pub is_chat: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunState {
    Running,
    /// It was killed, and has no report.
    Interrupted,
    Finished(Status),
    Undone,
}

/// The ids of the project's runs, newest first.
pub fn runs(host: &Host) -> Result<Vec<String>, Error> {
    run_ids(&*host.journal, None)
}

/// The run whose id is `run_id`, or starts or ends so. By default, the latest.
pub fn history(host: &Host, run_id: Option<&str>) -> Result<RunHistory, Error> {
    let run_id = match run_id {
        Some(exact) if is_plain(exact) && host.journal.read(exact).is_ok() => exact.to_owned(),
        wanted => find_run(&*host.journal, wanted)?,
    };
    let (mut started, mut task, mut report, mut events) = (String::new(), String::new(), None, Vec::new());
    let mut is_chat = false;
    for entry in entries(&*host.journal, &run_id)? {
        match entry {
            Entry::Note(Note::Journal { started: time, options, .. }) => {
                (started, is_chat, task) = (time, options.is_chat, options.task)
            }
            Entry::Note(_) => {}
            Entry::Event(event) => {
                match &event {
                    Event::RunFinished(last) => report = Some(RunReport::clone(last)),
                    Event::RunResumed { .. } => report = None,
                    _ => {}
                }
                events.push(event);
            }
        }
    }
    let state = match &report {
        _ if matches!(events.last(), Some(Event::RunUndone { .. })) => RunState::Undone,
        Some(report) => RunState::Finished(report.status),
        None if is_alive(&host.project, &run_id) => RunState::Running,
        None => RunState::Interrupted,
    };
    Ok(RunHistory { run_id, started, task, state, report, events, is_chat })
}

fn is_plain(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}
