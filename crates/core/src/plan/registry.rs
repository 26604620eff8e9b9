//! Asking the registry whether a package exists, before anything is installed.

use frontagent_mcp_kit::shell::RunCommand;
use frontagent_verify::shell::quoted;
use futures::future::join_all;

use super::{LintedPlan, Work};
use crate::Error;
use crate::limits::REGISTRY_TIMEOUT;
use crate::session::Session;

impl Session {
    /// One fault for each package of the plan that the registry doesn't have.
    pub(crate) async fn invented_by(&self, plan: &LintedPlan) -> Result<Vec<String>, Error> {
        let specs = plan.work.iter().flat_map(|work| match work {
            Work::Command { install, .. } => install.to_look_up.clone(),
            _ => Vec::new(),
        });
        self.invented(specs.collect()).await
    }

    pub(crate) async fn invented(&self, specs: Vec<String>) -> Result<Vec<String>, Error> {
        // At a venue no command reaches the registry, and an install runs none of a package's code.
        if specs.is_empty() || self.host.venue.is_some() || self.names_own_registry() {
            return Ok(Vec::new());
        }
        // Nothing is approved yet, so `--global` keeps the project's .npmrc from having a say.
        let look_up = |spec: &String| {
            let command = format!("npm view --global --fetch-retries=0 -- {} name", quoted(spec));
            self.servers.call(RunCommand {
                command,
                timeout: Some(REGISTRY_TIMEOUT.as_millis() as u64),
                ..RunCommand::default()
            })
        };
        let mut faults = Vec::new();
        for (spec, answer) in specs.iter().zip(join_all(specs.iter().map(look_up)).await) {
            match answer.map(|answer| answer.typed) {
                Ok(state) if state.exit_code == Some(0) => {}
                Ok(state) if state.output.contains("E404") => {
                    faults.push(format!(
                        "the registry has no package `{spec}`; use one that exists, or do without"
                    ));
                }
                _ => self.notice(format!("the registry could not be asked whether {spec} exists"))?,
            }
        }
        Ok(faults)
    }

    /// Its packages would be unknown to the user's usual registry. The install itself then has the last word.
    fn names_own_registry(&self) -> bool {
        let inside =
            self.project.root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
        let folders = self.project.root.ancestors().take(inside + 1);
        let configs = folders.flat_map(|folder| {
            [".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml"].map(|name| folder.join(name))
        });
        let mut texts = configs.filter_map(|path| std::fs::read_to_string(path).ok());
        texts.any(|text| {
            ["registry=", "registry\"", "registryserver", "install.scopes"]
                .iter()
                .any(|sign| text.to_lowercase().replace(' ', "").contains(sign))
        })
    }
}
