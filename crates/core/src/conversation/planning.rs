//! Exploring, which ends in a plan or an answer.

use frontagent_agent::{Stop, ToolError};
use frontagent_llm::{Message, structured};
use serde_json::Value;

use super::transcript::Transcript;
use crate::coder::Response;
use crate::context::Context;
use crate::limits::MAX_PLAN_ATTEMPTS;
use crate::submission::no_plan;
use crate::tools::{Access, Toolbox, submit};
use crate::{Delivery, Error, TaskType, answer};

pub(super) async fn plan(transcript: &mut Transcript) -> Result<Response, Error> {
    let context = transcript.context.clone();
    let given_type = context.options.task_type;
    let is_question = given_type == Some(TaskType::Query);
    let toolbox = transcript.toolbox(if is_question { "answer" } else { "plan" }, Access::Explore);
    let mut refused_answers = 0;
    loop {
        let words = match transcript.converse(&toolbox).await? {
            Stop::Stuck(how) => return Err(Error::Failed(format!("the model was stopped: {how}"))),
            Stop::Answered(text) if is_question => Some(text),
            Stop::Answered(text) => words_unless_plan(transcript, &toolbox, text).await?,
            Stop::Ended | Stop::Blocked(_) => None,
        };
        if let Some(submission) = toolbox.gathered().submission.take() {
            return Ok(Response::Plan(submission));
        }
        ensure_attempts_left(&toolbox)?;
        let Some(words) = words else { continue };

        let is_change = !is_question && shows_a_change(&context, &toolbox);
        let fault = match answer::check(&context, &words) {
            _ if is_change => "the task is a change, so call submit_plan".to_owned(),
            Ok(answer) => return Ok(Response::Answer(answer)),
            Err(fault) if is_question => fault,
            Err(fault) => format!("{fault}. If the task asks for a change, call submit_plan instead"),
        };
        refused_answers += 1;
        if refused_answers == MAX_PLAN_ATTEMPTS {
            let wanted = if is_change { "plan" } else { "answer that can be checked" };
            return Err(Error::Failed(format!("the model gave no {wanted}: {fault}")));
        }
        context.log.notice(format!("an answer was refused: {fault}"))?;
        transcript.messages.push(Message::User(format!("That answer was refused: {fault}. Try again.")));
    }
}

/// Whether the caller or the model has shown that the task is no question. Words must not then pass for the work.
fn shows_a_change(context: &Context, toolbox: &Toolbox) -> bool {
    let options = &context.options;
    let is_asked_for =
        options.task_type.is_some() || options.delivery != Delivery::None || options.emit_test.is_some();
    let gathered = toolbox.gathered();
    is_asked_for || gathered.has_tried_to_edit || !gathered.refusals.is_empty()
}

/// A reply that is only a plan's JSON counts as a call of `submit_plan`. Returns any other reply as it is.
pub(super) async fn words_unless_plan(
    transcript: &mut Transcript,
    toolbox: &Toolbox,
    text: String,
) -> Result<Option<String>, Error> {
    let result = match plan_in(&text) {
        None => return Ok(Some(text)),
        Some(Ok(json)) => submit(toolbox, json).await,
        Some(Err(why)) => {
            let fault = format!("that is not a plan: {why}");
            transcript.context.log.emit(crate::Event::PlanRefused { faults: vec![fault.clone()] })?;
            toolbox.gathered().refusals.push(vec![fault.clone()]);
            Err(ToolError::Failed(format!("{fault}. Call submit_plan.")))
        }
    };
    match result {
        Ok(output) if !output.is_error => {}
        Ok(output) => transcript.messages.push(Message::User(output.text)),
        Err(ToolError::Failed(why)) => transcript.messages.push(Message::User(why)),
        Err(ToolError::Blocked(why)) => return Err(Error::Stopped(why)),
    }
    Ok(None)
}

pub(super) fn ensure_attempts_left(toolbox: &Toolbox) -> Result<(), Error> {
    let refusals = &toolbox.gathered().refusals;
    match refusals.last() {
        Some(faults) if refusals.len() >= MAX_PLAN_ATTEMPTS => Err(no_plan(&faults.join("; "))),
        _ => Ok(()),
    }
}

/// Returns `None` for prose, and an error for what sets out to be JSON and isn't.
fn plan_in(text: &str) -> Option<Result<Value, String>> {
    let start = text.trim_start().trim_start_matches("```json").trim_start();
    match structured::parse_value(text) {
        Ok(mut json) if json["plan"].is_object() => Some(Ok(json["plan"].take())),
        Ok(json) if json.get("steps").or(json.get("Steps")).is_some() => Some(Ok(json)),
        outcome if start.starts_with('{') => Some(outcome),
        _ => None,
    }
}

/// The plan that was approved has ids and steps that the model's lacked, and may not be the model's at all.
pub(super) fn announce_approval(transcript: &mut Transcript) {
    let progress = transcript.context.log.progress();
    let mut text = "The user has approved this plan:".to_owned();
    for step in progress.plan.iter().flat_map(|plan| &plan.steps).filter(|step| !step.is_for_repository()) {
        let state = if progress.finished.contains(step.id()) { " [done]" } else { "" };
        text += &format!("\n{}{state}", step.outline());
    }
    let acceptance: Vec<_> = progress.acceptance().iter().map(ToString::to_string).collect();
    if !acceptance.is_empty() && transcript.context.options.verify {
        text += &format!("\nA browser will then check, by these very words: {}", acceptance.join("; "));
    }
    drop(progress);
    transcript.messages.push(Message::User(text));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_json_is_taken_for_a_plan() {
        for plan in [r#"{"steps": []}"#, "Here:\n```json\n{\"steps\": []}\n```", r#"{"plan": {"steps": []}}"#]
        {
            assert_eq!(plan_in(plan), Some(Ok(serde_json::json!({ "steps": [] }))), "{plan}");
        }
        assert!(plan_in("{\"steps\": [{").is_some());
        assert_eq!(plan_in("It is set to {\"a\": 1} in src/a.ts:1"), None);
    }
}
