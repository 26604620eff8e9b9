//! How the processes on one PostgreSQL hear of each other. On SQLite there is only this one.
//!
//! Each holds an advisory lock on its own id for as long as it lives, and listens on one channel.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use frontagent_mcp_kit::locked;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgListener;
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;

use crate::config::LiveConfig;
use crate::db::Db;
use crate::limits::RECONNECT_GRACE;

const CHANNEL: &str = "frontagent_studio";

pub(crate) struct Cluster {
    /// Of this process. Never 0.
    pub(crate) id: i64,
    /// Changes whenever more of any reply has been stored.
    pub(crate) progress: watch::Sender<()>,
    /// Names each project that changes, in any process.
    pub(crate) project_changes: broadcast::Sender<String>,
    /// What stops this process's work, by conversation or project.
    stops: Mutex<HashMap<String, Arc<CancellationToken>>>,
    db: Arc<Db>,
    config: Arc<LiveConfig>,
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

/// For as long as this is kept, a signal to stop its conversation or project cancels its token.
pub(crate) struct StopListener {
    cluster: Arc<Cluster>,
    id: String,
    token: Arc<CancellationToken>,
}

impl Drop for StopListener {
    fn drop(&mut self) {
        let mut stops = locked(&self.cluster.stops);
        // Later work may have taken its place.
        if stops.get(&self.id).is_some_and(|token| Arc::ptr_eq(token, &self.token)) {
            stops.remove(&self.id);
        }
    }
}

impl Cluster {
    pub(crate) fn new(db: Arc<Db>, config: Arc<LiveConfig>) -> Self {
        Self {
            id: fastrand::i64(1..),
            progress: watch::Sender::new(()),
            project_changes: broadcast::Sender::new(1_024),
            stops: Mutex::default(),
            db,
            config,
        }
    }

    pub(crate) async fn join(self: Arc<Self>) -> anyhow::Result<()> {
        let Some(url) = self.db.postgres_url.clone() else { return Ok(()) };
        let mut connection = anyhow::Ok(self.connect(&url).await?);
        tokio::spawn(async move {
            loop {
                if let Err(error) = async { self.listen(connection?).await }.await {
                    tracing::warn!("lost touch with the other processes, and trying again: {error:#}");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
                connection = self.connect(&url).await;
            }
        });
        Ok(())
    }

    /// It has taken effect in this process when this returns.
    pub(crate) async fn announce(&self, signal: Signal) -> anyhow::Result<()> {
        if self.db.postgres_url.is_some() {
            let payload = serde_json::to_string(&(self.id, &signal))?;
            let notify = sqlx::query("SELECT 1 FROM pg_notify($1, $2)").bind(CHANNEL).bind(payload);
            notify.execute(&self.db.writer).await?;
        }
        self.heed(signal).await
    }

    pub(crate) async fn project_changed(&self, project: &str) -> anyhow::Result<()> {
        self.announce(Signal::Project(project.to_owned())).await
    }

    pub(crate) fn listen_for_stop(self: &Arc<Self>, id: &str, token: &CancellationToken) -> StopListener {
        let token = Arc::new(token.clone());
        locked(&self.stops).insert(id.to_owned(), token.clone());
        StopListener { cluster: self.clone(), id: id.to_owned(), token }
    }

    pub(crate) fn stop_here(&self, id: &str) {
        if let Some(token) = locked(&self.stops).get(id) {
            token.cancel();
        }
    }

    pub(crate) async fn is_alive(&self, process: i64) -> sqlx::Result<bool> {
        if process == self.id || process == 0 || self.db.postgres_url.is_none() {
            return Ok(process == self.id);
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
            Signal::Progress => self.progress.send_replace(()),
            Signal::ConfigChanged => self.config.reload().await?,
            Signal::Stop(id) => self.stop_here(&id),
            Signal::Project(id) => drop(self.project_changes.send(id)),
        }
        Ok(())
    }

    async fn connect(&self, url: &str) -> anyhow::Result<PgListener> {
        let mut listener = PgListener::connect(url).await?;
        // A connection that it made by itself would lack the lock.
        listener.eager_reconnect(false);
        sqlx::query("SELECT pg_advisory_lock($1)").bind(self.id).execute(&mut listener).await?;
        listener.listen(CHANNEL).await?;
        self.config.reload().await?;
        Ok(listener)
    }

    async fn listen(&self, mut listener: PgListener) -> anyhow::Result<()> {
        while let Some(notification) = listener.try_recv().await? {
            // A newer release may say things that this one doesn't know.
            if let Ok((sender, signal)) = serde_json::from_str::<(i64, Signal)>(notification.payload())
                && sender != self.id
                // Leaving would give up the lock, and with it this process's replies.
                && let Err(error) = self.heed(signal).await
            {
                tracing::warn!("can't follow another process's change: {error:#}");
            }
        }
        Ok(())
    }
}
