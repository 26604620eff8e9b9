//! The stored streams of running replies, and which process owns each.

use sqlx::{AssertSqlSafe, query, query_as, query_scalar};

use super::{Db, milliseconds, now};
use crate::limits::STREAM_KEPT;

const ROWS_A_STATEMENT: usize = 64;

pub(crate) struct Piece {
    pub(crate) message: String,
    pub(crate) first_byte: usize,
    pub(crate) frames: String,
}

impl Db {
    /// The messages in `finished` have no more to come, and lose their owner.
    pub(crate) async fn store_pieces(&self, pieces: &[Piece], finished: &[String]) -> sqlx::Result<()> {
        // Not one transaction: on SQLite, new messages would wait for all of it.
        for batch in pieces.chunks(ROWS_A_STATEMENT) {
            let rows = (0..batch.len())
                .map(|row| format!("($1, ${}, ${}, ${})", 3 * row + 2, 3 * row + 3, 3 * row + 4));
            let sql = format!(
                "INSERT INTO stream_pieces (stored_at, message_id, first_byte, frames) VALUES {}
                 ON CONFLICT (message_id, first_byte) DO UPDATE SET frames = excluded.frames",
                rows.collect::<Vec<_>>().join(", ")
            );
            let insert = batch.iter().fold(query(AssertSqlSafe(sql)).bind(now()), |insert, piece| {
                insert.bind(&piece.message).bind(piece.first_byte as i64).bind(&piece.frames)
            });
            insert.execute(&self.writer).await?;
        }
        for message in finished {
            query("UPDATE messages SET owner = 0 WHERE id = $1").bind(message).execute(&self.writer).await?;
        }
        Ok(())
    }

    /// What is stored of a stream from this byte on.
    pub(crate) async fn frames(&self, message: &str, from: usize) -> sqlx::Result<String> {
        // A piece that was stored again may have grown past where its reader had got to.
        let select = query_as(
            "SELECT first_byte, frames FROM stream_pieces WHERE message_id = $1 AND first_byte >=
               (SELECT COALESCE(MAX(first_byte), 0) FROM stream_pieces WHERE message_id = $1 AND first_byte <= $2)
             ORDER BY first_byte",
        );
        let pieces: Vec<(i64, String)> =
            select.bind(message).bind(from as i64).fetch_all(&self.reader).await?;
        let unread =
            pieces.iter().filter_map(|(first, frames)| frames.get(from.saturating_sub(*first as usize)..));
        Ok(unread.collect())
    }

    pub(crate) async fn owners(&self) -> sqlx::Result<Vec<i64>> {
        query_scalar("SELECT DISTINCT owner FROM messages WHERE owner <> 0 OR is_running = 1")
            .fetch_all(&self.reader)
            .await
    }

    pub(crate) async fn unsettled(&self, owner: i64) -> sqlx::Result<Vec<String>> {
        let select =
            query_scalar("SELECT id FROM messages WHERE (owner <> 0 OR is_running = 1) AND owner = $1");
        select.bind(owner).fetch_all(&self.reader).await
    }

    pub(super) async fn drop_old_streams(&self) -> sqlx::Result<()> {
        let delete = query(
            "DELETE FROM stream_pieces
             WHERE message_id IN (SELECT message_id FROM stream_pieces GROUP BY message_id HAVING MAX(stored_at) < $1)
               AND message_id NOT IN (SELECT id FROM messages WHERE owner <> 0 OR is_running = 1)",
        );
        delete.bind(now() - milliseconds(STREAM_KEPT)).execute(&self.writer).await.map(drop)
    }
}
