//! Adding our line to git's `pre-commit` script, and taking it out.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use frontagent_workspace::shell::quoted;

const SHEBANG: &str = "#!/bin/sh\n";

/// Returns the script that git runs, or the one that Husky runs for it.
pub(super) fn script_file(root: &Path) -> anyhow::Result<PathBuf> {
    let setting =
        Command::new("git").current_dir(root).args(["config", "--show-scope", "core.hooksPath"]).output();
    let setting = setting.context("can't start git")?.stdout;
    ensure!(
        !setting.starts_with(b"global") && !setting.starts_with(b"system"),
        "your core.hooksPath is for all your repositories, so it is left alone. Run `frontagent hooks pre-commit` from that hook"
    );
    let mut git = Command::new("git");
    git.current_dir(root).args(["rev-parse", "--path-format=absolute", "--git-path", "hooks"]);
    let output = git.output().context("can't start git")?;
    ensure!(output.status.success(), "{} is in no git repository", root.display());
    let mut folder = PathBuf::from(String::from_utf8(output.stdout)?.trim_end_matches('\n'));
    // Husky writes that folder anew at each install.
    if folder.ends_with(".husky/_") {
        folder.pop();
    }
    Ok(folder.join("pre-commit"))
}

/// Returns what the line says after the program. `place` is the project's folder in its repository.
pub(super) fn arguments(place: &str) -> String {
    let folder = if place.is_empty() { String::new() } else { format!(" -C {}", quoted(place)) };
    format!("{folder} hooks pre-commit || exit 1")
}

/// The line goes first, as the rest of a script may end in `exec`.
pub(super) fn with_line(old: &str, program: &str, arguments: &str) -> anyhow::Result<String> {
    let line = format!("{program}{arguments}\n");
    let rest = without_line(old, arguments).unwrap_or(SHEBANG.to_owned());
    if !rest.starts_with("#!") {
        return Ok(line + &rest);
    }
    let (shebang, body) = rest.split_once('\n').unwrap_or((&rest, ""));
    let is_shell = shebang.split(['/', ' ']).any(|word| ["sh", "bash", "dash", "zsh"].contains(&word));
    ensure!(is_shell, "it is no shell script. Have it run `{}`", line.trim_end());
    Ok(format!("{shebang}\n{line}{body}"))
}

/// Returns `None` if the script would do nothing more.
pub(super) fn without_line(old: &str, arguments: &str) -> Option<String> {
    let is_ours = |line: &str| {
        let program = line.trim_end().strip_suffix(arguments);
        program.is_some_and(|program| program.trim_end_matches('\'').ends_with("frontagent"))
    };
    let rest: String = old.split_inclusive('\n').filter(|line| !is_ours(line)).collect();
    if rest.is_empty() || rest == SHEBANG { None } else { Some(rest) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_runs_before_the_rest_of_a_script_and_comes_out_again() {
        let own = arguments("");
        let other_app = format!("#!/bin/sh\nfrontagent{}\n", arguments("apps/web/"));
        for old in ["#!/usr/bin/env bash\nexec lint-staged\n", "npm test\n", &other_app] {
            let moved = with_line(old, "'/a b/frontagent'", &own).unwrap();
            let new = with_line(&moved, "frontagent", &own).unwrap();
            let first = new.lines().find(|line| !line.starts_with("#!"));
            assert_eq!(first, Some("frontagent hooks pre-commit || exit 1"));
            assert_eq!(without_line(&new, &own).unwrap(), old);
        }
        assert_eq!(without_line(&with_line("", "frontagent", &own).unwrap(), &own), None);
        assert!(with_line("#!/usr/bin/env python3\n", "frontagent", &own).is_err());
    }
}
