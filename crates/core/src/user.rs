//! Asking the user through the caller's approver, and remembering what they have allowed.

use std::collections::HashSet;
use std::sync::Arc;

use frontagent_text::first_few;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::log::RunLog;
use crate::{ApprovalRequest, Approver, Decision, Error, Event, Host};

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

impl Grants {
    fn cover(&self, request: &ApprovalRequest) -> bool {
        match request {
            ApprovalRequest::Plan { .. } => false,
            ApprovalRequest::Command { command } => self.every_command || self.commands.contains(command),
            ApprovalRequest::Change { rule, .. } => self.rules.contains(rule),
            ApprovalRequest::Edit { .. } => self.every_edit,
            ApprovalRequest::Write { .. } => self.every_write,
            ApprovalRequest::Tool { tool, .. } => self.tools.contains(tool),
            ApprovalRequest::Publish { commits } => {
                commits.iter().all(|commit| self.commits.contains(commit))
            }
        }
    }

    /// The user has approved `request`, once or for `always`.
    fn add(&mut self, request: ApprovalRequest, always: bool) {
        match request {
            ApprovalRequest::Publish { commits } => self.commits.extend(commits),
            ApprovalRequest::Plan { checks } if !always => self.commands.extend(checks),
            _ if !always => {}
            ApprovalRequest::Plan { .. } | ApprovalRequest::Command { .. } => self.every_command = true,
            ApprovalRequest::Edit { .. } => self.every_edit = true,
            ApprovalRequest::Write { .. } => self.every_write = true,
            ApprovalRequest::Change { rule, .. } => {
                self.rules.insert(rule);
            }
            ApprovalRequest::Tool { tool, .. } => {
                self.tools.insert(tool);
            }
        }
    }
}

pub(crate) struct User {
    approver: Arc<dyn Approver>,
    cancel: CancellationToken,
    log: RunLog,
    /// It is held while a question is open, so that only one is.
    grants: Arc<Mutex<Grants>>,
}

impl User {
    pub(crate) fn new(host: &Host, log: RunLog, grants: Arc<Mutex<Grants>>) -> Self {
        Self { approver: host.approver.clone(), cancel: host.cancel.clone(), log, grants }
    }

    pub(crate) async fn approve_plan(&self, checks: Vec<String>) -> Result<(), Error> {
        match self.ask(ApprovalRequest::Plan { checks }).await? {
            Decision::Approved | Decision::Always => Ok(()),
            Decision::Declined | Decision::Redirected(_) => Err(Error::Cancelled),
            Decision::Unanswered(how) => Err(Error::Stopped(format!("the plan needs approval: {how}"))),
        }
    }

    /// Anything but a yes is an error.
    pub(crate) async fn approve(&self, request: ApprovalRequest) -> Result<(), Error> {
        let what = in_words(&request);
        match self.ask(request).await? {
            Decision::Approved | Decision::Always => Ok(()),
            Decision::Declined => Err(Error::Stopped(format!("{what} was declined"))),
            Decision::Redirected(words) => {
                Err(Error::Failed(format!("{what} was declined. The user says: {words}")))
            }
            Decision::Unanswered(how) => Err(Error::Stopped(format!("{what} needs approval: {how}"))),
        }
    }

    /// For a question to which a no stops nothing.
    pub(crate) async fn allows(&self, request: ApprovalRequest) -> Result<bool, Error> {
        Ok(matches!(self.ask(request).await?, Decision::Approved | Decision::Always))
    }

    /// The project's own checks are asked about together, and once, however often they run.
    pub(crate) async fn approve_checks(&self, mut commands: Vec<String>) -> Result<(), Error> {
        let granted = self.grants.lock().await.commands.clone();
        commands.retain(|command| !granted.contains(command));
        if !commands.is_empty() {
            self.approve(ApprovalRequest::Command { command: commands.join("\n") }).await?;
            self.grants.lock().await.commands.extend(commands);
        }
        Ok(())
    }

    pub(crate) async fn has_granted_every_write(&self) -> bool {
        self.grants.lock().await.every_write
    }

    async fn ask(&self, request: ApprovalRequest) -> Result<Decision, Error> {
        let mut grants = self.grants.lock().await;
        if grants.cover(&request) {
            return Ok(Decision::Approved);
        }
        self.log.emit(Event::ApprovalRequested { request: request.clone() })?;
        let decision = self.approver.decide(&request).await;
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let approved = matches!(decision, Decision::Approved | Decision::Always);
        self.log.emit(Event::ApprovalAnswered { approved })?;
        if approved {
            grants.add(request, decision == Decision::Always);
        }
        Ok(decision)
    }
}

fn in_words(request: &ApprovalRequest) -> String {
    match request {
        ApprovalRequest::Plan { .. } => "the plan".to_owned(),
        ApprovalRequest::Command { command } => format!("`{command}`"),
        ApprovalRequest::Change { path, .. } => format!("the change to {path}"),
        ApprovalRequest::Edit { action, .. } => format!("\"{action}\""),
        ApprovalRequest::Tool { tool, .. } => tool.clone(),
        ApprovalRequest::Publish { commits } => {
            format!("publishing your own commits ({})", first_few(commits))
        }
        ApprovalRequest::Write { requests } => format!("sending {}", first_few(requests)),
    }
}
