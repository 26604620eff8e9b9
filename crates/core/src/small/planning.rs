//! Asking a small model for a plan, or for the plan of a fix.

use frontagent_llm::{AskError, Message, Request, ask_for};
use serde_json::{Value, json};

use super::basics::{Basics, examples, project_budget, spelled_out};
use super::schema::Choices;
use crate::context::Context;
use crate::failure::HealBrief;
use crate::limits::MAX_PLAN_ATTEMPTS;
use crate::lint::{Origin, Work, is_component_file};
use crate::prompt::ranking::{self, RankedFile};
use crate::submission::{self, Submission, Verdict, no_plan};
use crate::{Check, Error};

pub(super) async fn plan(basics: &Basics, is_to_fix_tests: bool) -> Result<Box<Submission>, Error> {
    let context = &*basics.context;
    let files = candidates(context, &context.options.task, &context.options.files);
    let named = named(&files);
    let listed = listed(context, &files);
    let spelled = spelled_out(context);
    // A task that gives paths says where the change belongs.
    let is_placed = !spelled.existing.is_empty() && !named.is_empty();
    let patchable = if is_placed { named.clone() } else { listed.clone() };
    let choices = Choices {
        may_create: !(is_placed && spelled.new.is_empty()),
        // It would edit those paths with `sed`. A package that they turn out to need is installed by a heal.
        may_install: !is_placed
            && spelled.new.is_empty()
            && context.project().protection("package.json").is_none(),
        // Left free, it has a new file imported all over the project.
        importers: if spelled.new.is_empty() { patchable.clone() } else { named.clone() },
        creatable: spelled.new,
        patchable,
    };
    let order = order(&listed, &format!("Task: {}", task_for_json(context)), &named);
    let mut submission = ask(basics, "plan", order, &choices, Origin::Model).await?;
    if is_to_fix_tests {
        submission.plan.plan.must_pass = Some(vec![Check::Tests]);
    }
    Ok(submission)
}

pub(super) async fn fix(basics: &Basics, brief: &HealBrief) -> Result<Box<Submission>, Error> {
    let context = &*basics.context;
    let failure = brief.attempt.failure();
    let files = candidates(context, &failure, &brief.suspects());
    let named = named(&files);
    let listed = listed(context, &files);
    let mut unwritten: Vec<_> =
        brief.attempt.problems.iter().filter_map(|problem| problem.file.as_deref()).collect();
    unwritten.retain(|path| brief.is_still_to_write(path) && !context.project().root.join(path).exists());
    // Given a choice, it mends the wrong file.
    let first_blamed = named.iter().filter_map(|path| Some((failure.find(path)?, *path))).min();
    let patchable = match first_blamed {
        _ if !unwritten.is_empty() => Vec::new(),
        _ if named.is_empty() => listed.clone(),
        Some((_, path)) if brief.warning.is_none() => vec![path],
        _ => named.clone(),
    };
    let choices = Choices {
        may_create: false,
        may_install: context.project().protection("package.json").is_none(),
        importers: if spelled_out(context).new.is_empty() { patchable.clone() } else { named.clone() },
        creatable: unwritten,
        patchable,
    };
    let changed = brief.changed.join(", ");
    let mut task = format!(
        "This was done: {}\nIt changed: {changed}\n\nTask: Fix this failure.\n{failure}",
        task_for_json(context)
    );
    if let Some(warning) = brief.warning {
        task += &format!("\n{warning}");
    }
    let mut submission =
        ask(basics, "heal", order(&listed, &task, &named), &choices, Origin::Heal(brief)).await?;

    // It has no way to say that its command takes the place of one that failed.
    if submission.plan.work.iter().any(|work| matches!(work, Work::Command { .. })) {
        let progress = context.log.progress();
        let commands =
            progress.plan.iter().flat_map(|plan| &plan.steps).filter(|step| step.action == "run_command");
        submission.replaces = commands.map(|step| step.id().to_owned()).collect();
    }
    Ok(submission)
}

async fn ask(
    basics: &Basics,
    purpose: &'static str,
    order: String,
    choices: &Choices<'_>,
    origin: Origin<'_>,
) -> Result<Box<Submission>, Error> {
    let context = &*basics.context;
    let mut messages = vec![Message::System(include_str!("planner.md").trim_end().to_owned())];
    messages.extend(examples(include_str!("examples.md")));
    // Else each new file would get an importer, as in the first example.
    let spelled = spelled_out(context);
    if spelled.existing.is_empty() && !spelled.new.is_empty() {
        messages.extend(examples(include_str!("example-alone.md")));
    }
    messages.push(Message::from_user(order, basics.images.clone()));
    let request = Request { purpose, messages, schema: Some(choices.schema()), ..Request::default() };
    let accept = |json: Value| async move {
        match submission::judge(context, with_plain_exports(json), origin, &[]).await {
            Ok(Verdict::Accepted(submission)) => Ok(Ok(submission)),
            Ok(Verdict::Refused(faults)) => Err(faults.join("; ")),
            // No other plan would fare better.
            Err(error) => Ok(Err(error)),
        }
    };
    match ask_for(context.model()?, request, MAX_PLAN_ATTEMPTS, accept).await {
        Ok(outcome) => outcome,
        Err(AskError::Model(error)) => Err(error.into()),
        Err(AskError::Unusable(faults)) => Err(no_plan(&faults)),
    }
}

/// It lists the props of a Vue or Svelte component among its exports.
fn with_plain_exports(mut plan: Value) -> Value {
    for step in plan.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten() {
        let is_component = step["params"]["path"].as_str().is_some_and(is_component_file);
        if is_component && step["params"]["exports"][0].is_string() {
            step["params"]["exports"] = json!(["default"]);
        }
    }
    plan
}

fn candidates(context: &Context, words: &str, given: &[String]) -> Vec<RankedFile> {
    let mut files = ranking::rank(context, words, given);
    files.retain(|file| !file.is_asset && context.project().protection(&file.path).is_none());
    files
}

fn named(files: &[RankedFile]) -> Vec<&str> {
    files.iter().filter(|file| file.is_named).map(|file| file.path.as_str()).take(12).collect()
}

fn listed<'a>(context: &Context, files: &'a [RankedFile]) -> Vec<&'a str> {
    let mut paths = project_budget(context).admit_lines(files.iter().map(|file| file.path.as_str()));
    paths.sort_unstable();
    paths
}

/// It copies a quotation mark unescaped, which ends the JSON string.
fn task_for_json(context: &Context) -> String {
    context.options.task.replace('"', "'")
}

fn order(listed: &[&str], task: &str, named: &[&str]) -> String {
    let mut text = format!("Files:\n{}\n\n{task}", listed.join("\n"));
    if !named.is_empty() {
        text += &format!("\nIt names: {}", named.join(", "));
    }
    text
}
