//! What the checks need from this machine: a folder to keep results in, and the passwords that steps type.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use etcetera::BaseStrategy;
use frontagent_mcp_kit::monorepo::Monorepo;
use frontagent_workspace::{AppSettings, SETTINGS_FILE};

pub(crate) fn verify_cache() -> Option<PathBuf> {
    match std::env::var_os("FRONTAGENT_VERIFY_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => Some(folder.into()),
        None => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("frontagent/verify")),
    }
}

/// A variable that isn't set is left out, and the step that needs it says so. `keys` are those that hold a service's key.
pub(crate) fn step_variables(project: &Path, keys: &[String]) -> anyhow::Result<BTreeMap<String, String>> {
    variables_of(AppSettings::read(project)?, project, keys)
}

/// Does the same with `own` in the place of the project's own settings.
pub(crate) fn variables_of(
    own: AppSettings,
    project: &Path,
    keys: &[String],
) -> anyhow::Result<BTreeMap<String, String>> {
    let mut variables = BTreeMap::new();
    let mut settings = vec![own];
    if let Some(monorepo) = Monorepo::around(&project.canonicalize()?) {
        // Another package's mistake is told only when that package is verified.
        settings.extend(monorepo.folders().iter().filter_map(|folder| AppSettings::read(folder).ok()));
    }
    for name in settings.iter().flat_map(AppSettings::variable_names) {
        let is_key = keys.iter().any(|key| key == name);
        ensure!(!is_key, "{SETTINGS_FILE}: a step may not type {name}, as that holds a key of FrontAgent's");
        if let Ok(value) = std::env::var(name) {
            variables.insert(name.to_owned(), value);
        }
    }
    Ok(variables)
}
