//! The end of a run: what changed, what was and was not checked, and what it cost.

use std::time::Duration;

use console::{Style, style};
use frontagent_core::{Answer, CheckOutcome, CheckResult, FileDiff, RunReport, Status, Usage};
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_text::{count, diff_size};
use indicatif::HumanCount;

use super::narration::brief;
use super::{diff, labelled, plain};

/// A longer diff would push all else off the screen.
const MOST_DIFF_LINES: usize = 400;

pub(crate) fn report(report: &RunReport) -> String {
    let green = Style::new().green();
    let mut lines = vec![String::new()];
    lines.extend(report.answer.iter().map(answer));
    let (lockfiles, others): (Vec<_>, Vec<_>) = report.diffs.iter().partition(|file| is_lockfile(&file.path));
    let is_long = !report.dry_run
        && others.iter().map(|file| file.diff.lines().count()).sum::<usize>() > MOST_DIFF_LINES;
    let (shown, listed) =
        if is_long { (Vec::new(), [others, lockfiles].concat()) } else { (others, lockfiles) };
    lines.extend(shown.iter().map(|file| diff(&file.path, &file.diff)));
    lines.extend(listed.iter().map(|file| labelled(&sizes(file), &Style::new().dim(), &file.path)));
    lines.extend((!listed.is_empty()).then(String::new));
    // Of a run that never got to change anything, the checks are beside the point.
    if !report.changed_files.is_empty() || report.error.is_none() {
        lines.extend(checks(&report.checks));
    }
    lines.extend(
        report.screenshot.iter().map(|path| labelled("Screenshot", &green, &path.display().to_string())),
    );
    if is_long || report.screenshot.is_some() {
        lines.push(labelled(
            "",
            &green,
            "`frontagent show --html -o run.html` has every diff and screenshot",
        ));
    }
    lines.extend((report.usage.requests > 0).then(|| labelled("Tokens", &green, &tokens(report.usage))));
    lines.extend(report.branch.iter().map(|branch| labelled("Branch", &green, branch)));
    lines.extend(report.pull_request.iter().map(|url| labelled("Pull request", &green, url)));
    lines.join("\n")
}

pub(crate) fn verdict(report: &RunReport, took: Duration) -> String {
    let (files, took) =
        (count(report.changed_files.len(), "file"), format!("in {:.0} s", took.as_secs_f64()));
    let summary = match report.changed_files.is_empty() {
        _ if report.answer.is_some() => format!("answered {took}; nothing changed"),
        _ if report.dry_run => format!("a dry run {took}: {files} would change, and none did"),
        true => format!("nothing changed {took}"),
        false if report.status == Status::Succeeded => {
            format!("{files} changed {took}; `frontagent undo` takes it back")
        }
        false if report.status == Status::Unverified => {
            format!(
                "{files} changed {took}, but a check could not run. Once it can, `frontagent resume` tries again"
            )
        }
        false => format!(
            "{files} changed {took}; `frontagent resume` goes on, and `frontagent undo` takes it back"
        ),
    };
    match report.status {
        Status::Succeeded => labelled("Succeeded", &Style::new().green(), &summary),
        Status::Unverified => labelled("Unverified", &Style::new().yellow(), &summary),
        Status::Cancelled => labelled("Cancelled", &Style::new().yellow(), &summary),
        _ => labelled("Stopped", &Style::new().red(), &summary),
    }
}

pub(super) fn outcome_name(outcome: CheckOutcome) -> &'static str {
    match outcome {
        CheckOutcome::Passed => "Passed",
        CheckOutcome::Failed => "Failed",
        CheckOutcome::FailedBefore => "Still fails",
        _ => "Not checked",
    }
}

pub(super) fn tokens(usage: Usage) -> String {
    let about = if usage.estimated { "about " } else { "" };
    let cost = match usage.cost_microdollars {
        None => String::new(),
        Some(..5_000) => "; under $0.01".to_owned(),
        Some(cost) => format!("; about ${:.2}", cost as f64 / 1e6),
    };
    format!(
        "{about}{} in, {} out, {}{cost}",
        HumanCount(usage.input_tokens),
        HumanCount(usage.output_tokens),
        count(usage.requests as usize, "request")
    )
}

pub(super) fn sizes(file: &FileDiff) -> String {
    if file.diff.is_empty() { "changed".to_owned() } else { diff_size(&file.diff) }
}

/// Checks that came to the same thing share a line.
pub(super) fn checks(all: &[CheckResult]) -> impl Iterator<Item = String> {
    all.chunk_by(|a, b| (a.outcome, &a.detail) == (b.outcome, &b.detail)).map(alike_checks)
}

pub(super) fn look_of(outcome: CheckOutcome) -> Style {
    match outcome {
        CheckOutcome::Passed => Style::new().green(),
        CheckOutcome::Failed => Style::new().red(),
        CheckOutcome::FailedBefore | CheckOutcome::Unavailable => Style::new().yellow(),
        _ => Style::new().dim(),
    }
}

fn alike_checks(alike: &[CheckResult]) -> String {
    let look = look_of(alike[0].outcome);
    let names: Vec<_> = alike.iter().map(|result| result.check.name()).collect();
    labelled(
        outcome_name(alike[0].outcome),
        &look,
        &format!("{}: {}", names.join(", "), brief(&alike[0].detail)),
    )
}

fn answer(answer: &Answer) -> String {
    let places = answer.citations.iter().map(|place| {
        format!(
            "\n{}\n    {}",
            style(plain(&format!("{}:{}", place.file, place.line))).cyan(),
            style(plain(&place.text)).dim()
        )
    });
    format!("{}\n{}\n", plain(&answer.text), places.collect::<String>())
}
