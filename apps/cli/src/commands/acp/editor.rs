//! One conversation as an editor shows it: a chat's events become the protocol's updates.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use agent_client_protocol::Client;
use agent_client_protocol::v1::schema::{
    AvailableCommand, AvailableCommandInput, AvailableCommandsUpdate, ContentChunk, Diff, PermissionOption,
    Plan, PlanEntry, PlanEntryPriority, PlanEntryStatus, RequestPermissionRequest, RequestPermissionResponse,
    SessionId, SessionNotification, SessionUpdate, ToolCall, ToolCallContent, ToolCallStatus, ToolCallUpdate,
    ToolCallUpdateFields, ToolKind, UnstructuredCommandInput,
};
use agent_client_protocol::v1::{ConnectionTo, SentRequest};
use frontagent_core::chat::{Conversation, Said};
use frontagent_core::{ApprovalRequest, CheckOutcome, CheckResult, Event};
use frontagent_mcp_kit::locked;
use frontagent_text::inert_markdown;

use super::tool_calls::{fenced, tool_call, verbatim};
use crate::commands::chat::COMMANDS;
use crate::render::{Output, brief, step_in_words};

/// An editor has its own way to do each of these.
const TERMINAL_COMMANDS: [&str; 3] = ["/clear", "/help", "/exit"];

const MOST_DIFF_BYTES: u64 = 8 * 1024 * 1024;

pub(super) struct Editor {
    connection: ConnectionTo<Client>,
    session: SessionId,
    pub(super) project: PathBuf,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// It makes each call's id unique in the session.
    calls_made: usize,
    /// Those that have begun and not ended, oldest first.
    open_calls: Vec<OpenCall>,
    /// What each file that is about to be written holds. It is `None` for a new one.
    old_texts: HashMap<String, Option<String>>,
    /// The steps of a run, each with its id.
    plan: Vec<(Option<String>, PlanEntry)>,
    is_healing: bool,
    /// The last update was text, so other text needs a new paragraph.
    is_in_text: bool,
}

struct OpenCall {
    /// It is a step's id, or a check's name.
    key: String,
    call: ToolCall,
}

pub(super) struct Asked {
    pub(super) answer: SentRequest<RequestPermissionResponse>,
    /// The key of the call that was opened only to carry the question.
    pub(super) own_call: Option<String>,
}

impl Editor {
    pub(super) fn new(connection: ConnectionTo<Client>, session: SessionId, project: &Path) -> Self {
        Self { connection, session, project: project.to_owned(), state: Mutex::default() }
    }

    pub(super) fn commands() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
        COMMANDS.into_iter().filter(|(name, ..)| !TERMINAL_COMMANDS.contains(name))
    }

    pub(super) fn offer_commands(&self) {
        let mut commands = Vec::new();
        for (name, argument, description) in Self::commands() {
            let mut command = AvailableCommand::new(name.trim_start_matches('/'), description);
            if !argument.is_empty() {
                command.input =
                    Some(AvailableCommandInput::Unstructured(UnstructuredCommandInput::new(argument)));
            }
            commands.push(command);
        }
        self.send(SessionUpdate::AvailableCommandsUpdate(AvailableCommandsUpdate::new(commands)));
    }

    pub(super) fn replay(&self, conversation: &Conversation) {
        for said in conversation.transcript() {
            self.send(match said {
                Said::User(text) => SessionUpdate::UserMessageChunk(ContentChunk::new(text.into())),
                Said::Model(text) => SessionUpdate::AgentMessageChunk(ContentChunk::new(text.into())),
                Said::Call { tool, target, has_failed } => {
                    SessionUpdate::ToolCall(self.new_call(tool, &target).status(ending(!has_failed)))
                }
            });
        }
    }

    pub(super) fn show(&self, event: &Event) {
        match event {
            Event::ModelText { text, .. } => {
                self.send(SessionUpdate::AgentMessageChunk(ContentChunk::new(text.into())))
            }
            Event::ModelThought { text, .. } => {
                self.send(SessionUpdate::AgentThoughtChunk(ContentChunk::new(text.into())))
            }
            Event::ModelAbandoned { .. } => self.note("That reply broke off, and is asked for again"),
            Event::Notice { message, .. } => self.note(message),
            Event::HealStarted { attempt, limit, .. } => {
                locked(&self.state).is_healing = true;
                self.note(&format!("Healing: attempt {attempt} of {limit}"));
            }
            Event::PlanReady { plan, .. } => self.show_plan(plan),
            // In a chat, the call that looks has been shown already.
            Event::Looked { how, target, found, .. } if locked(&self.state).open_calls.is_empty() => {
                self.send(SessionUpdate::ToolCall(self.new_call(how, target).status(ending(*found))));
            }
            Event::StepStarted { step_id, action, target, .. } => {
                let call = self.new_call(action, target);
                if call.kind == ToolKind::Edit {
                    let old = self.text_of(target);
                    locked(&self.state).old_texts.insert(step_id.clone(), old);
                }
                self.begin(step_id, call);
                self.mark_step(step_id, PlanEntryStatus::InProgress);
            }
            Event::FileProposed { path, content, .. } => {
                let file = self.project.join(path);
                let diff = Diff::new(&file, content).old_text(self.text_of(path));
                if let Some(key) = self.latest_call() {
                    self.set_content(&key, vec![diff.into()]);
                }
            }
            Event::FileWritten { step_id, path, .. } => {
                let file = self.project.join(path);
                let old = locked(&self.state).old_texts.remove(step_id);
                if let (Some(old), Some(new)) = (old, self.text_of(path)) {
                    self.set_content(step_id, vec![Diff::new(file, new).old_text(old).into()]);
                }
            }
            Event::StepFinished { step_id, error, .. } => {
                if let Some(error) = error {
                    self.set_content(step_id, verbatim(error));
                }
                self.finish(step_id, error.is_none());
                let status =
                    if error.is_none() { PlanEntryStatus::Completed } else { PlanEntryStatus::Pending };
                self.mark_step(step_id, status);
            }
            Event::CheckStarted { check, baseline: false, .. } => {
                self.begin(check.name(), self.new_call("Check:", check.name()).kind(ToolKind::Execute));
            }
            Event::CheckFinished { result, baseline: false, .. } => self.show_check(result),
            _ => {}
        }
    }

    /// Shows what a command, or the end of a turn, has to say.
    pub(super) fn tell(&self, output: &Output) {
        if !output.lines.is_empty() {
            self.paragraph(&fenced(&textwrap::dedent(&output.lines.join("\n"))));
        }
        if let Some(markdown) = &output.markdown {
            self.paragraph(markdown);
        }
        if let Some(error) = &output.error {
            self.paragraph(&format!("**Failed:** {}", inert_markdown(error)));
        }
    }

    /// A call that a cancel has cut short would otherwise spin for ever.
    pub(super) fn end_turn(&self) {
        while let Some(key) = self.latest_call() {
            self.finish(&key, false);
        }
        let mut state = locked(&self.state);
        *state = State { calls_made: state.calls_made, is_in_text: state.is_in_text, ..State::default() };
    }

    /// `question` is in the terminal's words.
    pub(super) fn ask(
        &self,
        request: &ApprovalRequest,
        question: &str,
        options: Vec<PermissionOption>,
    ) -> Asked {
        // An edit is asked about on its own call, which shows the diff. Nothing else runs beside such a call.
        let edit = locked(&self.state).open_calls.last().map(|open| open.call.clone());
        let edit = edit.filter(|call| matches!(call.content[..], [ToolCallContent::Diff(_)]));
        let mut own_call = None;
        let call = match (request, edit) {
            (ApprovalRequest::Edit { .. }, Some(edit)) => edit,
            _ => {
                let mut details = question.trim_matches('\n').to_owned();
                if let ApprovalRequest::Plan { checks, .. } = request {
                    details = format!("It is then checked with:\n{}", checks.join("\n"));
                }
                let title = question.lines().last().unwrap_or_default();
                let call = self.new_call(title, "").content(verbatim(&details));
                let key = call.tool_call_id.to_string();
                self.begin(&key, call.clone());
                own_call = Some(key);
                call
            }
        };
        let call = ToolCallUpdate::from(call.status(ToolCallStatus::Pending));
        let answer =
            self.connection.send_request(RequestPermissionRequest::new(self.session.clone(), call, options));
        Asked { answer, own_call }
    }

    fn show_plan(&self, plan: &frontagent_core::Plan) {
        self.paragraph(&inert_markdown(&plan.summary));
        let acceptance = plan.acceptance_in_words();
        if !acceptance.is_empty() {
            self.paragraph(&format!("The browser must confirm:\n{}", fenced(&acceptance.join("\n"))));
        }
        let mut state = locked(&self.state);
        if !state.is_healing {
            state.plan.clear();
        }
        for step in &plan.steps {
            let (what, about) = step_in_words(step);
            let text = if about.is_empty() { what } else { format!("{what}: {about}") };
            let entry = PlanEntry::new(text, PlanEntryPriority::Medium, PlanEntryStatus::Pending);
            state.plan.push((step.step_id.clone(), entry));
        }
        drop(state);
        self.send_plan();
    }

    /// The path is the model's word, which the gate may not have judged yet. It could name a pipe, or a file elsewhere.
    fn text_of(&self, path: &str) -> Option<String> {
        let file = self.project.join(path).canonicalize().ok()?;
        let facts = file.metadata().ok()?;
        let is_inside = file.starts_with(self.project.canonicalize().ok()?);
        if !is_inside || !facts.is_file() || facts.len() > MOST_DIFF_BYTES {
            return None;
        }
        std::fs::read_to_string(file).ok()
    }

    fn mark_step(&self, step_id: &str, status: PlanEntryStatus) {
        let mut state = locked(&self.state);
        let Some((_, entry)) = state.plan.iter_mut().rfind(|(id, _)| id.as_deref() == Some(step_id)) else {
            return;
        };
        entry.status = status;
        drop(state);
        self.send_plan();
    }

    fn send_plan(&self) {
        let entries = locked(&self.state).plan.iter().map(|(_, entry)| entry.clone()).collect();
        self.send(SessionUpdate::Plan(Plan::new(entries)));
    }

    fn show_check(&self, result: &CheckResult) {
        self.set_content(result.check.name(), verbatim(brief(&result.detail)));
        self.finish(
            result.check.name(),
            !matches!(result.outcome, CheckOutcome::Failed | CheckOutcome::Unavailable),
        );
    }

    fn new_call(&self, tool: &str, target: &str) -> ToolCall {
        let mut state = locked(&self.state);
        state.calls_made += 1;
        tool_call(format!("call-{}", state.calls_made), tool, target, &self.project)
    }

    fn begin(&self, key: &str, call: ToolCall) {
        let call = call.status(ToolCallStatus::InProgress);
        locked(&self.state).open_calls.push(OpenCall { key: key.to_owned(), call: call.clone() });
        self.send(SessionUpdate::ToolCall(call));
    }

    fn latest_call(&self) -> Option<String> {
        locked(&self.state).open_calls.last().map(|open| open.key.clone())
    }

    fn set_content(&self, key: &str, content: Vec<ToolCallContent>) {
        let mut state = locked(&self.state);
        let Some(open) = state.open_calls.iter_mut().find(|open| open.key == key) else { return };
        open.call.content.clone_from(&content);
        let update =
            ToolCallUpdate::new(open.call.tool_call_id.clone(), ToolCallUpdateFields::new().content(content));
        drop(state);
        self.send(SessionUpdate::ToolCallUpdate(update));
    }

    pub(super) fn finish(&self, key: &str, has_succeeded: bool) {
        let mut state = locked(&self.state);
        let Some(index) = state.open_calls.iter().position(|open| open.key == key) else { return };
        let id = state.open_calls.remove(index).call.tool_call_id;
        drop(state);
        let fields = ToolCallUpdateFields::new().status(ending(has_succeeded));
        self.send(SessionUpdate::ToolCallUpdate(ToolCallUpdate::new(id, fields)));
    }

    fn note(&self, text: &str) {
        self.paragraph(&format!("> {}", inert_markdown(text)));
    }

    fn paragraph(&self, markdown: &str) {
        let lead = if locked(&self.state).is_in_text { "\n\n" } else { "" };
        self.send(SessionUpdate::AgentMessageChunk(ContentChunk::new(
            format!("{lead}{markdown}\n\n").into(),
        )));
        locked(&self.state).is_in_text = false;
    }

    /// It fails only if the editor has gone, and the turn is then cancelled.
    fn send(&self, update: SessionUpdate) {
        locked(&self.state).is_in_text = matches!(update, SessionUpdate::AgentMessageChunk(_));
        let _ = self.connection.send_notification(SessionNotification::new(self.session.clone(), update));
    }
}

fn ending(has_succeeded: bool) -> ToolCallStatus {
    if has_succeeded { ToolCallStatus::Completed } else { ToolCallStatus::Failed }
}
