//! Past runs, for whoever wants to list or show them.

use frontagent_workspace::is_alive;
use frontagent_workspace::journal::{find_run, run_ids};

use super::note::{Entry, Note, entries};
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
    Ok(run_ids(&*host.journal, None)?)
}

/// The run whose id is `run_id`, or starts or ends so. By default, the latest.
pub fn history(host: &Host, run_id: Option<&str>) -> Result<RunHistory, Error> {
    let run_id = match run_id {
        Some(exact) if is_plain(exact) && host.journal.read(exact).is_ok() => exact.to_owned(),
        wanted => find_run(&*host.journal, wanted)?,
    };
    let mut started = String::new();
    let mut task = String::new();
    let mut report = None;
    let mut events = Vec::new();
    let mut is_chat = false;
    for entry in entries(&*host.journal, &run_id)? {
        match entry {
            Entry::Note(Note::Journal { started: time, options, .. }) => {
                started = time;
                is_chat = options.is_chat;
                task = options.task;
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
