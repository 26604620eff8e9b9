//! The builder's projects: who is at work on each, and who runs its preview.

use sqlx::any::AnyRow;
use sqlx::{Row, query, query_as, query_scalar};

use super::{Db, PAGE_AND_ONE, containing, folded, new_label, now, page};
use crate::error::{Answer, Thing, no_such};
use crate::project_state::ProjectState;
use crate::types::{GAME_TEMPLATE, ProjectList, ProjectSummary, Version};

macro_rules! selecting {
    ($rest:literal) => {
        concat!(
            "SELECT id, title, template, head, revision, worker, tokens, thumbnail, updated_at, state, shown,
               CAST(LENGTH(neon) AS BIGINT) AS neon_length
             FROM projects JOIN versions ON project_id = id AND number = head WHERE ",
            $rest
        )
    };
}

fn summary(row: AnyRow) -> Answer<ProjectSummary> {
    let id: String = row.try_get("id")?;
    let template: String = row.try_get("template")?;
    let thumbnail: String = row.try_get("thumbnail")?;
    let state = state_of(row.try_get("head")?, &row.try_get::<String, _>("state")?)?;
    let head: Version = serde_json::from_str(&row.try_get::<String, _>("shown")?)?;
    let is_busy = row.try_get::<i64, _>("worker")? != 0;
    Ok(ProjectSummary {
        title: row.try_get("title")?,
        head: state.head,
        verdict: head.verdict,
        resume: if is_busy { None } else { state.resume(template == GAME_TEMPLATE, head.verdict) },
        revision: row.try_get("revision")?,
        tokens: row.try_get("tokens")?,
        thumbnail_url: (!thumbnail.is_empty()).then(|| format!("/api/projects/{id}/thumbnail?v={thumbnail}")),
        has_database: row.try_get::<i64, _>("neon_length")? > 0,
        updated_at: row.try_get("updated_at")?,
        id,
        template,
        is_busy,
    })
}

pub(super) fn state_of(head: i64, json: &str) -> Answer<ProjectState> {
    Ok(ProjectState { head, ..serde_json::from_str(json)? })
}

pub(crate) struct PreviewHome {
    pub(crate) project: String,
    /// A process, or 0.
    pub(crate) owner: i64,
    pub(crate) address: String,
}

impl Db {
    /// It is listed once it has a version.
    pub(crate) async fn add_project(
        &self,
        id: &str,
        user: &str,
        title: &str,
        template: &str,
    ) -> sqlx::Result<()> {
        let insert = query(
            "INSERT INTO projects (id, user_id, title, folded_title, is_named, template, label, updated_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        );
        let insert =
            insert.bind(id).bind(user).bind(title).bind(folded(title)).bind(i64::from(!title.is_empty()));
        insert.bind(template).bind(new_label('p')).bind(now()).execute(&self.writer).await.map(drop)
    }

    /// With no user, whoever it belongs to.
    pub(crate) async fn project(&self, id: &str, user: Option<&str>) -> Answer<Option<ProjectSummary>> {
        let select = query(selecting!("id = $1 AND ($2 = '' OR user_id = $2)"));
        let row = select.bind(id).bind(user.unwrap_or_default()).fetch_optional(&self.reader).await?;
        row.map(summary).transpose()
    }

    pub(crate) async fn summary(&self, id: &str) -> Answer<ProjectSummary> {
        self.project(id, None).await?.ok_or_else(|| no_such(Thing::Project))
    }

    pub(crate) async fn project_state(&self, id: &str) -> Answer<ProjectState> {
        let select = query_as("SELECT head, state FROM projects WHERE id = $1").bind(id);
        let row: Option<(i64, String)> = select.fetch_optional(&self.reader).await?;
        let (head, state) = row.ok_or_else(|| no_such(Thing::Project))?;
        state_of(head, &state)
    }

    /// Either the games, or all the others.
    pub(crate) async fn projects(
        &self,
        user: &str,
        are_games: bool,
        search: &str,
        offset: u32,
    ) -> Answer<ProjectList> {
        let select = query(selecting!(
            "user_id = $1 AND folded_title LIKE $2 ESCAPE '!' AND CASE WHEN template = 'game' THEN 1 ELSE 0 END = $5
             ORDER BY updated_at DESC, id LIMIT $3 OFFSET $4"
        ));
        let select = select.bind(user).bind(containing(search)).bind(PAGE_AND_ONE).bind(i64::from(offset));
        let select = select.bind(i64::from(are_games));
        let (projects, has_more) = page(select.fetch_all(&self.reader).await?, summary);
        Ok(ProjectList { projects: projects.into_iter().collect::<Answer<_>>()?, has_more })
    }

    /// A model's title never replaces one that the project has been given.
    pub(crate) async fn name_project(&self, id: &str, title: &str, is_users: bool) -> sqlx::Result<()> {
        let update = query(
            "UPDATE projects SET title = $1, folded_title = $2, is_named = $4, revision = revision + 1
             WHERE id = $3 AND is_named <= $4",
        );
        update
            .bind(title)
            .bind(folded(title))
            .bind(id)
            .bind(i64::from(is_users))
            .execute(&self.writer)
            .await
            .map(drop)
    }

    pub(crate) async fn delete_project(&self, id: &str) -> sqlx::Result<()> {
        query("DELETE FROM projects WHERE id = $1").bind(id).execute(&self.writer).await.map(drop)
    }

    /// Returns whether the worker was `from`. 0 stands for none.
    pub(crate) async fn change_worker(&self, id: &str, from: i64, to: i64) -> sqlx::Result<bool> {
        let update = query(
            "UPDATE projects SET worker = $3, revision = revision + 1, updated_at = $4 WHERE id = $1 AND worker = $2",
        );
        Ok(update.bind(id).bind(from).bind(to).bind(now()).execute(&self.writer).await?.rows_affected() == 1)
    }

    /// Each with its worker.
    pub(crate) async fn busy_projects(&self) -> sqlx::Result<Vec<(String, i64)>> {
        query_as("SELECT id, worker FROM projects WHERE worker <> 0").fetch_all(&self.reader).await
    }

    pub(crate) async fn neon(&self, id: &str) -> sqlx::Result<String> {
        query_scalar("SELECT neon FROM projects WHERE id = $1").bind(id).fetch_one(&self.reader).await
    }

    pub(crate) async fn set_neon(&self, id: &str, database: &str) -> sqlx::Result<()> {
        query("UPDATE projects SET neon = $2 WHERE id = $1")
            .bind(id)
            .bind(database)
            .execute(&self.writer)
            .await
            .map(drop)
    }

    pub(crate) async fn preview_label(&self, id: &str) -> sqlx::Result<String> {
        query_scalar("SELECT label FROM projects WHERE id = $1").bind(id).fetch_one(&self.reader).await
    }

    pub(crate) async fn preview_home(&self, label: &str) -> sqlx::Result<Option<PreviewHome>> {
        let select = query_as("SELECT id, preview_owner, preview_address FROM projects WHERE label = $1");
        let row = select.bind(label).fetch_optional(&self.reader).await?;
        Ok(row.map(|(project, owner, address)| PreviewHome { project, owner, address }))
    }

    /// Returns whether the owner was `from`.
    pub(crate) async fn move_preview(
        &self,
        id: &str,
        from: i64,
        to: i64,
        address: &str,
    ) -> sqlx::Result<bool> {
        let update = query(
            "UPDATE projects SET preview_owner = $3, preview_address = $4 WHERE id = $1 AND preview_owner = $2",
        );
        Ok(update.bind(id).bind(from).bind(to).bind(address).execute(&self.writer).await?.rows_affected()
            == 1)
    }
}
