//! What each event says to a person.

use console::Style;
use frontagent_core::{ApprovalRequest, Check, CheckOutcome, Event, Exemption, Plan, Step, TaskType};
#[cfg(feature = "games")]
use frontagent_game::News;
use frontagent_text::{count, shorten};

use super::{labelled, wrapped};

/// `look` says which stream the colours are for.
pub(super) fn lines(event: &Event, look: &Style) -> Vec<String> {
    let good = |label: &str, text: &str| labelled(label, &look.clone().green(), text);
    let note = |label: &str, text: &str| labelled(label, &look.clone().cyan(), text);
    let warn = |label: &str, text: &str| labelled(label, &look.clone().yellow(), text);
    let bad = |label: &str, text: &str| labelled(label, &look.clone().red(), text);
    let line = match event {
        Event::RunStarted { model: Some(model), .. } => good("Model", model),
        Event::RunResumed { run_id, finished_steps, .. } => {
            good("Resuming", &format!("run {run_id}, after {}", count(finished_steps.len(), "finished step")))
        }
        Event::Scanned { stack, files, .. } => {
            good("Scanned", &[&[count(*files, "file")], &stack[..]].concat().join(", "))
        }
        Event::Looked { how, target, found, .. } => {
            if let Some(action) = how.strip_prefix("browser_").or(how.strip_prefix("get_")) {
                return vec![note("Browser", format!("{} {target}", action.replace('_', " ")).trim_end())];
            }
            let label = match how.as_str() {
                "read" => "Reading",
                "list" | "list_skill_files" => "Listing",
                "load_skill" => "Loading",
                "inspect_element" => "Inspecting",
                _ => "Searching",
            };
            note(label, &format!("{target}{}", if *found { "" } else { " (nothing)" }))
        }
        Event::SkillTriggered { name, phrase, .. } => good("Skill", &format!("{name}, for \"{phrase}\"")),
        Event::Retrieved { passages, .. } if !passages.is_empty() => {
            good("Knowledge", &passages.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
        }
        Event::ModelAbandoned { .. } => warn("Retrying", "that reply broke off"),
        Event::Compacted { messages, .. } => {
            note("Compacted", &format!("{} into notes, to make room", count(*messages, "message")))
        }
        Event::ToolCalled { tool, arguments, .. } => {
            good("Calling", &shorten(&format!("{tool} {arguments}"), 200))
        }
        Event::TeamFormed { roles, .. } => good("Team", &roles.join(", then ")),
        Event::RoleStarted { role, rounds: 1, .. } => good("Role", role),
        Event::RoleStarted { role, round, rounds, .. } => {
            good("Role", &format!("{role}, round {round} of {rounds}"))
        }
        Event::RoleFinished { text, tests, acceptance, .. } => {
            let mut steps = Plan::default();
            steps.acceptance = acceptance.clone();
            let parts = [
                ("Hands on", wrapped(text)),
                ("Locked", tests.join("\n")),
                ("Acceptance", steps.acceptance_in_words().join("\n")),
            ];
            return parts
                .iter()
                .filter(|(_, text)| !text.is_empty())
                .map(|(label, text)| good(label, text))
                .collect();
        }
        Event::FileProposed { path, diff, .. } => super::diff(path, diff),
        Event::PlanRefused { faults, .. } => warn("Replanning", &faults.join("\n")),
        Event::PlanReady { plan, .. } => {
            return plan_parts(plan).iter().map(|(label, text)| good(label, text)).collect();
        }
        Event::ApprovalRequested { request: ApprovalRequest::Plan { checks, .. }, .. }
            if !checks.is_empty() =>
        {
            good("Checks", &checks.join(", "))
        }
        Event::FileRefused { path, reasons, diagnostics, .. } => {
            let mut lines = vec![path.clone()];
            lines.extend(diagnostics.iter().map(ToString::to_string));
            lines.extend_from_slice(reasons);
            warn("Refused", &lines.join("\n"))
        }
        Event::FileWritten { step_id, .. } if step_id.starts_with("template:") => return Vec::new(),
        Event::FileWritten { path, created, fixed, .. } => {
            let mended = fixed.iter().map(|fault| note("Mended", &fault.message));
            return mended.chain([good(if *created { "Created" } else { "Changed" }, path)]).collect();
        }
        Event::ProjectStarted { template, files, .. } => {
            good("Started", &format!("a {template} project of {}", count(files.len(), "file")))
        }
        Event::CommandStarted { step_id: Some(id), .. } if id == Event::BACKGROUND_STEP => return Vec::new(),
        Event::CommandStarted { command, step_id: Some(_), .. } => match command.split_once(' ') {
            Some(("move_file", path)) => good("Moving", path),
            Some(("delete_file", path)) => good("Deleting", path),
            _ if command.starts_with("mcp__") => return Vec::new(),
            _ => good("Running", command),
        },
        Event::StepFinished { step_id, error: Some(error), .. } if step_id.starts_with("call:") => {
            if [" as the gate refused it", " was declined", " needs approval: "]
                .iter()
                .any(|shown| error.contains(shown))
            {
                return Vec::new();
            }
            warn("Failed", &shorten(error, 800))
        }
        Event::StepFinished { step_id, error: Some(error), .. } => {
            // The gate's objections have just been shown.
            let why = if error.contains("as the gate refused it") { "" } else { error };
            bad("Failed", format!("step `{step_id}`\n{why}").trim_end())
        }
        Event::CheckFinished { result, baseline, .. } => match (result.outcome, baseline) {
            (CheckOutcome::Failed, true) if result.check == Check::TeamTests => {
                note("Failing", "the team's tests, before any code is written")
            }
            (CheckOutcome::Failed, true) => {
                let cause = result.detail.lines().next().unwrap_or_default();
                note(
                    "Old failure",
                    &format!("{}: {}", result.check.name(), console::truncate_str(cause, 200, "…")),
                )
            }
            (CheckOutcome::Failed, false) => {
                bad("Failed", &format!("{}\n{}", result.check.name(), brief(&result.detail)))
            }
            _ => return Vec::new(),
        },
        Event::HealStarted { attempt, limit, .. } => {
            warn("Healing", &format!("attempt {attempt} of {limit}"))
        }
        Event::HealFinished { error: Some(error), .. } => {
            warn("Not healed", error.lines().next().unwrap_or_default().trim_end_matches(':'))
        }
        Event::Committed { branch, commit, .. } => {
            good("Committed", &format!("{} on {branch}", commit.get(..7).unwrap_or(commit)))
        }
        Event::PullRequestReady { url, updated, .. } => {
            good(if *updated { "Updated" } else { "Opened" }, url)
        }
        #[cfg(feature = "games")]
        Event::Game { .. } => {
            return News::of(event).and_then(|news| super::game::line(&news, look)).into_iter().collect();
        }
        Event::Notice { message, .. } => note("Note", message),
        _ => return Vec::new(),
    };
    vec![line]
}

/// The outline of a page is for the model. A person has the screenshot.
pub(crate) fn brief(detail: &str) -> &str {
    detail.split(" The page shows:\n").next().unwrap_or(detail)
}

/// What it does, and what it is for.
pub(crate) fn step_in_words(step: &Step) -> (String, String) {
    let about =
        step.description.as_deref().or(step.text("codeDescription")).unwrap_or_default().replace('\n', " ");
    let verb = match step.action.as_str() {
        "git_commit" | "git_push" | "open_pull_request" if !about.is_empty() => {
            return (about, String::new());
        }
        tool if tool.starts_with("mcp__") => {
            return (format!("call {tool} {}", serde_json::Value::Object(step.params.clone())), about);
        }
        "create_file" => "create",
        "apply_patch" => "change",
        "move_file" => "move",
        "delete_file" => "delete",
        "run_command" => "run",
        other => other,
    };
    let folder = step.text("workingDirectory").map(|folder| format!(" (in {folder})"));
    let place = step.text("to").map(|to| format!(" to {to}")).or(folder).unwrap_or_default();
    (format!("{verb} {}{place}", step.target()), about)
}

/// Each is a label and its text.
fn plan_parts(plan: &Plan) -> Vec<(&'static str, String)> {
    let kind = match plan.task_type {
        Some(TaskType::Refactor) => "a refactor, so every page must look the same",
        Some(TaskType::Debug) => "a bug fix, so no test may be removed",
        Some(TaskType::Test) => "work on tests, so they may be changed",
        _ => "",
    };
    let mut exemptions = Vec::new();
    for exemption in &plan.allow {
        exemptions.push(match exemption {
            Exemption::SkippedTests => "skipping tests",
            _ => "comments that silence a checker",
        });
    }
    let to_mend: Vec<_> = plan.must_pass.iter().flatten().map(|check| check.name()).collect();
    let mut parts = vec![
        ("Plan", plan_text(plan)),
        ("Task", kind.to_owned()),
        ("Allows", exemptions.join(", ")),
        ("Must pass", to_mend.join(", ")),
        ("Acceptance", plan.acceptance_in_words().join("\n")),
    ];
    parts.retain(|(_, text)| !text.is_empty());
    parts
}

fn plan_text(plan: &Plan) -> String {
    let mut text = plan.summary.clone();
    plan.template
        .iter()
        .for_each(|template| text.push_str(&format!("\nin a new project, from the {template} template")));
    let mut last_about = String::new();
    for (step, number) in plan.steps.iter().zip(1..) {
        let (what, about) = step_in_words(step);
        text.push_str(&format!("\n{number}. {what}"));
        if !about.is_empty() && about != last_about {
            text.push_str(&format!("\n   {about}"));
        }
        last_about = about;
    }
    text.trim_start().to_owned()
}
