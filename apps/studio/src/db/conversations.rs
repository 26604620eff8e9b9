use sqlx::{query, query_as};

use super::{Db, PAGE_AND_ONE, containing, folded, new_id, now, page};
use crate::types::{ConversationList, ConversationSummary};

/// The values of `is_named`.
const UNNAMED: i64 = 0;
const BY_MODEL: i64 = 1;
pub(super) const BY_USER: i64 = 2;

fn summary((id, title, username, updated_at): (String, String, String, i64)) -> ConversationSummary {
    ConversationSummary { id, title, username, updated_at }
}

impl Db {
    pub(crate) async fn add_conversation(&self, user: &super::Account) -> sqlx::Result<ConversationSummary> {
        let (id, updated_at) = (new_id(), now());
        let insert = query("INSERT INTO conversations (id, user_id, updated_at) VALUES ($1, $2, $3)");
        insert.bind(&id).bind(&user.id).bind(updated_at).execute(&self.writer).await?;
        Ok(summary((id, String::new(), user.username.clone(), updated_at)))
    }

    /// With no user, whoever it belongs to.
    pub(crate) async fn conversation(
        &self,
        id: &str,
        user: Option<&str>,
    ) -> sqlx::Result<Option<ConversationSummary>> {
        let select = query_as(
            "SELECT conversations.id, title, username, updated_at FROM conversations JOIN users ON users.id = user_id
             WHERE conversations.id = $1 AND ($2 = '' OR user_id = $2)",
        );
        Ok(select.bind(id).bind(user.unwrap_or_default()).fetch_optional(&self.reader).await?.map(summary))
    }

    /// With no user, everyone's.
    pub(crate) async fn conversations(
        &self,
        user: Option<&str>,
        search: &str,
        offset: u32,
    ) -> sqlx::Result<ConversationList> {
        // Two statements, as neither database would use the index for an optional user.
        macro_rules! matching {
            ($whose:literal) => {
                concat!(
                    "SELECT conversations.id, title, username, updated_at FROM conversations JOIN users ON users.id = user_id WHERE ",
                    $whose,
                    " EXISTS (SELECT 1 FROM messages WHERE conversation_id = conversations.id AND folded_text LIKE $2 ESCAPE '!')
                       OR folded_title LIKE $2 ESCAPE '!')
                     ORDER BY updated_at DESC, conversations.id LIMIT $3 OFFSET $4"
                )
            };
        }
        let select = query_as(match user {
            Some(_) => matching!("user_id = $1 AND ("),
            None => matching!("$1 = '' AND (folded_name LIKE $2 ESCAPE '!' OR"),
        });
        let select = select.bind(user.unwrap_or_default()).bind(containing(search));
        let rows = select.bind(PAGE_AND_ONE).bind(i64::from(offset)).fetch_all(&self.reader).await?;
        let (conversations, has_more) = page(rows, summary);
        Ok(ConversationList { conversations, has_more })
    }

    /// A model's title never replaces one that the conversation has been given. Returns whether it was set.
    pub(crate) async fn set_title(&self, id: &str, title: &str, is_users: bool) -> sqlx::Result<bool> {
        let update = query(
            "UPDATE conversations SET title = $1, folded_title = $2, is_named = $4 WHERE id = $3 AND is_named <= $5",
        );
        let (author, replaceable) = if is_users { (BY_USER, BY_USER) } else { (BY_MODEL, UNNAMED) };
        let update = update.bind(title).bind(folded(title)).bind(id).bind(author).bind(replaceable);
        Ok(update.execute(&self.writer).await?.rows_affected() == 1)
    }

    pub(crate) async fn delete_conversation(&self, id: &str) -> sqlx::Result<()> {
        query("DELETE FROM conversations WHERE id = $1").bind(id).execute(&self.writer).await.map(drop)
    }
}
