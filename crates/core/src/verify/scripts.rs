//! The project's type check and build.

use frontagent_mcp_kit::shell::ReadOutput;
use frontagent_mcp_kit::text::{count, shorten};

use super::newly;
use crate::limits::MAX_FAILURE_BYTES;
use crate::session::{DiskTurn, Session};
use crate::{Check, CheckOutcome, CheckResult, Error, command};

/// What a shell exits with when the program isn't there.
const NOT_FOUND: i32 = 127;

pub(super) struct ScriptRun {
    command: String,
    failure: Option<String>,
    could_run: bool,
    /// Each compiler error with the lines that explain it.
    type_errors: Vec<String>,
    /// The other lines that speak of an error.
    complaints: Vec<String>,
}

impl Session {
    pub(super) async fn run_script(&self, turn: &DiskTurn<'_>, command: &str) -> Result<ScriptRun, Error> {
        let state = self.run_tool_command(turn, command).await?;
        let failure = command::failure(command, &state);
        let mut log = state.output;
        if failure.is_some() && state.next_offset.is_some() {
            // A new error may stand anywhere among thousands of old ones.
            let mut offset = Some(0);
            log.clear();
            while offset.is_some() {
                let page = self
                    .servers
                    .call(ReadOutput { id: state.id.clone(), offset, ..ReadOutput::default() })
                    .await?
                    .typed;
                log.push_str(&page.output);
                offset = page.next_offset;
            }
        }
        let (type_errors, complaints) = errors_in(&log);
        let could_run = state.exit_code != Some(NOT_FOUND) && !state.timed_out;
        Ok(ScriptRun { command: command.to_owned(), failure, could_run, type_errors, complaints })
    }
}

impl ScriptRun {
    pub(super) fn judge(&self, check: Check, before: Option<&Self>) -> CheckResult {
        let Some(failure) = &self.failure else {
            return CheckResult::new(check, CheckOutcome::Passed, &self.command);
        };
        if !self.could_run && before.is_none_or(|before| !before.could_run) {
            return CheckResult::new(check, CheckOutcome::Unavailable, failure);
        }
        let before = before.filter(|before| before.failure.is_some());
        let new_type_errors =
            newly(before.map_or(&[], |before| &before.type_errors), &self.type_errors, |error| {
                without_position(error)
            });
        if !new_type_errors.is_empty() {
            let lines: Vec<_> = new_type_errors.into_iter().cloned().collect();
            return CheckResult::new(
                check,
                CheckOutcome::Failed,
                shorten(&lines.join("\n"), MAX_FAILURE_BYTES),
            );
        }
        let without_numbers = |line: &String| line.replace(|c: char| c.is_ascii_digit(), "");
        match before {
            Some(_) if !self.type_errors.is_empty() => {
                let old = count(self.type_errors.len(), "error");
                CheckResult::new(
                    check,
                    CheckOutcome::FailedBefore,
                    format!("`{}` has {old} from before the run, and none new", self.command),
                )
            }
            Some(before) if newly(&before.complaints, &self.complaints, without_numbers).is_empty() => {
                // With no error to compare, an old failure may be hiding a new one.
                CheckResult::new(
                    check,
                    CheckOutcome::Unavailable,
                    format!("it failed before the run too: {failure}"),
                )
            }
            _ => CheckResult::new(check, CheckOutcome::Failed, failure),
        }
    }
}

fn errors_in(log: &str) -> (Vec<String>, Vec<String>) {
    let (mut type_errors, mut complaints, mut continues) = (Vec::<String>::new(), Vec::new(), false);
    for line in log.lines() {
        continues = line.contains("error TS") || continues && line.starts_with("  ");
        match type_errors.last_mut() {
            _ if line.contains("error TS") => type_errors.push(line.to_owned()),
            Some(error) if continues => error.extend(["\n", line]),
            _ if line.to_lowercase().contains("error") => complaints.push(line.to_owned()),
            _ => {}
        }
    }
    (type_errors, complaints)
}

/// An old error is still old when an edit has moved it down the file.
fn without_position(error: &str) -> String {
    let (place, message) =
        error.lines().next().and_then(|line| line.split_once("error TS")).unwrap_or_default();
    format!("{} {message}", place.trim_end_matches(|c: char| c.is_ascii_digit() || "(),:- ".contains(c)))
}
