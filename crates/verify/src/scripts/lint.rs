//! Taking a `lint` script apart, so that each linter in it reads only the changed files and rewrites none.

use std::collections::BTreeMap;

use frontagent_workspace::exec;
use frontagent_workspace::shell::quoted;
use globset::Glob;

use super::invocation::{Invocation, Reader, changed_files, plain_words, standing_alone};
use crate::Check;
use crate::context::Context;

/// Scripts inside scripts that are followed.
const MOST_NESTING: usize = 4;
const REWRITING_FLAGS: [&str; 8] = [
    "--fix",
    "--fix-suggestions",
    "--fix-dangerously",
    "--write",
    "--apply",
    "--apply-unsafe",
    "--unsafe",
    "--cache",
];
/// What follows one of these is no path to lint, even if there is such a file.
const FLAGS_WITH_A_PATH: [&str; 8] = [
    "-c",
    "--config",
    "--config-path",
    "--ignore-path",
    "--ignore-pattern",
    "--cache-location",
    "--tsconfig",
    "--rulesdir",
];
const CODE: &str = "js jsx mjs cjs ts tsx mts cts vue svelte astro";

/// What is known of one linter.
struct Linter {
    machine_output: &'static str,
    /// It then passes over a named file that it has no rules for.
    for_named_files: &'static str,
    /// Of the files that it reads. Empty for any.
    endings: &'static str,
    reader: Reader,
}

pub(super) fn invocations(context: &Context, command: &str) -> Vec<Invocation> {
    let scan = &context.scan;
    let parts = parts_of(command, &scan.manifest.scripts, 0);
    let changed = changed_files(context, Check::Lint);
    let is_folder = |path: &str| context.options.root.join(path).exists();
    let tool = exec(scan.package_manager);
    let is_rewriting = |part: &String| part.split_whitespace().any(|word| REWRITING_FLAGS.contains(&word));
    let is_known = |part: &String| plain_words(part).is_some_and(|words| linter(&words).is_some());
    if !parts.iter().any(|part| is_known(part) || is_rewriting(part)) {
        return vec![Invocation::whole(command, Reader::OtherLinter)];
    }
    let mut invocations: Vec<_> =
        parts.iter().filter_map(|part| invocation(part, changed.as_deref(), is_folder)).collect();
    for invocation in invocations.iter_mut().filter(|invocation| invocation.reader != Reader::OtherLinter) {
        invocation.line = format!("{tool} {}", invocation.line);
    }
    invocations
}

/// The simple commands that a line comes to, through the scripts that it runs.
fn parts_of(line: &str, scripts: &BTreeMap<String, String>, depth: usize) -> Vec<String> {
    let mut parts = Vec::new();
    for part in line.split("&&").map(str::trim) {
        let words: Vec<_> = part.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
        let names = match words[..] {
            ["npm" | "pnpm" | "yarn" | "bun", "run", name] | ["pnpm" | "yarn", name] => vec![name],
            ["run-s" | "run-p" | "npm-run-all", ..] => words[1..].to_vec(),
            _ => Vec::new(),
        };
        let is_named = |script: &str| {
            names
                .iter()
                .any(|name| name.strip_suffix('*').map_or(script == *name, |start| script.starts_with(start)))
        };
        let inner: Vec<_> = scripts.iter().filter(|(name, _)| is_named(name)).collect();
        if inner.is_empty() || depth == MOST_NESTING {
            parts.push(part.to_owned());
        } else {
            parts.extend(inner.into_iter().flat_map(|(_, text)| parts_of(text, scripts, depth + 1)));
        }
    }
    parts
}

fn linter(words: &[String]) -> Option<Linter> {
    let denies_warnings =
        words.iter().any(|word| word.starts_with("--max-warnings") || word == "--deny-warnings");
    let (machine_output, for_named_files, endings, reader) = match words.first()?.as_str() {
        "eslint" => ("--format json", "", CODE, Reader::Eslint(denies_warnings)),
        "oxlint" => ("--format json", "", CODE, Reader::Oxlint(denies_warnings)),
        "stylelint" => (
            "--formatter json",
            "--allow-empty-input",
            "css scss sass less vue svelte html",
            Reader::Stylelint,
        ),
        "biome" => ("--reporter=github", "--no-errors-on-unmatched", "", Reader::LintText),
        "prettier" => ("", "--ignore-unknown", "", Reader::LintText),
        _ => return None,
    };
    Some(Linter { machine_output, for_named_files, endings, reader })
}

/// `None` if there is nothing for it to do.
fn invocation(part: &str, changed: Option<&[String]>, exists: impl Fn(&str) -> bool) -> Option<Invocation> {
    let words = plain_words(part).unwrap_or_default();
    let Some(linter) = linter(&words) else {
        let kept: Vec<_> = part.split(' ').filter(|word| !REWRITING_FLAGS.contains(word)).collect();
        return Some(Invocation::whole(standing_alone(&kept.join(" ")), Reader::OtherLinter));
    };
    // A formatter that rewrites files has nothing to object to.
    if words[0] == "prettier" && words.iter().any(|word| word == "--write" || word == "-w") {
        return None;
    }

    let mut flags = Vec::new();
    let mut paths = Vec::new();
    let mut endings = linter.endings.to_owned();
    for (index, word) in words.iter().enumerate() {
        let before = if index == 0 { "" } else { words[index - 1].as_str() };
        let is_format = |flag: &str| {
            ["-f", "--format", "--formatter"].contains(&flag.split('=').next().unwrap_or_default())
        };
        if before == "--ext" {
            endings = word.replace([',', '.'], " ");
        }
        if REWRITING_FLAGS.contains(&word.as_str())
            || is_format(word)
            || is_format(before) && !before.contains('=')
        {
            continue;
        }
        let is_path = index > 0
            && !word.starts_with('-')
            && !FLAGS_WITH_A_PATH.contains(&before)
            && (word.contains('*') || exists(word));
        if is_path { paths.push(word.as_str()) } else { flags.push(quoted(word)) }
    }
    let line = format!("{} {}", flags.join(" "), linter.machine_output);
    let Some(changed) = changed else {
        let paths: Vec<_> = paths.into_iter().map(quoted).collect();
        return Some(Invocation::whole(format!("{line} {}", paths.join(" ")), linter.reader));
    };

    let is_read = |file: &&String| {
        let has_ending = endings.is_empty()
            || endings.split_whitespace().any(|ending| file.ends_with(&format!(".{ending}")));
        has_ending && (paths.is_empty() || paths.iter().any(|path| covers(path, file)))
    };
    let files: Vec<_> = changed.iter().filter(is_read).cloned().collect();
    let line = format!("{line} {}", linter.for_named_files);
    if files.is_empty() { None } else { Some(Invocation { line, files: Some(files), reader: linter.reader }) }
}

/// Whether a linter that is given `path` reads `file`.
fn covers(path: &str, file: &str) -> bool {
    let path = path.trim_start_matches("./");
    path == "."
        || std::path::Path::new(file).starts_with(path)
        || Glob::new(path).is_ok_and(|glob| glob.compile_matcher().is_match(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `changed` is `None` for the whole project.
    #[track_caller]
    fn check(lint: &str, changed: Option<&[&str]>, expected: &[&str]) {
        let scripts = [("lint", lint), ("lint:js", "eslint --fix src"), ("lint:style", "prettier --write .")];
        let scripts = scripts.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
        let changed: Option<Vec<_>> = changed.map(|files| files.iter().map(ToString::to_string).collect());
        let exists = |path: &str| [".", "src", "own.json"].contains(&path);
        let commands: Vec<_> = parts_of("npm run lint", &scripts, 0)
            .iter()
            .filter_map(|part| invocation(part, changed.as_deref(), exists))
            .map(|found| found.command().split_whitespace().collect::<Vec<_>>().join(" "))
            .collect();
        assert_eq!(commands, expected);
    }

    #[test]
    fn a_linter_gets_only_the_changed_files_that_it_would_read() {
        let changed = Some(&["src/a b.ts", "src/a.css", "docs/b.js", "src/C.vue"][..]);
        check(
            "oxlint -D react/hooks -c own.json src",
            changed,
            &["oxlint -D react/hooks -c own.json --format json 'src/a b.ts' src/C.vue"],
        );
        check(
            "eslint . --ext .js,.ts -f stylish",
            changed,
            &["eslint --ext '.js,.ts' --format json 'src/a b.ts' docs/b.js"],
        );
        check("eslint \"{src,mock}/**/*.vue\"", changed, &["eslint --format json src/C.vue"]);
        check("eslint .", Some(&["a.css"]), &[]);
    }

    #[test]
    fn nothing_is_rewritten_however_the_script_is_put_together() {
        check("run-s lint:*", None, &["eslint --format json src"]);
        check(
            "pnpm lint:js && pnpm lint:style && own-tool --fix all",
            None,
            &["eslint --format json src", &standing_alone("own-tool all")],
        );
    }
}
