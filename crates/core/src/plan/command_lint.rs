//! What a planned command would install, and whether it may.

use frontagent_guard::package_name;
use frontagent_mcp_kit::shell::RunCommand;
use serde_json::Value;

use super::{Step, Work};
use crate::project::Project;
use crate::scan::Scan;

const PACKAGE_MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];

pub(super) fn lint(step: &Step, project: &Project, scan: &Scan) -> Result<Work, String> {
    let command: RunCommand = serde_path_to_error::deserialize(Value::Object(step.params.clone()))
        .map_err(|error| format!("the params of run_command are not valid: {error}"))?;
    let line = &command.command;
    if line.trim().is_empty() {
        return Err("run_command has an empty command".to_owned());
    }
    let serves = scan
        .dev
        .as_ref()
        .is_some_and(|dev| [dev.clone(), dev.replace(" run", "")].contains(&line.trim().to_owned()));
    if serves && !command.background && command.wait_for.is_none() {
        return Err(format!("`{line}` never ends; leave it out, as the dev server is started for you"));
    }
    let parts: Vec<_> =
        line.split(['&', '|', ';', '\n']).filter(|part| !part.trim().is_empty()).map(installed_by).collect();
    let packages: Vec<_> = parts.iter().flatten().flatten().cloned().collect();
    if let Some(entry) = packages.iter().find_map(|package| project.spec.forbids_package(package)) {
        return Err(format!("sdd.yaml forbids the package `{entry}`; do without it"));
    }
    if let Some(why) = project.protection("package.json").filter(|_| !packages.is_empty()) {
        return Err(format!("{why}, so only the user can run `{line}`; do without new packages"));
    }
    let installs = parts.iter().all(Option::is_some).then_some(packages);
    Ok(Work::Command { command, installs })
}

/// The packages that one simple command adds. `None` if it is no install.
fn installed_by(command: &str) -> Option<Vec<String>> {
    let words = shlex::split(command)?;
    let words: Vec<_> = words.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    let [manager, verb, packages @ ..] = &words[..] else { return None };
    let installs = PACKAGE_MANAGERS.contains(manager) && ["install", "i", "add", "ci"].contains(verb);
    let name = |spec: &&str| {
        let spec = spec.rsplit("npm:").next()?;
        package_name(spec.rfind('@').filter(|at| *at > 0).map_or(spec, |at| &spec[..at])).map(str::to_owned)
    };
    installs.then(|| packages.iter().filter_map(name).collect())
}
