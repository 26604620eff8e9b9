use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;

use super::downloads::saved_as;
use super::input::{Body, Params, Search, name};
use crate::auth::{Member, Owned};
use crate::error::Answer;
use crate::studio::Shared;
use crate::types::{Conversation, ConversationList, ConversationSummary, Message, Part, Renaming, Role};
use crate::workspace::Workspace;

/// List or search the user's conversations
#[utoipa::path(get, path = "/api/conversations", params(Search), responses((status = 200, body = ConversationList)))]
pub(super) async fn list_conversations(
    State(studio): State<Shared>,
    member: Member,
    Params(search): Params<Search>,
) -> Answer<Json<ConversationList>> {
    Ok(Json(studio.db.conversations(Some(&member.account.id), &search.q, search.offset).await?))
}

/// Start a conversation
#[utoipa::path(post, path = "/api/conversations", responses((status = 200, body = ConversationSummary)))]
pub(super) async fn create_conversation(
    State(studio): State<Shared>,
    member: Member,
) -> Answer<Json<ConversationSummary>> {
    Ok(Json(studio.db.add_conversation(&member.account).await?))
}

/// A conversation and its messages. A running reply is empty here: follow it
#[utoipa::path(get, path = "/api/conversations/{id}", responses((status = 200, body = Conversation)))]
pub(super) async fn conversation(State(studio): State<Shared>, owned: Owned) -> Answer<Json<Conversation>> {
    Ok(Json(Conversation {
        messages: studio.db.messages(&owned.conversation.id).await?,
        summary: owned.conversation,
    }))
}

/// Rename a conversation
#[utoipa::path(patch, path = "/api/conversations/{id}", request_body = Renaming, responses((status = 204)))]
pub(super) async fn rename(
    State(studio): State<Shared>,
    owned: Owned,
    Body(renaming): Body<Renaming>,
) -> Answer<StatusCode> {
    studio.db.set_title(&owned.conversation.id, &name("a title", &renaming.title)?, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a conversation and its workspace
#[utoipa::path(delete, path = "/api/conversations/{id}", responses((status = 204)))]
pub(super) async fn delete_conversation(State(studio): State<Shared>, owned: Owned) -> Answer<StatusCode> {
    let id = &owned.conversation.id;
    studio.stop_reply(id).await?;
    studio.db.delete_conversation(id).await?;
    studio.workspace(id).with(Workspace::destroy).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A conversation as a text file
#[utoipa::path(get, path = "/api/conversations/{id}/export", responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn export(State(studio): State<Shared>, owned: Owned) -> Answer<Response> {
    let ConversationSummary { id, title, username, .. } = owned.conversation;
    let (title, config) = (if title.is_empty() { "Conversation".to_owned() } else { title }, studio.config());
    let mut text = format!("{title}\n");
    for message in studio.db.messages(&id).await? {
        let author = if message.role == Role::User { &username } else { &config.stored.name };
        let time = Timestamp::from_millisecond(message.created_at)?.strftime("%Y-%m-%d %H:%M UTC");
        text.push_str(&format!("\n--- {author}, {time} ---\n\n{}\n", in_words(&message)));
    }
    Ok(saved_as(&format!("{title}.txt"), text))
}

fn in_words(message: &Message) -> String {
    let parts = message.parts.iter().filter_map(|part| match part {
        Part::Text { text } => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Part::Tool { card } => {
            let files =
                card.outcome.iter().flat_map(|outcome| &outcome.files).map(|file| format!(" {}", file.path));
            Some(format!("[{}{}]", card.name, files.collect::<String>()))
        }
        Part::Thinking { .. } | Part::Notice { .. } => None,
    });
    let attachments = message.attachments.iter().map(|file| format!("[Attached: {}]", file.path));
    let error = message.error.iter().map(|error| format!("[Error: {error}]"));
    parts.chain(attachments).chain(error).collect::<Vec<_>>().join("\n\n")
}
