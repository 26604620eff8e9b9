//! A project's timeline.

use sqlx::{query, query_scalar};

use super::Db;
use crate::error::Answer;
use crate::types::{Card, CardStatus};

fn read(rows: Vec<String>) -> Answer<Vec<Card>> {
    Ok(rows.iter().map(|shown| serde_json::from_str(shown)).collect::<Result<_, _>>()?)
}

impl Db {
    /// Each takes the place of the one at its position.
    pub(crate) async fn store_cards(&self, project: &str, cards: &[Card]) -> Answer<()> {
        let mut change = self.writer.begin().await?;
        query("UPDATE projects SET revision = revision + 1 WHERE id = $1")
            .bind(project)
            .execute(&mut *change)
            .await?;
        for card in cards {
            let upsert = query(
                "INSERT INTO cards (project_id, position, revision, is_open, shown)
                 VALUES ($1, $2, (SELECT revision FROM projects WHERE id = $1), $3, $4)
                 ON CONFLICT (project_id, position) DO UPDATE SET revision = excluded.revision, is_open = $3, shown = $4",
            );
            let is_open = matches!(card.status, CardStatus::Running | CardStatus::Waiting);
            let upsert = upsert.bind(project).bind(card.position).bind(i64::from(is_open));
            upsert.bind(serde_json::to_string(card)?).execute(&mut *change).await?;
        }
        Ok(change.commit().await?)
    }

    /// Those that have changed since this revision.
    pub(crate) async fn cards(&self, project: &str, revision: i64) -> Answer<Vec<Card>> {
        let select =
            query_scalar("SELECT shown FROM cards WHERE project_id = $1 AND revision > $2 ORDER BY position");
        read(select.bind(project).bind(revision).fetch_all(&self.reader).await?)
    }

    pub(crate) async fn open_cards(&self, project: &str) -> Answer<Vec<Card>> {
        let select = query_scalar("SELECT shown FROM cards WHERE project_id = $1 AND is_open = 1");
        read(select.bind(project).fetch_all(&self.reader).await?)
    }

    /// The newest is first.
    pub(crate) async fn latest_cards(&self, project: &str, most: i64) -> Answer<Vec<Card>> {
        let select =
            query_scalar("SELECT shown FROM cards WHERE project_id = $1 ORDER BY position DESC LIMIT $2");
        read(select.bind(project).bind(most).fetch_all(&self.reader).await?)
    }
}
