//! The checks as they run: a line for each that ends, above one live line.

use std::collections::BTreeMap;
use std::sync::Mutex;

use console::Style;
use frontagent_mcp_kit::locked;
use frontagent_verify::{Check, Progress};

use crate::render::spinner::Spinner;
use crate::render::{labelled, print, print_progress};

pub(crate) struct Live {
    /// In the other formats stdout holds one document, so the lines go to stderr.
    prints_to_stdout: bool,
    screen: Mutex<Screen>,
}

#[derive(Default)]
struct Screen {
    spinner: Option<Spinner>,
    under_way: BTreeMap<Check, String>,
}

impl Live {
    pub(crate) fn new(prints_to_stdout: bool) -> Self {
        Self { prints_to_stdout, screen: Mutex::default() }
    }

    pub(crate) fn show(&self, progress: Progress) {
        let mut screen = locked(&self.screen);
        match progress {
            Progress::Started(check) => screen.begin(check, ""),
            Progress::StartedOnBase(check) => screen.begin(check, " before the change"),
            Progress::Visited { done, known } => {
                screen.begin(Check::Browser, &format!(" ({done} of {known} pages)"))
            }
            Progress::Finished(result) => {
                screen.under_way.remove(&result.check);
                screen.say(if self.prints_to_stdout { print } else { print_progress }, &super::check(result));
            }
            Progress::Notice(message) => {
                screen.say(print_progress, &labelled("Note", &Style::new().cyan().for_stderr(), message));
            }
            Progress::FinishedOnBase(_) | Progress::Serving(_) | Progress::FeatureTried { .. } => {}
        }
        let doing: Vec<_> = screen.under_way.values().map(String::as_str).collect();
        let message = doing.join(", ");
        screen.spinner.get_or_insert_with(Spinner::start).set_message(message);
    }

    pub(crate) fn finish(&self) {
        locked(&self.screen).spinner = None;
    }
}

impl Screen {
    fn begin(&mut self, check: Check, how: &str) {
        self.under_way.insert(check, format!("{}{how}", check.name()));
    }

    fn say(&self, write: fn(&str), text: &str) {
        match &self.spinner {
            Some(spinner) => spinner.suspend(|| write(text)),
            None => write(text),
        }
    }
}
