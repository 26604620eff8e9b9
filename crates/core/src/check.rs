//! The guard on its own, with no model.

use std::path::{Path, PathBuf};

use frontagent_guard::Guard;
use serde::Serialize;

use crate::project::Project;
use crate::{Diagnostic, Error};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Files and folders, relative to the project. None means all of it.
    pub paths: Vec<PathBuf>,
    /// The spec, if it isn't the project's `sdd.yaml`.
    pub sdd: Option<PathBuf>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// How many were checked.
    pub files: usize,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks a project's imports, exports and syntax, and holds it to its spec.
pub fn check(project: &Path, options: &CheckOptions) -> Result<CheckReport, Error> {
    let project = Project::open(project, options.sdd.as_deref())?;
    let guard = Guard::new(&project.root, project.spec.clone());
    let files =
        if options.paths.is_empty() { guard.sources() } else { selected(&project, &guard, &options.paths)? };
    Ok(CheckReport { files: files.len(), diagnostics: guard.check(&files) })
}

fn selected(project: &Project, guard: &Guard, paths: &[PathBuf]) -> Result<Vec<String>, Error> {
    let mut files = Vec::new();
    for given in paths {
        let path = project.path(&given.to_string_lossy()).map_err(Error::Input)?;
        match project.absolute(&path).metadata() {
            Err(error) => return Err(Error::Input(format!("can't check {}: {error}", given.display()))),
            Ok(found) if found.is_dir() => {
                files.extend(
                    guard.sources().into_iter().filter(|file| Path::new(file).starts_with(path.as_str())),
                );
            }
            Ok(_) => files.extend(Guard::reads(path.as_str()).then(|| path.to_string())),
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}
