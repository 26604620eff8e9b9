//! The settings and the spec that a change is judged by: the project's, or the base's if the caller asks for those.

use std::path::Path;

use frontagent_guard::Guard;
use frontagent_mcp_kit::monorepo::Monorepo;
use frontagent_sdd::{Spec, find_spec, is_spec_name};
use frontagent_workspace::{AppSettings, Scan, Tree, WorkspaceError};

use crate::Options;

/// `base` is seen from the package at `root`. Settings that the base could not read count for nothing.
pub(crate) fn scan(
    options: &Options,
    root: &Path,
    monorepo: Option<&Monorepo>,
    guard: &Guard,
    base: Option<&Tree>,
) -> Result<Scan, WorkspaceError> {
    let manager = options.package_manager.as_deref();
    if options.uses_base_settings
        && let Some(app) = base.and_then(AppSettings::of_tree)
    {
        return Scan::with_settings(root, monorepo, guard, manager, app);
    }
    Scan::of(root, monorepo, guard, manager)
}

/// Returns the spec that `base` has, if it is given and that can be read. Otherwise it is the one at `root`.
pub fn spec_of(root: &Path, base: Option<&Tree>) -> Result<Spec, WorkspaceError> {
    if let Some(base) = base {
        let Some(name) = base.paths().find(|path| is_spec_name(path)) else { return Ok(Spec::default()) };
        if let Some(Ok(spec)) = base.text(name).map(|text| Spec::parse(&text)) {
            return Ok(spec);
        }
    }
    match find_spec(root) {
        Some(file) => Spec::load(&file).map_err(|error| WorkspaceError::Input(error.to_string())),
        None => Ok(Spec::default()),
    }
}
