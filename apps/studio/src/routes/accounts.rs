//! Signing in and out.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;

use super::input::Body;
use crate::auth::{Address, Member, Rank, SignedIn};
use crate::error::{Answer, Code};
use crate::limits::MAX_REGISTRATIONS;
use crate::studio::Shared;
use crate::types::{AdminKey, Credentials, Me, ModelChoice, PasswordChange, Token};

/// Make an account, and sign in
#[utoipa::path(post, path = "/api/auth/register", request_body = Credentials, responses((status = 200, body = Token)))]
pub(super) async fn register(
    State(studio): State<Shared>,
    Address(address): Address,
    Body(chosen): Body<Credentials>,
) -> Answer<SignedIn> {
    Code::RegistrationClosed.unless(
        studio.config().stored.registration_open,
        "registration is closed. Ask the admin for an account",
    )?;
    studio.db.count_attempt(&format!("registration {address}"), MAX_REGISTRATIONS).await?;
    studio.sign_in(Some(&studio.add_account(chosen).await?)).await
}

/// Sign in
#[utoipa::path(post, path = "/api/auth/login", request_body = Credentials, responses((status = 200, body = Token)))]
pub(super) async fn login(
    State(studio): State<Shared>,
    Address(address): Address,
    Body(given): Body<Credentials>,
) -> Answer<SignedIn> {
    studio.sign_in(Some(&studio.try_password(address, &given.username, given.password).await?)).await
}

/// Sign in as the admin
#[utoipa::path(post, path = "/api/admin/login", request_body = AdminKey, responses((status = 200, body = Token)))]
pub(super) async fn admin_login(
    State(studio): State<Shared>,
    Address(address): Address,
    Body(given): Body<AdminKey>,
) -> Answer<SignedIn> {
    studio.try_admin_key(address, &given.key).await?;
    studio.sign_in(None).await
}

/// Revoke this token
#[utoipa::path(post, path = "/api/auth/logout", responses((status = 204)))]
pub(super) async fn logout(State(studio): State<Shared>, member: Member) -> Answer<impl IntoResponse> {
    Ok((StatusCode::NO_CONTENT, studio.sign_out(Rank::Member, &member.session).await?))
}

/// The user, and what they may use
#[utoipa::path(get, path = "/api/me", responses((status = 200, body = Me)))]
pub(super) async fn me(State(studio): State<Shared>, Member { account, .. }: Member) -> Json<Me> {
    let config = studio.config();
    let models = config
        .models
        .iter()
        .map(|offered| ModelChoice { name: offered.name.clone(), sees_images: offered.sees_images() });
    Json(Me {
        id: account.id,
        username: account.username,
        models: models.collect(),
        has_bash: studio.launcher.sandbox_problem.is_none(),
    })
}

/// Change the password, which revokes every token but the new one
#[utoipa::path(put, path = "/api/me/password", request_body = PasswordChange, responses((status = 200, body = Token)))]
pub(super) async fn change_password(
    State(studio): State<Shared>,
    Member { account, .. }: Member,
    Address(address): Address,
    Body(change): Body<PasswordChange>,
) -> Answer<SignedIn> {
    studio.try_password(address, &account.username, change.current).await?;
    studio.change_password(&account.id, change.password).await?;
    studio.sign_in(Some(&account.id)).await
}
