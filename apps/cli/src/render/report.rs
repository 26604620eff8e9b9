//! The end of a run: what changed, what was and was not checked, and what it cost.

use std::time::Duration;

use console::Style;
use frontagent_core::{CheckOutcome, RunReport, Status};
use frontagent_mcp_kit::text::count;

use super::{diff, labelled};

pub(crate) fn report(report: &RunReport, took: Duration) -> String {
    let (green, yellow, red, grey) =
        (Style::new().green(), Style::new().yellow(), Style::new().red(), Style::new().dim());
    let mut lines = vec![String::new()];
    lines.extend(report.diffs.iter().map(|file| diff(&file.path, &file.diff)));

    let changed_any = !report.changed_files.is_empty();
    // Of a run that never got to change anything, the checks are beside the point.
    for result in report.checks.iter().filter(|_| changed_any || report.error.is_none()) {
        let (label, look) = match result.outcome {
            CheckOutcome::Passed => ("Passed", &green),
            CheckOutcome::Failed => ("Failed", &red),
            CheckOutcome::FailedBefore => ("Still fails", &yellow),
            CheckOutcome::Unavailable => ("Not checked", &yellow),
            _ => ("Not checked", &grey),
        };
        lines.push(labelled(label, look, &format!("{}: {}", result.check.name(), result.detail)));
    }
    lines.extend(
        report.screenshot.iter().map(|path| labelled("Screenshot", &green, &path.display().to_string())),
    );
    let usage = report.usage;
    if usage.requests > 0 {
        let about = if usage.estimated { "about " } else { "" };
        let tokens = format!(
            "{about}{} in, {} out, {}",
            usage.input_tokens,
            usage.output_tokens,
            count(usage.requests as usize, "request")
        );
        lines.push(labelled("Tokens", &green, &tokens));
    }

    let files = if changed_any {
        format!("{} changed", count(report.changed_files.len(), "file"))
    } else {
        "nothing changed".to_owned()
    };
    let undo = if changed_any { "; `frontagent undo` takes it back" } else { "" };
    let summary = format!("{files} in {:.0} s{undo}", took.as_secs_f64());
    lines.push(match report.status {
        Status::Succeeded => labelled("Succeeded", &green, &summary),
        Status::Unverified => labelled("Unverified", &yellow, &summary),
        Status::Cancelled => labelled("Cancelled", &yellow, &summary),
        _ => labelled("Stopped", &red, &summary),
    });
    lines.join("\n")
}
