//! A review: for people, and for GitHub's annotations.

use console::Style;
use frontagent_core::Severity;
use frontagent_core::review::Review;
use frontagent_text::count;

use super::findings::{Annotation, annotations};
use super::report::tokens;
use super::{diagnostic, labelled};

pub(crate) fn for_people(review: &Review, revision: &str) -> String {
    if review.files.is_empty() {
        return format!("Nothing has changed since {revision}. `frontagent review main` reviews a branch.");
    }
    let found = review
        .diagnostics
        .iter()
        .map(diagnostic::diagnostic)
        .chain(review.findings.iter().map(diagnostic::finding));
    found.chain(closing(review)).collect::<Vec<_>>().join("\n")
}

/// `place` is the project's folder in its repository.
pub(crate) fn for_github(review: &Review, place: &str) -> String {
    let findings = review.findings.iter().map(|finding| Annotation {
        severity: finding.severity,
        file: &finding.file,
        line: finding.line,
        column: 1,
        title: &finding.category,
        text: format!("{}\n{}", finding.message, finding.fix).trim_end().to_owned(),
    });
    // A line of the model's own could pass for one of the runner's commands.
    let closing = closing(review).into_iter().map(|line| line.replace("::", ": :").replace("##[", "## ["));
    annotations(review.diagnostics.iter().map(Annotation::from).chain(findings), place)
        .chain(closing)
        .collect::<Vec<_>>()
        .join("\n")
}

fn closing(review: &Review) -> Vec<String> {
    let (green, yellow, dim) = (Style::new().green(), Style::new().yellow(), Style::new().dim());
    let mut lines = Vec::new();
    lines.extend(
        (!review.summary.is_empty()).then(|| labelled("Summary", &green, &super::wrapped(&review.summary))),
    );
    lines.extend(review.scores.map(|scores| {
        labelled(
            "Scores",
            &green,
            &scores.named().map(|(name, score)| format!("{name} {score}/10")).join(", "),
        )
    }));
    lines.extend(
        review
            .dropped
            .iter()
            .map(|dropped| labelled("Dropped", &dim, &format!("a finding, as {}", dropped.reason))),
    );
    lines.extend((!review.unread.is_empty()).then(|| labelled("Not read", &dim, &review.unread.join("\n"))));
    lines.extend(
        review
            .model_error
            .iter()
            .map(|why| labelled("Not reviewed", &yellow, &format!("by a model, only by the guard: {why}"))),
    );
    lines.extend((review.usage.requests > 0).then(|| labelled("Tokens", &green, &tokens(review.usage))));

    let severities = review
        .diagnostics
        .iter()
        .map(|found| found.severity)
        .chain(review.findings.iter().map(|found| found.severity));
    let severities: Vec<_> = severities.collect();
    let kinds = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
    let counts =
        kinds.map(|(kind, name)| (severities.iter().filter(|severity| **severity == kind).count(), name));
    let counts: Vec<_> = counts
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, name)| count(number, name))
        .collect();
    let found = if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") };
    let look = if review.has_errors() { Style::new().red() } else { green };
    lines.push(labelled("Reviewed", &look, &format!("{}: {found}", count(review.files.len(), "file"))));
    lines
}
