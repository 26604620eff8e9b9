//! A check's findings: for people, for GitHub's annotations, and as SARIF 2.1.0.

use std::path::Path;

use frontagent_mcp_kit::monorepo::path_of;
use std::collections::BTreeSet;

use console::style;
use frontagent_core::{CheckReport, Diagnostic, Severity};
use frontagent_text::count;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

pub(crate) fn for_people(report: &CheckReport) -> String {
    report.diagnostics.iter().map(super::diagnostic).chain([summary(report)]).collect::<Vec<_>>().join("\n")
}

fn summary(report: &CheckReport) -> String {
    let number_of = |severity| report.diagnostics.iter().filter(|found| found.severity == severity).count();
    let errors = match number_of(Severity::Error) {
        0 => style("No errors".to_owned()).green(),
        errors => style(count(errors, "error")).red(),
    };
    let warnings = Some(number_of(Severity::Warning)).filter(|warnings| *warnings > 0);
    let warnings =
        warnings.map(|warnings| format!(" and {}", count(warnings, "warning"))).unwrap_or_default();
    let fixable = Some(report.diagnostics.iter().filter(|found| found.has_fix()).count())
        .filter(|fixable| *fixable > 0);
    let fixable = fixable.map(|fixable| format!("; `--fix` mends {fixable}")).unwrap_or_default();
    format!("{}{warnings} in {}{fixable}", errors.bold(), count(report.files, "file"))
}

fn with_help(found: &Diagnostic) -> String {
    found.help.iter().fold(found.message.clone(), |message, help| format!("{message}\n{help}"))
}

fn level(severity: Severity, lowest: &'static str) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => lowest,
    }
}

pub(super) struct Annotation<'a> {
    pub(super) severity: Severity,
    pub(super) file: &'a str,
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) title: &'a str,
    pub(super) text: String,
}

impl<'a> From<&'a Diagnostic> for Annotation<'a> {
    fn from(found: &'a Diagnostic) -> Self {
        let Diagnostic { severity, line, column, .. } = *found;
        Self { severity, file: &found.file, line, column, title: found.rule.name(), text: with_help(found) }
    }
}

/// `place` is the project's folder in its repository.
pub(super) fn annotations<'a>(
    all: impl Iterator<Item = Annotation<'a>>,
    place: &str,
) -> impl Iterator<Item = String> {
    let data = |text: &str| super::plain(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    all.map(move |Annotation { severity, file, line, column, title, text }| {
        let file =
            data(&path_of(file, Path::new(place)).to_string_lossy()).replace(':', "%3A").replace(',', "%2C");
        format!(
            "::{} file={file},line={line},col={column},title={title}::{}",
            level(severity, "notice"),
            data(&text)
        )
    })
}

pub(crate) fn for_github(report: &CheckReport, place: &str) -> String {
    annotations(report.diagnostics.iter().map(Annotation::from), place)
        .chain([summary(report)])
        .collect::<Vec<_>>()
        .join("\n")
}

pub(crate) fn sarif(report: &CheckReport, place: &str) -> Value {
    const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let result = |found: &Diagnostic| {
        let uri = utf8_percent_encode(&format!("{place}{}", found.file), NOT_IN_A_PATH).to_string();
        json!({
            "ruleId": found.rule.name(),
            "level": level(found.severity, "note"),
            "message": { "text": with_help(found) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri },
                "region": { "startLine": found.line, "startColumn": found.column },
            } }],
        })
    };
    let rules: BTreeSet<_> = report.diagnostics.iter().map(|found| found.rule.name()).collect();
    let rules: Vec<_> = rules.into_iter().map(|id| json!({ "id": id })).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "FrontAgent", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": report.diagnostics.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}
