//! The guard on its own, with no model.

use std::path::{Path, PathBuf};

use frontagent_guard::Guard;
use frontagent_workspace::Project;
use frontagent_workspace::uncommitted::changed_since;
use serde::Serialize;

use crate::{Diagnostic, Error, FixedFile};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Files and folders, relative to the project. None means all of it.
    pub paths: Vec<PathBuf>,
    /// The spec, if it isn't the project's `sdd.yaml`.
    pub sdd: Option<PathBuf>,
    /// A git revision. Only what has changed since then is checked, with the files that depend on it.
    pub since: Option<String>,
    /// Work out the safe fixes, and report what is left after them.
    pub fix: bool,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// How many were checked.
    pub files: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// For the caller to write.
    #[serde(skip)]
    pub fixes: Vec<FixedFile>,
    /// What is amiss with the spec itself.
    #[serde(skip)]
    pub warning: Option<String>,
}

/// Checks a project's imports, exports, names and syntax, and holds it to its spec. Writes nothing.
pub fn check(project: &Path, options: &CheckOptions) -> Result<CheckReport, Error> {
    let project = Project::open(project, options.sdd.as_deref())?;
    let mut guard = Guard::new(&project.root, project.spec.clone());
    let mut files =
        if options.paths.is_empty() { guard.sources() } else { selected(&project, &guard, &options.paths)? };
    let mut about_files = Vec::new();
    if let Some(revision) = &options.since {
        let changed = changed_since(&project.root, revision)?;
        let affected = guard.affected_by(&changed);
        files.retain(|file| affected.contains(file));
        let is_selected = |file: &&String| options.paths.is_empty() || files.contains(file);
        about_files.extend(changed.iter().filter(is_selected).flat_map(|file| guard.check_change(file)));
        if options.paths.is_empty() {
            about_files.extend(guard.references_to(&changed, &files));
        }
    } else if options.paths.is_empty() {
        about_files = guard.skipped_links();
    }
    let fixes = if options.fix { guard.fix(&files) } else { Vec::new() };
    let diagnostics = [guard.check(&files), about_files].concat();
    let report = CheckReport { files: files.len(), diagnostics, fixes, warning: project.spec_warning() };
    // The caller need not wait while all that was read is freed.
    drop(std::thread::Builder::new().spawn(move || drop(guard)));
    Ok(report)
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
            Ok(_) => files.extend(guard.covers(path.as_str()).then(|| path.to_string())),
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}
