//! Text for people. Results go to stdout and progress to stderr.

mod diagnostic;
pub(crate) mod findings;
mod history;
pub(crate) mod html;
pub(crate) mod knowledge;
mod narration;
mod progress;
mod report;
pub(crate) mod skills;

use std::io::Write;

use console::{Style, style};
pub(crate) use diagnostic::{diagnostic, problem};
pub(crate) use history::{run_list, run_story, state_name};
pub(crate) use progress::Progress;
pub(crate) use report::{report, verdict};

const LABEL_WIDTH: usize = 12;

/// A closed pipe, as with `| head`, is no reason to stop a run.
pub(crate) fn print(text: &str) {
    let _ = writeln!(std::io::stdout().lock(), "{text}");
}

pub(crate) fn print_progress(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub(crate) fn print_error(message: &str) {
    let _ = writeln!(std::io::stderr(), "{} {}", style("error:").red().bold().for_stderr(), plain(message));
}

/// Text from a model, a file or a command, with nothing left in it that a terminal would obey.
pub(crate) fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// A right-aligned label and its text, as cargo prints them.
pub(crate) fn labelled(label: &str, look: &Style, text: &str) -> String {
    let text = plain(text).replace('\n', &format!("\n{:LABEL_WIDTH$} ", ""));
    format!("{} {text}", look.clone().bold().apply_to(format!("{label:>LABEL_WIDTH$}")))
}

pub(crate) fn diff(path: &str, hunks: &str) -> String {
    let hunks = plain(if hunks.is_empty() { "(changed; not shown)" } else { hunks });
    let coloured = hunks.lines().map(|line| match line.as_bytes().first() {
        Some(b'+') => style(line).green(),
        Some(b'-') => style(line).red(),
        Some(b'@') => style(line).dim(),
        _ => style(line),
    });
    coloured.fold(style(plain(path)).bold().underlined().to_string(), |text, line| format!("{text}\n{line}"))
        + "\n"
}
