//! Asking the user, through the caller.

use std::collections::HashSet;
use std::pin::Pin;

use frontagent_mcp_kit::text::first_few;
use serde::{Deserialize, Serialize};

use crate::session::Session;
use crate::{Error, Event, Step};

/// Answers for the user. A run puts one question at a time.
pub trait Approver: Send + Sync {
    fn decide<'a>(
        &'a self,
        request: &'a ApprovalRequest,
    ) -> Pin<Box<dyn Future<Output = Decision> + Send + 'a>>;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ApprovalRequest {
    /// The plan just announced, with its commands, and these commands that verify it.
    #[non_exhaustive]
    Plan { checks: Vec<String> },
    /// A command that the approved plan didn't have.
    #[non_exhaustive]
    Command { command: String },
    /// A change under the spec's `require_approval`, whose pattern is `rule`.
    #[non_exhaustive]
    Change { path: String, rule: String, reason: Option<String>, diff: String },
    /// In a chat, any other change. `action` is such as `Create src/Cart.tsx`.
    #[non_exhaustive]
    Edit { action: String, diff: String },
    /// A call to one of the user's own MCP servers that no approved plan had.
    #[non_exhaustive]
    Tool { tool: String, arguments: serde_json::Value },
    /// The user's own unpushed commits, which a push would publish. Each is its short id and its subject.
    #[non_exhaustive]
    Publish { commits: Vec<String> },
    /// Requests that write, such as `DELETE /api/cart`, which a model's acceptance step needs to send.
    #[non_exhaustive]
    Write { requests: Vec<String> },
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Decision {
    Approved,
    /// And for the rest of this run or chat: every command, every edit, every write, that tool, or every change under the same rule.
    Always,
    Declined,
    /// Declined, with what to do instead. The model reads it, and goes on.
    Redirected(String),
    /// Nobody could be asked. The text says how to approve in advance.
    Unanswered(String),
}

/// What need not be asked again. It is never read from a journal, which may have come with a cloned project.
#[derive(Default)]
pub(crate) struct Grants {
    commands: HashSet<String>,
    every_command: bool,
    every_edit: bool,
    every_write: bool,
    rules: HashSet<String>,
    tools: HashSet<String>,
    commits: HashSet<String>,
}

impl Session {
    pub(crate) async fn approve_plan(&self, checks: Vec<String>) -> Result<(), Error> {
        match self.ask_user(ApprovalRequest::Plan { checks }).await? {
            Decision::Approved | Decision::Always => Ok(()),
            Decision::Declined | Decision::Redirected(_) => Err(Error::Cancelled),
            Decision::Unanswered(how) => Err(Error::Stopped(format!("the plan needs approval: {how}"))),
        }
    }

    pub(crate) async fn approve_command(&self, command: &str) -> Result<(), Error> {
        let decision = self.ask_user(ApprovalRequest::Command { command: command.to_owned() }).await?;
        required(decision, &format!("`{command}`"))
    }

    /// The project's own checks are asked about together, and once, however often they run.
    pub(crate) async fn approve_checks(&self, commands: &[&str]) -> Result<(), Error> {
        let granted = self.ledger.grants.lock().await.commands.clone();
        let new: Vec<_> =
            commands.iter().filter(|command| !granted.contains(**command)).map(ToString::to_string).collect();
        if !new.is_empty() {
            self.approve_command(&new.join("\n")).await?;
            self.ledger.grants.lock().await.commands.extend(new);
        }
        Ok(())
    }

    pub(crate) async fn approve_tool(&self, step: &Step) -> Result<(), Error> {
        let request =
            ApprovalRequest::Tool { tool: step.action.clone(), arguments: step.params.clone().into() };
        required(self.ask_user(request).await?, &step.action)
    }

    pub(crate) async fn approve_publishing(&self, commits: Vec<String>) -> Result<(), Error> {
        let what = format!("publishing your own commits ({})", first_few(&commits));
        required(self.ask_user(ApprovalRequest::Publish { commits }).await?, &what)
    }

    /// A no stops nothing: the step that needs them is then left unproven.
    pub(crate) async fn approves_writes(&self, requests: Vec<String>) -> Result<bool, Error> {
        let decision = self.ask_user(ApprovalRequest::Write { requests }).await?;
        Ok(matches!(decision, Decision::Approved | Decision::Always))
    }

    pub(crate) async fn has_granted_every_write(&self) -> bool {
        self.ledger.grants.lock().await.every_write
    }

    /// Asks only in a chat, which has no plan to approve.
    pub(crate) async fn approve_edit(&self, action: String, diff: String) -> Result<(), Error> {
        if !self.options.is_chat {
            return Ok(());
        }
        let what = format!("\"{action}\"");
        required(self.ask_user(ApprovalRequest::Edit { action, diff }).await?, &what)
    }

    /// Asks only if the spec wants that for `path`.
    pub(crate) async fn approve_change(
        &self,
        path: &str,
        diff: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        let Some(rule) = self.project.approval_rule(path) else { return Ok(()) };
        let request = ApprovalRequest::Change {
            path: path.to_owned(),
            rule: rule.pattern.as_str().to_owned(),
            reason: rule.reason.clone(),
            diff: diff(),
        };
        required(self.ask_user(request).await?, &format!("the change to {path}"))
    }

    async fn ask_user(&self, request: ApprovalRequest) -> Result<Decision, Error> {
        let mut grants = self.ledger.grants.lock().await;
        let is_granted = match &request {
            ApprovalRequest::Plan { .. } => false,
            ApprovalRequest::Command { command } => grants.every_command || grants.commands.contains(command),
            ApprovalRequest::Change { rule, .. } => grants.rules.contains(rule),
            ApprovalRequest::Edit { .. } => grants.every_edit,
            ApprovalRequest::Write { .. } => grants.every_write,
            ApprovalRequest::Tool { tool, .. } => grants.tools.contains(tool),
            ApprovalRequest::Publish { commits } => {
                commits.iter().all(|commit| grants.commits.contains(commit))
            }
        };
        if is_granted {
            return Ok(Decision::Approved);
        }
        self.emit(Event::ApprovalRequested { request: request.clone() })?;
        let decision = self.host.approver.decide(&request).await;
        if self.host.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let approved = matches!(decision, Decision::Approved | Decision::Always);
        self.emit(Event::ApprovalAnswered { approved })?;
        match (request, &decision) {
            (ApprovalRequest::Change { rule, .. }, Decision::Always) => drop(grants.rules.insert(rule)),
            (ApprovalRequest::Edit { .. }, Decision::Always) => grants.every_edit = true,
            (ApprovalRequest::Write { .. }, Decision::Always) => grants.every_write = true,
            (ApprovalRequest::Tool { tool, .. }, Decision::Always) => drop(grants.tools.insert(tool)),
            (ApprovalRequest::Publish { commits }, _) if approved => grants.commits.extend(commits),
            (_, Decision::Always) => grants.every_command = true,
            (ApprovalRequest::Plan { checks }, Decision::Approved) => grants.commands.extend(checks),
            _ => {}
        }
        Ok(decision)
    }
}

fn required(decision: Decision, what: &str) -> Result<(), Error> {
    match decision {
        Decision::Approved | Decision::Always => Ok(()),
        Decision::Declined => Err(Error::Stopped(format!("{what} was declined"))),
        Decision::Redirected(words) => {
            Err(Error::Failed(format!("{what} was declined. The user says: {words}")))
        }
        Decision::Unanswered(how) => Err(Error::Stopped(format!("{what} needs approval: {how}"))),
    }
}
