//! What the tools work on in one stage of a conversation, and what they gather for its driver.

use std::sync::{Arc, Mutex, MutexGuard};

use frontagent_agent::{Agent, AgentEvent, Call, Output, Registry, Stop, ToolError, ToolResult};
use frontagent_llm::{Message, Request};
use frontagent_mcp_kit::locked;
use frontagent_verify::steps::Step as AcceptanceStep;
use frontagent_workspace::ProjectPath;
use futures::future::BoxFuture;
use serde_json::{Map, Value};

use super::background::Background;
use super::seen::SeenFiles;
use crate::context::Context;
use crate::failure::HealBrief;
use crate::gate::Gate;
use crate::lint::Work;
use crate::submission::Submission;
use crate::verify::{Verification, take_baseline};
use crate::{Error, Event, Step};

/// What the model may do in this stage. Its list of tools stays the same, so that a provider can cache the prompt.
#[derive(PartialEq)]
pub(crate) enum Access {
    /// No plan is approved yet, so nothing may change.
    Explore,
    /// It writes this one file of the plan, beside other writers. The text is taken, and gated by the caller.
    Draft(ProjectPath),
    /// It may change only tests.
    EditTests,
    Edit,
}

pub(crate) struct Toolbox {
    pub(super) context: Arc<Context>,
    pub(super) access: Access,
    /// What the model is to heal.
    pub(super) heal: Option<Arc<HealBrief>>,
    /// The purpose of its requests, which chooses the model.
    pub(super) purpose: &'static str,
    pub(super) background: Background,
    seen: Mutex<SeenFiles>,
    gathered: Mutex<Gathered>,
}

#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) submission: Option<Box<Submission>>,
    /// The faults of each plan that was refused.
    pub(crate) refusals: Vec<Vec<String>>,
    pub(crate) has_tried_to_edit: bool,
    pub(crate) draft: Option<String>,
    /// The draft came as a whole file, and not as edits.
    pub(crate) is_draft_sent_whole: bool,
    pub(crate) handed: Option<Handed>,
    /// The edits and commands that have succeeded.
    pub(crate) done: Vec<Work>,
    pub(crate) verified: Option<Verified>,
}

/// What a role passes to the next.
#[derive(Default)]
pub(crate) struct Handed {
    pub(crate) text: String,
    pub(crate) acceptance: Vec<Map<String, Value>>,
    pub(crate) is_answer: bool,
}

/// What `verify` last found.
pub(crate) struct Verified {
    pub(crate) verification: Verification,
    pub(crate) acceptance: Vec<AcceptanceStep>,
    /// Something may have changed since.
    pub(crate) is_stale: bool,
}

impl Toolbox {
    pub(crate) fn new(context: Arc<Context>, purpose: &'static str, access: Access, seen: SeenFiles) -> Self {
        Self {
            context,
            access,
            heal: None,
            purpose,
            background: Background::default(),
            seen: Mutex::new(seen),
            gathered: Mutex::default(),
        }
    }

    pub(crate) fn for_heal(self, brief: Arc<HealBrief>) -> Self {
        Self { heal: Some(brief), ..self }
    }

    pub(crate) fn seen(&self) -> MutexGuard<'_, SeenFiles> {
        locked(&self.seen)
    }

    pub(crate) fn gathered(&self) -> MutexGuard<'_, Gathered> {
        locked(&self.gathered)
    }

    /// Runs the agent loop. `request` has the system prompt, and `on_growth` hears of the messages as they grow.
    pub(crate) async fn converse(
        &self,
        tools: &Registry<Self>,
        request: Request,
        messages: &mut Vec<Message>,
        on_growth: &(dyn Fn(&[Message]) + Sync),
    ) -> Result<Stop, Error> {
        let agent = Agent {
            request: Request { purpose: self.purpose, ..request },
            tools,
            context: self,
            context_tokens: self.context.context_tokens(),
            max_rounds: self.context.max_rounds(),
            on_event: &|event| match event {
                AgentEvent::Grown(messages) => on_growth(messages),
                other => self.hear(other),
            },
        };
        let stop = agent.run(self.context.model()?, messages).await;
        self.background.stop(&self.context).await?;
        Ok(stop?)
    }

    pub(super) fn watch_background(&self) -> BoxFuture<'_, Result<(), ToolError>> {
        Box::pin(async { Ok(self.background.watch(&self.context).await?) })
    }

    pub(super) fn may_edit(&self) -> bool {
        matches!(self.access, Access::Edit | Access::EditTests)
    }

    /// Call it before any change. A turn of a chat takes the project's lock, and its baseline, only here.
    pub(super) async fn begin_change(&self) -> Result<(), ToolError> {
        match &self.access {
            Access::Explore => {
                return Err(ToolError::Failed(include_str!("not-yet.md").trim_end().to_owned()));
            }
            Access::Draft(path) => {
                return Err(
                    format!("others are writing the plan's other files now; write only {path}").into()
                );
            }
            Access::EditTests | Access::Edit => {}
        }
        if let Some(verified) = &mut self.gathered().verified {
            verified.is_stale = true;
        }
        let context = &*self.context;
        context.workspace.claim().await.map_err(Error::from)?;
        self.background.take_in(context).await?;
        Ok(take_baseline(context, Gate::enter(context).await).await?)
    }

    /// A no before the plan is approved must not end the run, as the model can plan without what it asked for.
    pub(super) fn tolerate_refusal(&self, error: Error) -> ToolError {
        match error {
            Error::Stopped(why) if !self.may_edit() => ToolError::Failed(format!("{why}. Go on without it")),
            other => other.into(),
        }
    }

    /// Tells the user of a look, and returns what it has `found`.
    pub(super) fn looked(&self, how: &str, target: &str, found: Option<impl Into<Output>>) -> ToolResult {
        self.context.log.emit(Event::Looked {
            how: how.to_owned(),
            target: target.to_owned(),
            found: found.is_some(),
        })?;
        Ok(match found {
            Some(found) => found.into(),
            None => Output { is_error: true, ..format!("{how} {target}: nothing found.").into() },
        })
    }

    fn hear(&self, event: AgentEvent) {
        let log = &self.context.log;
        match event {
            AgentEvent::CutOff => drop(log.notice("the reply was cut off by the token limit")),
            AgentEvent::Compacted(messages) => {
                // The files that it had read are no longer before it.
                *self.seen() = SeenFiles::default();
                log.emit_or_drop(Event::Compacted { messages });
            }
            AgentEvent::RoundStarted(calls) if self.may_edit() => {
                // The files of one round may import each other, in any order.
                for call in calls {
                    if let (Some(path), Some(content)) =
                        (self.created_by(call), call.arguments["content"].as_str())
                        && !self.context.project().absolute(&path).exists()
                    {
                        self.context.workspace.guard().assume(path.as_str(), content);
                    }
                }
            }
            AgentEvent::CallStarted(call) if self.may_edit() => {
                let step = step_of(call, call.arguments.clone());
                let target = step.target().to_owned();
                log.emit_or_drop(Event::StepStarted {
                    step_id: step.id().to_owned(),
                    action: step.action,
                    target,
                });
            }
            AgentEvent::CallFinished(call, result) if self.may_edit() => {
                // Written or not, the file is expected no longer.
                if let Some(path) = self.created_by(call) {
                    self.context.workspace.guard().changed(path.as_str());
                }
                let error = result.as_ref().err().map(|error| error.text().to_owned());
                log.emit_or_drop(Event::StepFinished { step_id: step_id(call), error });
            }
            _ => {}
        }
    }

    fn created_by(&self, call: &Call) -> Option<ProjectPath> {
        if call.name != "create_file" {
            return None;
        }
        self.context.project().path(call.arguments["path"].as_str()?).ok()
    }
}

fn step_id(call: &Call) -> String {
    format!("call:{}", call.number)
}

/// Returns the step that stands for a call. Only `params` reach it, and not whatever else the model has sent.
pub(super) fn step_of(call: &Call, params: Value) -> Step {
    Step { step_id: Some(step_id(call)), ..Step::new(call.name, params) }
}
