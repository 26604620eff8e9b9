//! A project's timeline.

use sqlx::query_scalar;

use super::Db;
use crate::error::Answer;
use crate::types::Card;

fn read(rows: Vec<String>) -> Answer<Vec<Card>> {
    Ok(rows.iter().map(|shown| serde_json::from_str(shown)).collect::<Result<_, _>>()?)
}

impl Db {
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
