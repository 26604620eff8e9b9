//! Approval by flag, or by a question in the terminal.

use std::io::{IsTerminal, Write};
use std::sync::Arc;

use console::style;
use frontagent_core::{ApprovalRequest, Approver, Decision};
use frontagent_sdd::PathGlob;
use futures::future::BoxFuture;

use crate::render::{self, Progress};

#[derive(Default)]
pub(crate) struct TerminalApprover {
    pub(crate) yes: bool,
    pub(crate) approved_paths: Vec<PathGlob>,
    pub(crate) progress: Arc<Progress>,
}

impl Approver for TerminalApprover {
    fn decide<'a>(&'a self, request: &'a ApprovalRequest) -> BoxFuture<'a, Decision> {
        let (granted, flag, question) = match request {
            ApprovalRequest::Plan { .. } => (self.yes, "--yes".to_owned(), "Run this plan?".to_owned()),
            ApprovalRequest::Command { command, .. } => {
                (self.yes, "--yes".to_owned(), format!("Run `{}`?", render::plain(command)))
            }
            ApprovalRequest::Change { path, reason, diff, .. } => {
                let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
                let question =
                    render::plain(&format!("sdd.yaml asks for your approval{reason}. Change {path}?"));
                let granted = self.approved_paths.iter().any(|glob| glob.matches(path));
                (granted, format!("--approve '{path}'"), format!("{}\n{question}", render::diff(path, diff)))
            }
            _ => (false, "a newer frontagent".to_owned(), format!("Allow {request:?}?")),
        };
        Box::pin(async move {
            if granted {
                return Decision::Approved;
            }
            if !std::io::stdin().is_terminal() {
                return Decision::Unanswered(format!("there is no terminal to ask in, so pass {flag}"));
            }
            self.progress.hold();
            let approved = tokio::task::spawn_blocking(move || ask(&question)).await.unwrap_or(false);
            self.progress.release();
            if approved { Decision::Approved } else { Decision::Declined }
        })
    }
}

fn ask(question: &str) -> bool {
    let _ = write!(std::io::stderr(), "\n{question} {} ", style("[y/N]").dim().for_stderr());
    let mut answer = String::new();
    let read = std::io::stdin().read_line(&mut answer);
    let _ = writeln!(std::io::stderr());
    read.is_ok() && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
