//! Users, their sessions, and attempts to sign in.

use std::time::Duration;

use sqlx::{query, query_as, query_scalar};

use super::{Db, PAGE_AND_ONE, containing, folded, is_duplicate, milliseconds, new_id, now, page};
use crate::error::{Answer, Reason, ensure};
use crate::limits::ATTEMPT_WINDOW;
use crate::types::{User, UserList};

pub(crate) struct Account {
    pub(crate) id: String,
    pub(crate) username: String,
}

impl Db {
    /// Returns its id.
    pub(crate) async fn add_user(&self, username: &str, password_hash: &str) -> Answer<String> {
        let id = new_id();
        let insert = query(
            "INSERT INTO users (id, username, folded_name, password_hash, created_at) VALUES ($1, $2, $3, $4, $5)",
        );
        let insert = insert.bind(&id).bind(username).bind(folded(username)).bind(password_hash).bind(now());
        match insert.execute(&self.writer).await {
            Err(error) if is_duplicate(&error) => Err(Reason::UsernameTaken.into()),
            inserted => Ok(inserted.map(|_| id)?),
        }
    }

    /// The user's id and password hash.
    pub(crate) async fn login_of(&self, username: &str) -> sqlx::Result<Option<(String, String)>> {
        let select = query_as("SELECT id, password_hash FROM users WHERE folded_name = $1");
        select.bind(folded(username)).fetch_optional(&self.reader).await
    }

    /// Ends all the user's sessions, and returns the username if there is such a user.
    pub(crate) async fn set_password(&self, user: &str, password_hash: &str) -> sqlx::Result<Option<String>> {
        let mut change = self.writer.begin().await?;
        let update = query_scalar("UPDATE users SET password_hash = $1 WHERE id = $2 RETURNING username");
        let mut names = update.bind(password_hash).bind(user).fetch_all(&mut *change).await?;
        query("DELETE FROM sessions WHERE user_id = $1").bind(user).execute(&mut *change).await?;
        change.commit().await?;
        Ok(names.pop())
    }

    pub(crate) async fn users(&self, search: &str, offset: u32) -> sqlx::Result<UserList> {
        let select = query_as(
            "SELECT id, username, created_at, (SELECT COUNT(*) FROM conversations WHERE user_id = users.id),
               (SELECT CAST(COALESCE(SUM(input_tokens + output_tokens), 0) AS BIGINT) FROM spending WHERE user_id = users.id)
             FROM users WHERE folded_name LIKE $1 ESCAPE '!' ORDER BY folded_name LIMIT $2 OFFSET $3",
        );
        let select = select.bind(containing(search)).bind(PAGE_AND_ONE).bind(i64::from(offset));
        let user = |(id, username, created_at, conversations, tokens)| User {
            id,
            username,
            created_at,
            conversations,
            tokens,
        };
        let (users, has_more) = page(select.fetch_all(&self.reader).await?, user);
        Ok(UserList { users, has_more })
    }

    /// With no user, it is the admin's. Returns its id.
    pub(crate) async fn add_session(&self, user: Option<&str>, life: Duration) -> sqlx::Result<String> {
        let id = new_id();
        let insert = query("INSERT INTO sessions (id, user_id, expires_at) VALUES ($1, NULLIF($2, ''), $3)");
        insert
            .bind(&id)
            .bind(user.unwrap_or_default())
            .bind(now() + milliseconds(life))
            .execute(&self.writer)
            .await?;
        Ok(id)
    }

    pub(crate) async fn account_of(&self, session: &str) -> sqlx::Result<Option<Account>> {
        let select = query_as(
            "SELECT users.id, username FROM sessions JOIN users ON users.id = user_id WHERE sessions.id = $1",
        );
        Ok(select
            .bind(session)
            .fetch_optional(&self.reader)
            .await?
            .map(|(id, username)| Account { id, username }))
    }

    pub(crate) async fn is_admin_session(&self, session: &str) -> sqlx::Result<bool> {
        let select = query("SELECT id FROM sessions WHERE id = $1 AND user_id IS NULL").bind(session);
        Ok(select.fetch_optional(&self.reader).await?.is_some())
    }

    pub(crate) async fn end_session(&self, session: &str) -> sqlx::Result<()> {
        query("DELETE FROM sessions WHERE id = $1").bind(session).execute(&self.writer).await.map(drop)
    }

    /// Counts an attempt before it is judged, so that many at once gain nothing. A refused one doesn't count.
    pub(crate) async fn count_attempt(&self, source: &str, most: i64) -> Answer<()> {
        let count = query_as(
            "INSERT INTO attempts (source, made, expires_at) VALUES ($1, 1, $2)
             ON CONFLICT (source) DO UPDATE SET made = attempts.made + 1 RETURNING made, expires_at",
        );
        let count = count.bind(source).bind(now() + milliseconds(ATTEMPT_WINDOW));
        let (made, expires_at): (i64, i64) = count.fetch_all(&self.writer).await?.pop().unwrap_or_default();
        if made > most {
            self.forgive_attempts(source, 1).await?;
        }
        let minutes = (expires_at - now()) / 60_000 + 1;
        ensure(made <= most, Reason::TooManyAttempts { minutes })
    }

    /// Takes back up to this many.
    pub(crate) async fn forgive_attempts(&self, source: &str, attempts: i64) -> sqlx::Result<()> {
        let update = query(
            "UPDATE attempts SET made = CASE WHEN made > $1 THEN made - $1 ELSE 0 END WHERE source = $2",
        );
        update.bind(attempts).bind(source).execute(&self.writer).await.map(drop)
    }
}
