use serde_json::{from_str, to_string};
use sqlx::{query, query_as, query_scalar};

use super::conversations::BY_USER;
use super::{Db, folded};
use crate::types::Message;

/// What the model is sent for one stored message.
pub(crate) struct Memory {
    pub(crate) messages: Vec<frontagent_llm::Message>,
    /// It stands for all earlier messages too.
    pub(crate) is_summary: bool,
}

/// One stored message of the past.
pub(crate) struct Remembered {
    /// The model of a reply.
    pub(crate) author: Option<String>,
    pub(crate) messages: Vec<frontagent_llm::Message>,
}

impl Db {
    /// Does nothing to a reply that has ended already.
    pub(crate) async fn end_reply(&self, reply: &Message, memory: &Memory) -> anyhow::Result<()> {
        let update = query(
            "UPDATE messages SET is_running = 0, folded_text = $1, shown = $2, memory = $3, is_summary = $4
             WHERE id = $5 AND is_running = 1",
        );
        let update =
            update.bind(folded(&reply.content)).bind(to_string(reply)?).bind(to_string(&memory.messages)?);
        update.bind(i64::from(memory.is_summary)).bind(&reply.id).execute(&self.writer).await?;
        Ok(())
    }

    pub(crate) async fn amend(&self, message: &Message) -> anyhow::Result<()> {
        let update = query("UPDATE messages SET shown = $1 WHERE id = $2").bind(to_string(message)?);
        update.bind(&message.id).execute(&self.writer).await?;
        Ok(())
    }

    pub(crate) async fn messages(&self, conversation: &str) -> anyhow::Result<Vec<Message>> {
        let select = query_scalar("SELECT shown FROM messages WHERE conversation_id = $1 ORDER BY position");
        let rows: Vec<String> = select.bind(conversation).fetch_all(&self.reader).await?;
        Ok(rows.iter().map(|shown| from_str(shown)).collect::<Result<_, _>>()?)
    }

    /// With its owner.
    pub(crate) async fn message(&self, id: &str) -> anyhow::Result<Option<(Message, i64)>> {
        let select = query_as("SELECT shown, owner FROM messages WHERE id = $1").bind(id);
        let Some((shown, owner)): Option<(String, i64)> = select.fetch_optional(&self.reader).await? else {
            return Ok(None);
        };
        Ok(Some((from_str(&shown)?, owner)))
    }

    /// Replies have the even positions.
    pub(crate) async fn latest_reply(&self, conversation: &str) -> sqlx::Result<Option<String>> {
        let select = query_scalar(
            "SELECT id FROM messages WHERE conversation_id = $1 AND position % 2 = 0 ORDER BY position DESC LIMIT 1",
        );
        select.bind(conversation).fetch_optional(&self.reader).await
    }

    pub(crate) async fn is_replying(&self, conversation: &str) -> sqlx::Result<bool> {
        let select = query("SELECT id FROM messages WHERE conversation_id = $1 AND is_running = 1");
        Ok(select.bind(conversation).fetch_optional(&self.reader).await?.is_some())
    }

    /// All that the model is to know, from the last summary on. `lighten` is given each part as it is read, the latest first.
    pub(crate) async fn history(
        &self,
        conversation: &str,
        mut lighten: impl FnMut(&mut [frontagent_llm::Message]),
    ) -> anyhow::Result<Vec<Remembered>> {
        // The large ones hold images, which together might not fit in memory.
        let select = query_as(
            "SELECT id, shown, CASE WHEN octet_length(memory) < 65536 THEN memory ELSE '' END
             FROM messages WHERE conversation_id = $1 AND position >=
               (SELECT COALESCE(MAX(position), 0) FROM messages WHERE conversation_id = $1 AND is_summary = 1)
             ORDER BY position DESC",
        );
        let mut history = Vec::new();
        let rows: Vec<(String, String, String)> = select.bind(conversation).fetch_all(&self.reader).await?;
        for (id, shown, mut memory) in rows {
            if memory.is_empty() {
                let select = query_scalar("SELECT memory FROM messages WHERE id = $1").bind(id);
                memory = select.fetch_optional(&self.reader).await?.unwrap_or_else(|| "[]".to_owned());
            }
            let mut messages: Vec<_> = from_str(&memory)?;
            lighten(&mut messages);
            history.push(Remembered { author: from_str::<Message>(&shown)?.model, messages });
        }
        history.reverse();
        Ok(history)
    }

    pub(crate) async fn position_of(&self, conversation: &str, message: &str) -> sqlx::Result<Option<i64>> {
        let select = query_scalar("SELECT position FROM messages WHERE conversation_id = $1 AND id = $2");
        select.bind(conversation).bind(message).fetch_optional(&self.reader).await
    }

    /// A title that came from the first message goes with it.
    pub(crate) async fn delete_from(&self, conversation: &str, position: i64) -> sqlx::Result<()> {
        let mut change = self.writer.begin().await?;
        let delete = query("DELETE FROM messages WHERE conversation_id = $1 AND position >= $2");
        delete.bind(conversation).bind(position).execute(&mut *change).await?;
        let untitle = query(
            "UPDATE conversations SET title = '', folded_title = '', is_named = 0
             WHERE id = $1 AND is_named <> $2 AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation_id = $1)",
        );
        untitle.bind(conversation).bind(BY_USER).execute(&mut *change).await?;
        change.commit().await
    }
}
