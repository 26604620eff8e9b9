//! Text for people. Results go to stdout and progress to stderr.

pub(crate) mod chat;
mod diagnostic;
pub(crate) mod findings;
#[cfg(feature = "games")]
pub(crate) mod game;
mod history;
pub(crate) mod html;
pub(crate) mod knowledge;
pub(crate) mod markdown;
mod narration;
mod output;
mod progress;
mod report;
pub(crate) mod review;
pub(crate) mod skills;
mod spinner;
pub(crate) mod verify;

use std::io::Write;

use console::{Style, style};
pub(crate) use diagnostic::{diagnostic, problem};
pub(crate) use history::{run_list, run_story, state_name};
pub(crate) use narration::{brief, step_in_words};
pub(crate) use output::Output;
pub(crate) use progress::{Progress, status};
pub(crate) use report::{report, verdict};

const LABEL_WIDTH: usize = 12;
/// Longer lines are hard to read.
const WIDEST_PROSE: usize = 110;

/// A closed pipe, as with `| head`, is no reason to stop a run.
pub(crate) fn print(text: &str) {
    let _ = writeln!(std::io::stdout().lock(), "{text}");
}

pub(crate) fn print_event(event: &frontagent_core::Event) {
    serde_json::to_string(event).iter().for_each(|line| print(line));
}

pub(crate) fn print_progress(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub(crate) fn print_warning(message: &str) {
    print_progress(&labelled("Warning", &Style::new().yellow().for_stderr(), &wrapped(message)));
}

pub(crate) fn print_error(message: &str) {
    let _ = writeln!(std::io::stderr(), "{} {}", style("error:").red().bold().for_stderr(), plain(message));
}

/// Text from a model, a file or a command, with nothing left in it that a terminal would obey.
pub(crate) fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

fn width() -> usize {
    console::Term::stdout()
        .size_checked()
        .map_or(WIDEST_PROSE, |(_, columns)| usize::from(columns).clamp(20, WIDEST_PROSE))
}

/// Prose that is to stand beside a label.
pub(crate) fn wrapped(text: &str) -> String {
    textwrap::fill(text, width() - LABEL_WIDTH - 1)
}

/// A right-aligned label and its text, as cargo prints them.
pub(crate) fn labelled(label: &str, look: &Style, text: &str) -> String {
    let text = plain(text).replace('\n', &format!("\n{:LABEL_WIDTH$} ", ""));
    format!("{} {text}", look.clone().bold().apply_to(format!("{label:>LABEL_WIDTH$}")))
}

pub(crate) fn diff(path: &str, hunks: &str) -> String {
    let hunks = plain(if hunks.is_empty() { "(changed; not shown)" } else { hunks });
    let mut text = format!("{}\n", style(plain(path)).bold().underlined());
    for line in hunks.lines() {
        let coloured = match line.as_bytes().first() {
            Some(b'+') => style(line).green(),
            Some(b'-') => style(line).red(),
            Some(b'@') => style(line).dim(),
            _ => style(line),
        };
        text += &format!("{coloured}\n");
    }
    text
}
