use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;
use serde::Deserialize;
use utoipa::IntoParams;

use super::downloads::saved_as;
use super::input::{Body, Params, Search, name};
use crate::auth::{Member, Owned};
use crate::config::LiveConfig;
use crate::db::Db;
use crate::error::Answer;
use crate::flags::Flags;
use crate::reply::Replies;
use crate::types::{Conversation, ConversationList, ConversationSummary, Message, Part, Renaming, Role};
use crate::workspace::Workspace;

/// List or search the user's conversations
#[utoipa::path(get, path = "/api/conversations", params(Search), responses((status = 200, body = ConversationList)))]
pub(super) async fn list_conversations(
    State(db): State<Arc<Db>>,
    member: Member,
    Params(search): Params<Search>,
) -> Answer<Json<ConversationList>> {
    Ok(Json(db.conversations(Some(&member.account.id), &search.q, search.offset).await?))
}

/// Start a conversation
#[utoipa::path(post, path = "/api/conversations", responses((status = 200, body = ConversationSummary)))]
pub(super) async fn create_conversation(
    State(db): State<Arc<Db>>,
    member: Member,
) -> Answer<Json<ConversationSummary>> {
    Ok(Json(db.add_conversation(&member.account).await?))
}

/// A conversation and its messages. A running reply is empty here: follow it
#[utoipa::path(get, path = "/api/conversations/{id}", responses((status = 200, body = Conversation)))]
pub(super) async fn conversation(State(db): State<Arc<Db>>, owned: Owned) -> Answer<Json<Conversation>> {
    Ok(Json(Conversation {
        messages: db.messages(&owned.conversation.id).await?,
        summary: owned.conversation,
    }))
}

/// Rename a conversation
#[utoipa::path(patch, path = "/api/conversations/{id}", request_body = Renaming, responses((status = 204)))]
pub(super) async fn rename(
    State(db): State<Arc<Db>>,
    owned: Owned,
    Body(renaming): Body<Renaming>,
) -> Answer<StatusCode> {
    db.set_title(&owned.conversation.id, &name(&renaming.title)?, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a conversation and its workspace
#[utoipa::path(delete, path = "/api/conversations/{id}", responses((status = 204)))]
pub(super) async fn delete_conversation(
    State(db): State<Arc<Db>>,
    State(flags): State<Arc<Flags>>,
    State(replies): State<Arc<Replies>>,
    owned: Owned,
) -> Answer<StatusCode> {
    let id = &owned.conversation.id;
    replies.stop(id).await?;
    db.delete_conversation(id).await?;
    Workspace::new(&flags.data, id).with(Workspace::destroy).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct InLanguage {
    /// `zh` for Chinese. Anything else gives English.
    #[serde(default)]
    language: String,
}

/// The words that an export adds to the conversation's own.
struct Words {
    untitled: &'static str,
    attached: &'static str,
    failure: fn(&str) -> String,
}

const ENGLISH: Words =
    Words { untitled: "Conversation", attached: "Attached: ", failure: |error| format!("Error: {error}") };
const CHINESE: Words =
    Words { untitled: "对话", attached: "附件：", failure: |_| "这条回复未能完成".to_owned() };

/// A conversation as a text file
#[utoipa::path(get, path = "/api/conversations/{id}/export", params(InLanguage), responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn export(
    State(db): State<Arc<Db>>,
    State(config): State<Arc<LiveConfig>>,
    owned: Owned,
    Params(InLanguage { language }): Params<InLanguage>,
) -> Answer<Response> {
    let words = if language.starts_with("zh") { CHINESE } else { ENGLISH };
    let ConversationSummary { id, title, username, .. } = &owned.conversation;
    let title = if title.is_empty() { words.untitled } else { title };
    let config = config.current();
    let mut text = format!("{title}\n");
    for message in db.messages(id).await? {
        let author = if message.role == Role::User { username } else { &config.stored.name };
        let time = Timestamp::from_millisecond(message.created_at)?.strftime("%Y-%m-%d %H:%M UTC");
        text.push_str(&format!("\n--- {author}, {time} ---\n\n{}\n", in_words(&message, &words)));
    }
    Ok(saved_as(&format!("{title}.txt"), text))
}

fn in_words(message: &Message, words: &Words) -> String {
    let parts = message.parts.iter().filter_map(|part| match part {
        Part::Text { text } => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Part::Tool { card } => {
            let files =
                card.outcome.iter().flat_map(|outcome| &outcome.files).map(|file| format!(" {}", file.path));
            Some(format!("[{}{}]", card.name, files.collect::<String>()))
        }
        Part::Thinking { .. } | Part::Notice { .. } => None,
    });
    let attachments = message.attachments.iter().map(|file| format!("[{}{}]", words.attached, file.path));
    let error = message.error.iter().map(|error| format!("[{}]", (words.failure)(error)));
    parts.chain(attachments).chain(error).collect::<Vec<_>>().join("\n\n")
}
