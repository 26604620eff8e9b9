//! The project's type check, build and tests.

use frontagent_mcp_kit::shell::{CommandState, ReadOutput, RunCommand};
use frontagent_mcp_kit::text::{count, shorten};
use serde::{Deserialize, Serialize};

use super::output::{Reported, failed_tests, located, type_errors};
use super::{Baseline, newly};
use crate::session::{DiskTurn, Session};
use crate::{Check, CheckOutcome, CheckResult, Error, Problem, TaskType, command};

/// What a shell exits with when the program isn't there.
const NOT_FOUND: i32 = 127;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ScriptRun {
    command: String,
    failure: Option<Problem>,
    could_run: bool,
    found_no_test: bool,
    /// Each type error or failed test.
    pub(super) errors: Vec<Reported>,
    /// The other lines that speak of an error, without their numbers.
    complaints: Vec<String>,
}

impl Session {
    pub(super) async fn script_check(
        &self,
        turn: &DiskTurn<'_>,
        check: Check,
        baseline: &Baseline,
    ) -> Result<CheckResult, Error> {
        let scan = self.scan();
        let is_needed = check == Check::Tests && self.task.kind == TaskType::Test;
        let absent = |why| {
            Ok(CheckResult::new(
                check,
                if is_needed { CheckOutcome::Unavailable } else { CheckOutcome::Skipped },
                why,
            ))
        };
        let Some(script) = scan.script(check) else {
            return absent(match check {
                Check::Types => "the project has none",
                Check::Build => "package.json has no build script",
                _ => "package.json has no test script",
            });
        };
        let before = baseline.scripts.get(&check);
        let bundle =
            scan.bundle.as_deref().filter(|bundle| before.is_some_and(|before| before.command == *bundle));
        let run = self.run_script(turn, check, bundle.unwrap_or(script)).await?;
        if check == Check::Tests
            && run.found_no_test
            && run.errors.is_empty()
            && before.is_none_or(|before| before.found_no_test)
        {
            return absent("the project has no tests yet");
        }
        let is_any_fixed = before.is_some_and(|before| !newly(&run.errors, &before.errors, key).is_empty());
        Ok(run.judge(check, before.filter(|_| is_any_fixed || !self.task.is_to_fix(check))))
    }

    pub(super) async fn run_script(
        &self,
        turn: &DiskTurn<'_>,
        check: Check,
        command: &str,
    ) -> Result<ScriptRun, Error> {
        let state = self.run_check_command(turn, command).await?;
        let root = &self.project.root;
        let failure = command::failure(command, &state).map(|failure| located(&failure, root));
        // A venue's tools are known to be there, and to be quick enough.
        let could_run = state.exit_code != Some(NOT_FOUND) && !state.timed_out || self.host.venue.is_some();
        let found_no_test = ["No test files found", "No tests found", "# tests 0\n", "ℹ tests 0\n"]
            .iter()
            .any(|words| state.output.contains(words));
        let log = if failure.is_some() { self.whole_log(state).await? } else { String::new() };
        let errors = match check {
            Check::Tests => failed_tests(&log, root),
            _ => type_errors(&log, root),
        };
        let complaints =
            log.lines().filter(|line| errors.is_empty() && line.to_lowercase().contains("error"));
        let complaints = complaints.map(|line| line.replace(|c: char| c.is_ascii_digit(), "")).collect();
        Ok(ScriptRun { command: command.to_owned(), failure, could_run, found_no_test, errors, complaints })
    }

    /// A command that the project itself names. A build may well touch a protected file; that is undone, not held against it.
    pub(crate) async fn run_check_command(
        &self,
        turn: &DiskTurn<'_>,
        command: &str,
    ) -> Result<CommandState, Error> {
        self.approve_checks(&[command]).await?;
        let ran = self
            .run_command(turn, None, RunCommand { command: command.to_owned(), ..RunCommand::default() })
            .await?;
        self.mention_revert(command, ran.reverted)?;
        Ok(ran.state)
    }

    pub(super) fn mention_revert(&self, command: &str, reverted: Option<Error>) -> Result<(), Error> {
        reverted.map_or(Ok(()), |why| self.notice(format!("what `{command}` wrote was undone: {why}")))
    }

    /// A new error may stand anywhere among thousands of old ones.
    async fn whole_log(&self, state: CommandState) -> Result<String, Error> {
        if state.next_offset.is_none() {
            return Ok(state.output);
        }
        let (mut log, mut offset) = (String::new(), Some(0));
        while offset.is_some() {
            let page = self
                .servers
                .call(ReadOutput { id: state.id.clone(), offset, ..ReadOutput::default() })
                .await?
                .typed;
            log.push_str(&page.output);
            offset = page.next_offset;
        }
        Ok(log)
    }
}

impl ScriptRun {
    pub(super) fn judge(&self, check: Check, before: Option<&Self>) -> CheckResult {
        let Some(failure) = &self.failure else {
            return CheckResult::new(check, CheckOutcome::Passed, &self.command);
        };
        if !self.could_run && before.is_none_or(|before| !before.could_run) {
            return CheckResult::new(check, CheckOutcome::Unavailable, &failure.message);
        }
        let before = before.filter(|before| before.failure.is_some());
        let new_errors = newly(before.map_or(&[], |before| &before.errors), &self.errors, key);
        match before {
            _ if !new_errors.is_empty() => CheckResult::failed(
                check,
                new_errors.into_iter().map(|error| error.problem.clone()).collect(),
            ),
            Some(_) if !self.errors.is_empty() => {
                let old = count(self.errors.len(), if check == Check::Tests { "failure" } else { "error" });
                let first = self.errors[0].problem.message.lines().next().unwrap_or_default();
                CheckResult::new(
                    check,
                    CheckOutcome::FailedBefore,
                    format!("`{}` has {old} from before the run, and none new\n{first}", self.command),
                )
            }
            Some(before)
                if before.errors.is_empty()
                    && newly(&before.complaints, &self.complaints, String::clone).is_empty() =>
            {
                // With no error to compare, an old failure may be hiding a new one.
                CheckResult::new(
                    check,
                    CheckOutcome::Unavailable,
                    format!(
                        "it failed before the run too: {}",
                        shorten(failure.message.split("\n…\n").next().unwrap_or_default(), 900)
                    ),
                )
            }
            _ => CheckResult::failed(check, vec![failure.clone()]),
        }
    }
}

fn key(error: &Reported) -> String {
    format!("{} {}", error.problem.file.as_deref().unwrap_or_default(), error.key)
}
