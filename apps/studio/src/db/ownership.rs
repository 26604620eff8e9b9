//! Whether a database is the studio's to migrate. A `.env` may well hold another app's `DATABASE_URL`.

use anyhow::bail;
use frontagent_text::first_few;
use sqlx::AnyConnection;

use super::MIGRATIONS;

const MIGRATIONS_TABLE: &str = "_sqlx_migrations";

pub(super) const SQLITE_TABLES: &str =
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY name";

/// A search path that starts at a schema other than `public` gives the studio that schema alone. Tables that come
/// with an extension are nobody's data.
pub(super) const POSTGRES_TABLES: &str =
    "SELECT relname::text FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
    AND (nspname = current_schema() OR current_schema() = 'public')
    AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
    ORDER BY 1";

/// Fails unless the database is empty or has the studio's first migration. It only reads.
pub(super) async fn ensure_ours(
    connection: &mut AnyConnection,
    list_tables: &'static str,
    name: &str,
    way_out: &str,
) -> anyhow::Result<()> {
    let mut tables: Vec<String> = sqlx::query_scalar(list_tables).fetch_all(&mut *connection).await?;
    // Other apps keep their migrations in a table of this name too. A database that has none has no such table.
    let applied = sqlx::query_scalar("SELECT description FROM _sqlx_migrations ORDER BY version LIMIT 1");
    let first: Option<String> = applied.fetch_optional(&mut *connection).await.unwrap_or_default();
    match first {
        Some(first) if first == MIGRATIONS[0].1 => return Ok(()),
        Some(_) => {}
        None => tables.retain(|table| table != MIGRATIONS_TABLE),
    }
    if !tables.is_empty() {
        bail!("{name} holds another app's tables ({}), and was left as it is. {way_out}", first_few(&tables));
    }
    Ok(())
}
