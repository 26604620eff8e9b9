use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard};

use frontagent_llm::{ModelEvent, Request};
use frontagent_mcp_kit::locked;
use frontagent_workspace::Journal;
use frontagent_workspace::journal::{FORMAT_VERSION, Record};

use super::note::{Entry, Note, entries};
use super::progress::Progress;
use crate::{Error, Event, Host, RunOptions, Usage};

#[derive(Clone)]
pub struct RunLog {
    pub journal: Arc<Journal>,
    audience: Audience,
    told: Arc<Mutex<HashSet<String>>>,
}

/// Those who hear of an event once it is journalled.
#[derive(Clone)]
struct Audience {
    progress: Arc<Mutex<Progress>>,
    listener: Arc<dyn Fn(&Event) + Send + Sync>,
}

impl Audience {
    fn of(host: &Host) -> Self {
        Self { progress: Arc::default(), listener: host.on_event.clone() }
    }

    fn hear(&self, event: &Event) {
        locked(&self.progress).apply(event);
        (self.listener)(event);
    }

    fn for_workspace(&self) -> impl Fn(Record) + use<> {
        let audience = self.clone();
        move |record| {
            if let Some(event) = event_of(record) {
                audience.hear(&event);
            }
        }
    }
}

impl RunLog {
    /// Nothing is stored before the journal is told to keep it.
    pub fn new(host: &Host) -> Self {
        let audience = Audience::of(host);
        let journal = Journal::new(host.journal.clone(), audience.for_workspace());
        Self { journal: Arc::new(journal), audience, told: host.told.clone() }
    }

    pub(crate) fn reopen(host: &Host, run_id: &str) -> Result<Self, Error> {
        let audience = Audience::of(host);
        let journal = Journal::reopen(host.journal.clone(), run_id, audience.for_workspace())?;
        let log = Self { journal: Arc::new(journal), audience, told: host.told.clone() };
        for entry in entries(&*host.journal, run_id)? {
            match entry {
                Entry::Event(event) => log.progress().apply(&event),
                Entry::Note(note) => log.progress().note(note),
            }
        }
        Ok(log)
    }

    pub(crate) fn run_id(&self) -> &str {
        &self.journal.run_id
    }

    /// Writes the journal's header.
    pub fn begin(&self, options: &RunOptions) -> Result<(), Error> {
        let started = format!("{:.0}", jiff::Timestamp::now());
        self.note(Note::Journal { version: FORMAT_VERSION, started, options: options.clone().into() })
    }

    /// Journals the event first. If that fails, the action that it announces must not happen.
    pub(crate) fn emit(&self, event: Event) -> Result<(), Error> {
        let outcome = self.journal.append(&event);
        self.audience.hear(&event);
        Ok(outcome?)
    }

    /// For an event that announces no change. If the journal can't be written, the next that does will say so.
    pub(crate) fn emit_or_drop(&self, event: Event) {
        drop(self.emit(event));
    }

    /// Passes an event to the listener alone.
    pub(crate) fn tell(&self, event: &Event) {
        (self.audience.listener)(event);
    }

    pub(crate) fn note(&self, note: Note) -> Result<(), Error> {
        self.journal.append(&note)?;
        self.progress().note(note);
        Ok(())
    }

    pub fn notice(&self, message: impl Into<String>) -> Result<(), Error> {
        self.emit(Event::Notice { message: message.into() })
    }

    /// Gives a notice once in a run, or in a whole chat.
    pub(crate) fn notice_once(&self, message: String) -> Result<(), Error> {
        let is_new = locked(&self.told).insert(message.clone());
        if is_new { self.notice(message) } else { Ok(()) }
    }

    /// `news` must be an object.
    pub fn emit_game(&self, news: &impl serde::Serialize) -> Result<(), Error> {
        let news = serde_json::to_value(news).and_then(serde_json::from_value);
        self.emit(Event::Game { news: news.map_err(|error| Error::Stopped(error.to_string()))? })
    }

    pub(crate) fn progress(&self) -> MutexGuard<'_, Progress> {
        locked(&self.audience.progress)
    }

    pub fn usage(&self) -> Usage {
        self.progress().usage
    }

    pub(crate) fn hear_model(&self, request: &Request, event: ModelEvent) {
        let purpose = request.purpose.to_owned();
        let step_id = request.step.clone();
        let is_for_reader = request.purpose == "chat";
        match event {
            ModelEvent::Sent { model } => {
                self.emit_or_drop(Event::ModelRequested { purpose, step_id, model: model.to_owned() });
            }
            ModelEvent::Progress(bytes) => self.tell(&Event::ModelProgress { step_id, bytes }),
            ModelEvent::Text(text) if is_for_reader => self.tell(&Event::ModelText { text: text.to_owned() }),
            ModelEvent::Thought(text) if is_for_reader => {
                self.tell(&Event::ModelThought { text: text.to_owned() })
            }
            ModelEvent::Abandoned if is_for_reader => self.tell(&Event::ModelAbandoned {}),
            ModelEvent::Replied(usage) => self.emit_or_drop(Event::ModelReplied { purpose, step_id, usage }),
            ModelEvent::Text(_) | ModelEvent::Thought(_) | ModelEvent::Abandoned => {}
        }
    }
}

/// These records have the same JSON as their events, so a journal's reader finds them among the others.
fn event_of(record: Record) -> Option<Event> {
    match record {
        Record::FileWritten { step_id, path, created, fixed } => {
            Some(Event::FileWritten { step_id, path, created, fixed })
        }
        Record::CommandStarted { command, step_id, checkpoint } => {
            Some(Event::CommandStarted { command, step_id, checkpoint })
        }
        Record::CommandFinished { step_id, succeeded, changed_files } => {
            Some(Event::CommandFinished { step_id, succeeded, changed_files })
        }
        Record::RunUndone { restored_files } => Some(Event::RunUndone { restored_files }),
        Record::RunRedone { restored_files } => Some(Event::RunRedone { restored_files }),
        Record::Notice { message } => Some(Event::Notice { message }),
        _ => None,
    }
}
