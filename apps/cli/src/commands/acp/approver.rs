//! Approval by flag, by rule, or by a question in the editor.

use std::sync::Arc;

use agent_client_protocol::v1::schema::{PermissionOption, PermissionOptionKind, RequestPermissionOutcome};
use frontagent_core::{ApprovalRequest, Approver, Decision};
use frontagent_mcp_kit::locked;
use futures::future::BoxFuture;

use super::editor::Editor;
use crate::approver::{Interrupt, TerminalApprover};

const ONCE: &str = "allow";
const ALWAYS: &str = "allow_always";
const NO: &str = "reject";

pub(super) struct EditorApprover {
    pub(super) editor: Arc<Editor>,
    pub(super) rules: Arc<TerminalApprover>,
    pub(super) interrupt: Interrupt,
}

impl Approver for EditorApprover {
    fn decide<'a>(&'a self, request: &'a ApprovalRequest) -> BoxFuture<'a, Decision> {
        Box::pin(async move {
            let question = self.rules.question(request);
            if question.is_granted {
                return Decision::Approved;
            }
            let options = vec![
                PermissionOption::new(ONCE, "Allow", PermissionOptionKind::AllowOnce),
                PermissionOption::new(
                    ALWAYS,
                    format!("Allow {}", question.always),
                    PermissionOptionKind::AllowAlways,
                ),
                PermissionOption::new(NO, "Reject", PermissionOptionKind::RejectOnce),
            ];
            let asked = self.editor.ask(request, &question.text, options);
            let decision = match asked.answer.block_task().await.map(|answer| answer.outcome) {
                Ok(RequestPermissionOutcome::Selected(choice)) if &*choice.option_id.0 == ONCE => {
                    Decision::Approved
                }
                Ok(RequestPermissionOutcome::Selected(choice)) if &*choice.option_id.0 == ALWAYS => {
                    Decision::Always
                }
                Ok(RequestPermissionOutcome::Cancelled) => {
                    locked(&self.interrupt).cancel();
                    Decision::Declined
                }
                Ok(_) => Decision::Declined,
                Err(error) => Decision::Unanswered(format!("the editor could not ask: {error}")),
            };
            if let Some(call) = asked.own_call {
                self.editor.finish(&call, matches!(decision, Decision::Approved | Decision::Always));
            }
            decision
        })
    }
}
