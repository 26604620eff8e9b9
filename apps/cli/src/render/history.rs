//! Past runs, as a list and one by one.

use console::{Style, style};
use frontagent_core::{Event, RunHistory, RunState, Status};
use frontagent_text::count;

use super::{labelled, narration, plain, report};

pub(crate) fn state_name(state: RunState) -> &'static str {
    match state {
        RunState::Running => "running",
        RunState::Undone => "undone",
        RunState::Finished(Status::Succeeded) => "succeeded",
        RunState::Finished(Status::Unverified) => "unverified",
        RunState::Finished(Status::Cancelled) => "cancelled",
        RunState::Finished(_) => "failed",
        _ => "interrupted",
    }
}

fn look_of(state: RunState) -> Style {
    match state {
        RunState::Finished(Status::Succeeded) => Style::new().green(),
        RunState::Finished(Status::Failed) => Style::new().red(),
        RunState::Undone => Style::new().dim(),
        _ => Style::new().yellow(),
    }
}

/// In the user's own time zone.
pub(super) fn local_time(started: &str) -> String {
    let time =
        started.parse::<jiff::Timestamp>().map(|time| time.to_zoned_datetime(jiff::tz::TimeZone::system()));
    time.map(|time| time.strftime("%Y-%m-%d %H:%M").to_string()).unwrap_or_default()
}

pub(crate) fn run_list(runs: &[RunHistory]) -> String {
    let line = |run: &RunHistory| {
        let files =
            run.report.as_ref().map(|report| count(report.changed_files.len(), "file")).unwrap_or_default();
        let task = plain(&run.task).replace(['\n', '\t'], " ");
        let state = look_of(run.state).apply_to(format!("{:<11}", state_name(run.state)));
        format!(
            "{}  {state}  {files:>8}  {}",
            style(plain(&run.run_id)).dim(),
            console::truncate_str(&task, 52, "…")
        )
    };
    if runs.is_empty() {
        "This project has no run yet.".to_owned()
    } else {
        runs.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

pub(crate) fn run_story(run: &RunHistory) -> String {
    let green = Style::new().green();
    let mut lines = vec![
        labelled("Run", &green, &format!("{}, {}", run.run_id, local_time(&run.started))),
        labelled("Task", &green, &run.task),
    ];
    let told = run.events.iter().filter(|event| !matches!(event, Event::Scanned { .. }));
    lines.extend(told.flat_map(|event| narration::lines(event, &Style::new())));
    lines.extend(run.report.iter().map(report));
    let error = run
        .report
        .as_ref()
        .and_then(|report| report.error.clone())
        .filter(|_| run.state == RunState::Finished(Status::Failed));
    let next = match run.state {
        RunState::Finished(Status::Succeeded) | RunState::Undone | RunState::Running => None,
        _ if run.is_chat => None,
        _ => Some(format!("`frontagent resume {}` goes on", run.run_id)),
    };
    let ending = [Some(state_name(run.state).to_owned()), error, next]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n");
    lines.push(labelled("Status", &look_of(run.state), &ending));
    lines.join("\n")
}
