//! What a planned command would install, and whether it may.

use std::sync::LazyLock;

use frontagent_guard::package_name;
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_verify::shell::quoted;
use frontagent_workspace::PACKAGE_MANAGERS;
use regex::Regex;
use serde_json::{Value, json};

use super::lint::{Fault, Linter};
use super::{Install, Step, Work};

/// With one of these, a name may not be the usual registry's.
const ELSEWHERE: [&str; 7] = ["--registry", "--workspace", "-w", "--filter", "-F", "--prefix", "-C"];

struct InstallLine {
    manager: String,
    flags: Vec<String>,
    specs: Vec<String>,
}

impl Linter<'_> {
    pub(super) fn command_step(&self, step: &mut Step) -> Result<Work, Fault> {
        if self.by_model {
            self.use_own_manager(step);
        }
        let command: RunCommand = serde_path_to_error::deserialize(Value::Object(step.params.clone()))
            .map_err(|error| format!("the params of run_command are not valid: {error}"))?;
        let line = command.command.trim();
        let serves = self.scan.dev.as_ref().is_some_and(|dev| line == dev || line == dev.replace(" run", ""));
        if serves && !command.background && command.wait_for.is_none() {
            return Err(
                format!("`{line}` never ends; leave it out, as the dev server is started for you").into()
            );
        }
        static PUBLISHES: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\bgit\s+(add|commit|push|switch|checkout)\b|\bgh\s+pr\b").expect("valid")
        });
        if self.by_model && PUBLISHES.is_match(line) {
            return Err(format!(
                "leave out `{line}`: commits and pull requests are made for you, after the checks"
            )
            .into());
        }

        let parts: Vec<_> = line
            .split(['&', '|', ';', '\n'])
            .filter(|part| !part.trim().is_empty())
            .map(install_line)
            .collect();
        let specs = || parts.iter().flatten().flat_map(|part| &part.specs);
        let packages: Vec<_> = specs().filter_map(|spec| named_by(spec)).map(str::to_owned).collect();
        if let Some(entry) = packages.iter().find_map(|package| self.project.spec.forbids_package(package)) {
            return Err(format!("sdd.yaml forbids the package `{entry}`; do without it").into());
        }
        let is_new = |spec: &&String| !self.scan.manifest.declares(named_by(spec).unwrap_or(spec));
        if let Some(why) = self.project.protection("package.json").filter(|_| specs().next().is_some()) {
            if specs().any(|spec| is_new(&spec)) {
                return Err(Fault::ForUser(format!(
                    "the plan needs a new package, and {why}. To go on, run this yourself, then `frontagent resume`:\n  {line}"
                )));
            }
            if parts.iter().all(Option::is_some) && self.scan.is_installed {
                return Ok(Work::Nothing);
            }
        }
        let usual = parts.iter().flatten().filter(|part| {
            !part.flags.iter().any(|flag| ELSEWHERE.contains(&flag.split('=').next().unwrap_or(flag)))
        });
        let to_look_up =
            usual.flat_map(|part| &part.specs).filter(|spec| is_from_registry(spec)).cloned().collect();
        let install = Install { packages, to_look_up, is_all: parts.iter().all(Option::is_some) };
        Ok(Work::Command { command, install })
    }

    /// Models say `npm install` whatever the project uses, which would leave a second lockfile.
    fn use_own_manager(&self, step: &mut Step) {
        let line = step.text("command").filter(|line| !line.contains(['&', '|', ';', '\n']));
        let Some(install) =
            line.and_then(install_line).filter(|install| install.manager != self.scan.package_manager)
        else {
            return;
        };
        let is_dev = install.flags.iter().any(|flag| ["-D", "--save-dev", "--dev"].contains(&flag.as_str()));
        let verb = if install.specs.is_empty() {
            "install"
        } else if is_dev {
            "add -D"
        } else {
            "add"
        };
        let specs: String = install.specs.iter().map(|spec| format!(" {}", quoted(spec))).collect();
        step.params
            .insert("command".to_owned(), json!(format!("{} {verb}{specs}", self.scan.package_manager)));
    }
}

/// `None` if this simple command is no install.
fn install_line(command: &str) -> Option<InstallLine> {
    let (flags, words): (Vec<_>, Vec<_>) =
        shlex::split(command)?.into_iter().partition(|word| word.starts_with('-'));
    let words: Vec<_> =
        words.into_iter().take_while(|word| !word.trim_start_matches(['1', '2']).starts_with('>')).collect();
    let [manager, verb, specs @ ..] = &words[..] else { return None };
    let installs = PACKAGE_MANAGERS.contains(&manager.as_str())
        && ["install", "i", "add", "ci"].contains(&verb.as_str());
    installs.then(|| InstallLine { manager: manager.clone(), flags, specs: specs.to_vec() })
}

/// `@scope/name` of `alias@npm:@scope/name@2`.
fn named_by(spec: &str) -> Option<&str> {
    let spec = spec.rsplit("npm:").next()?;
    package_name(spec.rfind('@').filter(|at| *at > 0).map_or(spec, |at| &spec[..at]))
}

/// Not a path, a URL, a repository or an alias.
pub(crate) fn is_from_registry(spec: &str) -> bool {
    let rest = named_by(spec).and_then(|name| spec.strip_prefix(name));
    rest.is_some_and(|rest| (rest.is_empty() || rest.starts_with('@')) && !rest.contains([':', '/']))
        && !spec.ends_with(".tgz")
}
