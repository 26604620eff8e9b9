//! A chat's turn on the screen: the answer on stdout as it comes, and the work on stderr.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex};

use console::Style;
use frontagent_core::{Event, RunReport, Status};
use frontagent_mcp_kit::locked;
use frontagent_text::count;

use super::markdown::Markdown;
use super::{Progress, labelled, plain, report};

pub(crate) struct ChatScreen {
    progress: Arc<Progress>,
    /// `None` between answers.
    answer: Mutex<Option<Markdown>>,
}

impl ChatScreen {
    pub(crate) fn new(progress: Arc<Progress>) -> Self {
        Self { progress, answer: Mutex::default() }
    }

    pub(crate) fn show(&self, event: &Event) {
        match event {
            Event::ModelText { text, .. } => return self.write(text),
            Event::RunStarted { .. } => return,
            Event::ModelReplied { .. } | Event::ModelAbandoned { .. } | Event::RunFinished(_) => {
                self.end_answer()
            }
            _ => {}
        }
        self.progress.show(event);
    }

    fn write(&self, text: &str) {
        let mut answer = locked(&self.answer);
        let text = if answer.is_none() { text.trim_start() } else { text };
        if text.is_empty() {
            return;
        }
        let markdown = answer.get_or_insert_default();
        if std::io::stdout().is_terminal() {
            let lines = markdown.push(text);
            self.progress.print_answer(&lines, markdown.pending());
        } else {
            let mut stdout = std::io::stdout();
            let _ = write!(stdout, "{}", plain(text)).and_then(|()| stdout.flush());
        }
    }

    fn end_answer(&self) {
        if let Some(mut markdown) = locked(&self.answer).take() {
            self.progress.print_answer(&[markdown.finish(), vec![String::new()]].concat(), String::new());
        }
    }
}

/// What a turn changed, and what was and was not checked. `undo` is how to take it back.
pub(crate) fn ending(report: &RunReport, undo: &str) -> Vec<String> {
    let (mut lines, look) = (Vec::new(), Style::new().for_stderr());
    if report.status == Status::Cancelled {
        lines.push(labelled("Interrupted", &look.clone().yellow(), "the turn was stopped"));
    }
    lines.extend(declined(report).map(|what| labelled("Declined", &look.clone().yellow(), what)));
    if report.checks.iter().any(|check| check.outcome != frontagent_core::CheckOutcome::Skipped) {
        lines.extend(report::checks(&report.checks));
    }
    lines.extend(
        report
            .screenshot
            .iter()
            .map(|path| labelled("Screenshot", &look.clone().green(), &path.display().to_string())),
    );
    if !report.changed_files.is_empty() {
        let text = format!("{} changed; {undo} takes it back", count(report.changed_files.len(), "file"));
        lines.push(labelled("Done", &look.green(), &text));
    }
    lines
}

/// What the user said no to, if that ended the turn. It is no error.
pub(crate) fn declined(report: &RunReport) -> Option<&str> {
    Some(report.error.as_ref()?.strip_suffix(" was declined")?.trim_matches('"'))
}
