//! The admin key, and the tokens that name sessions.

use std::time::Duration;

use anyhow::Context;
use axum::Json;
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, COOKIE, HeaderName, SET_COOKIE};
use cookie::{Cookie, SameSite};
use frontagent_mcp_kit::file::content_hash;
use jsonwebtoken::{DecodingKey, EncodingKey, Header, Validation, get_current_timestamp};
use serde::{Deserialize, Serialize};

use super::Accounts;
use crate::db::Db;
use crate::error::Answer;
use crate::limits::{ADMIN_SESSION, USER_SESSION};
use crate::types::Token;

type SetCookie = [(HeaderName, String); 1];
pub(crate) type SignedIn = (SetCookie, Json<Token>);

#[derive(Clone, Copy)]
pub(crate) enum Rank {
    Member,
    Admin,
}

impl Rank {
    pub(crate) fn cookie(self) -> &'static str {
        match self {
            Self::Member => "frontagent_session",
            Self::Admin => "frontagent_admin",
        }
    }

    fn life(self) -> Duration {
        match self {
            Self::Member => USER_SESSION,
            Self::Admin => ADMIN_SESSION,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Claims {
    sid: String,
    exp: u64,
}

pub(crate) struct Keys {
    admin_key_hash: String,
    /// By rank.
    signing: [(EncodingKey, DecodingKey); 2],
}

impl Keys {
    /// What isn't given is made once, and kept in the database.
    pub(crate) async fn open(
        db: &Db,
        admin_key: Option<String>,
        secret: Option<String>,
    ) -> anyhow::Result<Self> {
        let random =
            || [uuid::Uuid::new_v4(), uuid::Uuid::new_v4()].map(|id| id.simple().to_string()).concat();
        db.set_once("secret.jwt", &random()).await?;
        let secret =
            secret.or(db.setting("secret.jwt").await?).context("the signing secret was not stored")?;
        let admin_key_hash = match admin_key {
            Some(key) => content_hash(key.as_bytes()),
            None => {
                let key = &random()[..32];
                if db.set_once("secret.adminKeyHash", &content_hash(key.as_bytes())).await? {
                    eprintln!(
                        "\n  Admin key: {key}\n  It is shown only this once. Set ADMIN_KEY to use another."
                    );
                }
                db.setting("secret.adminKeyHash").await?.context("the admin key was not stored")?
            }
        };
        let pair = |secret: &str| {
            anyhow::Ok((
                EncodingKey::from_secret(secret.as_bytes())?,
                DecodingKey::from_secret(secret.as_bytes())?,
            ))
        };
        // A new admin key thus ends the sessions of the old one.
        Ok(Self { signing: [pair(&secret)?, pair(&format!("{secret}{admin_key_hash}"))?], admin_key_hash })
    }

    /// Hashes are compared, so the time that it takes tells nothing of the key.
    pub(crate) fn is_admin_key(&self, key: &str) -> bool {
        content_hash(key.trim().as_bytes()) == self.admin_key_hash
    }

    /// The id in a good token of this rank. The session may have been ended since.
    pub(super) fn session(&self, rank: Rank, headers: &HeaderMap) -> Option<String> {
        let texts = |name| headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
        let bearers = texts(AUTHORIZATION).filter_map(|value| value.split_once(' '));
        let bearers = bearers
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token.to_owned());
        let cookies = texts(COOKIE).flat_map(Cookie::split_parse).flatten();
        let cookies =
            cookies.filter(|cookie| cookie.name() == rank.cookie()).map(|cookie| cookie.value().to_owned());
        let token = bearers.chain(cookies).next()?;
        let read = jsonwebtoken::decode::<Claims>(
            token.trim(),
            &self.signing[rank as usize].1,
            &Validation::default(),
        );
        Some(read.ok()?.claims.sid)
    }
}

impl Accounts {
    /// With no user, it is the admin who signs in.
    pub(crate) async fn sign_in(&self, user: Option<&str>) -> Answer<SignedIn> {
        let rank = if user.is_some() { Rank::Member } else { Rank::Admin };
        let sid = self.db.add_session(user, rank.life()).await?;
        let claims = Claims { sid, exp: get_current_timestamp() + rank.life().as_secs() };
        let token = jsonwebtoken::encode(&Header::default(), &claims, &self.keys.signing[rank as usize].0)?;
        Ok((self.set_cookie(rank, &token, rank.life())?, Json(Token { token })))
    }

    /// Ends the session of this rank that the request names, if it names one.
    pub(crate) async fn sign_out(&self, rank: Rank, headers: &HeaderMap) -> Answer<SetCookie> {
        if let Some(session) = self.keys.session(rank, headers) {
            self.db.end_session(&session).await?;
        }
        self.set_cookie(rank, "", Duration::ZERO)
    }

    fn set_cookie(&self, rank: Rank, token: &str, life: Duration) -> Answer<SetCookie> {
        let is_https = self.flags.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
        let cookie = Cookie::build((rank.cookie(), token)).path("/").http_only(true).same_site(SameSite::Lax);
        Ok([(SET_COOKIE, cookie.secure(is_https).max_age(life.try_into()?).to_string())])
    }
}
