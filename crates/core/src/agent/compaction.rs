//! Keeping a conversation inside the model's context: its older part becomes notes.

use frontagent_llm::{Message, Request, estimate_tokens};
use frontagent_mcp_kit::text::shorten;

use super::{Channel, News};
use crate::Error;
use crate::limits::{IMAGE_TOKENS, MAX_NOTED_RESULT_BYTES, MAX_NOTES_TOKENS};
use crate::model::Room;

const NOTES: &str = "Notes on the conversation so far, which was too long to keep:\n";

/// `opening` is what each request holds beside `messages`. They are left alone if the model fails.
pub async fn compact(
    channel: &impl Channel,
    opening: &Request,
    messages: &mut Vec<Message>,
) -> Result<(), Error> {
    let context = channel.model()?.context_tokens();
    let room = (context * 3 / 4).saturating_sub(opening.tokens());
    if messages.iter().map(tokens_of).sum::<usize>() <= room {
        return Ok(());
    }
    let asked = messages
        .iter()
        .rposition(|message| matches!(message, Message::User(_) | Message::UserWithImages { .. }));
    let kept = start_of_tail(messages, room / 3)
        .min(messages.len() - usize::from(asked == Some(messages.len() - 1)));
    if kept == 0 {
        return Ok(());
    }
    let notes = notes_on(channel, &messages[..kept], context, (room / 4).min(MAX_NOTES_TOKENS)).await?;
    // What is being worked on stays in its own words, if they fit.
    let asked = asked.filter(|at| *at < kept && messages[*at].tokens() <= room / 3);
    let asked = asked.map(|at| messages[at].clone()).filter(|asked| !asked.text().starts_with(NOTES));
    messages.splice(..kept, [Message::User(format!("{NOTES}{notes}"))].into_iter().chain(asked));
    channel.tell(News::Compacted(kept))
}

/// A tool's images count, as they stay until they become notes. The caller thins out those of the user.
fn tokens_of(message: &Message) -> usize {
    match message {
        Message::ToolResult { images, .. } => message.tokens() + images.len() * IMAGE_TOKENS,
        _ => message.tokens(),
    }
}

/// In parts, as the conversation may have begun with a larger model.
async fn notes_on(
    channel: &impl Channel,
    messages: &[Message],
    context: usize,
    tokens: usize,
) -> Result<String, Error> {
    let transcript: String = messages.iter().map(in_words).collect();
    let (mut rest, mut notes) = (transcript.as_str(), String::new());
    let instructions = include_str!("compact.md").replace("WORDS", &(tokens / 3).to_string());
    while !rest.is_empty() {
        let part =
            Room::of((context * 3 / 4).saturating_sub(2 * tokens + estimate_tokens(&instructions)).max(64))
                .head(rest);
        rest = &rest[part.len()..];
        let ask = format!("The new part:\n{part}\nThe notes so far:\n{notes}\n\nWrite the notes.");
        let request = Request {
            purpose: "compact",
            messages: vec![Message::System(instructions.clone()), Message::User(ask)],
            ..Request::default()
        };
        let reply = channel.ask(request).await?;
        if reply.text.trim().is_empty() {
            return Err(Error::Stopped(
                "the conversation is too long, and the model gave no summary of it".to_owned(),
            ));
        }
        notes = Room::of(tokens).head(reply.text.trim()).to_owned();
    }
    Ok(notes)
}

/// The last messages that fit in `tokens`, without parting a result from its call.
fn start_of_tail(messages: &[Message], tokens: usize) -> usize {
    let spent = messages.iter().rev().scan(0, |sum, message| {
        *sum += tokens_of(message);
        Some(*sum)
    });
    let start = messages.len() - spent.take_while(|sum| *sum <= tokens).count();
    start
        + messages[start..].iter().take_while(|message| matches!(message, Message::ToolResult { .. })).count()
}

fn in_words(message: &Message) -> String {
    let brief = |text: &str| shorten(text, MAX_NOTED_RESULT_BYTES);
    match message {
        Message::AssistantTurn { text, tool_calls, .. } => {
            let calls = tool_calls
                .iter()
                .map(|call| format!("\nIt calls {} {}", call.name, brief(&call.arguments.to_string())));
            format!("Agent: {text}{}\n", calls.collect::<String>())
        }
        Message::Assistant(text) => format!("Agent: {text}\n"),
        Message::ToolResult { text, .. } => format!("Result: {}\n", brief(text)),
        other => format!("User: {}\n", other.text()),
    }
}
