//! What `frontagent verify` found, as a pull request's comment and as GitHub's annotations.

use frontagent_core::Severity;
use frontagent_text::{inert_markdown, shorten};
use frontagent_verify::{CheckOutcome, Problem, Report};

use super::{summary, verdict_name, whereabouts};
use crate::render::findings::{Annotation, annotations};
use crate::render::narration::brief;
use crate::render::report::outcome_name;

/// GitHub refuses a comment of more than 65,536 characters, so each list and each item is kept short.
const MOST_ITEMS: usize = 15;
const MOST_ITEM_BYTES: usize = 400;

pub(crate) fn as_markdown(report: &Report) -> String {
    let mut text = format!("## {}: {}\n", verdict_name(report), summary(report));
    if !report.checks.is_empty() {
        text += "\n| Check | Result | Detail |\n| --- | --- | --- |\n";
    }
    let mut problems = Vec::new();
    for result in &report.checks {
        let detail = if result.problems.is_empty() { item(&result.detail) } else { "See below".to_owned() };
        text += &format!("| {} | {} | {detail} |\n", result.check.name(), outcome_name(result.outcome));
        for alike in Problem::grouped(&result.problems) {
            let place = whereabouts(&alike).map(|place| format!("<br>{}", item(&place))).unwrap_or_default();
            problems.push(format!("**{}**: {}{place}", result.check.name(), item(brief(&alike[0].message))));
        }
    }
    let (changed, unchanged): (Vec<_>, Vec<_>) = report.pages.iter().partition(|page| page.changed);
    let changed = changed.iter().map(|page| item(&format!("{}: {}", page.name(), page.changes.join("; "))));
    let unchanged: Vec<_> = unchanged.iter().map(|page| page.name()).collect();
    let unseen = report.pages_not_seen.iter().map(|page| item(&format!("{}: {}", page.name(), page.why)));

    text += &section("Problems", problems);
    text += &section("Pages that changed", changed.collect());
    if !unchanged.is_empty() {
        text += &format!("\n### Other pages seen\n\n{}\n", item(&unchanged.join(", ")));
    }
    text += &section("Pages not seen", unseen.collect());
    text += &section("Notes", report.notes.iter().map(|note| item(note)).collect());
    text.trim_end().to_owned()
}

fn item(text: &str) -> String {
    inert_markdown(&shorten(text, MOST_ITEM_BYTES))
}

fn section(title: &str, mut items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    if items.len() > MOST_ITEMS {
        let more = items.split_off(MOST_ITEMS).len();
        items.push(format!("and {more} more"));
    }
    format!("\n### {title}\n\n- {}\n", items.join("\n- "))
}

/// `place` is the project's folder in its repository. A problem with no file stands at the first changed one.
pub(crate) fn for_github(report: &Report, place: &str) -> String {
    let first_changed = report.changed_files.first().map_or("package.json", String::as_str);
    let annotation =
        |severity, title, text| Annotation { severity, file: first_changed, line: 1, column: 1, title, text };
    let mut all = Vec::new();
    for result in &report.checks {
        let title = result.check.name();
        if result.outcome == CheckOutcome::Unavailable {
            all.push(annotation(Severity::Warning, title, format!("Not checked: {}", result.detail)));
        }
        for alike in Problem::grouped(&result.problems) {
            let first = alike[0];
            let text = format!("{}\n{}", brief(&first.message), whereabouts(&alike).unwrap_or_default());
            all.push(Annotation {
                file: first.file.as_deref().unwrap_or(first_changed),
                line: first.line.unwrap_or(1),
                ..annotation(Severity::Error, title, text.trim_end().to_owned())
            });
        }
    }
    let verdict = format!("{}: {}", verdict_name(report), summary(report));
    annotations(all.into_iter(), place).chain([verdict]).collect::<Vec<_>>().join("\n")
}
