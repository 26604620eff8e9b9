//! Choosing, hashing and trying passwords.

use std::net::IpAddr;

use frontagent_mcp_kit::file::content_hash;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{Accounts, hasher};
use crate::db::folded;
use crate::error::{Answer, Reason, ensure};
use crate::limits::{
    MAX_ACCOUNT_ATTEMPTS, MAX_ADDRESS_ATTEMPTS, MAX_HEAVY_JOBS, MAX_NAME_CHARS, MIN_PASSWORD_CHARS,
};
use crate::types::Credentials;

/// Each hash takes 19 MiB.
static HASHING: Semaphore = Semaphore::const_new(MAX_HEAVY_JOBS);
type Turn = SemaphorePermit<'static>;

/// The turn lasts as long as the work does, even if the request is dropped.
async fn in_turn<T: Send + 'static>(
    turn: Turn,
    work: impl FnOnce() -> T + Send + 'static,
) -> Answer<(T, Turn)> {
    Ok(tokio::task::spawn_blocking(move || (work(), turn)).await?)
}

async fn hash(turn: Turn, password: String) -> Answer<String> {
    let (hashed, _) = in_turn(turn, move || hasher::hash(&password)).await?;
    Ok(hashed.map_err(anyhow::Error::msg)?)
}

/// Of a fixed size, whatever was typed.
fn account_source(username: &str) -> String {
    format!("account {}", content_hash(folded(username.trim()).as_bytes()))
}

impl Accounts {
    /// Returns its id.
    pub(crate) async fn add_account(
        &self,
        Credentials { username, password }: Credentials,
    ) -> Answer<String> {
        let username = username.trim();
        let is_plain = username.chars().all(|letter| letter.is_alphanumeric() || " @.+-_'".contains(letter));
        ensure(
            is_plain && (1..=MAX_NAME_CHARS).contains(&username.chars().count()),
            Reason::BadUsername { most: MAX_NAME_CHARS },
        )?;
        self.db.add_user(username, &self.hash_chosen(password).await?).await
    }

    /// Ends the user's sessions. False if there is no such user.
    pub(crate) async fn change_password(&self, user: &str, password: String) -> Answer<bool> {
        let Some(username) = self.db.set_password(user, &self.hash_chosen(password).await?).await? else {
            return Ok(false);
        };
        self.db.forgive_attempts(&account_source(&username), i64::MAX).await?;
        Ok(true)
    }

    /// Returns the user's id.
    pub(crate) async fn try_password(
        &self,
        address: IpAddr,
        username: &str,
        password: String,
    ) -> Answer<String> {
        let (from, account) = (format!("address {address}"), account_source(username));
        // Before the count, so that right passwords that wait in line don't add up to a lock.
        let turn = HASHING.acquire().await?;
        self.db.count_attempt(&from, MAX_ADDRESS_ATTEMPTS).await?;
        self.db.count_attempt(&account, MAX_ACCOUNT_ATTEMPTS).await?;
        let Some((id, stored)) = self.db.login_of(username.trim()).await? else {
            // It takes as long as for a name that exists.
            hash(turn, password).await?;
            return Err(Reason::WrongPassword.into());
        };
        let (matches, _turn) = in_turn(turn, move || hasher::matches(&password, &stored)).await?;
        if !matches {
            return Err(Reason::WrongPassword.into());
        }
        self.db.forgive_attempts(&from, 1).await?;
        self.db.forgive_attempts(&account, i64::MAX).await?;
        Ok(id)
    }

    pub(crate) async fn try_admin_key(&self, address: IpAddr, key: &str) -> Answer<()> {
        let from = format!("address {address}");
        self.db.count_attempt(&from, MAX_ADDRESS_ATTEMPTS).await?;
        ensure(self.keys.is_admin_key(key), Reason::WrongKey)?;
        Ok(self.db.forgive_attempts(&from, 1).await?)
    }

    async fn hash_chosen(&self, password: String) -> Answer<String> {
        let takes_pins = self.config.current().stored.pins_allowed;
        let is_pin = password.len() == 4 && password.bytes().all(|byte| byte.is_ascii_digit());
        let least = MIN_PASSWORD_CHARS;
        let most = MAX_NAME_CHARS;
        let weak = if takes_pins {
            Reason::WeakPasswordOrPin { least, most }
        } else {
            Reason::WeakPassword { least, most }
        };
        ensure(takes_pins && is_pin || (least..=most).contains(&password.chars().count()), weak)?;
        hash(HASHING.acquire().await?, password).await
    }
}
