//! A project's versions, and the sites that are built from them. The files' contents are in the data folder.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sqlx::{query, query_as, query_scalar};

use super::{Db, new_label};
use crate::blobs::Files;
use crate::error::{Answer, Thing, no_such};
use crate::types::Version;

#[derive(Clone, Default)]
pub(crate) struct StoredVersion {
    pub(crate) shown: Version,
    pub(crate) files: Files,
    /// A hash, or empty.
    pub(crate) thumbnail: String,
    pub(crate) evidence: Evidence,
}

/// What QA has left with a version. An edit by hand takes over that of the version before.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    /// The lists of acceptance steps that its features have passed.
    pub(crate) steps: Vec<Vec<Map<String, Value>>>,
    pub(crate) pictures: Vec<Picture>,
    pub(crate) lockfile: Option<Lockfile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Picture {
    /// A page's path, or where the steps had led.
    pub(crate) scene: String,
    pub(crate) width: u32,
    pub(crate) hash: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lockfile {
    /// The name of the set of packages that it is of.
    pub(crate) set: String,
    pub(crate) hash: String,
}

pub(crate) struct StoredSite {
    pub(crate) project: String,
    pub(crate) version: i64,
    pub(crate) files: Files,
}

impl Db {
    /// With no number, the one in use.
    pub(crate) async fn version(&self, project: &str, number: Option<i64>) -> Answer<StoredVersion> {
        let select = query_as(
            "SELECT shown, files, thumbnail, evidence FROM versions JOIN projects ON id = project_id
             WHERE id = $1 AND number = CASE WHEN $2 = 1 THEN $3 ELSE head END",
        );
        let select = select.bind(project).bind(i64::from(number.is_some())).bind(number.unwrap_or_default());
        let (shown, files, thumbnail, evidence): (String, String, String, String) =
            select.fetch_optional(&self.reader).await?.ok_or_else(|| no_such(Thing::Version))?;
        Ok(StoredVersion {
            shown: serde_json::from_str(&shown)?,
            files: serde_json::from_str(&files)?,
            thumbnail,
            evidence: serde_json::from_str(&evidence)?,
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
        labels.pop().ok_or_else(|| no_such(Thing::Project))
    }

    pub(crate) async fn drop_shared_site(&self, project: &str) -> sqlx::Result<()> {
        let delete = query("DELETE FROM sites WHERE project_id = $1 AND is_shared = 1");
        delete.bind(project).execute(&self.writer).await?;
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
