//! The database. One set of statements serves SQLite and PostgreSQL.

mod accounts;
mod cards;
mod conversations;
mod failures;
mod messages;
mod ownership;
mod project_change;
#[cfg(test)]
mod project_walks;
mod projects;
mod requests;
mod settings;
mod spending;
mod streams;
mod turns;
mod versions;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use jiff::Timestamp;
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, AnyPool, Connection, Executor, SqlSafeStr};
use url::Url;

pub(crate) use self::accounts::Account;
pub(crate) use self::messages::{Memory, Remembered};
use self::ownership::{POSTGRES_TABLES, SQLITE_TABLES, ensure_ours};
pub(crate) use self::project_change::ProjectChange;
pub(crate) use self::spending::counted;
pub(crate) use self::streams::Piece;
pub(crate) use self::turns::NewTurn;
use self::turns::TurnQueue;
pub(crate) use self::versions::{Evidence, Lockfile, Picture, StoredSite, StoredVersion};
use crate::limits::{DATABASE_CONNECTIONS, PAGE_SIZE};

/// A released one is never edited: its checksum is in every database.
const MIGRATIONS: [(i64, &str, &str); 3] = [
    (1, "chat", include_str!("../../migrations/1-chat.sql")),
    (2, "builder", include_str!("../../migrations/2-builder.sql")),
    (3, "state", include_str!("../../migrations/3-state.sql")),
];
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON";

pub(crate) struct Db {
    pub(crate) reader: AnyPool,
    /// On SQLite it is one connection, so that writers queue here and never find the file busy.
    pub(crate) writer: AnyPool,
    pub(crate) postgres_url: Option<String>,
    turns: TurnQueue,
}

impl Db {
    pub(crate) async fn open(data: &Path, postgres_url: Option<String>) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        let db = match postgres_url {
            Some(url) => Self::postgres(url).await?,
            None => Self::sqlite(&data.join("studio.db")).await?,
        };
        let migrations = MIGRATIONS.map(|(version, name, sql)| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        match Migrator::with_migrations(migrations.into()).run(&db.writer).await {
            Err(MigrateError::VersionMissing(_)) => {
                bail!("the database was made by a newer studio. Upgrade to open it")
            }
            migrated => migrated.map_err(|error| anyhow!("can't bring the database up to date: {error}"))?,
        }
        Ok(db)
    }

    async fn postgres(url: String) -> anyhow::Result<Self> {
        ensure!(
            url.starts_with("postgres://") || url.starts_with("postgresql://"),
            "DATABASE_URL must start with postgres://. Leave it unset for SQLite in the data folder"
        );
        // A pool would keep trying, and then report only that it had timed out.
        let first = AnyConnection::connect(&url).await;
        let mut first =
            first.map_err(|error| anyhow!("can't reach the PostgreSQL of DATABASE_URL: {error}"))?;
        let way_out = "Name an empty database, or unset DATABASE_URL, which may come from .env, for SQLite";
        ensure_ours(&mut first, POSTGRES_TABLES, "the database of DATABASE_URL", way_out).await?;
        first.close().await?;
        let pool = AnyPoolOptions::new().max_connections(DATABASE_CONNECTIONS).connect(&url).await?;
        Ok(Self { reader: pool.clone(), writer: pool, postgres_url: Some(url), turns: TurnQueue::default() })
    }

    async fn sqlite(file: &Path) -> anyhow::Result<Self> {
        let address = Url::from_file_path(file).ok().context("the data folder's path is not absolute")?;
        let url = format!("sqlite://{}?mode=rwc", address.path());
        let name = file.display().to_string();
        // This connection sets no pragma, as the first of them would change the file.
        let look = async {
            let mut first = AnyConnection::connect(&url).await?;
            ensure_ours(&mut first, SQLITE_TABLES, "it", "Name another folder with --data").await?;
            anyhow::Ok(first.close().await?)
        };
        look.await.with_context(|| format!("can't open {name}"))?;
        let pool = async |connections| {
            let options = AnyPoolOptions::new().max_connections(connections).test_before_acquire(false);
            let options = options.after_connect(|connection, _| {
                Box::pin(async { connection.execute(PRAGMAS).await.map(drop) })
            });
            options.connect(&url).await.with_context(|| format!("can't open {name}"))
        };
        let writer = pool(1).await?;
        let reader = pool(DATABASE_CONNECTIONS).await?;
        Ok(Self { writer, reader, postgres_url: None, turns: TurnQueue::default() })
    }

    pub(crate) async fn drop_expired(&self) -> sqlx::Result<()> {
        for delete in [
            "DELETE FROM attempts WHERE expires_at < $1",
            "DELETE FROM sessions WHERE expires_at < $1",
            "DELETE FROM requests WHERE expires_at < $1",
        ] {
            sqlx::query(delete).bind(now()).execute(&self.writer).await?;
        }
        self.drop_old_failures().await?;
        self.drop_old_streams().await
    }

    pub(crate) async fn close(&self) {
        self.reader.close().await;
        self.writer.close().await;
    }
}

pub(crate) fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// For a host name that nobody can guess: `p` is a preview's, and `s` a site's.
fn new_label(kind: char) -> String {
    format!("{kind}{}", uuid::Uuid::new_v4().simple())
}

pub(crate) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

fn milliseconds(time: Duration) -> i64 {
    time.as_millis().try_into().unwrap_or(i64::MAX)
}

/// For comparing and searching. SQLite's own folding knows only ASCII, and PostgreSQL takes no NUL.
pub(crate) fn folded(text: &str) -> String {
    text.replace('\0', "").to_lowercase()
}

/// A pattern for `LIKE … ESCAPE '!'`.
fn containing(text: &str) -> String {
    format!("%{}%", folded(text.trim()).replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

/// One more than a page is asked for, to learn whether there are more.
const PAGE_AND_ONE: i64 = PAGE_SIZE as i64 + 1;

fn page<Row, T>(rows: Vec<Row>, read: impl Fn(Row) -> T) -> (Vec<T>, bool) {
    let has_more = rows.len() > PAGE_SIZE;
    (rows.into_iter().take(PAGE_SIZE).map(read).collect(), has_more)
}

fn is_duplicate(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|error| error.is_unique_violation())
}
