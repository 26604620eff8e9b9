//! Which package manager a project uses, and whether the programs that its scripts need are there.

use std::path::Path;

use frontagent_guard::Manifest;
use frontagent_mcp_kit::platform::find_program;
use frontagent_mcp_kit::shell_syntax::{self, Part};

use crate::WorkspaceError;

pub const PACKAGE_MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];

const LOCKFILES: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];
const SHELL_BUILTINS: [&str; 9] = ["cd", "exit", "export", "set", "source", ".", ":", "exec", "command"];

/// Returns its name, and whether a lockfile gave it away. `declared` is the `packageManager` of package.json.
pub(crate) fn detect(
    root: &Path,
    declared: Option<&str>,
    preferred: Option<&str>,
) -> Result<(&'static str, bool), WorkspaceError> {
    let known = |name: &str| PACKAGE_MANAGERS.into_iter().find(|manager| manager.eq_ignore_ascii_case(name));
    if let Some(name) = preferred
        && known(name).is_none()
    {
        let all = PACKAGE_MANAGERS.join(", ");
        return Err(WorkspaceError::Input(format!("there is no package manager `{name}`. Use {all}")));
    }
    let named = declared.and_then(|field| field.split('@').next());
    for folder in root.ancestors() {
        for (file, manager) in LOCKFILES {
            if named.is_none_or(|named| named == manager) && folder.join(file).is_file() {
                return Ok((manager, true));
            }
        }
        if named.is_none() && folder.join("pnpm-workspace.yaml").is_file() {
            return Ok(("pnpm", false));
        }
    }
    Ok((named.or(preferred).and_then(known).unwrap_or("npm"), false))
}

/// Returns what runs a program of the project's own packages.
pub fn exec(package_manager: &str) -> String {
    match package_manager {
        "npm" => "npm exec --no --".to_owned(),
        "pnpm" => "pnpm exec".to_owned(),
        other => format!("{other} run"),
    }
}

/// Returns the first program that `line` needs, and that is neither installed in the project nor on `PATH`.
pub(crate) fn missing_program(line: &str, root: &Path, manifest: &Manifest) -> Option<String> {
    let mut lines = vec![line];
    let mut followed = Vec::new();
    while let Some(line) = lines.pop() {
        for part in shell_syntax::parts(line) {
            let Part::Command(words) = part else { continue };
            let words: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
            let mut programs = Vec::from_iter(words.first().copied());
            match words[..] {
                [manager, "run", name, ..] if PACKAGE_MANAGERS.contains(&manager) => {
                    match manifest.scripts.get_key_value(name) {
                        Some((name, script)) if !followed.contains(&name) => {
                            followed.push(name);
                            lines.push(script);
                        }
                        Some(_) => {}
                        None => programs.push(name),
                    }
                }
                ["npm", "exec", "--no", "--", program, ..] => programs.push(program),
                ["pnpm", "exec", program, ..] => programs.push(program),
                _ => {}
            }
            if let Some(missing) = programs.into_iter().find(|program| !can_start(program, root)) {
                return Some(missing.to_owned());
            }
        }
    }
    None
}

fn can_start(program: &str, root: &Path) -> bool {
    // A path may be a file that the build makes, and a variable may stand for anything.
    let is_plain_name = !program.is_empty() && !program.contains(['/', '$', '=']);
    !is_plain_name
        || SHELL_BUILTINS.contains(&program)
        || root.ancestors().any(|folder| folder.join("node_modules/.bin").join(program).exists())
        || find_program(program).is_some()
}
