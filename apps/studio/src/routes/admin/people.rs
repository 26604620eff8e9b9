//! Users, and what they have done.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;

use crate::auth::{Admin, Rank};
use crate::error::{Answer, no_such};
use crate::routes::input::{Body, Params, Search, id};
use crate::studio::Shared;
use crate::types::{Conversation, ConversationList, Credentials, NewPassword, Stats, UserList};

/// Revoke this admin token
#[utoipa::path(post, path = "/api/admin/logout", responses((status = 204)))]
pub(super) async fn admin_logout(State(studio): State<Shared>, admin: Admin) -> Answer<impl IntoResponse> {
    Ok((StatusCode::NO_CONTENT, studio.sign_out(Rank::Admin, &admin.session).await?))
}

/// Counts, in all and by day
#[utoipa::path(get, path = "/api/admin/stats", responses((status = 200, body = Stats)))]
pub(super) async fn stats(State(studio): State<Shared>, _: Admin) -> Answer<Json<Stats>> {
    Ok(Json(studio.db.stats().await?))
}

/// List or search the users
#[utoipa::path(get, path = "/api/admin/users", params(Search), responses((status = 200, body = UserList)))]
pub(super) async fn list_users(
    State(studio): State<Shared>,
    _: Admin,
    Params(search): Params<Search>,
) -> Answer<Json<UserList>> {
    Ok(Json(studio.db.users(&search.q, search.offset).await?))
}

/// Make an account, even while registration is closed
#[utoipa::path(post, path = "/api/admin/users", request_body = Credentials, responses((status = 204)))]
pub(super) async fn add_user(
    State(studio): State<Shared>,
    _: Admin,
    Body(chosen): Body<Credentials>,
) -> Answer<StatusCode> {
    studio.add_account(chosen).await.map(|_| StatusCode::NO_CONTENT)
}

/// Set a user's password, which signs them out and lifts a lock on their account
#[utoipa::path(put, path = "/api/admin/users/{id}/password", request_body = NewPassword, responses((status = 204)))]
pub(super) async fn reset_password(
    State(studio): State<Shared>,
    _: Admin,
    Path(user): Path<String>,
    Body(new): Body<NewPassword>,
) -> Answer<StatusCode> {
    let exists = studio.change_password(&id("user", &user)?, new.password).await?;
    exists.then_some(StatusCode::NO_CONTENT).ok_or_else(|| no_such("user"))
}

/// List or search everyone's conversations
#[utoipa::path(get, path = "/api/admin/conversations", params(Search), responses((status = 200, body = ConversationList)))]
pub(super) async fn all_conversations(
    State(studio): State<Shared>,
    _: Admin,
    Params(search): Params<Search>,
) -> Answer<Json<ConversationList>> {
    Ok(Json(studio.db.conversations(None, &search.q, search.offset).await?))
}

/// Read anyone's conversation
#[utoipa::path(get, path = "/api/admin/conversations/{id}", responses((status = 200, body = Conversation)))]
pub(super) async fn any_conversation(
    State(studio): State<Shared>,
    _: Admin,
    Path(which): Path<String>,
) -> Answer<Json<Conversation>> {
    let summary = studio
        .db
        .conversation(&id("conversation", &which)?, None)
        .await?
        .ok_or_else(|| no_such("conversation"))?;
    Ok(Json(Conversation { messages: studio.db.messages(&summary.id).await?, summary }))
}
