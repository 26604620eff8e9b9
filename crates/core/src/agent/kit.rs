//! An agent's tools in a project: those that look, those that act, and those of the user's own MCP servers.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use frontagent_llm::{Tool, ToolCall};
use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::locked;
use serde_json::{Map, Value};

use super::catalogue::{Call, HandOver, WRITING_TOOLS, ensure_offered, read_call, tools_of};
use super::{Outcome, Tools};
use crate::generate::Author;
use crate::limits::IMAGE_TOKENS;
use crate::model::Room;
use crate::plan::parse_acceptance;
use crate::session::Session;
use crate::venue::Venue;
use crate::verify::Verification;
use crate::{CheckOutcome, Error, Event, Step};

/// By path, the hash of each file as the model last saw it.
pub(crate) type Seen = BTreeMap<String, String>;

pub(crate) struct Kit<'a> {
    pub(super) session: &'a Session,
    pub(super) author: Author,
    tools: Vec<Tool>,
    calls: AtomicUsize,
    pub(crate) seen: Mutex<Seen>,
    pub(crate) handed: Mutex<Option<HandOver>>,
    /// What `verify` found, if nothing has changed since.
    pub(crate) verified: Mutex<Option<Verification>>,
}

impl<'a> Kit<'a> {
    /// `wants` chooses tools by name.
    pub(crate) async fn new(
        session: &'a Session,
        author: Author,
        seen: Seen,
        wants: impl Fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let mut tools = tools_of::<Call>();
        tools.retain(|tool| {
            wants(&tool.name) && (tool.name != "rag_query" || session.host.retriever.is_some())
        });
        tools.extend(
            session.host.venue.iter().filter(|_| wants("run_command")).flat_map(|venue| venue.tools()),
        );
        session.find_custom_tools().await?;
        tools.extend(session.custom_tools_that_fit(&wants)?);
        let (calls, handed, verified) = Default::default();
        Ok(Self { session, author, tools, calls, seen: seen.into(), handed, verified })
    }

    /// The model now knows this file as it is.
    pub(crate) fn mark_seen(&self, given: &str) {
        let project = &self.session.project;
        if let Some((path, text)) = project.path(given).ok().zip(project.read_for_prompt(given)) {
            locked(&self.seen).insert(path.to_string(), content_hash(text.as_bytes()));
        }
    }

    fn venue_with(&self, call: &ToolCall) -> Option<&dyn Venue> {
        self.session
            .host
            .venue
            .as_deref()
            .filter(|venue| venue.tools().iter().any(|tool| tool.name == call.name))
    }

    async fn dispatch(&self, call: &ToolCall, step: Step, room: &mut Room) -> Result<Outcome, Error> {
        ensure_offered(call, &self.tools)?;
        if self.may_change_things(call) {
            self.session.keep_turn().await?;
            *locked(&self.verified) = None;
        }
        if self.session.custom_tool(&call.name).is_some() {
            let step_id = step.id().to_owned();
            let text = self.act(step).await?;
            let mut images = locked(&self.session.seen_images).remove(&step_id).unwrap_or_default();
            images.retain(|_| room.spends(IMAGE_TOKENS));
            return Ok(Outcome { images, ..room.cut(&text).into() });
        }
        if let Some(venue) = self.venue_with(call) {
            return Ok(room
                .cut(&self.session.as_command(step.id(), &call.name, venue.call(call)).await?)
                .into());
        }
        let (how, target) = match read_call(call)? {
            Call::ReadFile { path, start_line } => {
                self.mark_seen(&path);
                ("read", format!("{path}:{}", start_line.unwrap_or(1)))
            }
            Call::ListDirectory { path } => ("list", path),
            Call::SearchCode { query } => ("search", query),
            Call::RagQuery { query } => ("rag_query", query),
            Call::LoadSkill { name } => ("load_skill", name),
            Call::ListSkillFiles { name } => ("list_skill_files", name),
            Call::CreateFile { path, content } => {
                return self.replace(step, &path, &content).await.map(Into::into);
            }
            Call::ApplyPatch { path, edits } => return self.patch(step, &path, edits).await.map(Into::into),
            Call::MoveFile { from, to } => {
                return self.relocate(step, &from, Some(&to)).await.map(Into::into);
            }
            Call::DeleteFile { path } => return self.relocate(step, &path, None).await.map(Into::into),
            Call::RunCommand { command } => {
                return Ok(room.cut_start(&self.command(step, command).await?).into());
            }
            Call::Verify { acceptance } => return self.verify(&acceptance, room).await,
            Call::HandOver(handed) => {
                parse_acceptance(&handed.acceptance).map_err(Error::Failed)?;
                *locked(&self.handed) = Some(handed);
                return Ok(Outcome { terminates: true, ..String::from("Handed over.").into() });
            }
        };
        let found = self.session.look_at(how, &target, room).await?;
        Ok(found.map_or_else(|text| Outcome { is_error: true, ..text.into() }, Into::into))
    }

    async fn verify(&self, acceptance: &[Map<String, Value>], room: &mut Room) -> Result<Outcome, Error> {
        let verification =
            self.session.verify_fully(&parse_acceptance(acceptance).map_err(Error::Failed)?).await?;
        let lines = verification
            .results
            .iter()
            .map(|result| format!("{}: {:?}. {}\n", result.check.name(), result.outcome, result.detail));
        let (text, is_error) =
            (room.cut(&lines.collect::<String>()), verification.with(CheckOutcome::Failed).is_some());
        *locked(&self.verified) = Some(verification);
        Ok(Outcome { is_error, ..text.into() })
    }
}

impl Tools for Kit<'_> {
    fn offered(&self) -> Vec<Tool> {
        self.tools.clone()
    }

    fn may_change_things(&self, call: &ToolCall) -> bool {
        let name = call.name.as_str();
        let is_built_in = WRITING_TOOLS.contains(&name)
            || ["run_command", "verify"].contains(&name)
            || self.venue_with(call).is_some();
        self.session.custom_tool(name).map_or(is_built_in, |tool| !tool.is_read_only)
    }

    /// Files of one round may import each other, in any order.
    fn expect(&self, calls: &[ToolCall]) {
        let project = &self.session.project;
        for call in calls {
            if let Ok(Call::CreateFile { path, content }) = read_call(call)
                && let Some(path) = project.path(&path).ok().filter(|path| !project.absolute(path).exists())
            {
                self.session.guard().assume(path.as_str(), &content);
            }
        }
    }

    async fn call(&self, call: &ToolCall, mut room: Room) -> Result<Outcome, Error> {
        let (session, step_id) =
            (self.session, format!("call:{}", self.calls.fetch_add(1, Ordering::Relaxed) + 1));
        let step = Step { step_id: Some(step_id.clone()), ..Step::new(&call.name, call.arguments.clone()) };
        let (action, target) = (call.name.clone(), step.target().to_owned());
        session.emit(Event::StepStarted { step_id: step_id.clone(), action, target: target.clone() })?;
        let outcome = self.dispatch(call, step, &mut room).await;
        if let Some(path) = session.project.path(&target).ok().filter(|_| call.name == "create_file") {
            // Written or not, it is expected no longer.
            session.guard().changed(path.as_str());
        }
        session
            .emit(Event::StepFinished { step_id, error: outcome.as_ref().err().map(ToString::to_string) })?;
        outcome
    }
}
