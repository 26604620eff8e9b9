//! Storing a question with its running reply, which is done before the model is asked.
//!
//! SQLite has one writer, and waits for the disk at each commit. So the turns that come meanwhile share the next commit.

use std::sync::Mutex;

use frontagent_mcp_kit::locked;
use serde_json::to_string;
use sqlx::{AnyConnection, query, query_as, query_scalar};
use tokio::sync::oneshot;

use super::{Db, folded, is_duplicate, now};
use crate::error::{Answer, Reason, Thing, ensure, no_such};
use crate::types::Message;

/// With more, the first of them would wait longer than the shared commit saves.
const MOST_IN_A_COMMIT: usize = 32;

pub(crate) struct NewTurn {
    pub(crate) conversation: String,
    /// It is used if the conversation has none.
    pub(crate) title: String,
    pub(crate) question: Message,
    pub(crate) for_model: frontagent_llm::Message,
    pub(crate) reply: Message,
    /// The process that writes the reply.
    pub(crate) owner: i64,
    /// The id of the conversation's last question, which goes with its reply.
    pub(crate) replaces: Option<String>,
}

#[derive(Default)]
pub(super) struct TurnQueue {
    waiting: Mutex<Vec<Waiting>>,
    /// Its holder stores the turns of others too.
    storing: tokio::sync::Mutex<()>,
}

struct Waiting {
    turn: NewTurn,
    outcome: oneshot::Sender<Answer<()>>,
}

impl Db {
    /// If the turn is refused, the question that it replaces stays. The caller must be a task that nothing cancels.
    pub(crate) async fn begin_turn(&self, turn: NewTurn) -> Answer<()> {
        // PostgreSQL has many writers, and shares its own commits among them.
        if self.postgres_url.is_some() {
            return self.commit_turns([&turn]).await;
        }
        let (sender, mut outcome) = oneshot::channel();
        locked(&self.turns.waiting).push(Waiting { turn, outcome: sender });
        loop {
            tokio::select! {
                biased;
                outcome = &mut outcome => return outcome?,
                _storing = self.turns.storing.lock() => self.store_waiting_turns().await,
            }
        }
    }

    async fn store_waiting_turns(&self) {
        let batch: Vec<_> = {
            let mut waiting = locked(&self.turns.waiting);
            let count = waiting.len().min(MOST_IN_A_COMMIT);
            waiting.drain(..count).collect()
        };
        let turns: Vec<_> = batch.iter().map(|waiting| &waiting.turn).collect();
        let are_stored = turns.len() > 1 && self.commit_turns(turns).await.is_ok();
        for Waiting { turn, outcome } in batch {
            // One refusal undoes the whole batch, so each turn then gets its own answer.
            let answer = if are_stored { Ok(()) } else { self.commit_turns([&turn]).await };
            let _ = outcome.send(answer);
        }
    }

    /// Stores all of them or none.
    async fn commit_turns(&self, turns: impl IntoIterator<Item = &NewTurn>) -> Answer<()> {
        let mut change = self.writer.begin().await?;
        for turn in turns {
            turn.insert(&mut change).await?;
        }
        Ok(change.commit().await?)
    }
}

impl NewTurn {
    async fn insert(&self, change: &mut AnyConnection) -> Answer<()> {
        let Self { conversation, title, question, for_model, reply, owner, replaces } = self;
        let touch = query_scalar(
            "UPDATE conversations SET last_position = last_position + 2, updated_at = $1,
               title = COALESCE(NULLIF(title, ''), $2), folded_title = COALESCE(NULLIF(folded_title, ''), $3)
             WHERE id = $4 RETURNING last_position",
        );
        let touch = touch.bind(now()).bind(title).bind(folded(title)).bind(conversation);
        let position: i64 =
            touch.fetch_all(&mut *change).await?.pop().ok_or_else(|| no_such(Thing::Conversation))?;
        if let Some(replaced) = replaces {
            delete_last_turn(change, conversation, replaced).await?;
        }
        let insert = query(
            "INSERT INTO messages (conversation_id, position, id, folded_text, shown, memory, is_running, owner)
             VALUES ($1, $2, $3, $4, $5, $6, 0, 0), ($1, $2 + 1, $7, '', $8, '[]', 1, $9)",
        );
        let insert = insert.bind(conversation).bind(position - 1);
        let insert = insert
            .bind(&question.id)
            .bind(folded(&question.content))
            .bind(to_string(question)?)
            .bind(to_string(&[for_model])?);
        match insert.bind(&reply.id).bind(to_string(reply)?).bind(owner).execute(change).await {
            Err(error) if is_duplicate(&error) => Err(Reason::StillReplying.into()),
            Err(error) => Err(error.into()),
            Ok(_) => Ok(()),
        }
    }
}

/// Refuses unless `question` is the conversation's last.
async fn delete_last_turn(change: &mut AnyConnection, conversation: &str, question: &str) -> Answer<()> {
    let last = query_as(
        "SELECT id, position FROM messages WHERE conversation_id = $1 AND position % 2 = 1
         ORDER BY position DESC LIMIT 1",
    );
    let last: Option<(String, i64)> = last.bind(conversation).fetch_optional(&mut *change).await?;
    let (id, from) = last.unwrap_or_default();
    ensure(id == question, Reason::ConversationMovedOn)?;
    // A running reply is left, and refuses the new one.
    let delete =
        query("DELETE FROM messages WHERE conversation_id = $1 AND position >= $2 AND is_running = 0");
    delete.bind(conversation).bind(from).execute(change).await?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use futures::future::join_all;

    use super::*;
    use crate::db::Account;
    use crate::types::{Role, Status};

    fn turn(conversation: &str) -> NewTurn {
        NewTurn {
            conversation: conversation.to_owned(),
            title: "Hello".to_owned(),
            question: Message::new(Role::User, Status::Done),
            for_model: frontagent_llm::Message::User("Hello".to_owned()),
            reply: Message::new(Role::Assistant, Status::Running),
            owner: 1,
            replaces: None,
        }
    }

    #[tokio::test]
    async fn among_turns_that_come_together_only_the_wrong_ones_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::open(folder.path(), None).await.unwrap();
        let account = Account { id: db.add_user("ada", "").await.unwrap(), username: "ada".to_owned() };
        let mut conversations = Vec::new();
        for _ in 0..3 * MOST_IN_A_COMMIT {
            conversations.push(db.add_conversation(&account).await.unwrap().id);
        }
        let mut turns: Vec<_> = conversations.iter().map(|id| turn(id)).collect();
        turns.insert(10, turn(&conversations[9]));
        turns.insert(20, turn("deleted"));

        let outcomes = join_all(turns.into_iter().map(|turn| db.begin_turn(turn))).await;

        for (index, outcome) in outcomes.into_iter().enumerate() {
            match (index, outcome.map_err(|refusal| refusal.reason)) {
                (10, outcome) => assert!(matches!(outcome, Err(Reason::StillReplying)), "{outcome:?}"),
                (20, outcome) => assert!(matches!(outcome, Err(Reason::NotFound { .. })), "{outcome:?}"),
                (_, outcome) => assert!(outcome.is_ok(), "{index}: {outcome:?}"),
            }
        }
        for id in &conversations {
            assert_eq!(db.messages(id).await.unwrap().len(), 2);
        }
    }
}
