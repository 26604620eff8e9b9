//! Reading the commands that install packages.

use frontagent_guard::package_name;
use frontagent_mcp_kit::shell_syntax::{self, Part, Word};
use frontagent_workspace::PACKAGE_MANAGERS;

const FOLDER_FLAGS: [&str; 4] = ["--prefix", "-C", "--dir", "--cwd"];

#[derive(Default)]
pub(super) struct InstallLine {
    pub(super) manager: String,
    pub(super) specs: Vec<String>,
    /// The packages of a monorepo to install in, by name or by folder.
    pub(super) targets: Vec<String>,
    pub(super) is_dev: bool,
    /// The folder that a flag has it run in.
    pub(super) folder: Option<String>,
    pub(super) has_own_registry: bool,
}

/// Returns one entry for each command of the line, however deep, which is `None` if that command is no install.
pub(super) fn installs_in(line: &str) -> Vec<Option<InstallLine>> {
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
    let mut words = words.into_iter().map(|word| word.text);
    let manager = words.next().filter(|program| PACKAGE_MANAGERS.contains(&program.as_str()))?;
    let mut line = InstallLine { manager, ..InstallLine::default() };
    let mut verb = None;
    while let Some(word) = words.next() {
        let flag = word.split('=').next().unwrap_or(&word);
        let mut value = || word.split_once('=').map(|(_, value)| value.to_owned()).or_else(|| words.next());
        let names_package = match line.manager.as_str() {
            "npm" => flag == "-w" || flag == "--workspace",
            "yarn" => flag == "workspace" && verb.is_none(),
            _ => flag == "-F" || flag == "--filter",
        };
        if names_package {
            line.targets.extend(value());
        } else if FOLDER_FLAGS.contains(&flag) {
            line.folder = value();
        } else if flag == "--registry" {
            line.has_own_registry = value().is_some();
        } else if word.starts_with('-') {
            line.is_dev |= ["-D", "-d", "--save-dev", "--dev"].contains(&flag);
        } else if verb.is_none() {
            verb = Some(word);
        } else {
            line.specs.push(word);
        }
    }
    ["install", "i", "add", "ci"].contains(&verb?.as_str()).then_some(line)
}

/// `@scope/name` of `alias@npm:@scope/name@2`.
pub(super) fn named_by(spec: &str) -> Option<&str> {
    let spec = spec.rsplit("npm:").next()?;
    package_name(spec.rfind('@').filter(|at| *at > 0).map_or(spec, |at| &spec[..at]))
}

/// Not a path, a URL, a repository or an alias.
pub(super) fn is_from_registry(spec: &str) -> bool {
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
            ("npm i left -w apps/web; pnpm --filter=web add -w right", "left right"),
            ("yarn workspace web add left; npm --prefix site i right", "left right"),
        ] {
            let found: Vec<_> =
                installs_in(line).into_iter().flatten().flat_map(|install| install.specs).collect();
            assert_eq!(found.join(" "), specs, "{line}");
        }
    }
}
