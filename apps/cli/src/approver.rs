//! Approval by flag, by rule, or by a question in the terminal.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex};

use console::style;
use frontagent_core::{ApprovalRequest, Approver, Decision, WEAKER_CHECKS};
use frontagent_mcp_kit::locked;
use frontagent_sdd::PathGlob;
use frontagent_workspace::SETTINGS_FILE;
use futures::future::BoxFuture;
use rustyline::error::ReadlineError;
use tokio_util::sync::CancellationToken;

use crate::render::{self, Progress};

/// Cancels the turn of a chat that is under way.
pub(crate) type Interrupt = Arc<Mutex<CancellationToken>>;

#[derive(Default)]
pub(crate) struct TerminalApprover {
    pub(crate) yes: bool,
    pub(crate) approved_paths: Vec<PathGlob>,
    pub(crate) pushes_own_commits: bool,
    /// Commands by their first words, and MCP tools by name.
    pub(crate) allowed: Vec<String>,
    /// Only a chat has one.
    pub(crate) interrupt: Option<Interrupt>,
    pub(crate) progress: Arc<Progress>,
}

pub(crate) struct Question {
    pub(crate) is_granted: bool,
    flag: String,
    pub(crate) text: String,
    /// What the answer "always" covers.
    pub(crate) always: String,
}

impl Approver for TerminalApprover {
    fn decide<'a>(&'a self, request: &'a ApprovalRequest) -> BoxFuture<'a, Decision> {
        let question = self.question(request);
        Box::pin(async move {
            if question.is_granted {
                return Decision::Approved;
            }
            if !std::io::stdin().is_terminal() {
                return Decision::Unanswered(format!(
                    "there is no terminal to ask in, so pass {}",
                    question.flag
                ));
            }
            self.progress.hold();
            let interrupt = self.interrupt.clone();
            let decision = tokio::task::spawn_blocking(move || ask(&question, interrupt)).await;
            self.progress.release();
            decision.unwrap_or(Decision::Declined)
        })
    }
}

impl TerminalApprover {
    pub(crate) fn question(&self, request: &ApprovalRequest) -> Question {
        let scope = if self.interrupt.is_some() { "chat" } else { "run" };
        let usual = |is_allowed: bool, text: String, always: &str| Question {
            is_granted: self.yes || is_allowed,
            flag: "--yes".to_owned(),
            text,
            always: render::plain(&format!("{always} in this {scope}")),
        };
        let shown = |text: &str| {
            format!("\n  {}\n\n", style(render::plain(text).replace('\n', "\n  ")).bold().for_stderr())
        };
        match request {
            ApprovalRequest::Plan { .. } => Question {
                always: "any command in this run".to_owned(),
                ..usual(false, "\nRun this plan?".to_owned(), "")
            },
            ApprovalRequest::Command { command, .. } => {
                let is_allowed = command
                    .split('\n')
                    .all(|line| self.allowed.iter().any(|rule| allows_command(rule, line)));
                let these = if command.contains('\n') { "these commands" } else { "this command" };
                usual(is_allowed, format!("{}Run {these}?", shown(command)), "any command")
            }
            ApprovalRequest::Edit { action, .. } => {
                usual(false, render::plain(&format!("{action}?")), "any edit")
            }
            ApprovalRequest::Tool { tool, arguments, .. } => {
                let is_allowed = self.allowed.iter().any(|rule| allows_tool(rule, tool));
                usual(
                    is_allowed,
                    format!("{}Call this tool?", shown(&format!("{tool} {arguments:#}"))),
                    "this tool",
                )
            }
            ApprovalRequest::Change { path, rule, reason, diff, .. } => {
                let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
                let asks = match rule.as_str() {
                    SETTINGS_FILE => "This file needs",
                    WEAKER_CHECKS => "This change makes a check say less, so it needs",
                    _ => "sdd.yaml asks for",
                };
                let text = render::plain(&format!("{asks} your approval{reason}. Change {path}?"));
                Question {
                    is_granted: self.approved_paths.iter().any(|glob| glob.matches(path)),
                    flag: format!("--approve '{path}'"),
                    ..usual(false, format!("\n{}\n{text}", render::diff(path, diff)), rule)
                }
            }
            ApprovalRequest::Publish { commits, .. } => {
                let text = format!(
                    "{}The push would publish these commits of yours too. Go on?",
                    shown(&commits.join("\n"))
                );
                Question {
                    is_granted: self.pushes_own_commits,
                    flag: "--push-my-commits".to_owned(),
                    ..usual(false, text, "these commits")
                }
            }
            ApprovalRequest::Write { requests, .. } => {
                let text = format!(
                    "{}A step in the browser needs to send this. Let it?",
                    shown(&requests.join("\n"))
                );
                Question {
                    is_granted: false,
                    flag: "--allow-writes".to_owned(),
                    ..usual(false, text, "any write")
                }
            }
            _ => Question {
                is_granted: false,
                flag: "a newer frontagent".to_owned(),
                ..usual(false, format!("Allow {request:?}?"), "its like")
            },
        }
    }
}

/// Only one plain command can be allowed: anything that a shell would act on might hide another.
fn allows_command(rule: &str, command: &str) -> bool {
    let is_plain = command.chars().all(|c| c.is_alphanumeric() || " -_./:=@,+".contains(c));
    // The checks set these themselves.
    let words: Vec<_> =
        command.split_whitespace().skip_while(|word| ["CI=true", "PORT=0"].contains(word)).collect();
    let wanted: Vec<_> = rule.split_whitespace().collect();
    is_plain && !wanted.is_empty() && words.starts_with(&wanted)
}

fn allows_tool(rule: &str, tool: &str) -> bool {
    rule.starts_with("mcp__") && rule.strip_suffix('*').map_or(rule == tool, |start| tool.starts_with(start))
}

fn ask(Question { text, always, .. }: &Question, interrupt: Option<Interrupt>) -> Decision {
    const PROMPT: &str = "[y/a/N] ";
    let is_chat = interrupt.is_some();
    let other = if is_chat { ", or say what to do instead" } else { "" };
    let choices = style(format!("y: once   a: always ({always})   n: no{other}")).dim().for_stderr();
    let _ = writeln!(std::io::stderr(), "{text}\n{choices}");
    let mut answer = String::new();
    match interrupt {
        // A plain read would outlive Ctrl-C, and take the chat's next line for its answer.
        Some(interrupt) => {
            let config = rustyline::Config::builder().behavior(rustyline::Behavior::PreferTerm).build();
            match rustyline::DefaultEditor::with_config(config).and_then(|mut editor| editor.readline(PROMPT))
            {
                Ok(line) => answer = line,
                Err(ReadlineError::Interrupted) => locked(&interrupt).cancel(),
                Err(_) => {}
            }
        }
        None => {
            drop(write!(std::io::stderr(), "{PROMPT}").and_then(|()| std::io::stdin().read_line(&mut answer)))
        }
    }
    let _ = writeln!(std::io::stderr());
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" | "once" => Decision::Approved,
        "a" | "always" => Decision::Always,
        "" | "n" | "no" => Decision::Declined,
        _ if is_chat => Decision::Redirected(answer.trim().to_owned()),
        _ => Decision::Declined,
    }
}
