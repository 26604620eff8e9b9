//! Keeping a conversation inside the model's context: its older part becomes notes.

use frontagent_llm::limits::IMAGE_TOKENS;
use frontagent_llm::{Ask, Message, Request, TokenBudget, estimate_tokens};

use crate::limits::{MAX_NOTED_RESULT_TOKENS, MAX_NOTES_TOKENS};

const NOTES: &str = "Notes on the conversation so far, which was too long to keep:\n";

pub enum Compaction {
    NotNeeded,
    /// This many of the oldest messages have become notes.
    Done(usize),
    /// The model wrote none, so the messages are as they were.
    NoNotes,
}

/// `opening` is what each request holds beside `messages`. They are left alone if the model fails.
pub async fn compact<M: Ask>(
    model: &M,
    context_tokens: usize,
    opening: &Request,
    messages: &mut Vec<Message>,
) -> Result<Compaction, M::Error> {
    let room = (context_tokens * 3 / 4).saturating_sub(opening.tokens());
    if messages.iter().map(tokens_of).sum::<usize>() <= room {
        return Ok(Compaction::NotNeeded);
    }
    let last_order = messages.iter().rposition(is_order);
    let mut kept_from = start_of_tail(messages, room / 3);
    if last_order == Some(messages.len() - 1) {
        kept_from = kept_from.min(messages.len() - 1);
    }
    if kept_from == 0 {
        return Ok(Compaction::NotNeeded);
    }
    let notes_tokens = (room / 4).min(MAX_NOTES_TOKENS);
    let Some(notes) = notes_on(model, &messages[..kept_from], context_tokens, notes_tokens).await? else {
        return Ok(Compaction::NoNotes);
    };

    let mut summary = vec![Message::User(format!("{NOTES}{notes}"))];
    // What is being worked on stays in its own words, if they fit.
    if let Some(at) = last_order
        && at < kept_from
        && messages[at].tokens() <= room / 3
    {
        summary.push(messages[at].clone());
    }
    messages.splice(..kept_from, summary);
    Ok(Compaction::Done(kept_from))
}

fn is_order(message: &Message) -> bool {
    matches!(message, Message::User(_) | Message::UserWithImages { .. }) && !message.text().starts_with(NOTES)
}

/// A tool's images count, as they stay until they become notes. The caller thins out those of the user.
fn tokens_of(message: &Message) -> usize {
    match message {
        Message::ToolResult { images, .. } => message.tokens() + images.len() * IMAGE_TOKENS,
        _ => message.tokens(),
    }
}

/// The notes are written in parts, as the conversation may have begun with a larger model.
async fn notes_on<M: Ask>(
    model: &M,
    messages: &[Message],
    context_tokens: usize,
    notes_tokens: usize,
) -> Result<Option<String>, M::Error> {
    let transcript: String = messages.iter().map(in_words).collect();
    let instructions = include_str!("compact.md").replace("WORDS", &(notes_tokens / 3).to_string());
    let overhead = 2 * notes_tokens + estimate_tokens(&instructions);
    let part_budget = TokenBudget::new((context_tokens * 3 / 4).saturating_sub(overhead).max(64));
    let mut rest = transcript.as_str();
    let mut notes = String::new();
    while !rest.is_empty() {
        let part = part_budget.head(rest);
        rest = &rest[part.len()..];
        let order = format!("The new part:\n{part}\nThe notes so far:\n{notes}\n\nWrite the notes.");
        let messages = vec![Message::System(instructions.clone()), Message::User(order)];
        let reply = model.ask(Request { purpose: "compact", messages, ..Request::default() }).await?;
        if reply.text.trim().is_empty() {
            return Ok(None);
        }
        notes = TokenBudget::new(notes_tokens).head(reply.text.trim()).to_owned();
    }
    Ok(Some(notes))
}

/// Finds the last messages that fit in `tokens`, without parting a result from its call.
fn start_of_tail(messages: &[Message], tokens: usize) -> usize {
    let mut budget = TokenBudget::new(tokens);
    let mut start = messages.len();
    while start > 0 && budget.spend(tokens_of(&messages[start - 1])) {
        start -= 1;
    }
    while matches!(messages.get(start), Some(Message::ToolResult { .. })) {
        start += 1;
    }
    start
}

fn in_words(message: &Message) -> String {
    let brief = TokenBudget::new(MAX_NOTED_RESULT_TOKENS);
    match message {
        Message::AssistantTurn { text, tool_calls, .. } => {
            let mut words = format!("Agent: {text}\n");
            for call in tool_calls {
                words += &format!("It calls {} {}\n", call.name, brief.head(&call.arguments.to_string()));
            }
            words
        }
        Message::Assistant(text) => format!("Agent: {text}\n"),
        Message::ToolResult { text, .. } => format!("Result: {}\n", brief.head(text)),
        other => format!("User: {}\n", other.text()),
    }
}
