//! Telling a question from a change, and answering it.

use std::future::ready;

use frontagent_llm::{Ask, AskError, Message, ModelError, Request, ask_for};
use schemars::JsonSchema;
use serde::Deserialize;

use super::basics::{Basics, examples, project_budget, section_budget};
use crate::limits::{MAX_PLAN_ATTEMPTS, MAX_SHOWN_FILES};
use crate::prompt::text::{page, paragraphs};
use crate::prompt::{knowledge, ranking};
use crate::{Answer, Error, Task, TaskType, answer};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Change,
    Question,
    FailingTests,
}

#[derive(Deserialize, JsonSchema)]
struct Classified {
    kind: Kind,
}

/// In doubt it is a change, as the user is then shown a plan, and a wrong answer would pass for work done.
pub(super) async fn classify(basics: &Basics) -> Result<Kind, Error> {
    let context = &basics.context;
    match context.options.task_type {
        Some(TaskType::Query) => return Ok(Kind::Question),
        Some(_) => return Ok(Kind::Change),
        None => {}
    }
    let (instructions, shown) = include_str!("classify.md").split_once("\n---\n").unwrap_or_default();
    let mut messages = vec![Message::System(instructions.to_owned())];
    messages.extend(examples(shown));
    messages.push(Message::User(section_budget(context).head(&context.options.task).to_owned()));
    let request = Request { purpose: "classify", messages, ..Request::default() };
    match ask_for(context.model()?, request, 1, |reply: Classified| ready(Ok(reply.kind))).await {
        Ok(kind) => Ok(kind),
        Err(AskError::Unusable(_) | AskError::Model(ModelError::Refused(_))) => Ok(Kind::Change),
        Err(AskError::Model(error)) => Err(error.into()),
    }
}

pub(super) async fn answer(basics: &Basics) -> Result<Answer, Error> {
    let context = &basics.context;
    let mut request = question(basics);
    let mut fault = String::new();
    for attempt in 0..MAX_PLAN_ATTEMPTS {
        if attempt > 0 {
            context.log.notice(format!("an answer was refused: {fault}"))?;
        }
        let reply = context.model()?.ask(Request { attempt, ..request.clone() }).await?;
        fault = match answer::check(context, &reply.text) {
            _ if reply.cut_off => "it was cut off; keep it shorter".to_owned(),
            Ok(answer) => return Ok(answer),
            Err(fault) => fault,
        };
        request.messages.push(Message::Assistant(reply.text));
        request.messages.push(Message::User(format!("That answer was refused: {fault}. Answer again.")));
    }
    Err(Error::Failed(format!("the model gave no answer that can be checked: {fault}")))
}

fn question(basics: &Basics) -> Request {
    let context = &basics.context;
    let task = Task { kind: TaskType::Query, ..context.options.as_task() };
    let system = paragraphs([
        context.host.skills.guidance_for(&task, true),
        knowledge::section(&knowledge::passages(context), section_budget(context)),
    ]);
    let mut budget = project_budget(context);
    let mut parts = Vec::new();
    let files = ranking::rank(context, &task.text, &task.files);
    for file in files.iter().filter(|file| !file.is_asset).take(MAX_SHOWN_FILES) {
        let Some(text) = context.project().read_for_prompt(&file.path) else { continue };
        let numbered = page(&file.path, &text, 1, &mut project_budget(context)).text;
        // The likeliest file is shown in part rather than not at all.
        if budget.admit(&numbered) || parts.is_empty() {
            parts.push(numbered);
        }
    }
    parts.push(format!("Question: {}", task.text));
    let messages =
        vec![Message::System(system), Message::from_user(paragraphs(parts), basics.images.clone())];
    Request { purpose: "answer", messages, ..Request::default() }
}
