//! What outlives a run: a small Markdown file that the user can read and edit.

use frontagent_mcp_kit::platform::replace_file;
use frontagent_text::shorten;
use frontagent_workspace::{LESSONS_FILE, Lessons};

use crate::context::Context;
use crate::limits::{LESSON_MEMORY_RUNS, MAX_LEARNT_FIXES};
use crate::log::{RunLog, runs};
use crate::verify::Verification;
use crate::{Check, CheckOutcome, Error, Problem};

const HEADER: &str = "<!-- Lessons, version 1.
Each run reads this file, and adds what it learns. Edit it as you like.
To choose a check's command, write a line such as: - build: `npm run build:web`
The checks are install, types, build, tests and dev. -->";
const FIX: &str = "- Fixed more than once: ";

/// Call it after a run has passed. The user's own lines stay as they are.
pub(crate) fn keep(context: &Context, verification: &Verification) -> Result<(), Error> {
    let old = match Lessons::read_file(&context.project().root) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => format!("{HEADER}\n\n"),
        Err(error) => return context.log.notice(format!("can't read {LESSONS_FILE}: {error}")),
        Ok(text) => text,
    };
    let mut lines: Vec<_> = old.lines().map(str::to_owned).collect();
    let mut put = |start: String, rest: &str| {
        let line =
            context.secrets().hide(&format!("{start}{rest}")).replace('\n', " ").replace("<!--", "<!- -");
        match lines.iter_mut().find(|old| old.starts_with(&start)) {
            Some(old) => *old = line,
            None => lines.push(line),
        }
    };
    let scan = context.workspace.scan();
    for (check, command) in
        [(Check::Types, scan.type_check), (Check::Build, scan.build), (Check::Tests, scan.test)]
    {
        let passed = verification
            .results
            .iter()
            .any(|result| result.check == check && result.outcome == CheckOutcome::Passed);
        if passed && let Some(command) = command {
            put(format!("- What passes the {}: ", check.name()), &format!("`{command}`"));
        }
    }
    for (failure, fix) in recurring_fixes(context) {
        put(format!("{FIX}{failure} → "), &fix);
    }
    let mut surplus =
        lines.iter().filter(|line| line.starts_with(FIX)).count().saturating_sub(MAX_LEARNT_FIXES);
    lines
        .retain(|line| !line.starts_with(FIX) || surplus.checked_sub(1).map(|left| surplus = left).is_none());
    if lines.iter().map(String::as_str).eq(old.lines()) {
        return Ok(());
    }
    let ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
    replace_file(&context.project().root.join(LESSONS_FILE), (lines.join(ending) + ending).as_bytes(), 0o666)
        .or_else(|error| context.log.notice(format!("can't write {LESSONS_FILE}: {error}")))
}

/// What this run healed that an earlier one had to heal too, each with the fix that held.
fn recurring_fixes(context: &Context) -> Vec<(String, String)> {
    let attempts = context.log.progress().attempts.clone();
    if attempts.is_empty() {
        return Vec::new();
    }
    let mut earlier = Vec::new();
    let others = runs(&context.host).unwrap_or_default().into_iter().filter(|id| id != context.log.run_id());
    for log in others.take(LESSON_MEMORY_RUNS).filter_map(|id| RunLog::reopen(&context.host, &id).ok()) {
        earlier.extend(log.progress().attempts.iter().flat_map(|attempt| &attempt.problems).map(gist));
    }
    let mut fixes = Vec::new();
    for attempt in attempts.iter().filter(|attempt| !attempt.summary.is_empty()) {
        if let Some(failure) = attempt.problems.iter().map(gist).find(|failure| earlier.contains(failure)) {
            fixes.push((failure, shorten(&attempt.summary, 200)));
        }
    }
    fixes
}

/// What is the same wherever the problem comes up.
fn gist(problem: &Problem) -> String {
    let first = problem.message.lines().next().unwrap_or_default();
    let unplaced = problem.file.as_ref().and_then(|file| first.strip_prefix(file.as_str()));
    let words = unplaced
        .map_or(first, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || "(),:- ".contains(c)));
    shorten(words.split(" (in ").next().unwrap_or(words), 200)
}
