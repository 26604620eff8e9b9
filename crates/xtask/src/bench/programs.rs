//! The programs that this run measures.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, ensure};

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Call once, before any benchmark.
pub(crate) fn measure_programs_in(folder: PathBuf) {
    FOLDER.get_or_init(|| folder);
}

pub(super) fn program(name: &str) -> anyhow::Result<PathBuf> {
    let program = FOLDER.get().context("no programs were chosen")?.join(name);
    ensure!(program.is_file(), "{} is missing. Run this without --no-build", program.display());
    Ok(program)
}
