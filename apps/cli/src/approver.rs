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
        let (yes, any_command) = ("--yes".to_owned(), "any command in this run".to_owned());
        let (granted, flag, question, always) = match request {
            ApprovalRequest::Plan { .. } => (self.yes, yes, "Run this plan?".to_owned(), any_command),
            ApprovalRequest::Command { command, .. } => {
                let command = render::plain(command).replace('\n', "\n  ");
                (
                    self.yes,
                    yes,
                    format!("  {}\n\nRun this command?", style(command).bold().for_stderr()),
                    any_command,
                )
            }
            ApprovalRequest::Change { path, rule, reason, diff, .. } => {
                let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
                let question =
                    render::plain(&format!("sdd.yaml asks for your approval{reason}. Change {path}?"));
                let granted = self.approved_paths.iter().any(|glob| glob.matches(path));
                let always = render::plain(&format!("{rule} in this run"));
                (
                    granted,
                    format!("--approve '{path}'"),
                    format!("{}\n{question}", render::diff(path, diff)),
                    always,
                )
            }
            _ => {
                (false, "a newer frontagent".to_owned(), format!("Allow {request:?}?"), "its like".to_owned())
            }
        };
        Box::pin(async move {
            if granted {
                return Decision::Approved;
            }
            if !std::io::stdin().is_terminal() {
                return Decision::Unanswered(format!("there is no terminal to ask in, so pass {flag}"));
            }
            self.progress.hold();
            let decision = tokio::task::spawn_blocking(move || ask(&question, &always)).await;
            self.progress.release();
            decision.unwrap_or(Decision::Declined)
        })
    }
}

fn ask(question: &str, always: &str) -> Decision {
    let choices = style(format!("y: once   a: always ({always})   n: no")).dim().for_stderr();
    let _ = write!(std::io::stderr(), "\n{question}\n{choices}\n[y/a/N] ");
    let mut answer = String::new();
    let read = std::io::stdin().read_line(&mut answer);
    let _ = writeln!(std::io::stderr());
    match read.map(|_| answer.trim().to_lowercase()).as_deref() {
        Ok("y" | "yes" | "once") => Decision::Approved,
        Ok("a" | "always") => Decision::Always,
        _ => Decision::Declined,
    }
}
