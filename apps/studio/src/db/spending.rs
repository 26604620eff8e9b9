//! What each user has spent and stored, and the admin's counts.

use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use sqlx::{query, query_as, query_scalar};

use super::Db;
use crate::limits::CHART_DAYS;
use crate::types::{Day, Stats};

fn day(ago: i64) -> String {
    Offset::UTC.to_datetime(Timestamp::now() - SignedDuration::from_hours(24 * ago)).date().to_string()
}

/// A count is an endpoint's word, and a wild one must not overflow the sums.
pub(crate) fn counted(tokens: u64) -> i64 {
    tokens.min(1 << 32) as i64
}

/// A sparse file may claim any size.
fn summable(bytes: u64) -> i64 {
    bytes.min(1 << 44) as i64
}

impl Db {
    pub(crate) async fn spend(&self, user: &str, replies: i64, input: i64, output: i64) -> sqlx::Result<()> {
        let add = query(
            "INSERT INTO spending (user_id, day, replies, input_tokens, output_tokens) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (user_id, day) DO UPDATE SET replies = spending.replies + $3,
               input_tokens = spending.input_tokens + $4, output_tokens = spending.output_tokens + $5",
        );
        add.bind(user)
            .bind(day(0))
            .bind(replies)
            .bind(input)
            .bind(output)
            .execute(&self.writer)
            .await
            .map(drop)
    }

    pub(crate) async fn spend_on(&self, project: &str, tokens: i64) -> sqlx::Result<()> {
        let add = query("UPDATE projects SET tokens = tokens + $2 WHERE id = $1");
        add.bind(project).bind(tokens).execute(&self.writer).await.map(drop)
    }

    pub(crate) async fn tokens_this_month(&self, user: &str) -> sqlx::Result<i64> {
        let select = query_scalar(
            "SELECT CAST(COALESCE(SUM(input_tokens + output_tokens), 0) AS BIGINT) FROM spending WHERE user_id = $1 AND day >= $2",
        );
        select.bind(user).bind(format!("{}01", &day(0)[..8])).fetch_one(&self.reader).await
    }

    pub(crate) async fn count_projects(&self, user: &str) -> sqlx::Result<i64> {
        query_scalar("SELECT COUNT(*) FROM projects WHERE user_id = $1")
            .bind(user)
            .fetch_one(&self.reader)
            .await
    }

    pub(crate) async fn count_busy_projects(&self, user: &str, except: &str) -> sqlx::Result<i64> {
        let select =
            query_scalar("SELECT COUNT(*) FROM projects WHERE user_id = $1 AND worker <> 0 AND id <> $2");
        select.bind(user).bind(except).fetch_one(&self.reader).await
    }

    pub(crate) async fn bytes_used(&self, user: &str) -> sqlx::Result<i64> {
        let select = query_scalar(
            "SELECT CAST((SELECT COALESCE(SUM(bytes), 0) FROM projects WHERE user_id = $1)
               + (SELECT COALESCE(SUM(bytes), 0) FROM conversations WHERE user_id = $1) AS BIGINT)",
        );
        select.bind(user).fetch_one(&self.reader).await
    }

    pub(crate) async fn set_project_bytes(&self, project: &str, bytes: u64) -> sqlx::Result<()> {
        let update = query("UPDATE projects SET bytes = $2 WHERE id = $1");
        update.bind(project).bind(summable(bytes)).execute(&self.writer).await.map(drop)
    }

    pub(crate) async fn set_workspace_bytes(&self, conversation: &str, bytes: u64) -> sqlx::Result<()> {
        let update = query("UPDATE conversations SET bytes = $2 WHERE id = $1");
        update.bind(conversation).bind(summable(bytes)).execute(&self.writer).await.map(drop)
    }

    pub(crate) async fn stats(&self) -> sqlx::Result<Stats> {
        let totals = query_as(
            "SELECT (SELECT COUNT(*) FROM users), (SELECT COUNT(*) FROM conversations), (SELECT COUNT(*) FROM messages),
               (SELECT CAST(COALESCE(SUM(input_tokens + output_tokens), 0) AS BIGINT) FROM spending)",
        );
        let (users, conversations, messages, tokens) = totals.fetch_one(&self.reader).await?;
        let recent = query_as(
            "SELECT day, CAST(SUM(replies) AS BIGINT), CAST(SUM(input_tokens + output_tokens) AS BIGINT)
             FROM spending WHERE day > $1 GROUP BY day",
        );
        let recent: Vec<(String, i64, i64)> = recent.bind(day(CHART_DAYS)).fetch_all(&self.reader).await?;
        let days = (0..CHART_DAYS).rev().map(day).map(|date| {
            let (_, replies, tokens) =
                recent.iter().find(|(day, ..)| *day == date).cloned().unwrap_or_default();
            Day { date, replies, tokens }
        });
        Ok(Stats { users, conversations, messages, tokens, days: days.collect() })
    }
}
