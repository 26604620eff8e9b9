//! One run of a script, and what it comes to beside a run on the base.

use std::collections::HashMap;

use frontagent_mcp_kit::shell::CommandState;
use frontagent_text::{count, shorten};
use frontagent_workspace::shell;
use serde::{Deserialize, Serialize};

use super::invocation::{Reader, Script};
use super::machine;
use super::output::{Reported, failed_tests, type_errors};
use crate::context::Context;
use crate::places::Place;
use crate::{Check, CheckOutcome, CheckResult, Locator, Problem, Progress};

/// What a shell exits with when the program isn't there.
const NOT_FOUND: i32 = 127;
const NO_TESTS: [&str; 4] = ["No test files found", "No tests found", "# tests 0\n", "ℹ tests 0\n"];
/// A test runner that needs a browser says so when this machine lacks it.
const NO_BROWSER: [&str; 3] =
    ["Executable doesn't exist at", "Cypress executable not found", "No binary for Chrome"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ScriptRun {
    description: String,
    failure: Option<Problem>,
    is_missing: bool,
    pub(super) has_timed_out: bool,
    pub(super) found_no_test: bool,
    /// It is a build that type errors stopped, whose bundler then ran well alone.
    pub(super) is_bundled: bool,
    /// Each type error, lint finding or failed test.
    pub(super) errors: Vec<Reported>,
    /// The first failure of a command in whose output no such error was found.
    unread_failure: Option<Problem>,
    /// The other lines that speak of an error, without their numbers.
    complaints: Vec<String>,
    /// What the commands that failed have printed, without their machine output.
    #[serde(skip)]
    pub(super) log: String,
    #[serde(skip)]
    pub(super) was_stored: bool,
}

/// The verdict on a command that ran tests, with no base to excuse a failure.
pub fn judge_tests(
    check: Check,
    command: &str,
    state: &CommandState,
    log: &str,
    locator: &Locator,
) -> CheckResult {
    let mut run = ScriptRun { description: command.to_owned(), ..ScriptRun::default() };
    run.add(Reader::TestRunner, state, log, locator);
    run.judge(check, None)
}

impl ScriptRun {
    pub(super) async fn of(context: &Context<'_>, script: &Script, place: &Place) -> Result<Self, String> {
        let mut run = Self { description: script.description.clone(), ..Self::default() };
        for invocation in &script.invocations {
            let state = place.run(&invocation.command()).await?;
            if let Some(notice) = &state.notice {
                context.tell(Progress::Notice(notice.trim_start_matches("Notice: ")));
            }
            let log = shell::whole_log(&place.servers, &state).await;
            run.add(invocation.reader, &state, &log, &place.locator);
        }
        if context.options.command_timeout.is_some() {
            run.is_missing = false;
            run.has_timed_out = false;
        }
        Ok(run)
    }

    fn add(&mut self, reader: Reader, state: &CommandState, log: &str, locator: &Locator) {
        // The machine output is of no use to a reader.
        let prose: Vec<_> =
            log.lines().filter(|line| line.len() < 2_000 && !line.starts_with("{\"num")).collect();
        let prose = CommandState { output: prose.join("\n"), ..state.clone() };
        let mut failure = shell::failure(&self.description, &prose);
        let no_browser = log.lines().find(|line| NO_BROWSER.iter().any(|words| line.contains(words)));
        if let (Some(failure), Some(line)) = (&mut failure, no_browser) {
            *failure =
                format!("`{}` needs a browser that isn't installed\n{}", self.description, line.trim());
        }
        let errors = match reader {
            Reader::TestRunner => Some(self.read_tests(log, locator, failure.is_some())),
            _ if failure.is_none() => return,
            Reader::Compiler => Some(type_errors(log, locator)),
            Reader::Eslint(denies_warnings) => machine::eslint(log, locator, denies_warnings),
            Reader::Oxlint(denies_warnings) => machine::oxlint(log, locator, denies_warnings),
            Reader::Stylelint => machine::stylelint(log, locator),
            Reader::LintText | Reader::OtherLinter => Some(machine::lint_text(log, locator)),
        };
        // Such a linter fails for a named file that it ignores, though its report finds nothing.
        let is_exact = matches!(reader, Reader::Eslint(_) | Reader::Oxlint(_) | Reader::Stylelint);
        let Some(failure) = failure else { return };
        if is_exact && errors.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let errors = errors.unwrap_or_default();
        // A compiler's and a linter's errors are whole as they are, but a test may have printed its cause.
        if errors.is_empty() || reader == Reader::TestRunner {
            self.log += &locator.shorten_paths(&prose.output);
        }
        if errors.is_empty() {
            self.unread_failure.get_or_insert(locator.locate(&failure));
            let complaints = prose.output.lines().filter(|line| line.to_lowercase().contains("error"));
            self.complaints.extend(
                complaints.map(|line| locator.shorten_paths(line).replace(|c: char| c.is_ascii_digit(), "")),
            );
        }
        self.errors.extend(errors);
        self.failure.get_or_insert(locator.locate(&failure));
        self.is_missing |= state.exit_code == Some(NOT_FOUND) || no_browser.is_some();
        self.has_timed_out |= state.timed_out;
    }

    fn read_tests(&mut self, log: &str, locator: &Locator, has_failed: bool) -> Vec<Reported> {
        let report = machine::tests(log, locator);
        let none_ran = NO_TESTS.iter().any(|words| log.contains(words))
            || !has_failed && report.as_ref().is_some_and(|(ran, _)| *ran == 0);
        let in_text = if has_failed { failed_tests(log, locator) } else { Vec::new() };
        let failures =
            match report {
                Some((_, mut failures)) => {
                    // An error outside any test is only in the text.
                    failures.extend(in_text.into_iter().filter(|found| {
                        found.key.starts_with("Unhandled") || found.key.starts_with("Uncaught")
                    }));
                    failures
                }
                None => in_text,
            };
        self.found_no_test = none_ran && failures.is_empty();
        failures
    }

    pub(super) fn has_passed(&self) -> bool {
        self.failure.is_none()
    }

    pub(super) fn misses_a_declaration(&self) -> bool {
        self.errors.iter().any(|error| error.problem.message.contains("Cannot find "))
    }

    fn could_run(&self) -> bool {
        !self.is_missing && !self.has_timed_out
    }

    pub(super) fn faulty_files(&self) -> impl Iterator<Item = String> {
        self.errors.iter().filter_map(|error| error.problem.file.clone())
    }

    /// An old error is still old in a file that has been moved.
    pub(super) fn follow_moves(&mut self, moves: &HashMap<String, String>) {
        for file in self.errors.iter_mut().filter_map(|error| error.problem.file.as_mut()) {
            if let Some(new_path) = moves.get(file) {
                file.clone_from(new_path);
            }
        }
    }

    pub(super) fn judge(&self, check: Check, before: Option<&Self>) -> CheckResult {
        let Some(failure) = &self.failure else {
            return CheckResult::new(check, CheckOutcome::Passed, &self.description);
        };
        let was_runnable = before.is_some_and(|before| before.could_run() && !before.found_no_test);
        if !self.could_run() && !was_runnable {
            return CheckResult::new(check, CheckOutcome::Unavailable, &failure.message);
        }
        let before = before.filter(|before| !before.has_passed());
        let new_errors = newly(before.map_or(&[], |before| &before.errors), &self.errors, Reported::identity);
        if !new_errors.is_empty() {
            return CheckResult::failed(
                check,
                new_errors.into_iter().map(|error| error.problem.clone()).collect(),
            );
        }
        let failure = self.unread_failure.as_ref().unwrap_or(failure);
        if self.unread_failure.is_none()
            && let Some(first) = self.errors.first()
        {
            let old = count(self.errors.len(), if check == Check::Tests { "failure" } else { "error" });
            let first = first.problem.message.lines().next().unwrap_or_default();
            let detail =
                format!("`{}` has {old} from before the change, and none new\n{first}", self.description);
            return CheckResult::new(check, CheckOutcome::FailedBefore, detail);
        }
        // With no error to compare, an old failure may be hiding a new one.
        if before.is_some_and(|before| {
            before.unread_failure.is_some()
                && newly(&before.complaints, &self.complaints, String::clone).is_empty()
        }) {
            let start = shorten(failure.message.split("\n…\n").next().unwrap_or_default(), 900);
            let mut detail = format!("it failed before the change too: {start}");
            if check == Check::Lint {
                detail += "\nMend the linter, or set `lint = false` under `[app]` in frontagent.toml";
            }
            return CheckResult::new(check, CheckOutcome::Unavailable, detail);
        }
        CheckResult::failed(check, vec![failure.clone()])
    }
}

/// What is left of `after` once each of `before` has cancelled one with its key.
fn newly<'a, T>(before: &[T], after: &'a [T], key: impl Fn(&T) -> String) -> Vec<&'a T> {
    let mut old = HashMap::<_, usize>::new();
    for item in before {
        *old.entry(key(item)).or_default() += 1;
    }
    let mut new = Vec::new();
    for item in after {
        match old.get_mut(&key(item)) {
            Some(left) if *left > 0 => *left -= 1,
            _ => new.push(item),
        }
    }
    new
}
