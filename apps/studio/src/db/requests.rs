//! Requests that came with an idempotency key, each by a hash, and what they were answered.

use sqlx::{query, query_scalar};

use super::{Db, milliseconds, now};
use crate::limits::REQUEST_KEPT;

impl Db {
    /// Returns whether it is the first with this hash.
    pub(crate) async fn claim_request(&self, hash: &str) -> sqlx::Result<bool> {
        let insert = query(
            "INSERT INTO requests (hash, response, expires_at) VALUES ($1, '', $2) ON CONFLICT (hash) DO NOTHING",
        );
        let inserted =
            insert.bind(hash).bind(now() + milliseconds(REQUEST_KEPT)).execute(&self.writer).await?;
        Ok(inserted.rows_affected() == 1)
    }

    pub(crate) async fn response_to(&self, hash: &str) -> sqlx::Result<Option<String>> {
        let select = query_scalar("SELECT response FROM requests WHERE hash = $1 AND response <> ''");
        select.bind(hash).fetch_optional(&self.reader).await
    }

    pub(crate) async fn store_response(&self, hash: &str, response: &str) -> sqlx::Result<()> {
        let update = query("UPDATE requests SET response = $2 WHERE hash = $1");
        update.bind(hash).bind(response).execute(&self.writer).await.map(drop)
    }

    pub(crate) async fn forget_request(&self, hash: &str) -> sqlx::Result<()> {
        query("DELETE FROM requests WHERE hash = $1").bind(hash).execute(&self.writer).await.map(drop)
    }
}
