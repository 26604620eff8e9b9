//! What a run would find out about a project.

use std::path::{Path, PathBuf};

use frontagent_guard::Guard;
use frontagent_workspace::{Project, Scan};

use crate::Error;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ProjectInfo {
    pub root: PathBuf,
    /// Such as `react 19`.
    pub stack: Vec<String>,
    pub package_manager: String,
    /// What verifying would run.
    pub commands: Vec<String>,
    pub dev_port: u16,
}

/// Reads a project as a run would. Runs nothing.
pub fn describe(project: &Path) -> Result<ProjectInfo, Error> {
    let Project { root, spec, .. } = Project::open(project, None)?;
    let scan = Scan::of(&root, &Guard::new(&root, spec), None)?;
    let (package_manager, commands) = (scan.package_manager.to_owned(), scan.commands());
    Ok(ProjectInfo { root, stack: scan.stack, package_manager, commands, dev_port: scan.dev_port })
}
