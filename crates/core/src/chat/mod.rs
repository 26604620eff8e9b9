//! The driver of a chat. Each turn is the agent loop, and a turn that changes something is a run, which can be undone.

mod conversation;
mod mentions;
mod pick;
mod turn;

use std::sync::Arc;

use frontagent_llm::Secrets;
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_workspace::{Project, run_to_undo};
use tokio_util::sync::CancellationToken;

pub use self::conversation::{Conversation, Said};
pub use self::mentions::Attachment;
pub use self::pick::Picked;
use self::turn::{Instructions, Save, Turn};
use crate::context::{Context, Lasting, client_for, secrets_of};
use crate::ending::{self, Results};
use crate::limits::MAX_SHOWN_FILES;
use crate::log::RunLog;
use crate::prompt::text::fenced;
use crate::{Error, Host, ModelSettings, RunOptions, RunReport};

pub struct Chat {
    pub conversation: Conversation,
    host: Host,
    options: RunOptions,
    lasting: Lasting,
    instructions: Option<Instructions>,
    /// What `/pick` has found, for the next message.
    picked: Vec<Attachment>,
    /// The page on which it was last used.
    picked_page: Option<String>,
}

impl Chat {
    /// Of `options`, the model, the budget and the rounds of a turn, the spec, the sandbox and the deny list count.
    pub fn new(host: Host, options: RunOptions, conversation: Conversation) -> Result<Self, Error> {
        options.model.as_ref().ok_or(Error::NoModel)?;
        let options = RunOptions { is_chat: true, verify: false, ..options };
        let lasting = Lasting::new(&host, &options)?;
        Ok(Self {
            conversation,
            host,
            options,
            lasting,
            instructions: None,
            picked: Vec::new(),
            picked_page: None,
        })
    }

    pub fn use_model(&mut self, settings: ModelSettings) -> Result<(), Error> {
        let options = RunOptions { model: Some(settings), ..self.options.clone() };
        self.lasting.client = client_for(&self.host, &options)?;
        self.options = options;
        self.instructions = None;
        Ok(())
    }

    /// Stops the app that the model has been looking at. Call it before the chat ends, or a run of its own starts.
    pub async fn stop_app(&self) {
        self.lasting.app.stop().await;
    }

    /// Returns `text` with a stand-in for each key, for whatever keeps what the user typed.
    pub fn without_secrets(&self, text: &str) -> String {
        self.secrets().hide(text)
    }

    fn secrets(&self) -> Secrets {
        match Project::open_without_spec(&self.host.project) {
            Ok(project) => secrets_of(&project, &self.host, &self.options),
            Err(_) => Secrets::in_files([], self.options.model.as_ref()),
        }
    }

    /// Takes one turn. The answer comes as [`crate::Event::ModelText`]. `save` is called as the turn goes on, and the
    /// caller saves once more after it.
    pub async fn say(
        &mut self,
        text: &str,
        mut attachments: Vec<Attachment>,
        cancel: CancellationToken,
        save: &Save,
    ) -> Result<RunReport, Error> {
        let context = &Arc::new(self.context_for(text, cancel)?);
        let picked = self.picked.len();
        attachments.splice(..0, self.picked.drain(..));
        let task = context.secrets().hide(text);
        context.log.begin(&RunOptions { task: task.clone(), ..context.options.clone() })?;
        ending::announce(context, task)?;

        let mut results = Results::default();
        let earlier_messages = self.conversation.messages.len();
        let turn = Turn {
            context,
            conversation: &mut self.conversation,
            instructions: &mut self.instructions,
            attachments: &attachments,
            save,
        };
        let outcome = context.until_cancelled(turn.take(&mut results.verification)).await;
        let messages = &mut self.conversation.messages;
        match outcome {
            // It may be the message itself that the model can't take.
            Err(Error::Stopped(_) | Error::Input(_)) if messages.len() == earlier_messages + 1 => {
                messages.truncate(earlier_messages);
                self.conversation.typed.pop();
                // The user will send it again, and need not point again.
                self.picked.extend(attachments.drain(..picked));
            }
            Err(Error::Cancelled) => self.conversation.note("The user interrupted that turn."),
            _ => {}
        }
        self.conversation.hide(context.secrets());
        let report = ending::finish(context, results, outcome).await?;
        self.remember(&report);
        Ok(report)
    }

    /// Opens the app in a window, and waits for the user to click an element. Returns `None` if they give up.
    pub async fn pick(
        &mut self,
        page: Option<&str>,
        cancel: CancellationToken,
    ) -> Result<Option<Picked>, Error> {
        let context = self.context_for("", cancel)?;
        let page = page.or(self.picked_page.as_deref()).unwrap_or("/");
        self.picked.clear();
        let Some((picked, attachments)) = pick::pick(&context, page).await? else { return Ok(None) };
        self.picked = attachments;
        self.picked_page = Some(picked.page.clone()).filter(|page| page.starts_with('/'));
        Ok(Some(picked))
    }

    /// Returns what `/pick` has found, as the end of a run's task. It is empty if nothing is picked.
    pub fn take_picked(&mut self) -> String {
        Attachment::texts_of(&std::mem::take(&mut self.picked))
    }

    /// Forgets all that has been said and picked.
    pub fn clear(&mut self) {
        self.conversation = Conversation::default();
        self.picked.clear();
    }

    fn context_for(&self, task: &str, cancel: CancellationToken) -> Result<Context, Error> {
        let host = Host { cancel, ..self.host.clone() };
        let log = RunLog::new(&host);
        let options = RunOptions { task: task.to_owned(), ..self.options.clone() };
        Context::open_with(host, options, log, self.lasting.clone())
    }

    /// Takes in a run that the user started beside the conversation.
    pub fn learn_of(&mut self, task: &str, report: &RunReport) {
        let files = if report.changed_files.is_empty() {
            "nothing".to_owned()
        } else {
            report.changed_files.join(", ")
        };
        let mut news = format!(
            "The user started a separate run for the task \"{task}\". It changed {files}. Its status: {:?}.",
            report.status
        );
        for text in report.error.iter().chain(report.answer.iter().map(|answer| &answer.text)) {
            news += &format!(" {text}");
        }
        self.conversation.note(&news);
        self.conversation.hide(&self.secrets());
        self.remember(report);
    }

    fn remember(&mut self, report: &RunReport) {
        if report.changed_files.is_empty() {
            return;
        }
        self.conversation.runs.push(report.run_id.clone());
        let Ok(project) = Project::open_without_spec(&self.host.project) else { return };
        let secrets = self.secrets();
        let mut code = Vec::new();
        for path in report.changed_files.iter().filter(|path| !is_lockfile(path)).take(MAX_SHOWN_FILES) {
            if let Some(text) = project.read_for_prompt(path) {
                code.push(fenced(path, &secrets.hide(&text)));
            }
        }
        if !code.is_empty() {
            self.conversation.last_code = Some(code.join("\n\n"));
        }
    }
}

/// Whether the run has a journal, and changes that still stand.
pub fn can_be_undone(host: &Host, run_id: &str) -> bool {
    run_to_undo(&host.journal, Some(run_id)).is_ok()
}
