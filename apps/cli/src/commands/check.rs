use std::path::Path;

use console::style;
use frontagent_core::{CheckOptions, CheckReport, Severity};
use frontagent_mcp_kit::text::count;

use crate::args::{CheckArgs, Format};
use crate::{Exit, render};

pub(crate) fn check(project: &Path, args: CheckArgs) -> anyhow::Result<Exit> {
    let mut options = CheckOptions::default();
    (options.paths, options.sdd) = (args.paths, args.sdd);
    let report = frontagent_core::check(project, &options)?;
    render::print(&match args.format {
        Format::Human => for_people(&report),
        Format::Json => serde_json::to_string_pretty(&report)?,
    });
    Ok(if report.diagnostics.iter().any(|found| found.is_error()) { Exit::Failed } else { Exit::Done })
}

fn for_people(report: &CheckReport) -> String {
    let number_of = |severity| report.diagnostics.iter().filter(|found| found.severity == severity).count();
    let errors = match number_of(Severity::Error) {
        0 => style("No errors".to_owned()).green(),
        errors => style(count(errors, "error")).red(),
    };
    let warnings = Some(number_of(Severity::Warning)).filter(|warnings| *warnings > 0);
    let warnings =
        warnings.map(|warnings| format!(" and {}", count(warnings, "warning"))).unwrap_or_default();
    let summary = format!("{}{warnings} in {}", errors.bold(), count(report.files, "file"));
    report.diagnostics.iter().map(render::diagnostic).chain([summary]).collect::<Vec<_>>().join("\n")
}
