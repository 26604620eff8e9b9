//! Users, and what they have done.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;

use crate::auth::Accounts;
use crate::auth::{Admin, Rank};
use crate::db::Db;
use crate::error::{Answer, Thing, no_such};
use crate::routes::input::{Body, Params, Search, id};
use crate::types::{Conversation, ConversationList, Credentials, FailureList, NewPassword, Stats, UserList};

/// Revoke this admin token
#[utoipa::path(post, path = "/api/admin/logout", responses((status = 204)))]
pub(super) async fn admin_logout(
    State(accounts): State<Arc<Accounts>>,
    _: Admin,
    headers: HeaderMap,
) -> Answer<impl IntoResponse> {
    Ok((StatusCode::NO_CONTENT, accounts.sign_out(Rank::Admin, &headers).await?))
}

/// Counts, in all and by day
#[utoipa::path(get, path = "/api/admin/stats", responses((status = 200, body = Stats)))]
pub(super) async fn stats(State(db): State<Arc<Db>>, _: Admin) -> Answer<Json<Stats>> {
    Ok(Json(db.stats().await?))
}

/// The latest failures of a model or of the server, with what users were not told
#[utoipa::path(get, path = "/api/admin/failures", responses((status = 200, body = FailureList)))]
pub(super) async fn failures(State(db): State<Arc<Db>>, _: Admin) -> Answer<Json<FailureList>> {
    Ok(Json(FailureList { failures: db.recent_failures().await? }))
}

/// List or search the users
#[utoipa::path(get, path = "/api/admin/users", params(Search), responses((status = 200, body = UserList)))]
pub(super) async fn list_users(
    State(db): State<Arc<Db>>,
    _: Admin,
    Params(search): Params<Search>,
) -> Answer<Json<UserList>> {
    Ok(Json(db.users(&search.q, search.offset).await?))
}

/// Make an account, even while registration is closed
#[utoipa::path(post, path = "/api/admin/users", request_body = Credentials, responses((status = 204)))]
pub(super) async fn add_user(
    State(accounts): State<Arc<Accounts>>,
    _: Admin,
    Body(chosen): Body<Credentials>,
) -> Answer<StatusCode> {
    accounts.add_account(chosen).await.map(|_| StatusCode::NO_CONTENT)
}

/// Set a user's password, which signs them out and lifts a lock on their account
#[utoipa::path(put, path = "/api/admin/users/{id}/password", request_body = NewPassword, responses((status = 204)))]
pub(super) async fn reset_password(
    State(accounts): State<Arc<Accounts>>,
    _: Admin,
    Path(user): Path<String>,
    Body(new): Body<NewPassword>,
) -> Answer<StatusCode> {
    let exists = accounts.change_password(&id(Thing::User, &user)?, new.password).await?;
    exists.then_some(StatusCode::NO_CONTENT).ok_or_else(|| no_such(Thing::User))
}

/// List or search everyone's conversations
#[utoipa::path(get, path = "/api/admin/conversations", params(Search), responses((status = 200, body = ConversationList)))]
pub(super) async fn all_conversations(
    State(db): State<Arc<Db>>,
    _: Admin,
    Params(search): Params<Search>,
) -> Answer<Json<ConversationList>> {
    Ok(Json(db.conversations(None, &search.q, search.offset).await?))
}

/// Read anyone's conversation
#[utoipa::path(get, path = "/api/admin/conversations/{id}", responses((status = 200, body = Conversation)))]
pub(super) async fn any_conversation(
    State(db): State<Arc<Db>>,
    _: Admin,
    Path(which): Path<String>,
) -> Answer<Json<Conversation>> {
    let summary = db
        .conversation(&id(Thing::Conversation, &which)?, None)
        .await?
        .ok_or_else(|| no_such(Thing::Conversation))?;
    Ok(Json(Conversation { messages: db.messages(&summary.id).await?, summary }))
}
