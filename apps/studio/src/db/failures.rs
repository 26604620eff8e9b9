//! What has gone wrong for users, for the admin.

use frontagent_text::shorten;
use sqlx::{query, query_scalar};

use super::{Db, milliseconds, new_id, now};
use crate::error::{Answer, Refusal};
use crate::limits::{FAILURE_KEPT, MAX_CARD_BYTES, PAGE_SIZE};
use crate::types::{Failure, FailurePlace};

impl Db {
    /// A refusal with no detail is the user's own to mend, and is not recorded. Nor may this fail the work further.
    pub(crate) async fn record_failure(
        &self,
        username: Option<&str>,
        place: FailurePlace,
        refusal: &Refusal,
    ) {
        let Some(detail) = &refusal.detail else { return };
        tracing::warn!("{}: {detail}", refusal.error);
        let failure = Failure {
            happened_at: now(),
            username: username.map(str::to_owned),
            place,
            problem: refusal.clone(),
            detail: shorten(detail, MAX_CARD_BYTES),
        };
        let insert = query("INSERT INTO failures (id, happened_at, shown) VALUES ($1, $2, $3)");
        let insert =
            insert.bind(new_id()).bind(failure.happened_at).bind(serde_json::json!(failure).to_string());
        if let Err(error) = insert.execute(&self.writer).await {
            tracing::warn!("can't record that failure: {error}");
        }
    }

    /// The newest is first.
    pub(crate) async fn recent_failures(&self) -> Answer<Vec<Failure>> {
        let select = query_scalar("SELECT shown FROM failures ORDER BY happened_at DESC LIMIT $1");
        let rows: Vec<String> = select.bind(PAGE_SIZE as i64).fetch_all(&self.reader).await?;
        Ok(rows.iter().map(|shown| serde_json::from_str(shown)).collect::<Result<_, _>>()?)
    }

    pub(super) async fn drop_old_failures(&self) -> sqlx::Result<()> {
        let delete = query("DELETE FROM failures WHERE happened_at < $1");
        delete.bind(now() - milliseconds(FAILURE_KEPT)).execute(&self.writer).await.map(drop)
    }
}
