//! What `verify` found, in plain text for another agent's model.

use frontagent_text::{first_few, shorten, single_spaced};
use frontagent_verify::{CheckOutcome, Problem, Report};

use super::{summary, verdict_name, whereabouts};
use crate::render::narration::brief;
use crate::render::report::outcome_name;

/// An agent drops or cuts a hook's message of 10,000 characters, so the list stays well under that.
const MOST_PROBLEMS: usize = 10;
const MOST_MESSAGE_BYTES: usize = 500;
const MOST_PLACE_BYTES: usize = 200;
const MOST_PAGES: usize = 20;

/// Returns one line for each problem, with its place first.
pub(crate) fn problem_list(report: &Report) -> String {
    let mut lines = Vec::new();
    for result in &report.checks {
        for alike in Problem::grouped(&result.problems) {
            let mut line = format!("- {}", result.check.name());
            if let Some(place) = whereabouts(&alike) {
                line += &format!(", {}", shorten(&place, MOST_PLACE_BYTES));
            }
            // A page's text must not be able to start a line of its own.
            let message = shorten(&single_spaced(brief(&alike[0].message)), MOST_MESSAGE_BYTES);
            lines.push(single_spaced(&format!("{line}: {message}")));
        }
    }
    if lines.len() > MOST_PROBLEMS {
        let more = lines.split_off(MOST_PROBLEMS).len();
        lines.push(format!("- and {more} more, which show once these are mended"));
    }
    lines.join("\n")
}

pub(crate) fn for_agent(report: &Report, base: &str) -> String {
    if report.checks.is_empty() {
        return format!(
            "Nothing has changed since {base}, so nothing was checked. `since` or `all` checks more."
        );
    }
    let mut lines = Vec::new();
    for result in report.checks.iter().filter(|result| result.outcome != CheckOutcome::Failed) {
        let detail = shorten(&result.detail, MOST_MESSAGE_BYTES);
        lines.push(format!("{}, {}: {detail}", outcome_name(result.outcome), result.check.name()));
    }
    let (changed, unchanged): (Vec<_>, Vec<_>) = report.pages.iter().partition(|page| page.changed);
    for page in changed.iter().take(MOST_PAGES) {
        lines.push(format!("Changed, {}: {}", page.name(), page.changes.join("; ")));
    }
    if changed.len() > MOST_PAGES {
        lines.push(format!("Changed: {} other pages", changed.len() - MOST_PAGES));
    }
    if !unchanged.is_empty() {
        let names: Vec<_> = unchanged.iter().map(|page| page.name()).collect();
        lines.push(format!("Also seen: {}", first_few(&names)));
    }
    for page in report.pages_not_seen.iter().take(MOST_PAGES) {
        lines.push(format!("Not seen, {}: {}", page.name(), page.why));
    }
    lines.extend(report.notes.iter().map(|note| format!("Note: {note}")));
    let mut all = vec![format!("{}: {}", verdict_name(report), summary(report)), problem_list(report)];
    // A line of the project's own output must not pass for one of ours.
    all.extend(lines.iter().map(|line| single_spaced(line)));
    all.retain(|line| !line.is_empty());
    all.join("\n")
}
