//! How the processes on one PostgreSQL hear of each other. On SQLite there is only this one.
//!
//! Each holds an advisory lock on its own id for as long as it lives, and listens on one channel.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::postgres::PgListener;
use tokio::sync::watch;

use crate::limits::RECONNECT_GRACE;
use crate::studio::{Shared, Studio};

const CHANNEL: &str = "frontagent_studio";

pub(crate) struct Cluster {
    /// Of this process. Never 0.
    pub(crate) id: i64,
    /// Changes whenever more of any reply has been stored.
    pub(crate) progress: watch::Sender<()>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Signal {
    Progress,
    ConfigChanged,
    /// Names a conversation or a project.
    Stop(String),
    /// Names one that has changed.
    Project(String),
}

impl Cluster {
    pub(crate) fn new() -> Self {
        Self { id: fastrand::i64(1..), progress: watch::Sender::new(()) }
    }
}

impl Studio {
    /// It has taken effect in this process when this returns.
    pub(crate) async fn announce(&self, signal: Signal) -> anyhow::Result<()> {
        if self.db.postgres_url.is_some() {
            let payload = serde_json::to_string(&(self.cluster.id, &signal))?;
            let notify = sqlx::query("SELECT 1 FROM pg_notify($1, $2)").bind(CHANNEL).bind(payload);
            notify.execute(&self.db.writer).await?;
        }
        self.heed(signal).await
    }

    pub(crate) async fn is_alive(&self, process: i64) -> sqlx::Result<bool> {
        if process == self.cluster.id || process == 0 || self.db.postgres_url.is_none() {
            return Ok(process == self.cluster.id);
        }
        let is_held = || {
            sqlx::query_scalar("SELECT NOT pg_try_advisory_xact_lock_shared($1)")
                .bind(process)
                .fetch_one(&self.db.writer)
        };
        if is_held().await? {
            return Ok(true);
        }
        // One that lost only its connection takes its lock again.
        tokio::time::sleep(RECONNECT_GRACE).await;
        is_held().await
    }

    async fn heed(&self, signal: Signal) -> anyhow::Result<()> {
        match signal {
            Signal::Progress => self.cluster.progress.send_replace(()),
            Signal::ConfigChanged => self.reload_config().await?,
            Signal::Stop(id) => {
                self.replies.stop_here(&id);
                self.builder.jobs.stop_here(&id);
            }
            Signal::Project(id) => drop(self.builder.changes.send(id)),
        }
        Ok(())
    }
}

pub(crate) async fn join(studio: &Shared) -> anyhow::Result<()> {
    let (Some(url), studio) = (studio.db.postgres_url.clone(), studio.clone()) else { return Ok(()) };
    let mut connection = anyhow::Ok(connect(&studio, &url).await?);
    tokio::spawn(async move {
        loop {
            if let Err(error) = async { listen(&studio, connection?).await }.await {
                tracing::warn!("lost touch with the other processes, and trying again: {error:#}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            connection = connect(&studio, &url).await;
        }
    });
    Ok(())
}

async fn connect(studio: &Studio, url: &str) -> anyhow::Result<PgListener> {
    let mut listener = PgListener::connect(url).await?;
    // A connection that it made by itself would lack the lock.
    listener.eager_reconnect(false);
    sqlx::query("SELECT pg_advisory_lock($1)").bind(studio.cluster.id).execute(&mut listener).await?;
    listener.listen(CHANNEL).await?;
    studio.reload_config().await?;
    Ok(listener)
}

async fn listen(studio: &Studio, mut listener: PgListener) -> anyhow::Result<()> {
    while let Some(notification) = listener.try_recv().await? {
        // A newer release may say things that this one doesn't know.
        if let Ok((sender, signal)) = serde_json::from_str::<(i64, Signal)>(notification.payload())
            && sender != studio.cluster.id
            // Leaving would give up the lock, and with it this process's replies.
            && let Err(error) = studio.heed(signal).await
        {
            tracing::warn!("can't follow another process's change: {error:#}");
        }
    }
    Ok(())
}
