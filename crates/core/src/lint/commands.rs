//! What a planned command would install, and whether it may.

use std::sync::LazyLock;

use frontagent_mcp_kit::monorepo::{name_of, path_of};
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_workspace::shell::quoted;
use frontagent_workspace::{Project, Scan};
use regex::Regex;
use serde_json::{Value, json};

use super::install_line::{installs_in, is_from_registry, named_by};
use super::work::{Fault, Install, Work};
use crate::Step;

pub(super) fn lint(step: &mut Step, project: &Project, scan: &Scan, by_model: bool) -> Result<Work, Fault> {
    if by_model {
        use_own_manager(step, project, scan)?;
    }
    let command: RunCommand = serde_path_to_error::deserialize(Value::Object(step.params.clone()))
        .map_err(|error| format!("the params of run_command are not valid: {error}"))?;
    let line = command.command.trim();
    let serves = scan.dev.as_ref().is_some_and(|dev| line == dev || line == dev.replace(" run", ""));
    if serves && !command.background && command.wait_for.is_none() {
        return Err(
                format!("`{line}` never ends; leave it out, as the checks and the browser's tools start the dev server for you").into()
            );
    }
    static PUBLISHES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bgit\s+(add|commit|push|switch|checkout)\b|\bgh\s+pr\b").expect("valid")
    });
    if by_model && PUBLISHES.is_match(line) {
        return Err(format!(
            "leave out `{line}`: commits and pull requests are made for you, after the checks"
        )
        .into());
    }

    let parts = installs_in(line);
    let specs = || parts.iter().flatten().flat_map(|part| &part.specs);
    let packages: Vec<_> = specs().filter_map(|spec| named_by(spec)).map(str::to_owned).collect();
    if let Some(entry) = packages.iter().find_map(|package| project.spec.forbids_package(package)) {
        return Err(format!("sdd.yaml forbids the package `{entry}`; do without it").into());
    }
    let is_new = |spec: &&String| !scan.manifest.declares(named_by(spec).unwrap_or(spec));
    if specs().next().is_some()
        && let Some(why) = project.protection("package.json")
    {
        if specs().any(|spec| is_new(&spec)) {
            return Err(Fault::ForUser(format!(
                "the plan needs a new package, and {why}. To go on, run this yourself, then `frontagent resume`:\n  {line}"
            )));
        }
        if parts.iter().all(Option::is_some) && scan.is_installed {
            return Ok(Work::Nothing);
        }
    }
    // Another folder may have a registry of its own.
    let usual = parts.iter().flatten().filter(|part| part.folder.is_none() && !part.has_own_registry);
    let to_look_up =
        usual.flat_map(|part| &part.specs).filter(|spec| is_from_registry(spec)).cloned().collect();
    let install = Install { packages, to_look_up, is_all: parts.iter().all(Option::is_some) };
    Ok(Work::Command { command, install })
}

/// Models say `npm install` whatever the project uses, which would leave a second lockfile.
fn use_own_manager(step: &mut Step, project: &Project, scan: &Scan) -> Result<(), Fault> {
    static CHANGE_OF_FOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\s*cd\s+([\w./@-]+)\s*&&(.*)$").expect("valid"));
    let given = step.text("command").unwrap_or_default();
    let (folder, given) = match CHANGE_OF_FOLDER.captures(given).map(|found| found.extract()) {
        Some((_, [folder, rest])) => (Some(folder), rest),
        None => (None, given),
    };
    let installs = installs_in(given);
    let [Some(install)] = &installs[..] else { return Ok(()) };
    let manager = scan.package_manager;
    let folder = folder.or(install.folder.as_deref());
    // A folder that is no package of the monorepo may use another manager.
    let is_own = |folder: &str| {
        let path = path_of(folder, &project.root);
        project.monorepo.as_ref().is_some_and(|all| all.folders().contains(&path))
    };
    if install.manager == manager || install.has_own_registry || !folder.is_none_or(is_own) {
        return Ok(());
    }
    let verb = if install.specs.is_empty() {
        "install"
    } else if install.is_dev {
        "add -D"
    } else {
        "add"
    };
    let mut line = format!("{manager} {verb}");
    for spec in &install.specs {
        let is_sibling = project.monorepo.as_ref().is_some_and(|all| all.package_named(spec).is_some());
        // npm links a sibling by its name alone, which these would look for in the registry.
        let protocol = if is_sibling && ["pnpm", "bun"].contains(&manager) { "@workspace:*" } else { "" };
        line += &format!(" {}", quoted(&format!("{spec}{protocol}")));
    }
    let mut lines = Vec::new();
    for target in &install.targets {
        let folder =
            folder_of(project, target).ok_or_else(|| format!("the project has no package `{target}`"))?;
        lines.push(format!("(cd {} && {line})", quoted(&format!("./{folder}"))));
    }
    let command = match folder {
        _ if !lines.is_empty() => lines.join(" && "),
        Some(folder) => format!("cd {} && {line}", quoted(folder)),
        None => line,
    };
    step.params.insert("command".to_owned(), json!(command));
    Ok(())
}

/// `target` is a package's name, or its folder from the top.
fn folder_of(project: &Project, target: &str) -> Option<String> {
    let monorepo = project.monorepo.as_ref()?;
    let package =
        monorepo.package_named(target).or_else(|| monorepo.package_of(target.trim_start_matches("./")))?;
    name_of(&monorepo.path_of(&package.folder), &project.root, &monorepo.top)
}
