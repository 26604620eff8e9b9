//! The first half of a run: from the task to a plan, or to an answer.

use std::sync::Arc;

use super::template::Preview;
use crate::coder::{Coder, Response};
use crate::context::Context;
use crate::conversation::Conversation;
use crate::limits::SECTION_SHARE;
use crate::lint::{invented_by, lint_given, unrunnable};
use crate::prompt::{guidance, knowledge, skills};
use crate::small::{self, SmallCoder};
use crate::submission::task_of;
use crate::{Answer, Error, Event, Plan, TaskType, verify};

pub(super) enum Outcome {
    Plan(Plan),
    Answer(Answer),
}

pub(super) struct Planning {
    /// The project that is planned in. For a new project it is the preview's.
    pub(super) context: Arc<Context>,
    pub(super) preview: Option<Preview>,
    /// It is `None` without a model, and for a team.
    pub(super) coder: Option<Box<dyn Coder>>,
}

impl Planning {
    /// Scans the project, gathers what the task calls for, and chooses how to drive the model.
    pub(super) async fn begin(context: &Arc<Context>, images: Vec<String>) -> Result<Self, Error> {
        let is_question = context.options.task_type == Some(TaskType::Query);
        let preview = if is_question { None } else { Preview::of(context)? };
        let context = preview.as_ref().map_or(context, |preview| &preview.context).clone();
        let scan = context.workspace.scan();
        let files = context.workspace.guard().files().len();
        context.log.emit(Event::Scanned { stack: scan.stack, files, dev_port: scan.dev_port })?;
        if !is_question {
            verify::mention_unstartable_checks(&context)?;
        }
        skills::announce(&context)?;
        knowledge::consult(&context).await?;

        let mut coder = None;
        if let Some(team) = &context.options.team {
            context.log.emit(Event::TeamFormed {
                roles: team.roles.iter().map(|role| role.name.clone()).collect(),
            })?;
            guidance::mention_unread_notes(&context, context.budget(SECTION_SHARE))?;
        } else if context.model().is_ok() {
            coder = Some(choose_coder(&context, images, preview.is_some()).await?);
        }
        Ok(Self { context, preview, coder })
    }

    /// Returns the plan that the journal has, or else a new one.
    pub(super) async fn run(&mut self) -> Result<Outcome, Error> {
        let context = &*self.context;
        let journalled = context.log.progress().plan.clone();
        if let Some(plan) = journalled {
            // The user is about to be asked about it again.
            context.log.tell(&Event::PlanReady { plan: plan.clone() });
            return Ok(Outcome::Plan(plan));
        }
        let mut task = context.options.as_task();
        let mut plan = match (&context.options.plan, &mut self.coder) {
            (Some(given), _) => given.clone(),
            (None, None) => Plan::new(task.text.lines().next().unwrap_or_default(), Vec::new()),
            (None, Some(coder)) => match coder.plan().await? {
                Response::Answer(answer) => return Ok(Outcome::Answer(answer)),
                Response::Plan(submission) => {
                    task = task_of(context, &submission);
                    // A caller's skill may have a plan of its own for the type that the model has named.
                    let own = context.host.skills.for_task(&task).and_then(|skill| skill.plan(&task));
                    own.unwrap_or(submission.plan.plan)
                }
            },
        };
        context.host.skills.add_phases(&task, &mut plan);
        load_tools_of(context, &plan).await?;
        let linted = lint_given(context, plan)?;
        if context.options.plan.is_some() {
            let invented = invented_by(context, &linted).await?;
            if !invented.is_empty() {
                return Err(unrunnable(&invented));
            }
        }
        let template = self.preview.as_ref().map(|preview| preview.template.to_owned());
        let plan = Plan { template, ..linted.in_run_order() };
        context.log.emit(Event::PlanReady { plan: plan.clone() })?;
        Ok(Outcome::Plan(plan))
    }
}

async fn choose_coder(
    context: &Arc<Context>,
    images: Vec<String>,
    is_new_project: bool,
) -> Result<Box<dyn Coder>, Error> {
    if !small::is_needed(context) {
        let conversation = Conversation::open(context.clone(), images.clone(), is_new_project).await?;
        if !small::is_crowded_by(context, conversation.tokens()) {
            guidance::mention_unread_notes(context, context.budget(SECTION_SHARE))?;
            return Ok(Box::new(conversation));
        }
    }
    guidance::mention_unread_notes(context, small::section_budget(context))?;
    Ok(Box::new(SmallCoder::new(context.clone(), images)))
}

/// With no model to offer them to, the user's servers start only if the plan calls them.
pub(super) async fn load_tools_of(context: &Context, plan: &Plan) -> Result<(), Error> {
    if plan.steps.iter().any(|step| step.action.starts_with("mcp__")) {
        context.load_external_tools().await?;
    }
    Ok(())
}
