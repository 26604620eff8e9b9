//! A conversation. Each turn is the agent loop, and a turn that changes something is a run, which can be undone.

mod conversation;
mod mentions;
mod saving;

use std::sync::Arc;

use frontagent_llm::Message;
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_mcp_kit::locked;
use tokio_util::sync::CancellationToken;

pub use self::conversation::Conversation;
use self::saving::{Save, Saving};
use crate::agent::{Agent, Kit, Stop};
use crate::approval::Grants;
use crate::generate::{Author, fenced};
use crate::journal::Ledger;
use crate::limits::{MAX_AGENT_ROUNDS, MAX_CHAT_REPAIRS, MAX_SHOWN_FILES};
use crate::lock::ProjectLock;
use crate::model::Model;
use crate::project::Project;
use crate::run::Findings;
use crate::secrets::Secrets;
use crate::session::Session;
use crate::{CheckOutcome, Error, Host, ModelSettings, Plan, RunOptions, RunReport};

/// A small model loses its way among more.
const COMPACT_TOOLS: [&str; 2] = ["read_file", "create_file"];

pub struct Chat {
    pub conversation: Conversation,
    host: Host,
    options: RunOptions,
    /// These outlive a turn: what the user always allows, and what the endpoint has refused.
    grants: Arc<tokio::sync::Mutex<Grants>>,
    model: Option<Model>,
}

impl Chat {
    /// Of `options`, the model, the budget of a turn, the spec, the sandbox and the deny list count.
    pub fn new(host: Host, options: RunOptions, conversation: Conversation) -> Result<Self, Error> {
        options.model.as_ref().ok_or(Error::NoModel)?;
        let options = RunOptions { is_chat: true, verify: false, ..options };
        Ok(Self { conversation, host, options, grants: Arc::default(), model: None })
    }

    pub fn use_model(&mut self, settings: ModelSettings) {
        (self.options.model, self.model) = (Some(settings), None);
    }

    /// `text` with a stand-in for each key, for whatever keeps what the user typed.
    pub fn without_secrets(&self, text: &str) -> String {
        self.secrets().hide(text)
    }

    fn secrets(&self) -> Secrets {
        Secrets::of(&self.host.project, self.options.model.as_ref()).with(self.host.variables.values())
    }

    /// One turn. The answer comes as [`crate::Event::ModelText`]. `save` is called as the turn goes on, and the
    /// caller saves once more after it.
    pub async fn say(
        &mut self,
        text: &str,
        cancel: CancellationToken,
        save: &Save,
    ) -> Result<RunReport, Error> {
        let host = Host { cancel, ..self.host.clone() };
        let ledger = Arc::new(Ledger::held_back(&host, self.grants.clone()));
        let mut session =
            Session::open(host, RunOptions { task: text.to_owned(), ..self.options.clone() }, ledger)?;
        session.model = self.model.take().or(session.model.take());
        let task = session.secrets().hide(text);
        session.ledger.begin(&RunOptions { task: task.clone(), ..session.options.clone() })?;
        session.announce(task)?;

        let (mut findings, before) = (Findings::default(), self.conversation.messages.len());
        let turn = session.take_turn(&mut self.conversation, &mut findings, save);
        let outcome = session.until_cancelled(turn).await;
        let messages = &mut self.conversation.messages;
        match outcome {
            // It may be the message itself that the model can't take.
            Err(Error::Stopped(_) | Error::Input(_)) if messages.len() == before + 1 => {
                messages.truncate(before)
            }
            Err(Error::Cancelled) => self.conversation.note("The user interrupted that turn."),
            _ => {}
        }
        self.conversation.hide(session.secrets());
        let report = session.wind_up(findings, outcome).await;
        self.model = session.model.take();
        report.inspect(|report| self.remember(report))
    }

    /// Takes in a run that the user started beside the conversation.
    pub fn learn_of(&mut self, task: &str, report: &RunReport) {
        let files = if report.changed_files.is_empty() {
            "nothing".to_owned()
        } else {
            report.changed_files.join(", ")
        };
        let said = report.error.iter().chain(report.answer.iter().map(|answer| &answer.text));
        let why: String = said.map(|text| format!(" {text}")).collect();
        self.conversation.note(&format!("The user started a separate run for the task \"{task}\". It changed {files}. Its status: {:?}.{why}", report.status));
        self.conversation.hide(&self.secrets());
        self.remember(report);
    }

    fn remember(&mut self, report: &RunReport) {
        if report.changed_files.is_empty() {
            return;
        }
        self.conversation.runs.push(report.run_id.clone());
        let Ok(project) = Project::open(&self.host.project, self.options.sdd.as_deref()) else { return };
        let paths = report.changed_files.iter().filter(|path| !is_lockfile(path)).take(MAX_SHOWN_FILES);
        let secrets = self.secrets();
        let code: Vec<_> = paths
            .filter_map(|path| Some(fenced(path, &secrets.hide(&project.read_for_prompt(path)?))))
            .collect();
        if !code.is_empty() {
            self.conversation.last_code = Some(code.join("\n\n"));
        }
    }
}

impl Session {
    async fn take_turn(
        &self,
        conversation: &mut Conversation,
        findings: &mut Findings,
        save: &Save,
    ) -> Result<(), Error> {
        let model = self.model()?;
        let wants = |name: &str| match model.is_compact() {
            true => COMPACT_TOOLS.contains(&name) || name.starts_with("mcp__"),
            false => name != "hand_over",
        };
        let kit = Kit::new(self, Author::Agent, conversation.seen.clone(), wants).await?;
        if conversation.is_empty() {
            self.mention_unread_notes()?;
        }
        self.announce_skills()?;
        conversation.messages.push(Message::User(self.with_mentions(&kit).await?));
        let role = if model.is_compact() { include_str!("chat-compact.md") } else { include_str!("chat.md") };
        let agent = Agent {
            purpose: "chat",
            step: None,
            model: None,
            instructions: self.briefing(model, role),
            max_rounds: MAX_AGENT_ROUNDS,
            tools: &kit,
        };

        let channel = Saving::new(self, conversation, save);
        for repairs in 0..=MAX_CHAT_REPAIRS {
            let stop = agent.converse(&channel, &mut conversation.messages).await;
            conversation.seen = locked(&kit.seen).clone();
            match stop? {
                Stop::Answered(text) if text.trim().is_empty() && !self.progress().has_changed() => {
                    return Err(Error::Failed("the model said nothing".to_owned()));
                }
                Stop::Answered(text) => {
                    conversation.last_code = code_in(&text).or(conversation.last_code.take())
                }
                Stop::Terminated => {}
                Stop::Blocked(why) => return Err(Error::Stopped(why)),
                Stop::Stuck(how) => return Err(Error::Failed(format!("the model was stopped: {how}"))),
            }
            let verified = locked(&kit.verified).take();
            findings.verification = match verified {
                Some(verified) => verified,
                None if self.progress().has_changed() => self.verify(&[]).await?,
                None => return Ok(()),
            };
            // The model has read the other failures, which may be older than the turn.
            let guard =
                findings.verification.results.first().filter(|guard| guard.outcome == CheckOutcome::Failed);
            let Some(failed) = guard.filter(|_| repairs < MAX_CHAT_REPAIRS) else { break };
            conversation.note(&format!(
                "The guard finds new errors after your changes. Mend them:\n{}",
                failed.detail
            ));
        }
        match findings.verification.with(CheckOutcome::Failed) {
            Some(failed) => Err(Error::Failed(format!("a check fails: {}", failed.check.name()))),
            None => Ok(()),
        }
    }

    /// Call before a change. A turn that only talks takes no lock, and leaves no journal.
    pub(crate) async fn keep_turn(&self) -> Result<(), Error> {
        if !self.options.is_chat {
            return Ok(());
        }
        let begin = async || {
            let lock = ProjectLock::take(&self.project.root).await?;
            let lifeline = lock.lifeline(&self.ledger)?;
            self.ledger.keep()?;
            self.take_baseline(self.disk_turn().await, &Plan::default()).await?;
            Ok((lifeline, lock))
        };
        self.turn_lock.get_or_try_init(begin).await.map(drop)
    }
}

/// The fenced blocks of an answer, with their fences.
fn code_in(answer: &str) -> Option<String> {
    let blocks = pulldown_cmark::Parser::new(answer).into_offset_iter().filter_map(|(event, range)| {
        matches!(event, pulldown_cmark::Event::Start(pulldown_cmark::Tag::CodeBlock(_)))
            .then(|| &answer[range])
    });
    Some(blocks.collect::<Vec<_>>().join("\n\n")).filter(|code| !code.is_empty())
}
