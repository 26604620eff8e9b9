use std::path::Path;

use console::Style;
use frontagent_core::{CheckOptions, FixedFile};
use frontagent_mcp_kit::file::{CreateFile, content_hash};

use crate::args::{CheckArgs, Format};
use crate::render::{self, findings};
use crate::{Exit, block_on};

pub(crate) fn check(project: &Path, args: CheckArgs) -> anyhow::Result<Exit> {
    let mut options = CheckOptions::default();
    (options.paths, options.sdd, options.since, options.fix) = (args.paths, args.sdd, args.since, args.fix);
    let report = frontagent_core::check(project, &options)?;
    if let Some(warning) = &report.warning {
        render::print_warning(warning);
    }
    if !report.fixes.is_empty() {
        block_on(super::write_files(project, report.fixes.iter().map(rewrite).collect()))?;
    }
    for found in report.fixes.iter().flat_map(|file| &file.fixed) {
        let line = format!("{}:{}: {}", found.file, found.line, found.message);
        render::print_progress(&render::labelled("Fixed", &Style::new().green().for_stderr(), &line));
    }
    render::print(&match args.format {
        Format::Human => findings::for_people(&report),
        Format::Json => serde_json::to_string_pretty(&report)?,
        Format::Sarif => format!("{:#}", findings::sarif(&report, &place_in_repository(project))),
        Format::Github => findings::for_github(&report, &place_in_repository(project)),
    });
    Ok(if report.diagnostics.iter().any(|found| found.is_error()) { Exit::Failed } else { Exit::Done })
}

fn rewrite(file: &FixedFile) -> CreateFile {
    let expected_hash = Some(content_hash(file.before.as_bytes()));
    CreateFile {
        path: file.file.clone(),
        content: file.after.clone(),
        overwrite: true,
        expected_hash,
        batch: None,
    }
}

/// Such as `apps/web/`. A code host reads paths from its repository's root.
pub(super) fn place_in_repository(project: &Path) -> String {
    let root = project.canonicalize().unwrap_or_default();
    let repository = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&root);
    root.strip_prefix(repository).into_iter().flatten().map(|part| format!("{}/", part.display())).collect()
}
