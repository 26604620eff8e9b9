//! A project's versions, and the sites that are built from them. The files' contents are in the data folder.

use sqlx::{query, query_as, query_scalar};

use super::{Db, new_label, now};
use crate::builder::Files;
use crate::error::{Answer, Code, no_such};
use crate::types::Version;

#[derive(Clone, Default)]
pub(crate) struct StoredVersion {
    pub(crate) shown: Version,
    pub(crate) files: Files,
    /// A hash, or empty.
    pub(crate) thumbnail: String,
}

pub(crate) struct StoredSite {
    pub(crate) project: String,
    pub(crate) version: i64,
    pub(crate) files: Files,
}

impl Db {
    /// Gives it the next number. It is refused unless its parent is the head, and `worker` the project's.
    pub(crate) async fn add_version(
        &self,
        project: &str,
        mut new: StoredVersion,
        worker: i64,
        becomes_head: bool,
    ) -> Answer<Version> {
        let mut change = self.writer.begin().await?;
        let lock = query(
            "UPDATE projects SET revision = revision + 1, updated_at = $4 WHERE id = $1 AND worker = $2 AND head = $3",
        );
        let locked =
            lock.bind(project).bind(worker).bind(new.shown.parent).bind(now()).execute(&mut *change).await?;
        Code::ProjectBusy
            .unless(locked.rows_affected() == 1, "the project is being changed. Wait for that, or stop it")?;
        let next = query_scalar("SELECT COALESCE(MAX(number), 0) + 1 FROM versions WHERE project_id = $1");
        (new.shown.number, new.shown.created_at) = (next.bind(project).fetch_one(&mut *change).await?, now());
        let insert = query(
            "INSERT INTO versions (project_id, number, shown, files, thumbnail) VALUES ($1, $2, $3, $4, $5)",
        );
        let insert = insert.bind(project).bind(new.shown.number).bind(serde_json::to_string(&new.shown)?);
        insert.bind(serde_json::to_string(&new.files)?).bind(new.thumbnail).execute(&mut *change).await?;
        if becomes_head {
            let update = query("UPDATE projects SET head = $2 WHERE id = $1");
            update.bind(project).bind(new.shown.number).execute(&mut *change).await?;
        }
        change.commit().await?;
        Ok(new.shown)
    }

    /// Its files stay as they are.
    pub(crate) async fn amend_version(&self, project: &str, version: &StoredVersion) -> Answer<()> {
        let update =
            query("UPDATE versions SET shown = $3, thumbnail = $4 WHERE project_id = $1 AND number = $2");
        let update =
            update.bind(project).bind(version.shown.number).bind(serde_json::to_string(&version.shown)?);
        Ok(update.bind(&version.thumbnail).execute(&self.writer).await.map(drop)?)
    }

    pub(crate) async fn set_head(&self, project: &str, number: i64) -> sqlx::Result<()> {
        let update = query("UPDATE projects SET head = $2, revision = revision + 1 WHERE id = $1");
        update.bind(project).bind(number).execute(&self.writer).await.map(drop)
    }

    /// With no number, the one in use.
    pub(crate) async fn version(&self, project: &str, number: Option<i64>) -> Answer<StoredVersion> {
        let select = query_as(
            "SELECT shown, files, thumbnail FROM versions JOIN projects ON id = project_id
             WHERE id = $1 AND number = CASE WHEN $2 = 1 THEN $3 ELSE head END",
        );
        let select = select.bind(project).bind(i64::from(number.is_some())).bind(number.unwrap_or_default());
        let (shown, files, thumbnail): (String, String, String) =
            select.fetch_optional(&self.reader).await?.ok_or_else(|| no_such("version"))?;
        Ok(StoredVersion {
            shown: serde_json::from_str(&shown)?,
            files: serde_json::from_str(&files)?,
            thumbnail,
        })
    }

    pub(crate) async fn versions(&self, project: &str) -> Answer<Vec<Version>> {
        let select = query_scalar("SELECT shown FROM versions WHERE project_id = $1 ORDER BY number DESC");
        let rows: Vec<String> = select.bind(project).fetch_all(&self.reader).await?;
        Ok(rows.iter().map(|shown| serde_json::from_str(shown)).collect::<Result<_, _>>()?)
    }

    /// Returns its label. A shared one takes the place and the label of the one before.
    pub(crate) async fn add_site(&self, site: &StoredSite, is_shared: bool) -> Answer<String> {
        let upsert = query_scalar(
            "INSERT INTO sites (label, project_id, version, is_shared, files) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (project_id) WHERE is_shared = 1 DO UPDATE SET version = $3, files = $5 RETURNING label",
        );
        let upsert =
            upsert.bind(new_label('s')).bind(&site.project).bind(site.version).bind(i64::from(is_shared));
        let mut labels: Vec<String> =
            upsert.bind(serde_json::to_string(&site.files)?).fetch_all(&self.writer).await?;
        self.touch(&site.project).await?;
        labels.pop().ok_or_else(|| no_such("project"))
    }

    pub(crate) async fn drop_sites(&self, project: &str, is_shared: bool) -> sqlx::Result<()> {
        let delete = query("DELETE FROM sites WHERE project_id = $1 AND is_shared = $2");
        delete.bind(project).bind(i64::from(is_shared)).execute(&self.writer).await?;
        self.touch(project).await
    }

    /// Its label.
    pub(crate) async fn unshared_site(&self, project: &str, version: i64) -> sqlx::Result<Option<String>> {
        let select =
            query_scalar("SELECT label FROM sites WHERE project_id = $1 AND version = $2 AND is_shared = 0");
        select.bind(project).bind(version).fetch_optional(&self.reader).await
    }

    pub(crate) async fn site(&self, label: &str) -> Answer<Option<StoredSite>> {
        let select = query_as("SELECT project_id, version, files FROM sites WHERE label = $1");
        let row: Option<(_, _, String)> = select.bind(label).fetch_optional(&self.reader).await?;
        let Some((project, version, files)) = row else { return Ok(None) };
        Ok(Some(StoredSite { project, version, files: serde_json::from_str(&files)? }))
    }

    /// Its label and version.
    pub(crate) async fn shared_site(&self, project: &str) -> sqlx::Result<Option<(String, i64)>> {
        let select = query_as("SELECT label, version FROM sites WHERE project_id = $1 AND is_shared = 1");
        select.bind(project).fetch_optional(&self.reader).await
    }

    async fn touch(&self, project: &str) -> sqlx::Result<()> {
        let update = query("UPDATE projects SET revision = revision + 1 WHERE id = $1");
        update.bind(project).execute(&self.writer).await.map(drop)
    }
}
