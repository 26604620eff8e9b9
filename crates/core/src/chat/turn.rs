//! One turn of a chat: the agent loop, and then the program's own verdict.

use std::sync::Arc;

use frontagent_agent::Stop;
use frontagent_llm::{Message, Request};

use super::conversation::Conversation;
use super::mentions::{self, Attachment};
use crate::context::Context;
use crate::limits::{MAX_CHAT_REPAIRS, MAX_PROJECT_TOKENS, SECTION_SHARE};
use crate::prompt::text::paragraphs;
use crate::prompt::{guidance, overview, ranking, skills};
use crate::tools::{self, Access, SeenFiles, Toolbox, Tools};
use crate::verify::{self, Verification};
use crate::{Check, CheckOutcome, Error, small};

/// The caller's way to store a conversation.
pub type Save = dyn Fn(&Conversation) + Send + Sync;

/// A chat's system prompt. It stays as it is while the files change, so that a provider can cache the conversation.
pub(super) struct Instructions {
    text: String,
    /// The team's rules that it holds. It is made anew only when these change.
    rules: String,
}

pub(super) struct Turn<'a> {
    pub(super) context: &'a Arc<Context>,
    pub(super) conversation: &'a mut Conversation,
    pub(super) instructions: &'a mut Option<Instructions>,
    pub(super) attachments: &'a [Attachment],
    pub(super) save: &'a Save,
}

impl Turn<'_> {
    pub(super) async fn take(mut self, verification: &mut Verification) -> Result<(), Error> {
        let context = self.context;
        let mut tools = tools::offered(context, |name| !["hand_over", "submit_plan"].contains(&name)).await?;
        let request = Request {
            messages: vec![Message::System(self.system_prompt(&mut tools)?)],
            ..Request::default()
        };
        let seen = SeenFiles::with_whole(self.conversation.seen.clone());
        let toolbox = Toolbox::new(context.clone(), "chat", Access::Edit, seen);
        skills::announce(context)?;
        self.conversation.messages.push(mentions::message(context, &toolbox, self.attachments)?);
        self.conversation.typed.push(context.secrets().hide(&context.options.task));

        for repairs in 0..=MAX_CHAT_REPAIRS {
            self.converse(&toolbox, &tools, request.clone()).await?;
            let Some(checked) = check(context, &toolbox).await? else { return Ok(()) };
            *verification = checked;
            // The model has read the other failures, and may have said why they stand.
            match verification.with(CheckOutcome::Failed) {
                Some(failed) if failed.check == Check::Guard && repairs < MAX_CHAT_REPAIRS => {
                    self.conversation.note(&format!(
                        "The guard finds new errors after your changes. Mend them:\n{}",
                        failed.detail
                    ));
                }
                _ => break,
            }
        }
        match verification.with(CheckOutcome::Failed) {
            Some(failed) => Err(Error::Failed(format!("a check fails: {}", failed.check.name()))),
            None => Ok(()),
        }
    }

    fn system_prompt(&mut self, tools: &mut Tools) -> Result<String, Error> {
        let context = self.context;
        let rules = guidance::rules(context, context.budget(SECTION_SHARE));
        self.instructions.take_if(|old| old.rules != rules || self.conversation.is_empty());
        let is_new = self.instructions.is_none();
        let instructions = self.instructions.get_or_insert_with(|| {
            let files = ranking::rank(context, "", &[]);
            let mut budget = frontagent_llm::TokenBudget::new(
                (context.context_tokens() / SECTION_SHARE).min(MAX_PROJECT_TOKENS / 2),
            );
            let map = ranking::map(&files, &mut budget);
            Instructions {
                text: paragraphs([overview::instructions(context, include_str!("chat.md"), &files), map]),
                rules,
            }
        });
        let mut text = instructions.text.clone();
        let is_small = small::fit_agent(context, &mut text, tools, small::CHAT_ROLE);
        if is_new {
            let budget =
                if is_small { small::section_budget(context) } else { context.budget(SECTION_SHARE) };
            guidance::mention_unread_notes(context, budget)?;
        }
        Ok(text)
    }

    /// The conversation is saved whenever it grows, so that a killed chat keeps the turn.
    async fn converse(&mut self, toolbox: &Toolbox, tools: &Tools, request: Request) -> Result<(), Error> {
        let context = self.context;
        let save = self.save;
        let mut rest = self.conversation.clone();
        rest.messages.clear();
        // The turn's run may begin at any call.
        rest.runs.push(context.log.run_id().to_owned());
        let on_growth = |messages: &[Message]| {
            let mut saved = rest.clone();
            saved.messages = messages.to_vec();
            saved.hide(context.secrets());
            // The turn's end saves over this, so it is read only after a kill.
            saved.note("That turn was cut short. Some of its changes may have been made.");
            save(&saved);
        };
        let stop = toolbox.converse(tools, request, &mut self.conversation.messages, &on_growth).await;
        self.conversation.seen = toolbox.seen().whole.clone();
        match stop? {
            Stop::Answered(text)
                if text.trim().is_empty() && !context.workspace.journal.state().has_changed() =>
            {
                Err(Error::Failed("the model said nothing".to_owned()))
            }
            Stop::Answered(text) => {
                self.conversation.last_code = code_in(&text).or(self.conversation.last_code.take());
                Ok(())
            }
            Stop::Ended => Ok(()),
            Stop::Blocked(why) => Err(Error::Stopped(why)),
            Stop::Stuck(how) => Err(Error::Failed(format!("the model was stopped: {how}"))),
        }
    }
}

/// Returns `None` if the turn has only talked. A check that has failed stays failed until it passes.
async fn check(context: &Context, toolbox: &Toolbox) -> Result<Option<Verification>, Error> {
    let verified = toolbox.gathered().verified.take();
    let has_changed = context.workspace.journal.state().has_changed();
    let Some(mut verified) = verified else {
        return if has_changed { verify::verify(context, &[]).await.map(Some) } else { Ok(None) };
    };
    let has_passed = [CheckOutcome::Failed, CheckOutcome::Unavailable]
        .iter()
        .all(|bad| verified.verification.with(*bad).is_none());
    if verified.is_stale && has_passed {
        return verify::verify(context, &[]).await.map(Some);
    }
    if verified.is_stale {
        verified.verification = verify::verify_fully(context, &verified.acceptance).await?;
        verified.is_stale = false;
    }
    // The model may yet be asked to mend the guard's errors, and the rest must then be checked again.
    let verification = verified.verification.without_evidence();
    toolbox.gathered().verified = Some(verified);
    Ok(Some(verification))
}

/// Returns the fenced blocks of an answer, with their fences.
fn code_in(answer: &str) -> Option<String> {
    let blocks = pulldown_cmark::Parser::new(answer).into_offset_iter().filter_map(|(event, range)| {
        matches!(event, pulldown_cmark::Event::Start(pulldown_cmark::Tag::CodeBlock(_)))
            .then(|| &answer[range])
    });
    Some(blocks.collect::<Vec<_>>().join("\n\n")).filter(|code| !code.is_empty())
}
