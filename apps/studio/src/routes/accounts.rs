//! Signing in and out.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse};

use super::input::Body;
use crate::auth::Accounts;
use crate::auth::{Address, Member, Rank, SignedIn};
use crate::config::LiveConfig;
use crate::db::Db;
use crate::error::{Answer, Reason, ensure};
use crate::launcher::Launcher;
use crate::limits::MAX_REGISTRATIONS;
use crate::types::{AdminKey, Credentials, Me, ModelChoice, PasswordChange, Token};

/// Make an account, and sign in
#[utoipa::path(post, path = "/api/auth/register", request_body = Credentials, responses((status = 200, body = Token)))]
pub(super) async fn register(
    State(db): State<Arc<Db>>,
    State(config): State<Arc<LiveConfig>>,
    State(accounts): State<Arc<Accounts>>,
    Address(address): Address,
    Body(chosen): Body<Credentials>,
) -> Answer<SignedIn> {
    ensure(config.current().stored.registration_open, Reason::RegistrationClosed)?;
    db.count_attempt(&format!("registration {address}"), MAX_REGISTRATIONS).await?;
    accounts.sign_in(Some(&accounts.add_account(chosen).await?)).await
}

/// Sign in
#[utoipa::path(post, path = "/api/auth/login", request_body = Credentials, responses((status = 200, body = Token)))]
pub(super) async fn login(
    State(accounts): State<Arc<Accounts>>,
    Address(address): Address,
    Body(given): Body<Credentials>,
) -> Answer<SignedIn> {
    accounts.sign_in(Some(&accounts.try_password(address, &given.username, given.password).await?)).await
}

/// Sign in as the admin
#[utoipa::path(post, path = "/api/admin/login", request_body = AdminKey, responses((status = 200, body = Token)))]
pub(super) async fn admin_login(
    State(accounts): State<Arc<Accounts>>,
    Address(address): Address,
    Body(given): Body<AdminKey>,
) -> Answer<SignedIn> {
    accounts.try_admin_key(address, &given.key).await?;
    accounts.sign_in(None).await
}

/// Revoke this token, and the admin's too if this browser has it
#[utoipa::path(post, path = "/api/auth/logout", responses((status = 204)))]
pub(super) async fn logout(
    State(accounts): State<Arc<Accounts>>,
    _: Member,
    headers: HeaderMap,
) -> Answer<impl IntoResponse> {
    let [member] = accounts.sign_out(Rank::Member, &headers).await?;
    let [admin] = accounts.sign_out(Rank::Admin, &headers).await?;
    Ok((StatusCode::NO_CONTENT, AppendHeaders([member, admin])))
}

/// The user, and what they may use
#[utoipa::path(get, path = "/api/me", responses((status = 200, body = Me)))]
pub(super) async fn me(
    State(config): State<Arc<LiveConfig>>,
    State(launcher): State<Arc<Launcher>>,
    Member { account }: Member,
) -> Json<Me> {
    let config = config.current();
    let models = config
        .models
        .iter()
        .map(|offered| ModelChoice { name: offered.name.clone(), sees_images: offered.sees_images() });
    Json(Me {
        id: account.id,
        username: account.username,
        models: models.collect(),
        has_bash: launcher.sandbox_problem.is_none(),
    })
}

/// Change the password, which revokes every token but the new one
#[utoipa::path(put, path = "/api/me/password", request_body = PasswordChange, responses((status = 200, body = Token)))]
pub(super) async fn change_password(
    State(accounts): State<Arc<Accounts>>,
    Member { account }: Member,
    Address(address): Address,
    Body(change): Body<PasswordChange>,
) -> Answer<SignedIn> {
    accounts.try_password(address, &account.username, change.current).await?;
    accounts.change_password(&account.id, change.password).await?;
    accounts.sign_in(Some(&account.id)).await
}
