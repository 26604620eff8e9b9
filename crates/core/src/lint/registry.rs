//! Asking the registry whether a package exists, before anything is installed.

use std::path::Path;

use frontagent_guard::Manifest;
use frontagent_mcp_kit::monorepo::Monorepo;
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_workspace::shell::quoted;
use futures::future::join_all;

use super::install_line::{is_from_registry, named_by};
use super::work::{LintedPlan, Work};
use crate::Error;
use crate::context::Context;
use crate::limits::REGISTRY_TIMEOUT;

/// Returns one fault for each package of the plan that the registry doesn't have.
pub(crate) async fn invented_by(context: &Context, plan: &LintedPlan) -> Result<Vec<String>, Error> {
    let mut specs = Vec::new();
    for work in &plan.work {
        if let Work::Command { install, .. } = work {
            specs.extend_from_slice(&install.to_look_up);
        }
    }
    invented(context, specs).await
}

/// Does the same for the packages that a new text of package.json adds, as the next install would ask for them.
pub(crate) async fn invented_in_manifest(
    context: &Context,
    old: &str,
    new: &str,
) -> Result<Vec<String>, Error> {
    let old = Manifest::parse(old).unwrap_or_default().dependencies;
    let mut specs = Vec::new();
    for (name, range) in Manifest::parse(new).unwrap_or_default().dependencies {
        let spec = format!("{name}@{range}");
        if old.get(&name) != Some(&range) && is_from_registry(&spec) {
            specs.push(spec);
        }
    }
    invented(context, specs).await
}

async fn invented(context: &Context, mut specs: Vec<String>) -> Result<Vec<String>, Error> {
    // It is read again, as the run may have added the package that another is now to use.
    if let Some(monorepo) = Monorepo::around(&context.project().root) {
        specs.retain(|spec| named_by(spec).is_none_or(|name| monorepo.package_named(name).is_none()));
    }
    // In a caller's environment no command reaches the registry, and an install runs none of a package's code.
    if specs.is_empty() || context.host.environment.is_some() || names_own_registry(&context.project().root) {
        return Ok(Vec::new());
    }
    let mut lookups = Vec::new();
    for spec in &specs {
        // Nothing is approved yet, so `--global` keeps the project's .npmrc from having a say.
        let command = format!("npm view --global --fetch-retries=0 -- {} name", quoted(spec));
        let timeout = Some(REGISTRY_TIMEOUT.as_millis() as u64);
        lookups.push(context.workspace.servers.call(RunCommand {
            command,
            timeout,
            ..RunCommand::default()
        }));
    }
    let mut faults = Vec::new();
    for (spec, answer) in specs.iter().zip(join_all(lookups).await) {
        match answer.map(|answer| answer.typed) {
            Ok(state) if state.exit_code == Some(0) => {}
            Ok(state) if state.output.contains("E404") => {
                faults.push(format!(
                    "the registry has no package `{spec}`; use one that exists, or do without"
                ));
            }
            _ => context.log.notice(format!("the registry could not be asked whether {spec} exists"))?,
        }
    }
    Ok(faults)
}

/// Its packages would be unknown to the user's usual registry. The install itself then has the last word.
fn names_own_registry(root: &Path) -> bool {
    let depth_in_repository = root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    for folder in root.ancestors().take(depth_in_repository + 1) {
        for name in [".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml"] {
            let text = std::fs::read_to_string(folder.join(name))
                .unwrap_or_default()
                .to_lowercase()
                .replace(' ', "");
            if ["registry=", "registry\"", "registryserver", "install.scopes"]
                .iter()
                .any(|sign| text.contains(sign))
            {
                return true;
            }
        }
    }
    false
}
