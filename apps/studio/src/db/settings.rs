//! Named JSON values. Each has a row, so that two admins' changes don't undo each other.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use sqlx::{query, query_as, query_scalar};

use super::{Db, containing};

impl Db {
    /// Those whose names start so, by the rest of their names.
    pub(crate) async fn settings<T: DeserializeOwned>(&self, prefix: &str) -> anyhow::Result<T> {
        let select = query_as("SELECT name, value FROM settings WHERE name LIKE $1 ESCAPE '!'");
        let rows: Vec<(String, String)> =
            select.bind(&containing(prefix)[1..]).fetch_all(&self.reader).await?;
        let mut all = Map::new();
        for (name, value) in rows {
            all.insert(name[prefix.len()..].to_owned(), serde_json::from_str(&value)?);
        }
        Ok(serde_json::from_value(Value::Object(all))?)
    }

    pub(crate) async fn setting<T: DeserializeOwned>(&self, name: &str) -> anyhow::Result<Option<T>> {
        let select = query_scalar("SELECT value FROM settings WHERE name = $1").bind(name);
        let value: Option<String> = select.fetch_optional(&self.reader).await?;
        Ok(value.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub(crate) async fn set(&self, name: &str, value: &impl Serialize) -> anyhow::Result<()> {
        let upsert = query(
            "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2",
        );
        upsert.bind(name).bind(serde_json::to_string(value)?).execute(&self.writer).await?;
        Ok(())
    }

    /// Returns whether it was new. Of several processes, one is first.
    pub(crate) async fn set_once(&self, name: &str, value: &impl Serialize) -> anyhow::Result<bool> {
        let insert =
            query("INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING");
        Ok(insert.bind(name).bind(serde_json::to_string(value)?).execute(&self.writer).await?.rows_affected()
            == 1)
    }

    /// Returns whether it was there.
    pub(crate) async fn unset(&self, name: &str) -> sqlx::Result<bool> {
        Ok(query("DELETE FROM settings WHERE name = $1")
            .bind(name)
            .execute(&self.writer)
            .await?
            .rows_affected()
            == 1)
    }
}
