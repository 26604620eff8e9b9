//! The one agent loop: ask the model, run the tools that it calls, and give it their results, until it stops.

mod acting;
mod catalogue;
mod compaction;
mod kit;

use frontagent_llm::{Message, Reply, Request, Tool, ToolCall};
use futures::future::join_all;
use serde_json::Value;
use tokio::sync::RwLock;

pub(crate) use self::catalogue::{HandOver, TOOL_NAMES, WRITING_TOOLS};
pub use self::catalogue::{ensure_offered, read_call, tools_of};
pub use self::compaction::compact;
pub(crate) use self::kit::{Kit, Seen};
use crate::Error;
use crate::model::{Model, Room};

const CUT_OFF: &str =
    "Your reply was cut off by the token limit, and no call in it was run. Go on, in smaller pieces.";

/// The loop's way to the model, and to whoever is watching.
pub trait Channel {
    fn model(&self) -> Result<&Model, Error>;
    fn ask(&self, request: Request) -> impl Future<Output = Result<Reply, Error>>;
    fn tell(&self, news: News) -> Result<(), Error>;
    /// Comes with all the messages before each request, and before each round of calls.
    fn grown(&self, _messages: &[Message]) {}
}

pub enum News {
    /// A reply reached the token limit.
    CutOff,
    /// This many of the oldest messages have become notes.
    Compacted(usize),
}

pub trait Tools {
    fn offered(&self) -> Vec<Tool>;
    /// Such a call waits for those before it, and those after it wait for it.
    fn may_change_things(&self, call: &ToolCall) -> bool;
    /// Hears of a round's calls before any of them runs.
    fn expect(&self, calls: &[ToolCall]);
    /// [`Error::Failed`] and [`Error::Stopped`] are results for the model, and the latter says terminate.
    fn call(&self, call: &ToolCall, room: Room) -> impl Future<Output = Result<Outcome, Error>>;
}

pub struct Outcome {
    pub text: String,
    pub is_error: bool,
    pub terminates: bool,
    /// Each in base64.
    pub images: Vec<String>,
}

impl From<String> for Outcome {
    fn from(text: String) -> Self {
        Self { text, is_error: false, terminates: false, images: Vec::new() }
    }
}

pub struct Agent<'a, T> {
    pub purpose: &'static str,
    pub step: Option<String>,
    pub model: Option<String>,
    pub instructions: String,
    pub max_rounds: usize,
    pub tools: &'a T,
}

/// Why the loop ended.
#[derive(Debug, PartialEq)]
pub enum Stop {
    /// The model called no tool, and said this.
    Answered(String),
    /// Every tool of a round said terminate.
    Terminated,
    /// So too, but because only the user can get past this.
    Blocked(String),
    /// The model was getting nowhere, in this way.
    Stuck(String),
}

impl<T: Tools> Agent<'_, T> {
    /// Adds all that is said to `messages`, which stay fit to send even if this is cancelled.
    pub async fn converse(&self, channel: &impl Channel, messages: &mut Vec<Message>) -> Result<Stop, Error> {
        let opening = Request {
            purpose: self.purpose,
            step: self.step.clone(),
            model: self.model.clone(),
            messages: vec![Message::System(self.instructions.clone())],
            tools: self.tools.offered(),
            ..Request::default()
        };
        let (mut batches, mut was_cut_off) = (Vec::new(), false);
        for _ in 0..self.max_rounds {
            channel.grown(messages);
            compact(channel, &opening, messages).await?;
            let request = Request { messages: [&opening.messages[..], messages].concat(), ..opening.clone() };
            let reply = channel.ask(request).await?;
            let (text, calls, is_cut_off) = (reply.text.clone(), reply.tool_calls.clone(), reply.cut_off);
            messages.extend((!text.trim().is_empty() || !calls.is_empty()).then(|| reply.into_message()));
            match (is_cut_off, std::mem::replace(&mut was_cut_off, is_cut_off)) {
                (true, true) => {
                    return Ok(Stop::Stuck("its replies keep passing the token limit".to_owned()));
                }
                (true, false) => {
                    channel.tell(News::CutOff)?;
                    messages.push(Message::User(CUT_OFF.to_owned()));
                    continue;
                }
                _ if calls.is_empty() => return Ok(Stop::Answered(text)),
                _ => batches.push(batch_of(&calls)),
            }
            if let Some(how) = repetition(&batches) {
                let text = format!("Not run: {how}.");
                let refused = |call| result(call, Outcome { is_error: true, ..text.clone().into() });
                messages.extend(calls.iter().map(refused));
                return Ok(Stop::Stuck(how.to_owned()));
            }
            channel.grown(messages);
            let outcomes = self.run_round(channel.model()?, &calls).await?;
            let stop = outcomes.iter().all(|outcome| outcome.terminates).then(|| {
                let blocked = outcomes.iter().find(|outcome| outcome.is_error);
                blocked.map_or(Stop::Terminated, |outcome| Stop::Blocked(outcome.text.clone()))
            });
            messages.extend(calls.iter().zip(outcomes).map(|(call, outcome)| result(call, outcome)));
            if let Some(stop) = stop {
                return Ok(stop);
            }
        }
        Ok(Stop::Stuck(format!("it was still at work after {} rounds of calls", self.max_rounds)))
    }

    async fn run_round(&self, model: &Model, calls: &[ToolCall]) -> Result<Vec<Outcome>, Error> {
        // The lock is fair, so it is granted in the order of the calls.
        let (tools, order) = (self.tools, RwLock::new(()));
        tools.expect(calls);
        let run = async |call| {
            let _turn = match tools.may_change_things(call) {
                true => (Some(order.write().await), None),
                false => (None, Some(order.read().await)),
            };
            match tools.call(call, model.results_room().share(calls.len())).await {
                Err(Error::Failed(text)) => Ok(Outcome { is_error: true, ..text.into() }),
                Err(Error::Stopped(text)) => Ok(Outcome { is_error: true, terminates: true, ..text.into() }),
                other => other,
            }
        };
        let outcomes: Vec<_> = calls.iter().map(run).collect();
        join_all(outcomes).await.into_iter().collect()
    }
}

fn result(call: &ToolCall, Outcome { text, is_error, images, .. }: Outcome) -> Message {
    Message::ToolResult { call_id: call.id.clone(), text, is_error, images }
}

fn batch_of(calls: &[ToolCall]) -> Vec<(String, Value)> {
    calls.iter().map(|call| (call.name.clone(), call.arguments.clone())).collect()
}

/// Test, edit, test is work. Only the same edit again makes it a circle.
fn repetition<T: PartialEq>(batches: &[T]) -> Option<&'static str> {
    match batches {
        [.., a, b] if a == b => Some("the same calls came twice in a row"),
        [.., a, b, c, d] if a == c && b == d => Some("two sets of calls keep alternating"),
        _ => None,
    }
}
