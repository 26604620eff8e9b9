//! What `frontagent verify` found, for a terminal. Each check is printed as it ends, and the pages after all of them.

mod agent;
mod code_host;
mod live;

use std::path::Path;
use std::time::Duration;

pub(crate) use agent::{for_agent, problem_list};
pub(crate) use code_host::{as_markdown, for_github};
use console::Style;
use frontagent_text::{count, first_few};
use frontagent_verify::{CheckOutcome, CheckResult, Problem, Report, Verdict};
pub(crate) use live::Live;

use super::narration::brief;
use super::report::{look_of, outcome_name};
use super::{labelled, wrapped};

/// More would push the verdict off the screen. The other formats have them all.
const MOST_SHOWN: usize = 10;

fn check(result: &CheckResult) -> String {
    let label = outcome_name(result.outcome);
    let look = look_of(result.outcome);
    let name = result.check.name();
    if result.problems.is_empty() {
        return labelled(label, &look, &wrapped(&format!("{name}: {}", result.detail)));
    }
    let groups = Problem::grouped(&result.problems);
    let mut lines = vec![labelled(label, &look, &format!("{name}: {}", count(groups.len(), "problem")))];
    for alike in groups.iter().take(MOST_SHOWN) {
        lines.push(labelled("✗", &look, &wrapped(brief(&alike[0].message))));
        if let Some(place) = whereabouts(alike) {
            lines.push(
                Style::new().cyan().apply_to(labelled("", &Style::new(), &wrapped(&place))).to_string(),
            );
        }
    }
    if groups.len() > MOST_SHOWN {
        lines.push(labelled("", &look, &format!("and {} more", groups.len() - MOST_SHOWN)));
    }
    lines.join("\n")
}

/// Such as `src/Cart.tsx:12, on /cart at 390 px`. `None` if the message says all that is known.
pub(super) fn whereabouts(alike: &[&Problem]) -> Option<String> {
    let first = alike[0];
    let pages: Vec<_> = alike.iter().filter_map(|problem| problem.page_name()).collect();
    let mut parts = Vec::new();
    parts.extend(first.place().filter(|place| !first.message.contains(place)));
    if !pages.is_empty() {
        let width = first.width.map(|width| format!(" at {width} px")).unwrap_or_default();
        parts.push(format!("on {}{width}", first_few(&pages)));
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}

pub(crate) fn closing(report: &Report, base: &str, html: Option<&Path>, took: Duration) -> String {
    let green = Style::new().green();
    let yellow = Style::new().yellow();
    let cyan = Style::new().cyan();
    if report.checks.is_empty() {
        let text = format!(
            "nothing has changed since {base}. `--since main` checks a branch, and `--all` every page"
        );
        return labelled("Passed", &green, &wrapped(&text));
    }

    let mut lines = vec![String::new()];
    let (changed, unchanged): (Vec<_>, Vec<_>) = report.pages.iter().partition(|page| page.changed);
    let alike_pages: Vec<_> = changed.chunk_by(|a, b| a.changes == b.changes).collect();
    for pages in alike_pages.iter().take(MOST_SHOWN) {
        let paths: Vec<_> = pages.iter().map(|page| page.name()).collect();
        lines.push(labelled(
            "Changed",
            &cyan,
            &wrapped(&format!("{}\n{}", first_few(&paths), pages[0].changes.join("\n"))),
        ));
    }
    if alike_pages.len() > MOST_SHOWN {
        let more = alike_pages[MOST_SHOWN..].iter().map(|pages| pages.len()).sum();
        lines.push(labelled("Changed", &cyan, &count(more, "other page")));
    }
    if !unchanged.is_empty() {
        let paths: Vec<_> = unchanged.iter().map(|page| page.name()).collect();
        lines.push(labelled(
            if unchanged.iter().all(|page| page.was_compared()) { "Unchanged" } else { "Seen" },
            &green,
            &wrapped(&paths.join(", ")),
        ));
    }
    for pages in report.pages_not_seen.chunk_by(|a, b| a.why == b.why) {
        let routes: Vec<_> = pages.iter().map(|page| page.name()).collect();
        lines.push(labelled(
            "Not seen",
            &yellow,
            &wrapped(&format!("{}: {}", routes.join(", "), pages[0].why)),
        ));
    }
    lines.extend(report.notes.iter().map(|note| labelled("Note", &cyan, &wrapped(note))));
    match html {
        Some(file) => lines.push(labelled("Report", &green, &file.display().to_string())),
        None if !changed.is_empty() => {
            lines.push(labelled("Hint", &cyan, "`--html report.html` shows each page before and after"))
        }
        None => {}
    }

    let (label, look) = match report.verdict() {
        Verdict::Passed => ("Passed", green),
        Verdict::Failed => ("Failed", Style::new().red()),
        Verdict::Unverified => ("Unverified", yellow),
    };
    lines.push(labelled(label, &look, &format!("{}, in {:.0} s", summary(report), took.as_secs_f64())));
    lines.join("\n")
}

pub(crate) fn as_json(report: &Report) -> serde_json::Value {
    #[derive(serde::Serialize)]
    struct WithStatus<'a> {
        status: Verdict,
        #[serde(flatten)]
        report: &'a Report,
    }
    serde_json::json!(WithStatus { status: report.verdict(), report })
}

fn verdict_name(report: &Report) -> &'static str {
    match report.verdict() {
        Verdict::Passed => "Passed",
        Verdict::Failed => "Failed",
        Verdict::Unverified => "Unverified",
    }
}

/// The verdict in a few words.
pub(crate) fn summary(report: &Report) -> String {
    let files = count(report.changed_files.len(), "changed file");
    match report.verdict() {
        Verdict::Passed if report.has_base && report.changed_files.is_empty() => "no new problem".to_owned(),
        Verdict::Passed if report.has_base => format!("no new problem in {files}"),
        Verdict::Passed => "no problem".to_owned(),
        Verdict::Failed => {
            let problems = report.checks.iter().map(|result| Problem::grouped(&result.problems).len()).sum();
            if report.has_base {
                format!("{} in {files}", count(problems, "new problem"))
            } else {
                count(problems, "problem")
            }
        }
        Verdict::Unverified => {
            let unavailable =
                report.checks.iter().filter(|result| result.outcome == CheckOutcome::Unavailable);
            let names: Vec<_> = unavailable.map(|result| result.check.name()).collect();
            format!("nothing failed, but this could not be checked: {}", names.join(", "))
        }
    }
}
