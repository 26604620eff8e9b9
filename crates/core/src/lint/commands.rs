//! What a planned command would install, and whether it may.

use std::sync::LazyLock;

use frontagent_guard::package_name;
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_mcp_kit::shell_syntax::{self, Part, Word};
use frontagent_workspace::shell::quoted;
use frontagent_workspace::{PACKAGE_MANAGERS, Project, Scan};
use regex::Regex;
use serde_json::{Value, json};

use super::work::{Fault, Install, Work};
use crate::Step;

/// With one of these, a name may not be the usual registry's.
const ELSEWHERE: [&str; 7] = ["--registry", "--workspace", "-w", "--filter", "-F", "--prefix", "-C"];

struct InstallLine {
    manager: String,
    flags: Vec<String>,
    specs: Vec<String>,
}

pub(super) fn lint(step: &mut Step, project: &Project, scan: &Scan, by_model: bool) -> Result<Work, Fault> {
    if by_model {
        use_own_manager(step, scan);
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
    let usual = parts.iter().flatten().filter(|part| {
        !part.flags.iter().any(|flag| ELSEWHERE.contains(&flag.split('=').next().unwrap_or(flag)))
    });
    let to_look_up =
        usual.flat_map(|part| &part.specs).filter(|spec| is_from_registry(spec)).cloned().collect();
    let install = Install { packages, to_look_up, is_all: parts.iter().all(Option::is_some) };
    Ok(Work::Command { command, install })
}

/// Models say `npm install` whatever the project uses, which would leave a second lockfile.
fn use_own_manager(step: &mut Step, scan: &Scan) {
    let installs = installs_in(step.text("command").unwrap_or_default());
    let [Some(install)] = &installs[..] else { return };
    if install.manager == scan.package_manager {
        return;
    }
    let is_dev = install.flags.iter().any(|flag| ["-D", "--save-dev", "--dev"].contains(&flag.as_str()));
    let verb = if install.specs.is_empty() {
        "install"
    } else if is_dev {
        "add -D"
    } else {
        "add"
    };
    let specs: String = install.specs.iter().map(|spec| format!(" {}", quoted(spec))).collect();
    step.params.insert("command".to_owned(), json!(format!("{} {verb}{specs}", scan.package_manager)));
}

/// Returns one entry for each command of the line, however deep, which is `None` if that command is no install.
fn installs_in(line: &str) -> Vec<Option<InstallLine>> {
    let mut installs = Vec::new();
    for part in shell_syntax::parts(line) {
        match part {
            Part::Command(words) => installs.push(install_line(words)),
            Part::Unreadable(_) => installs.push(None),
            Part::Sets(_) | Part::Writes(_) => {}
        }
    }
    installs
}

fn install_line(words: Vec<Word>) -> Option<InstallLine> {
    let (flags, words): (Vec<_>, Vec<_>) =
        words.into_iter().map(|word| word.text).partition(|word| word.starts_with('-'));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_install_is_found_wherever_the_shell_would_run_it() {
        for (line, specs) in [
            ("npm i -D left@2 > log 2>&1", "left@2"),
            ("(cd . && CI=true pnpm add 'left')", "left"),
            ("echo $(yarn add left); if true; then bun add right; fi", "left right"),
            ("echo 'a; npm i left'", ""),
        ] {
            let found: Vec<_> =
                installs_in(line).into_iter().flatten().flat_map(|install| install.specs).collect();
            assert_eq!(found.join(" "), specs, "{line}");
        }
    }
}
