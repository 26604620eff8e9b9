//! The command lines behind each check: narrowed to the change where that is safe, and set to give machine output.

use std::collections::HashMap;

use frontagent_guard::Guard;
use frontagent_workspace::shell::{as_argument, quoted};
use frontagent_workspace::{Scan, Tree, exec, with_arguments};
use serde::Serialize;

use super::lint;
use crate::Check;
use crate::context::Context;
use crate::limits::MAX_NAMED_FILES;

const COMPILERS: [&str; 5] = ["tsc", "tsgo", "vue-tsc", "svelte-check", "svelte-kit"];

/// How a command's output is read.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(super) enum Reader {
    Compiler,
    TestRunner,
    /// With whether its warnings fail it too.
    Eslint(bool),
    Oxlint(bool),
    Stylelint,
    /// Biome's annotations, or Prettier's list of files.
    LintText,
    /// The text of a linter that we don't know.
    OtherLinter,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Invocation {
    pub(super) line: String,
    /// They go after the line. `None` if it runs on the whole project.
    pub(super) files: Option<Vec<String>>,
    pub(super) reader: Reader,
}

#[derive(Clone, Serialize)]
pub(crate) struct Script {
    pub(super) check: Check,
    /// The command as the user knows it.
    pub(super) description: String,
    pub(super) invocations: Vec<Invocation>,
}

impl Invocation {
    pub(super) fn whole(line: impl Into<String>, reader: Reader) -> Self {
        Self { line: line.into(), files: None, reader }
    }

    pub(super) fn command(&self) -> String {
        let mut command = self.line.clone();
        for file in self.files.iter().flatten() {
            command += &format!(" {}", as_argument(file));
        }
        command
    }
}

impl Script {
    /// `None` if the project has no such check.
    pub(super) fn of(context: &Context, check: Check) -> Option<Self> {
        let scan = &context.scan;
        let (command, invocations) = match check {
            Check::Types => {
                let command = scan.type_check.as_ref()?;
                let mut invocations = compilers(scan, command);
                if let Some(generate) = type_generator(scan)
                    && !scan.line_behind(command).contains(generate)
                {
                    invocations.insert(0, Invocation::whole(standing_alone(generate), Reader::Compiler));
                }
                (command, invocations)
            }
            Check::Lint => {
                let command = scan.lint.as_ref()?;
                (command, lint::invocations(context, command))
            }
            Check::Build => {
                let command = scan.build.as_ref()?;
                let is_checked_apart = scan.build_repeats_types
                    && context.options.runs(Check::Types)
                    && !context.options.must_pass.contains(&Check::Build);
                let line = if is_checked_apart { scan.bundle.as_ref().unwrap_or(command) } else { command };
                (command, vec![Invocation::whole(line, Reader::Compiler)])
            }
            _ => {
                let command = scan.test.as_ref()?;
                (command, vec![tests(context, command)])
            }
        };
        let mut script = Self { check, description: command.clone(), invocations };
        if script.is_narrowed() {
            script.description +=
                if check == Check::Lint { ", on the changed files" } else { ", on the related tests" };
        }
        Some(script)
    }

    pub(super) fn of_bundler(context: &Context) -> Option<Self> {
        let line = context.scan.bundle.clone()?;
        let invocations = vec![Invocation::whole(&line, Reader::Compiler)];
        Some(Self { check: Check::Build, description: line, invocations })
    }

    pub(super) fn is_narrowed(&self) -> bool {
        self.invocations.iter().any(|invocation| invocation.files.is_some())
    }

    /// With each named file under the name that it had in the base, or left out if it is new.
    pub(super) fn for_base(&self, base: &Tree, moves: &HashMap<String, String>) -> Self {
        let mut script = self.clone();
        for files in script.invocations.iter_mut().filter_map(|invocation| invocation.files.as_mut()) {
            let moved = moves.iter().filter(|(_, new)| files.contains(new)).map(|(old, _)| old.clone());
            files.extend(moved.collect::<Vec<_>>());
            files.retain(|file| base.has(file));
            files.sort();
        }
        script
            .invocations
            .retain(|invocation| invocation.files.as_ref().is_none_or(|files| !files.is_empty()));
        script
    }
}

/// Git ignores a framework's generated types, so a new clone lacks them and an old one has those of old routes.
pub(super) fn type_generator(scan: &Scan) -> Option<&'static str> {
    if scan.has_page { scan.framework?.generate_types } else { None }
}

/// The words of a command that a shell would not act on.
pub(super) fn plain_words(line: &str) -> Option<Vec<String>> {
    if line.contains(['&', '|', ';', '>', '<', '$', '`']) { None } else { shlex::split(line) }
}

/// The changed files that still exist, or `None` if the check must look at everything.
pub(super) fn changed_files(context: &Context, check: Check) -> Option<Vec<String>> {
    let options = context.options;
    let change = &context.change;
    let is_config = |file: &String| {
        let name = file.rsplit('/').next().unwrap_or(file);
        name.starts_with('.')
            || name.contains("config")
            || name.contains("lock")
            || name == "package.json"
            || name == "biome.json"
    };
    let is_whole = options.all
        || options.must_pass.contains(&check)
        || change.base.is_none()
        || change.files.is_empty()
        || change.files.len() > MAX_NAMED_FILES
        || change.files.iter().any(|file| is_config(file) || file.starts_with("../"));
    if is_whole {
        None
    } else {
        Some(change.files.iter().filter(|file| change.tree.has(file)).cloned().collect())
    }
}

/// A part of a script as a command of its own, which finds the project's programs as the script would.
pub(super) fn standing_alone(part: &str) -> String {
    format!(
        "PATH=node_modules/.bin:../node_modules/.bin:../../node_modules/.bin:../../../node_modules/.bin:\"$PATH\" sh -c {}",
        quoted(part)
    )
}

/// In `tsc && vue-tsc` each runs alone, or an old error of the first would hide a new one of the second.
fn compilers(scan: &Scan, command: &str) -> Vec<Invocation> {
    let parts: Vec<_> = scan.script_behind(command).unwrap_or_default().split("&&").map(str::trim).collect();
    let is_compiler = |part: &&str| {
        plain_words(part)
            .is_some_and(|words| words.first().is_some_and(|program| COMPILERS.contains(&program.as_str())))
    };
    if parts.len() > 1 && parts.iter().all(is_compiler) {
        let tool = exec(scan.package_manager);
        return parts
            .iter()
            .map(|part| Invocation::whole(format!("{tool} {part}"), Reader::Compiler))
            .collect();
    }
    vec![Invocation::whole(incremental(scan, command), Reader::Compiler)]
}

/// The compiler then checks again only what a later edit can affect.
fn incremental(scan: &Scan, command: &str) -> String {
    let line = scan.script_behind(command).or(command.strip_prefix(&exec(scan.package_manager)));
    let words = line.and_then(plain_words).unwrap_or_default();
    let has = |flag: &str| words.iter().any(|word| word.eq_ignore_ascii_case(flag));
    if words.first().is_none_or(|program| program != "tsc")
        || scan.is_plug_and_play
        || has("--composite")
        || has("--incremental")
    {
        command.to_owned()
    } else if has("-b") || has("--build") {
        with_arguments(command, "--incremental")
    } else if has("--noEmit") {
        with_arguments(
            command,
            "--incremental --tsBuildInfoFile node_modules/.cache/frontagent/types.tsbuildinfo",
        )
    } else {
        command.to_owned()
    }
}

fn tests(context: &Context, command: &str) -> Invocation {
    let scan = &context.scan;
    let words = scan.script_behind(command).and_then(plain_words).unwrap_or_default();
    let Some((runner, arguments)) = words.split_first() else {
        return Invocation::whole(command, Reader::TestRunner);
    };
    let reporters = match runner.as_str() {
        "vitest" => "--reporter=default --reporter=json",
        "jest" => "--json",
        _ => return Invocation::whole(command, Reader::TestRunner),
    };
    // Vitest refuses a switch that it is given twice.
    let is_given_below =
        |word: &str| ["run", "--run", "--passWithNoTests"].contains(&word.split('=').next().unwrap_or(word));
    let flags: Vec<_> =
        arguments.iter().filter(|word| !is_given_below(word)).map(|word| quoted(word)).collect();
    // A runner follows only imports, so a test may read any other file unseen. A bare word would narrow it further.
    let are_all_imported = context.change.files.iter().all(|file| {
        context.change.tree.has(file)
            && Guard::sees_imports(file)
            && !file.to_lowercase().contains("setup")
            && !file.contains("__mocks__")
    });
    let may_narrow = are_all_imported
        && !context.options.needs_tests
        && flags.iter().all(|flag| flag.trim_start_matches('\'').starts_with('-'));
    let files = if may_narrow { changed_files(context, Check::Tests) } else { None };
    let Some(files) = files else {
        return Invocation::whole(with_arguments(command, reporters), Reader::TestRunner);
    };
    let flags = flags.join(" ");
    let narrowed = match runner.as_str() {
        "vitest" => format!("vitest related {flags} {reporters} --passWithNoTests --run"),
        _ => format!("jest {flags} {reporters} --passWithNoTests --findRelatedTests"),
    };
    let line = format!("CI=true {} {narrowed}", exec(scan.package_manager));
    Invocation { line, files: Some(files), reader: Reader::TestRunner }
}
