//! A plan as a model hands it in. It is linted at once, so that its faults can go back.

use serde_json::Value;

use crate::context::Context;
use crate::lint::{self, Fault, LintedPlan, Origin, features};
use crate::plan::with_usual_keys;
use crate::{Delivery, Error, Event, Plan, Task, TaskType};

/// A plan that can run, with what the model said beside it.
pub(crate) struct Submission {
    pub(crate) plan: LintedPlan,
    pub(crate) delivery: Delivery,
    /// The failed steps that a heal makes needless.
    pub(crate) replaces: Vec<String>,
}

pub(crate) enum Verdict {
    Accepted(Box<Submission>),
    /// The model may mend these faults.
    Refused(Vec<String>),
}

/// `features` are the titles of those that its acceptance steps must try.
pub(crate) async fn judge(
    context: &Context,
    json: Value,
    origin: Origin<'_>,
    features: &[String],
) -> Result<Verdict, Error> {
    let verdict = lint_json(context, with_lists(with_usual_keys(json)), origin, features).await?;
    if let Verdict::Refused(faults) = &verdict {
        context.log.emit(Event::PlanRefused { faults: faults.clone() })?;
    }
    Ok(verdict)
}

/// A model may send a list as the text of its JSON, or its only item without the list.
fn with_lists(mut plan: Value) -> Value {
    for key in ["steps", "acceptance"] {
        let Some(list) = plan.get_mut(key) else { continue };
        if let Some(Ok(parsed)) = list.as_str().map(serde_json::from_str) {
            *list = with_usual_keys(parsed);
        }
        if list.is_object() {
            *list = Value::Array(vec![list.take()]);
        }
    }
    // A provider that holds a call to its schema sends a null for each field that is left out.
    if let Some(fields) = plan.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    plan
}

async fn lint_json(
    context: &Context,
    json: Value,
    origin: Origin<'_>,
    features: &[String],
) -> Result<Verdict, Error> {
    let delivery = serde_json::from_value(json["repository"].clone()).unwrap_or_default();
    let replaces = serde_json::from_value(json["replaces"].clone()).unwrap_or_default();
    let mut plan: Plan = match serde_path_to_error::deserialize(json) {
        Ok(plan) => plan,
        Err(error) => return Ok(Verdict::Refused(vec![format!("that is not a plan: {error}")])),
    };
    plan.template = None;
    plan.task_type = context.options.task_type.or(plan.task_type);
    if plan.task_type == Some(TaskType::Query) {
        return Ok(Verdict::Refused(vec!["a question has no plan; answer it in plain words".to_owned()]));
    }
    if let Origin::Heal(brief) = origin {
        let is_empty = plan.steps.is_empty() && plan.acceptance.is_empty();
        if is_empty && !brief.is_outdated_by(&context.workspace.changes().await?.diffs) {
            return match plan.summary.as_str() {
                "" => Ok(Verdict::Refused(vec!["the plan has 0 steps".to_owned()])),
                summary => Err(nothing_to_fix(summary)),
            };
        }
        // Only the plan that the user approved has a say in these.
        plan = Plan { task_type: None, must_pass: None, allow: Vec::new(), ..plan };
    }

    let mut faults = Vec::new();
    match lint::lint(context, plan, origin) {
        Ok(plan) => {
            faults = lint::invented_by(context, &plan).await?;
            faults.extend(features::untried(features, &context.options.earlier_steps, &plan.acceptance));
            if faults.is_empty() {
                return Ok(Verdict::Accepted(Box::new(Submission { plan, delivery, replaces })));
            }
        }
        Err(found) => {
            for fault in found {
                match fault {
                    Fault::ForPlanner(text) => faults.push(text),
                    Fault::ForUser(text) => return Err(Error::Stopped(text)),
                }
            }
        }
    }
    Ok(Verdict::Refused(faults))
}

/// Returns the task as the model has read it.
pub(crate) fn task_of(context: &Context, submission: &Submission) -> Task {
    let mut task = context.options.as_task();
    task.kind = submission.plan.plan.task_type.unwrap_or(task.kind);
    if !context.options.is_task_quoted {
        task.delivery = task.delivery.max(submission.delivery);
    }
    task
}

pub(crate) fn nothing_to_fix(words: &str) -> Error {
    Error::Stopped(format!("the model sees nothing to fix in the code: {}", words.trim()))
}

pub(crate) fn no_plan(faults: &str) -> Error {
    Error::Failed(format!("the model gave no plan that can run: {faults}"))
}
