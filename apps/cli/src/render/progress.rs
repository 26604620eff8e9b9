//! A run's events as lines on stderr, above one live line that says what is under way.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use console::Style;
use frontagent_core::{ApprovalRequest, CheckOutcome, Event, Plan};
use frontagent_mcp_kit::text::count;
use indicatif::{ProgressBar, ProgressStyle};

use super::{labelled, plain};

#[derive(Default)]
pub(crate) struct Progress(Mutex<Screen>);

#[derive(Default)]
struct Screen {
    spinner: Option<ProgressBar>,
    under_way: Vec<Activity>,
    /// Lines kept back while a question waits for its answer.
    held: Option<Vec<String>>,
}

struct Activity {
    /// A step's id, or `None` for the plan.
    key: Option<String>,
    text: String,
    bytes: usize,
}

/// No step can have this id, since a header couldn't carry it.
const CHECK: &str = "\0check";

impl Progress {
    pub(crate) fn show(&self, event: &Event) {
        let mut screen = self.screen();
        screen.track(event);
        for line in lines(event) {
            screen.say(line);
        }
        screen.redraw();
    }

    pub(crate) fn hold(&self) {
        let mut screen = self.screen();
        screen.held = Some(Vec::new());
        screen.redraw();
    }

    pub(crate) fn release(&self) {
        let mut screen = self.screen();
        for line in screen.held.take().unwrap_or_default() {
            screen.say(line);
        }
        screen.redraw();
    }

    pub(crate) fn finish(&self) {
        self.screen().under_way.clear();
        self.release();
    }

    fn screen(&self) -> MutexGuard<'_, Screen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Screen {
    fn track(&mut self, event: &Event) {
        let (key, text) = match event {
            Event::ModelRequested { step_id: None, .. } => (None, Some("planning".to_owned())),
            Event::ModelReplied { step_id: None, .. } => (None, None),
            Event::StepStarted { step_id, action, target, .. } => {
                let verb =
                    if action == "create_file" || action == "apply_patch" { "writing" } else { "running" };
                (Some(step_id.clone()), Some(format!("{verb} {target}")))
            }
            Event::StepFinished { step_id, .. } => (Some(step_id.clone()), None),
            Event::CheckStarted { check, baseline, .. } => (
                Some(CHECK.to_owned()),
                Some(format!("{}{}", check.name(), if *baseline { " before the change" } else { "" })),
            ),
            Event::CheckFinished { .. } => (Some(CHECK.to_owned()), None),
            Event::ModelProgress { step_id, bytes, .. } => {
                return self
                    .under_way
                    .iter_mut()
                    .filter(|activity| activity.key == *step_id)
                    .for_each(|activity| activity.bytes = *bytes);
            }
            _ => return,
        };
        self.under_way.retain(|activity| activity.key != key);
        self.under_way.extend(text.map(|text| Activity {
            key,
            text: plain(&text).replace('\n', " "),
            bytes: 0,
        }));
    }

    fn say(&mut self, line: String) {
        let write = || drop(writeln!(std::io::stderr(), "{line}"));
        match (&mut self.held, &self.spinner) {
            (Some(held), _) => held.push(line),
            (None, Some(spinner)) => spinner.suspend(write),
            (None, None) => write(),
        }
    }

    fn redraw(&mut self) {
        if self.under_way.is_empty() || self.held.is_some() {
            return self.spinner.take().iter().for_each(ProgressBar::finish_and_clear);
        }
        let described = |Activity { text, bytes, .. }: &Activity| {
            if *bytes == 0 { text.clone() } else { format!("{text} ({bytes} bytes)") }
        };
        let message = self.under_way.iter().map(described).collect::<Vec<_>>().join(", ");
        let spinner = self.spinner.get_or_insert_with(|| {
            let look =
                ProgressStyle::with_template("{elapsed:>10.dim} {spinner:.cyan} {wide_msg}").expect("valid");
            let spinner = ProgressBar::new_spinner().with_style(look);
            spinner.enable_steady_tick(Duration::from_millis(120));
            spinner
        });
        spinner.set_message(message);
    }
}

fn lines(event: &Event) -> Vec<String> {
    let look = Style::new().for_stderr();
    let good = |label: &str, text: &str| labelled(label, &look.clone().green(), text);
    let note = |label: &str, text: &str| labelled(label, &look.clone().cyan(), text);
    let warn = |label: &str, text: &str| labelled(label, &look.clone().yellow(), text);
    let bad = |label: &str, text: &str| labelled(label, &look.clone().red(), text);
    let line = match event {
        Event::RunStarted { model: Some(model), .. } => good("Model", model),
        Event::Scanned { stack, files, .. } => {
            good("Scanned", &[&[count(*files, "file")], &stack[..]].concat().join(", "))
        }
        Event::PlanRefused { faults, .. } => warn("Replanning", &faults.join("\n")),
        Event::PlanReady { plan, .. } => good("Plan", &plan_text(plan)),
        Event::ApprovalRequested { request: ApprovalRequest::Plan { checks, .. }, .. }
            if !checks.is_empty() =>
        {
            good("Checks", &checks.join(", "))
        }
        Event::FileRefused { path, reasons, diagnostics, .. } => {
            let objections = diagnostics.iter().map(ToString::to_string).chain(reasons.iter().cloned());
            warn("Refused", &objections.fold(path.clone(), |text, objection| format!("{text}\n{objection}")))
        }
        Event::FileWritten { path, created, fixed, .. } => {
            let mended = fixed.iter().map(|fault| note("Mended", &fault.message));
            return mended.chain([good(if *created { "Created" } else { "Changed" }, path)]).collect();
        }
        Event::StepStarted { action, target, .. } if action == "run_command" => good("Running", target),
        Event::StepFinished { step_id, error: Some(_), .. } => bad("Failed", &format!("step `{step_id}`")),
        Event::CheckFinished { result, baseline, .. } => match (result.outcome, baseline) {
            (CheckOutcome::Failed, true) => note(
                "Note",
                &format!(
                    "before any change, the {} check already fails",
                    result.check.name().trim_end_matches(" check")
                ),
            ),
            (CheckOutcome::Failed, false) => {
                bad("Failed", &format!("{}\n{}", result.check.name(), result.detail))
            }
            _ => return Vec::new(),
        },
        Event::HealStarted { attempt, limit, .. } => {
            warn("Healing", &format!("attempt {attempt} of {limit}"))
        }
        Event::Notice { message, .. } => note("Note", message),
        _ => return Vec::new(),
    };
    vec![line]
}

fn plan_text(plan: &Plan) -> String {
    let mut text = plan.summary.clone();
    for (step, number) in plan.steps.iter().zip(1..) {
        let verb = match step.action.as_str() {
            "create_file" => "create",
            "apply_patch" => "change",
            "run_command" => "run",
            other => other,
        };
        let param = |key: &str| step.params.get(key).and_then(|value| value.as_str());
        let folder = param("workingDirectory").map(|folder| format!(" (in {folder})")).unwrap_or_default();
        let about =
            step.description.as_deref().or(param("codeDescription")).unwrap_or_default().replace('\n', " ");
        let about = if about.is_empty() {
            about
        } else {
            format!("\n   {}", console::truncate_str(&about, 160, "…"))
        };
        text.push_str(&format!("\n{number}. {verb} {}{folder}{about}", step.target()));
    }
    text.trim_start().to_owned()
}
