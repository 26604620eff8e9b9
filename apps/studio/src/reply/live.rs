//! A reply under way: its events as the frames of a server-sent stream, and the message that they add up to.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use frontagent_mcp_kit::locked;
use futures::StreamExt;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::Frames;
use crate::error::{Reason, Refusal};
use crate::types::{Message, Part, ReplyEvent, Status, ToolCard};

pub(crate) struct Live {
    pub(super) id: String,
    pub(super) conversation: String,
    pub(super) stop: CancellationToken,
    /// How many bytes of the stream are in the database.
    pub(super) stored: AtomicUsize,
    message: Mutex<Message>,
    /// Each reader keeps only its place, so a slow one costs nothing and misses nothing.
    stream: watch::Sender<Stream>,
}

#[derive(Default)]
struct Stream {
    frames: String,
    is_closed: bool,
}

impl Live {
    pub(super) fn new(conversation: String, message: Message) -> Self {
        let (id, stream) = (message.id.clone(), watch::Sender::new(Stream::default()));
        Self {
            id,
            conversation,
            stop: CancellationToken::new(),
            stored: 0.into(),
            message: message.into(),
            stream,
        }
    }

    pub(crate) fn add(&self, event: ReplyEvent) {
        self.stream.send_modify(|stream| stream.frames.push_str(&event.frame()));
        locked(&self.message).apply(event);
    }

    pub(super) fn message(&self) -> Message {
        locked(&self.message).clone()
    }

    pub(super) fn close(&self) {
        self.stream.send_modify(|stream| stream.is_closed = true);
    }

    /// With whether that is all there will be.
    pub(super) fn frames_from(&self, byte: usize) -> (String, bool) {
        let stream = self.stream.borrow();
        (stream.frames[byte..].to_owned(), stream.is_closed)
    }

    pub(super) fn frames(self: Arc<Self>) -> Frames {
        let next = async |(mut changes, sent): (watch::Receiver<Stream>, usize)| {
            let more = changes.wait_for(|stream| stream.frames.len() > sent || stream.is_closed).await;
            let more =
                more.ok().map(|stream| stream.frames[sent..].to_owned()).filter(|more| !more.is_empty())?;
            let sent = sent + more.len();
            Some((more, (changes, sent)))
        };
        futures::stream::unfold((self.stream.subscribe(), 0), next).boxed()
    }
}

impl ReplyEvent {
    pub(super) fn frame(&self) -> String {
        // JSON has no bare line break, so no text can end the frame early.
        let json = serde_json::to_string(self).unwrap_or_default();
        format!("event: {}\ndata: {json}\n\n", json.split('"').nth(3).unwrap_or_default())
    }

    pub(super) fn all_in(frames: &str) -> impl DoubleEndedIterator<Item = Self> {
        frames.lines().filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
    }

    /// The last of a reply that has ended.
    pub(super) fn ending(reply: Message) -> Self {
        match reply.error.clone() {
            Some(error) => Self::Error { error, reply: reply.into() },
            None => Self::Done {
                content: reply.content.clone(),
                suggestions: reply.suggestions.clone(),
                reply: reply.into(),
            },
        }
    }
}

impl Message {
    pub(super) fn apply(&mut self, event: ReplyEvent) {
        match (event, self.parts.last_mut()) {
            (ReplyEvent::Token { text: more }, Some(Part::Text { text }))
            | (ReplyEvent::Thinking { text: more }, Some(Part::Thinking { text })) => text.push_str(&more),
            (ReplyEvent::Token { text }, _) => self.parts.push(Part::Text { text }),
            (ReplyEvent::Thinking { text }, _) => self.parts.push(Part::Thinking { text }),
            (ReplyEvent::Retry, _) => {
                while self
                    .parts
                    .pop_if(|part| matches!(part, Part::Text { .. } | Part::Thinking { .. }))
                    .is_some()
                {}
            }
            (ReplyEvent::ToolCall { id, name, arguments }, _) => self.parts.push(Part::Tool {
                card: ToolCard { id, name, arguments, has_started: false, outcome: None },
            }),
            (ReplyEvent::ToolExecutionStart { id }, _) => {
                self.card(&id).into_iter().for_each(|card| card.has_started = true)
            }
            (ReplyEvent::ToolResult { id, outcome }, _) => {
                if let Some(card) = self.card(&id) {
                    card.outcome = Some(outcome);
                }
            }
            (ReplyEvent::Notice { notice }, _) => self.parts.push(Part::Notice { notice }),
            _ => {}
        }
    }

    pub(super) fn ended(self, status: Status, problem: Option<Refusal>) -> Self {
        let texts = self
            .parts
            .iter()
            .filter_map(|part| if let Part::Text { text } = part { Some(text.trim()) } else { None });
        let content = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n");
        let error = problem.as_ref().map(|problem| problem.error.clone());
        Self { status, error, problem, content, ..self }
    }

    pub(super) fn interrupted(self) -> Self {
        self.ended(Status::Interrupted, Some(Reason::Interrupted.into()))
    }

    fn card(&mut self, id: &str) -> Option<&mut ToolCard> {
        self.parts.iter_mut().rev().find_map(|part| match part {
            Part::Tool { card } if card.id == id => Some(card),
            _ => None,
        })
    }
}
