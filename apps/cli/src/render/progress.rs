//! A run's events as lines on stderr, above one live line that says what is under way.

use std::io::{IsTerminal, Write};
use std::sync::{Mutex, MutexGuard};

use console::Style;
use frontagent_core::{Check, Event};
#[cfg(feature = "games")]
use frontagent_game::News;
use frontagent_text::tail;
use indicatif::ProgressStyle;

use super::spinner::{Spinner, spinning};
use super::{labelled, narration, plain};

#[derive(Default)]
pub(crate) struct Progress(Mutex<Screen>);

#[derive(Default)]
struct Screen {
    spinner: Option<Spinner>,
    under_way: Vec<Activity>,
    /// Lines kept back while a question waits for its answer.
    held: Option<Vec<String>>,
    /// The unfinished line of an answer, which takes the live line's place.
    unfinished: String,
}

struct Activity {
    /// A step's id, or `None` for the plan.
    key: Option<String>,
    text: String,
    bytes: usize,
}

/// No step can have these ids, since a header couldn't carry them.
const CHECK: &str = "\0check";
const INSTALL: &str = "\0install";
const KNOWLEDGE: &str = "\0knowledge";
/// More could not be redrawn on a small screen.
const LIVE_ANSWER_LINES: usize = 12;
const LIVE_ANSWER_BYTES: usize = 4_000;

impl Progress {
    pub(crate) fn show(&self, event: &Event) {
        let mut screen = self.screen();
        screen.track(event);
        for line in narration::lines(event, &Style::new().for_stderr()) {
            screen.say(line);
        }
        // A log has no live line, and would be silent for minutes.
        if let Event::CheckStarted { check, baseline, .. } = event
            && (Check::Types..=Check::Browser).contains(check)
            && !std::io::stderr().is_terminal()
        {
            screen.say(labelled("Checking", &Style::new().for_stderr(), &checking(*check, *baseline)));
        }
        screen.redraw();
    }

    /// What the knowledge base is at, or `None` when it is done.
    pub(crate) fn set_knowledge_work(&self, work: Option<String>) {
        let mut screen = self.screen();
        screen.set(Some(KNOWLEDGE.to_owned()), work);
        screen.redraw();
    }

    /// Whole lines go to stdout.
    pub(super) fn print_answer(&self, lines: &[String], unfinished: String) {
        let mut screen = self.screen();
        screen.unfinished = unfinished;
        screen.redraw();
        let print = || lines.iter().for_each(|line| super::print(line));
        match &screen.spinner {
            Some(spinner) if !lines.is_empty() => spinner.suspend(print),
            _ => print(),
        }
    }

    pub(crate) fn warn(&self, message: &str) {
        self.screen().say(labelled("Warning", &Style::new().for_stderr().yellow(), message));
    }

    pub(crate) fn hold(&self) {
        let mut screen = self.screen();
        screen.held = Some(Vec::new());
        screen.redraw();
    }

    pub(crate) fn release(&self) {
        let mut screen = self.screen();
        for line in screen.held.take().unwrap_or_default() {
            screen.say(line);
        }
        screen.redraw();
    }

    pub(crate) fn finish(&self) {
        self.screen().under_way.clear();
        self.release();
    }

    fn screen(&self) -> MutexGuard<'_, Screen> {
        frontagent_mcp_kit::locked(&self.0)
    }
}

/// What an event says of the work, in one line.
pub(crate) fn status(event: &Event) -> Option<String> {
    let told = || {
        let lines = narration::lines(event, &Style::new());
        Some(lines.first()?.lines().next()?.trim().to_owned())
    };
    activity(event).and_then(|(_, text)| text).or_else(told)
}

/// The key of the activity that the event is about, and its text unless it has ended.
fn activity(event: &Event) -> Option<(Option<String>, Option<String>)> {
    Some(match event {
        #[cfg(feature = "games")]
        Event::Game { .. } => return super::game::activity(&News::of(event)?),
        #[cfg(feature = "games")]
        Event::ModelRequested { step_id, purpose, .. } if let Some(doing) = super::game::doing(purpose) => (
            step_id.clone(),
            Some(step_id.as_ref().map_or(doing.to_owned(), |step| format!("{doing} {step}"))),
        ),
        Event::ModelRequested { step_id, purpose, .. } if purpose == "team" => {
            (step_id.clone(), step_id.as_ref().map(|role| format!("{role}: working")))
        }
        Event::ModelRequested { step_id: None, purpose, .. } if purpose != "judge" => {
            let work = match purpose.as_str() {
                "answer" => "answering",
                "rewrite" => "choosing words to search for",
                "chat" => "thinking",
                "compact" => "making notes of the conversation",
                "review" => "reviewing",
                _ => "planning",
            };
            (None, Some(work.to_owned()))
        }
        Event::ModelReplied { step_id, purpose, .. } if step_id.is_none() || purpose == "team" => {
            (step_id.clone(), None)
        }
        Event::StepStarted { step_id, action, target, .. } => {
            let verb = match action.as_str() {
                "create_file" | "apply_patch" => "writing",
                "read_file" => "reading",
                "search_code" | "rag_query" => "searching for",
                _ => "running",
            };
            (
                Some(step_id.clone()),
                Some(format!("{verb} {}", if target.is_empty() { action } else { target })),
            )
        }
        Event::StepFinished { step_id, .. } => (Some(step_id.clone()), None),
        Event::CheckStarted { check, baseline, .. } => {
            (Some(key_of(*check)), Some(checking(*check, *baseline)))
        }
        Event::PagesVisited { done, known, .. } => {
            (Some(key_of(Check::Browser)), Some(format!("browser ({done} of {known} pages)")))
        }
        Event::CommandFinished { step_id: None, .. } => (Some(INSTALL.to_owned()), None),
        Event::CheckFinished { result, .. } => (Some(key_of(result.check)), None),
        _ => return None,
    })
}

impl Screen {
    fn track(&mut self, event: &Event) {
        // The checks' own names say more than the line of all their commands.
        if matches!(event, Event::CheckStarted { .. }) {
            self.set(Some(INSTALL.to_owned()), None);
        }
        match event {
            Event::CommandStarted { step_id: None, command, .. } if self.under_way.is_empty() => {
                self.set(Some(INSTALL.to_owned()), Some(format!("running {command}")))
            }
            Event::ModelProgress { step_id, bytes, .. } => self
                .under_way
                .iter_mut()
                .filter(|activity| activity.key == *step_id)
                .for_each(|activity| activity.bytes = *bytes),
            _ => activity(event).into_iter().for_each(|(key, text)| self.set(key, text)),
        }
    }

    fn set(&mut self, key: Option<String>, text: Option<String>) {
        self.under_way.retain(|activity| activity.key != key);
        self.under_way.extend(text.map(|text| Activity {
            key,
            text: plain(&text).replace('\n', " "),
            bytes: 0,
        }));
    }

    fn say(&mut self, line: String) {
        let write = || drop(writeln!(std::io::stderr(), "{line}"));
        match (&mut self.held, &self.spinner) {
            (Some(held), _) => held.push(line),
            (None, Some(spinner)) => spinner.suspend(write),
            (None, None) => write(),
        }
    }

    fn redraw(&mut self) {
        if self.under_way.is_empty() || self.held.is_some() {
            self.spinner = None;
            return;
        }
        let described = |Activity { text, bytes, .. }: &Activity| {
            if *bytes == 0 { text.clone() } else { format!("{text} ({bytes} bytes)") }
        };
        let message = self.under_way.iter().map(described).collect::<Vec<_>>().join(", ");
        let spinner = self.spinner.get_or_insert_with(Spinner::start);
        if self.unfinished.trim().is_empty() {
            spinner.set_style(spinning());
            return spinner.set_message(message);
        }
        let lines = textwrap::wrap(tail(&self.unfinished, LIVE_ANSWER_BYTES), super::width() - 1);
        spinner.set_style(ProgressStyle::with_template("{msg}").expect("valid"));
        spinner.set_message(lines[lines.len().saturating_sub(LIVE_ANSWER_LINES)..].join("\n"));
    }
}

fn key_of(check: Check) -> String {
    format!("{CHECK} {}", check.name())
}

fn checking(check: Check, is_baseline: bool) -> String {
    format!("{}{}", check.name(), if is_baseline { " before the change" } else { "" })
}
