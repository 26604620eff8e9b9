//! One call in flight: its cancellation, its progress, and its questions to the user.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use anyhow::ensure;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ElicitRequest, ElicitRequestParams, ElicitationAction, ElicitationSchema,
    InputRequest, InputRequiredResult, ProgressNotificationParam,
};
use rmcp::service::RequestContext;

use crate::limits::{MAX_OPEN_QUESTIONS, PROGRESS_INTERVAL};
use crate::locked;

const QUESTION_KEY: &str = "approval";

#[derive(Clone)]
pub struct Call(Arc<Shared>);

struct Shared {
    context: RequestContext<RoleServer>,
    questions: Questions,
    /// The question that this call comes back to, and whether the user said yes.
    answered: Option<(String, bool)>,
    status: Mutex<Box<dyn Fn() -> Option<String> + Send>>,
}

/// Each question under a ticket that works once, so that a yes can't be made up, replayed or moved.
#[derive(Clone, Default)]
pub(crate) struct Questions(Arc<Mutex<VecDeque<(String, String)>>>);

/// Ends a call so that the client asks the user and sends it again, as revision 2026-07-28 has it.
#[derive(Debug, thiserror::Error)]
#[error("the user has not answered yet")]
pub(crate) struct InputNeeded(pub(crate) InputRequiredResult);

impl Call {
    pub(crate) fn new(
        context: RequestContext<RoleServer>,
        request: &CallToolRequestParams,
        questions: Questions,
    ) -> Self {
        let answer = request.input_responses.as_ref().and_then(|responses| responses.get(QUESTION_KEY));
        let question = request.request_state.as_deref().and_then(|ticket| questions.redeem(ticket));
        let answered = question.zip(answer.map(|answer| answer["action"] == "accept"));
        Self(Arc::new(Shared { context, questions, answered, status: Mutex::new(Box::new(|| None)) }))
    }

    /// Resolves when the client cancels this call.
    pub async fn cancelled(&self) {
        self.0.context.ct.cancelled().await;
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.context.ct.is_cancelled()
    }

    /// Sets where progress notifications get their message.
    pub fn show_status(&self, status: impl Fn() -> Option<String> + Send + 'static) {
        *locked(&self.0.status) = Box::new(status);
    }

    pub fn can_ask(&self) -> bool {
        let elicitation = self.0.context.client_capabilities().and_then(|client| client.elicitation);
        elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none())
    }

    /// Asks the user through the client. Pass its error on: it may be the question on its way.
    pub async fn confirm(&self, message: String) -> anyhow::Result<bool> {
        ensure!(self.can_ask(), "this client can't ask the user");
        if let Some((_, yes)) = self.0.answered.as_ref().filter(|(question, _)| *question == message) {
            return Ok(*yes);
        }
        let requested_schema = ElicitationSchema::new(Default::default());
        let form = ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: message.clone(),
            requested_schema,
        };
        if self.0.context.protocol_version().is_some_and(|revision| !revision.has_initialize()) {
            let requests = [(QUESTION_KEY.to_owned(), InputRequest::Elicitation(ElicitRequest::new(form)))];
            let ticket = self.0.questions.issue(message);
            return Err(InputNeeded(InputRequiredResult::new(Some(requests.into()), Some(ticket))).into());
        }
        tokio::select! {
            biased;
            () = self.cancelled() => Ok(false),
            answer = self.0.context.peer.create_elicitation(form) => Ok(answer?.action == ElicitationAction::Accept),
        }
    }

    /// Never ends. A client that asked for progress takes it as a reason to keep waiting.
    pub(crate) async fn report_progress(&self) -> std::convert::Infallible {
        if let Some(token) = self.0.context.meta.get_progress_token() {
            let started = std::time::Instant::now();
            while tokio::time::timeout(PROGRESS_INTERVAL, self.cancelled()).await.is_err() {
                let seconds = started.elapsed().as_secs_f64().round();
                let mut progress = ProgressNotificationParam::new(token.clone(), seconds);
                progress.message = locked(&self.0.status)();
                let _ = self.0.context.peer.notify_progress(progress).await;
            }
        }
        std::future::pending().await
    }
}

impl Questions {
    fn issue(&self, question: String) -> String {
        let (mut open, ticket) = (locked(&self.0), uuid::Uuid::new_v4().simple().to_string());
        open.truncate(MAX_OPEN_QUESTIONS - 1);
        open.push_front((ticket.clone(), question));
        ticket
    }

    fn redeem(&self, ticket: &str) -> Option<String> {
        let mut open = locked(&self.0);
        let at = open.iter().position(|(issued, _)| issued == ticket)?;
        open.remove(at).map(|(_, question)| question)
    }
}
