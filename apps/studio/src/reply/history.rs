//! A conversation's past, in a form that the model now chosen will take.

use std::collections::HashMap;

use frontagent_llm::{Message, Reasoning};

use crate::db::Remembered;
use crate::limits::{MAX_SENT_IMAGE_BYTES, MAX_SENT_IMAGES};
use crate::types::Part;

const STOPPED_CALL: &str = "The reply was stopped before this call had ended.";
const NO_ANSWER: &str = "[No answer was given.]";

pub(super) fn for_model(model: &str, past: Vec<Remembered>) -> Vec<Message> {
    let (mut said, mut calls) = (Vec::new(), 0);
    for Remembered { author, mut messages } in past {
        match author {
            Some(author) if author != model => disown(&mut messages, &mut calls),
            Some(_) => {}
            // Some endpoints refuse a question that follows a question or a tool's result.
            None if said.last().is_some_and(|last| !is_answer(last)) => {
                said.push(Message::Assistant(NO_ANSWER.to_owned()));
            }
            None => {}
        }
        said.extend(messages);
    }
    said
}

fn is_answer(message: &Message) -> bool {
    match message {
        Message::AssistantTurn { tool_calls, .. } => tool_calls.is_empty(),
        other => matches!(other, Message::Assistant(_)),
    }
}

/// One provider refuses another's signed thinking, and its ids. Nine letters and digits suit them all.
fn disown(messages: &mut [Message], calls: &mut usize) {
    let mut renamed = HashMap::new();
    for message in messages {
        match message {
            Message::AssistantTurn { tool_calls, reasoning, .. } => {
                **reasoning = Reasoning::default();
                for call in tool_calls {
                    *calls += 1;
                    let id = format!("old{calls:06}");
                    renamed.insert(std::mem::replace(&mut call.id, id.clone()), id);
                }
            }
            Message::ToolResult { call_id, .. } if let Some(id) = renamed.get(call_id) => {
                call_id.clone_from(id)
            }
            _ => {}
        }
    }
}

/// Counts images from the latest back, against what a model is sent.
#[derive(Default)]
struct ImageBudget {
    count: usize,
    bytes: usize,
}

impl ImageBudget {
    /// Counts them all, and says how many of the last are among the latest `most`.
    fn spend(&mut self, images: &[String], most: usize) -> usize {
        let fitting = images.iter().rev().filter(|image| {
            (self.count, self.bytes) = (self.count + 1, self.bytes + image.len());
            self.count <= most.min(MAX_SENT_IMAGES) && self.bytes <= MAX_SENT_IMAGE_BYTES
        });
        fitting.count()
    }
}

/// Given a conversation's parts from the latest back, it drops the images that are too old for any model to be sent.
pub(super) fn forgetting_old_images() -> impl FnMut(&mut [Message]) {
    let mut budget = ImageBudget::default();
    move |messages| {
        for message in messages.iter_mut().rev() {
            if let Message::UserWithImages { text, images } = message
                && budget.spend(images, MAX_SENT_IMAGES) == 0
            {
                *message = without_images(text);
            }
        }
    }
}

fn without_images(text: &str) -> Message {
    Message::User(format!("{text}\n[You can't see these images.]"))
}

/// Leaves the latest images, up to `most`. The others are still named in the text.
pub(super) fn thin_images(messages: &mut [Message], most: usize) {
    let mut budget = ImageBudget::default();
    for message in messages.iter_mut().rev() {
        let Message::UserWithImages { text, images } = message else { continue };
        match budget.spend(images, most) {
            0 => *message = without_images(text),
            kept if kept < images.len() => {
                images.drain(..images.len() - kept);
                text.push_str(&format!("\n[You can see only the last {kept} of these images.]"));
            }
            _ => {}
        }
    }
}

/// What the user saw of a stopped round, which the loop had not yet added to what was said.
pub(super) fn cut_short(last_said: Option<&Message>, parts: &[Part]) -> Vec<Message> {
    match (last_said, parts.last()) {
        (_, Some(Part::Text { text })) => vec![Message::Assistant(text.clone())],
        (Some(Message::AssistantTurn { tool_calls, .. }), Some(Part::Tool { .. })) => {
            let cards = &parts[parts.len().saturating_sub(tool_calls.len())..];
            let results = tool_calls.iter().zip(cards).map(|(call, card)| {
                let outcome = if let Part::Tool { card } = card { card.outcome.as_ref() } else { None };
                Message::ToolResult {
                    call_id: call.id.clone(),
                    text: outcome.map_or(STOPPED_CALL, |outcome| &outcome.text).to_owned(),
                    is_error: outcome.is_none_or(|outcome| outcome.is_error),
                    images: Vec::new(),
                }
            });
            results.collect()
        }
        _ => Vec::new(),
    }
}

/// The tools' results as part of the user's words. A small model that sees calls writes more, though it has no tools.
pub(super) fn without_calls(messages: Vec<Message>) -> Vec<Message> {
    let mut said: Vec<Message> = Vec::new();
    for message in messages {
        let words = match message {
            Message::AssistantTurn { ref tool_calls, .. } if !tool_calls.is_empty() => continue,
            Message::ToolResult { text, .. } => format!("[A tool gave:]\n{text}"),
            Message::User(text) => text,
            other => {
                said.push(other);
                continue;
            }
        };
        match said.last_mut() {
            Some(Message::User(text) | Message::UserWithImages { text, .. }) => {
                *text += &format!("\n\n{words}")
            }
            _ => said.push(Message::User(words)),
        }
    }
    said
}
