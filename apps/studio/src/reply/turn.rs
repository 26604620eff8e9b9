//! One reply: the agent loop, with the studio's tools and its stream of events.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use frontagent_agent::{Agent, AgentEvent, Compaction, Stop, compact};
use frontagent_llm::{Ask, Message as Said, ModelError, Reply, Request, Streamed, Usage, estimate_tokens};
use frontagent_mcp_kit::locked;

use super::Live;
use super::history::{cut_short, for_model, forgetting_old_images, thin_images, without_calls};
use crate::cluster::StopListener;
use crate::config::{BUILT_IN_PROMPT, Config, Offered};
use crate::db::{Account, Memory, counted};
use crate::error::{Answer, Reason, Refusal};
use crate::images::is_image;
use crate::platform::Platform;
use crate::tools::{Setting, Toolset};
use crate::types::{FailurePlace, Message, Notice, ReplyEvent, Status};
use crate::workspace::Workspace;

const CHAT: &str = "chat";
const NO_MORE_TOOLS: &str =
    "[No more tools can be used in this reply. Answer with what you have, and say what is left undone.]";

pub(super) struct Turn {
    pub(super) platform: Arc<Platform>,
    pub(super) config: Arc<Config>,
    pub(super) offered: Arc<Offered>,
    pub(super) workspace: Workspace,
    pub(super) account: Account,
    pub(super) question: Message,
    pub(super) thinking: Option<bool>,
    pub(super) live: Arc<Live>,
    pub(super) spent: Mutex<Usage>,
    pub(super) is_compacted: AtomicBool,
    pub(super) _stop_listener: StopListener,
}

/// Even after a panic, so that the sweep can end the reply.
impl Drop for Turn {
    fn drop(&mut self) {
        self.live.close();
    }
}

impl Turn {
    pub(super) async fn run(self) {
        if let Err(error) = self.reply().await {
            tracing::error!("can't store a reply: {error:#}");
        }
    }

    async fn reply(&self) -> anyhow::Result<()> {
        let db = &self.platform.db;
        let setting = Setting {
            platform: &self.platform,
            config: &self.config,
            model: &self.offered.model,
            workspace: &self.workspace,
            user: &self.account.id,
        };
        let show = |event| self.live.add(event);
        let tools = Toolset::new(setting, &show);
        let past = db.history(&self.live.conversation, forgetting_old_images()).await?;
        let mut said = for_model(&self.offered.name, past);
        let known = said.len();
        let outcome = self.until_stopped(self.answer(&tools, &mut said)).await;
        tools.put_away().await;

        let reply = self.live.message();
        if outcome.is_none() {
            said.extend(cut_short(said.last(), &reply.parts));
        }
        let mut reply = match outcome {
            Some(Ok(())) => reply.ended(Status::Done, None),
            Some(Err(problem)) => {
                db.record_failure(Some(&self.account.username), FailurePlace::Chat, &problem).await;
                reply.ended(Status::Failed, Some(problem))
            }
            None if self.live.stop.is_cancelled() => reply.ended(Status::Stopped, None),
            None => reply.interrupted(),
        };
        let is_summary = self.is_compacted.load(Ordering::Relaxed);
        db.end_reply(
            &reply,
            &Memory { messages: said.split_off(if is_summary { 0 } else { known }), is_summary },
        )
        .await?;
        drop(said);
        self.live.add(ReplyEvent::Answered { reply: reply.clone().into() });

        if reply.status == Status::Done {
            self.add_asides(&mut reply).await?;
        }
        let spent = *locked(&self.spent);
        db.spend(&self.account.id, 1, counted(spent.input_tokens), counted(spent.output_tokens)).await?;
        self.live.add(ReplyEvent::ending(reply));
        Ok(())
    }

    /// `None` if the user or the shutdown came first.
    pub(super) fn until_stopped<T>(&self, work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
        let work = self.live.stop.run_until_cancelled(Box::pin(work));
        async { self.platform.shutdown.ending.run_until_cancelled(work).await.flatten() }
    }

    async fn answer(&self, tools: &Toolset<'_>, said: &mut Vec<Said>) -> Answer<()> {
        if !self.offered.sees_images() {
            self.mention_unseen_images();
        }
        let own_prompt = Some(self.config.stored.system_prompt.trim()).filter(|prompt| !prompt.is_empty());
        let role = own_prompt.unwrap_or(BUILT_IN_PROMPT.trim());
        let instructions = Said::System(format!("{role}{}", tools.briefing()));
        let agent = Agent {
            request: Request { purpose: CHAT, messages: vec![instructions], ..Request::default() },
            tools: &crate::tools::offered(tools),
            context: tools,
            context_tokens: self.offered.model.context_tokens(),
            max_rounds: self.platform.flags.max_tool_rounds.into(),
            on_event: &|event| self.hear(tools, event),
        };
        match agent.run(self, said).await? {
            Stop::Answered(text) if text.trim().is_empty() && self.live.message().parts.is_empty() => {
                Err(Reason::ModelUnusable.with_detail("the model said nothing"))
            }
            Stop::Stuck(_) if matches!(said.last(), Some(Said::ToolResult { .. })) => {
                self.wind_up(role, said).await
            }
            Stop::Stuck(_) => {
                self.hear(tools, AgentEvent::CutOff);
                Ok(())
            }
            Stop::Blocked(why) => Err(Reason::ModelUnusable.with_detail(why)),
            Stop::Answered(_) | Stop::Ended => Ok(()),
        }
    }

    fn hear(&self, tools: &Toolset, event: AgentEvent) {
        match event {
            AgentEvent::Grown(_) => {}
            AgentEvent::CutOff => self.live.add(ReplyEvent::Notice { notice: Notice::CutOff }),
            AgentEvent::Compacted(_) => self.mention_compaction(),
            AgentEvent::RoundStarted(calls) => tools.show_cards(calls),
            AgentEvent::CallStarted(call) => tools.show_start(call),
            AgentEvent::CallFinished(call, result) => tools.show_result(call, result),
        }
    }

    /// The user gets an answer though the tools are over.
    async fn wind_up(&self, role: &str, said: &mut Vec<Said>) -> Answer<()> {
        self.live.add(ReplyEvent::Notice { notice: Notice::ToolsEnded });
        let model = &self.offered.model;
        let messages = vec![Said::System(role.to_owned()), Said::User(NO_MORE_TOOLS.to_owned())];
        let mut request = Request { purpose: CHAT, messages, ..Request::default() };
        if let Compaction::Done(_) = compact(self, model.context_tokens(), &request, said).await? {
            self.mention_compaction();
        }
        request.messages.splice(1..1, said.iter().cloned());
        if model.is_small() {
            request.messages = without_calls(request.messages);
        }
        let reply = self.ask(request).await?;
        said.extend(Some(reply.text).filter(|text| !text.trim().is_empty()).map(Said::Assistant));
        Ok(())
    }

    fn mention_compaction(&self) {
        self.is_compacted.store(true, Ordering::Relaxed);
        self.live.add(ReplyEvent::Notice { notice: Notice::Compacted });
    }

    fn mention_unseen_images(&self) {
        if self.question.attachments.iter().any(|file| is_image(&file.path)) {
            self.live.add(ReplyEvent::Notice { notice: Notice::ImagesUnseen });
        }
    }

    async fn stream(&self, request: &Request, prompt_tokens: usize) -> Result<Reply, ModelError> {
        let tally = Tally { spent: &self.spent, usage: Mutex::default() };
        locked(&tally.usage).input_tokens = prompt_tokens as u64;
        let told = AtomicUsize::new(0);
        let has_shown = AtomicBool::new(false);
        let show = |event, text: &str| {
            locked(&tally.usage).output_tokens += estimate_tokens(text) as u64;
            has_shown.store(true, Ordering::Relaxed);
            self.live.add(event);
        };
        let progress = |news: Streamed| match news {
            _ if request.purpose != CHAT => {}
            Streamed::Prose(text) if !text.is_empty() => {
                told.fetch_add(text.len(), Ordering::Relaxed);
                show(ReplyEvent::Token { text: text.to_owned() }, text);
            }
            Streamed::Thought(text) => show(ReplyEvent::Thinking { text: text.to_owned() }, text),
            Streamed::Abandoned if has_shown.swap(false, Ordering::Relaxed) => {
                told.store(0, Ordering::Relaxed);
                self.live.add(ReplyEvent::Retry);
            }
            _ => {}
        };
        let reply = self.offered.model.chat(request, progress).await;
        match &reply {
            Ok(reply) => {
                progress(Streamed::Prose(reply.text.get(told.load(Ordering::Relaxed)..).unwrap_or_default()));
                *locked(&tally.usage) = reply.usage;
            }
            // A provider charges nothing for a request that it never began to answer.
            Err(_) if locked(&tally.usage).output_tokens == 0 => *locked(&tally.usage) = Usage::default(),
            Err(_) => {}
        }
        reply
    }
}

/// What one request costs. It is an estimate until the endpoint has counted, so a request that is stopped counts too.
struct Tally<'a> {
    spent: &'a Mutex<Usage>,
    usage: Mutex<Usage>,
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        *locked(self.spent) += *locked(&self.usage);
    }
}

impl Ask for Turn {
    type Error = Refusal;

    async fn ask(&self, mut request: Request) -> Answer<Reply> {
        request.thinking = if request.purpose == CHAT { self.thinking } else { request.thinking };
        let room = if self.offered.sees_images() { self.offered.model.images_beside(&request) } else { 0 };
        thin_images(&mut request.messages, room);
        let prompt_tokens =
            self.offered.model.fit(&mut request).map_err(|error| Refusal::of_model(&error))?;
        let mut reply = self.stream(&request, prompt_tokens).await;
        if let Err(ModelError::NoImages(_)) = reply {
            self.mention_unseen_images();
            thin_images(&mut request.messages, 0);
            reply = self.stream(&request, prompt_tokens).await;
        }
        reply.map_err(|error| Refusal::of_model(&error))
    }
}
