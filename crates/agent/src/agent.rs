//! The loop itself.

use frontagent_llm::{Ask, Message, Request, TokenBudget, ToolCall};
use futures::future::join_all;
use tokio::sync::RwLock;

use crate::compaction::{Compaction, compact};
use crate::limits::RESULTS_SHARE;
use crate::progress::Progress;
use crate::registry::Registry;
use crate::tool::{Call, ToolError, ToolResult};

const CUT_OFF: &str =
    "Your reply was cut off by the token limit, and no call in it was run. Go on, in smaller pieces.";

/// A model with its tools, which work on a `C`.
pub struct Agent<'a, C> {
    /// Each request is this one, with the tools and the conversation added. Its messages are the system prompt.
    pub request: Request,
    pub tools: &'a Registry<C>,
    pub context: &'a C,
    /// The number of tokens that the model holds.
    pub context_tokens: usize,
    pub max_rounds: usize,
    pub on_event: &'a (dyn Fn(AgentEvent) + Sync),
}

pub enum AgentEvent<'a> {
    /// The conversation is about to be sent, or its last calls are about to run.
    Grown(&'a [Message]),
    /// A reply reached the token limit.
    CutOff,
    /// This many of the oldest messages have become notes.
    Compacted(usize),
    /// None of these calls has started yet.
    RoundStarted(&'a [Call<'a>]),
    CallStarted(&'a Call<'a>),
    CallFinished(&'a Call<'a>, &'a ToolResult),
}

/// Why the loop ended.
#[derive(Debug, PartialEq)]
pub enum Stop {
    /// The model called no tool, and said this.
    Answered(String),
    /// A tool ended the loop.
    Ended,
    /// Only the user can get past this.
    Blocked(String),
    /// The model was getting nowhere, in this way.
    Stuck(String),
}

impl<C: Sync> Agent<'_, C> {
    /// Adds all that is said to `messages`, which stay fit to send even if this future is dropped.
    pub async fn run<M: Ask>(&self, model: &M, messages: &mut Vec<Message>) -> Result<Stop, M::Error> {
        let opening = Request { tools: self.tools.specs(), ..self.request.clone() };
        let mut progress = Progress::default();
        let mut was_cut_off = false;
        for _ in 0..self.max_rounds {
            (self.on_event)(AgentEvent::Grown(messages));
            match compact(model, self.context_tokens, &opening, messages).await? {
                Compaction::NotNeeded => {}
                Compaction::Done(count) => (self.on_event)(AgentEvent::Compacted(count)),
                Compaction::NoNotes => {
                    return Ok(Stop::Blocked(
                        "the conversation is too long, and the model gave no summary of it".to_owned(),
                    ));
                }
            }
            let mut request = opening.clone();
            request.messages.extend_from_slice(messages);
            let reply = model.ask(request).await?;
            if !reply.text.trim().is_empty() || !reply.tool_calls.is_empty() {
                messages.push(reply.clone().into_message());
            }

            if reply.cut_off {
                if was_cut_off {
                    return Ok(Stop::Stuck("its replies keep passing the token limit".to_owned()));
                }
                was_cut_off = true;
                (self.on_event)(AgentEvent::CutOff);
                messages.push(Message::User(CUT_OFF.to_owned()));
                continue;
            }
            was_cut_off = false;
            if reply.tool_calls.is_empty() {
                return Ok(Stop::Answered(reply.text));
            }
            (self.on_event)(AgentEvent::Grown(messages));
            if let Some(stop) = self.run_round(&reply.tool_calls, messages, &mut progress).await {
                return Ok(stop);
            }
        }
        Ok(Stop::Stuck(format!("it was still at work after {} rounds of calls", self.max_rounds)))
    }

    async fn run_round(
        &self,
        asked: &[ToolCall],
        messages: &mut Vec<Message>,
        progress: &mut Progress,
    ) -> Option<Stop> {
        let budget = TokenBudget::new(self.context_tokens / RESULTS_SHARE / asked.len());
        let calls: Vec<_> = asked.iter().map(|call| self.tools.prepare(call, budget.clone())).collect();
        (self.on_event)(AgentEvent::RoundStarted(&calls));
        let order = RwLock::new(());
        let mut running = Vec::new();
        for call in &calls {
            running.push(self.run_in_order(call, &order));
        }
        let results = join_all(running).await;

        let stop = stop_after(&results);
        let first_result = messages.len();
        for (call, result) in asked.iter().zip(results) {
            messages.push(message_of(call, result));
        }
        progress.note_round(&calls, &messages[first_result..]);
        if stop.is_none() && progress.is_stuck() {
            return Some(Stop::Stuck("it keeps making the same calls, with the same results".to_owned()));
        }
        stop
    }

    /// The lock is fair, so it is granted in the order of the calls.
    async fn run_in_order(&self, call: &Call<'_>, order: &RwLock<()>) -> ToolResult {
        let _alone = if call.changes_things { Some(order.write().await) } else { None };
        let _shared = if call.changes_things { None } else { Some(order.read().await) };
        (self.on_event)(AgentEvent::CallStarted(call));
        let result = self.tools.run(self.context, call.clone()).await;
        (self.on_event)(AgentEvent::CallFinished(call, &result));
        result
    }
}

/// The loop goes on if the model has a result that it must still read.
fn stop_after(results: &[ToolResult]) -> Option<Stop> {
    let mut stop = Stop::Ended;
    for result in results {
        match result {
            Ok(output) if output.ends_loop => {}
            Err(ToolError::Blocked(why)) if stop == Stop::Ended => stop = Stop::Blocked(why.clone()),
            Err(ToolError::Blocked(_)) => {}
            _ => return None,
        }
    }
    Some(stop)
}

fn message_of(call: &ToolCall, result: ToolResult) -> Message {
    let call_id = call.id.clone();
    match result {
        Ok(output) => Message::ToolResult {
            call_id,
            text: output.text,
            is_error: output.is_error,
            images: output.images,
        },
        Err(error) => {
            Message::ToolResult { call_id, text: error.text().to_owned(), is_error: true, images: Vec::new() }
        }
    }
}

#[cfg(test)]
mod tests;
