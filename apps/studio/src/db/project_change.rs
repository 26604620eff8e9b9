//! One transaction on a project. Its state, its versions and its cards change only here, and so only together.

use sqlx::{Any, Transaction, query, query_as, query_scalar};

use super::projects::state_of;
use super::{Db, StoredVersion, now};
use crate::error::{Answer, Reason};
use crate::project_state::{ProjectState, Transition};
use crate::types::{Card, CardStatus, Version};

/// Dropping it stores nothing. On SQLite it holds the only writer, so nothing else may be written meanwhile.
pub(crate) struct ProjectChange {
    transaction: Transaction<'static, Any>,
    project: String,
    state: ProjectState,
    is_state_changed: bool,
}

impl Db {
    /// It is refused unless `worker` is the process that is at work on the project, or 0 while none is.
    pub(crate) async fn change_project(&self, project: &str, worker: i64) -> Answer<ProjectChange> {
        let mut transaction = self.writer.begin().await?;
        let lock = query_as(
            "UPDATE projects SET revision = revision + 1, updated_at = $3 WHERE id = $1 AND worker = $2
             RETURNING head, state",
        );
        let mut rows = lock.bind(project).bind(worker).bind(now()).fetch_all(&mut *transaction).await?;
        let (head, state): (i64, String) = rows.pop().ok_or(Reason::ProjectBusy)?;
        let state = state_of(head, &state)?;
        Ok(ProjectChange { transaction, project: project.to_owned(), state, is_state_changed: false })
    }
}

impl ProjectChange {
    pub(crate) fn state(&self) -> &ProjectState {
        &self.state
    }

    pub(crate) fn apply(&mut self, transition: Transition) -> Answer<()> {
        self.is_state_changed = true;
        self.state.apply(transition)
    }

    /// Gives it the next number. Only a transition puts it to use.
    pub(crate) async fn add_version(&mut self, mut new: StoredVersion) -> Answer<Version> {
        let next = query_scalar("SELECT COALESCE(MAX(number), 0) + 1 FROM versions WHERE project_id = $1");
        new.shown.number = next.bind(&self.project).fetch_one(&mut *self.transaction).await?;
        new.shown.created_at = now();
        self.store_version(&new).await?;
        Ok(new.shown)
    }

    /// A version that exists keeps its files.
    pub(crate) async fn store_version(&mut self, version: &StoredVersion) -> Answer<()> {
        let upsert = query(
            "INSERT INTO versions (project_id, number, shown, files, thumbnail, evidence) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (project_id, number) DO UPDATE SET shown = $3, thumbnail = $5, evidence = $6",
        );
        upsert
            .bind(&self.project)
            .bind(version.shown.number)
            .bind(serde_json::to_string(&version.shown)?)
            .bind(serde_json::to_string(&version.files)?)
            .bind(&version.thumbnail)
            .bind(serde_json::to_string(&version.evidence)?)
            .execute(&mut *self.transaction)
            .await?;
        Ok(())
    }

    /// It takes the place of the one at its position.
    pub(crate) async fn store_card(&mut self, card: &Card) -> Answer<()> {
        let upsert = query(
            "INSERT INTO cards (project_id, position, revision, is_open, shown)
             VALUES ($1, $2, (SELECT revision FROM projects WHERE id = $1), $3, $4)
             ON CONFLICT (project_id, position) DO UPDATE SET revision = excluded.revision, is_open = $3, shown = $4",
        );
        let is_open = matches!(card.status, CardStatus::Running | CardStatus::Waiting);
        let upsert = upsert.bind(&self.project).bind(card.position).bind(i64::from(is_open));
        upsert.bind(serde_json::to_string(card)?).execute(&mut *self.transaction).await?;
        Ok(())
    }

    /// Those of a race, and of games that were played side by side.
    pub(crate) async fn drop_unshared_sites(&mut self) -> Answer<()> {
        let delete = query("DELETE FROM sites WHERE project_id = $1 AND is_shared = 0");
        delete.bind(&self.project).execute(&mut *self.transaction).await?;
        Ok(())
    }

    pub(crate) async fn commit(mut self) -> Answer<ProjectState> {
        if self.is_state_changed {
            let update = query("UPDATE projects SET head = $2, state = $3 WHERE id = $1");
            let update = update.bind(&self.project).bind(self.state.head);
            update.bind(serde_json::to_string(&self.state)?).execute(&mut *self.transaction).await?;
        }
        self.transaction.commit().await?;
        Ok(self.state)
    }
}
