//! Streams through the database: how another process follows a reply, and how one outlives a crash.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use frontagent_mcp_kit::locked;
use futures::StreamExt;
use futures::stream::BoxStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::Replies;
use crate::cluster::Signal;
use crate::db::{Memory, Piece};
use crate::error::{Answer, Thing, no_such};
use crate::limits::{POSTGRES_STORE_PERIOD, SQLITE_STORE_PERIOD, SWEEP_PERIOD};
use crate::platform::Platform;
use crate::types::{ReplyEvent, Status};

/// Each item is one or more whole frames.
pub(crate) type Frames = BoxStream<'static, String>;

impl Replies {
    /// Returns the conversation's latest reply, from its start.
    pub(crate) async fn follow(&self, conversation: &str) -> Answer<Frames> {
        let platform = self.platform.clone();
        let message = platform.db.latest_reply(conversation).await?.ok_or_else(|| no_such(Thing::Reply))?;
        if let Some(live) = locked(&self.live).get(&message).cloned() {
            return Ok(live.frames());
        }
        let progress = platform.cluster.progress.subscribe();
        let follower = Follower { platform, message, progress, sent: 0, has_ended: false };
        let next = async |mut follower: Follower| {
            let more =
                follower.next().await.inspect_err(|error| tracing::warn!("can't follow a reply: {error:#}"));
            Some((more.ok()??, follower))
        };
        Ok(futures::stream::unfold(follower, next).boxed())
    }

    pub(crate) async fn keep_storing(self: Arc<Self>) {
        let is_shared = self.platform.db.postgres_url.is_some();
        loop {
            sleep(if is_shared { POSTGRES_STORE_PERIOD } else { SQLITE_STORE_PERIOD }).await;
            if let Err(error) = self.store().await {
                tracing::warn!("can't store the running replies: {error:#}");
                sleep(SWEEP_PERIOD).await;
            }
        }
    }

    /// Stores what is new in every reply of this process, and lets go of those that are over.
    pub(crate) async fn store(&self) -> anyhow::Result<()> {
        let _turn = self.storing.lock().await;
        let all: Vec<_> = locked(&self.live).values().cloned().collect();
        let mut pieces = Vec::new();
        let mut grown = Vec::new();
        let mut finished = Vec::new();
        for live in all {
            let first_byte = live.stored.load(Ordering::Relaxed);
            let (frames, is_closed) = live.frames_from(first_byte);
            if is_closed {
                finished.push(live.id.clone());
            }
            if !frames.is_empty() {
                pieces.push(Piece { message: live.id.clone(), first_byte, frames });
                grown.push(live);
            }
        }
        if pieces.is_empty() && finished.is_empty() {
            return Ok(());
        }
        self.platform.db.store_pieces(&pieces, &finished).await?;
        for (live, piece) in grown.iter().zip(&pieces) {
            live.stored.fetch_add(piece.frames.len(), Ordering::Relaxed);
        }
        for message in &finished {
            locked(&self.live).remove(message);
        }
        self.platform.cluster.announce(Signal::Progress).await
    }

    /// Ends the replies that no living process owns with what was stored of them.
    pub(crate) async fn sweep(&self) -> anyhow::Result<()> {
        let Platform { db, cluster, .. } = &*self.platform;
        for owner in db.owners().await? {
            if cluster.is_alive(owner).await? {
                continue;
            }
            for id in db.unsettled(owner).await? {
                let Some((mut reply, _)) = db.message(&id).await? else { continue };
                for event in ReplyEvent::all_in(&db.frames(&id, 0).await?) {
                    reply.apply(event);
                }
                let reply = reply.interrupted();
                let mut messages = Vec::new();
                if !reply.content.is_empty() {
                    messages.push(frontagent_llm::Message::Assistant(reply.content.clone()));
                }
                db.end_reply(&reply, &Memory { messages, is_summary: false }).await?;
                db.store_pieces(&[], &[id]).await?;
            }
        }
        Ok(())
    }
}

struct Follower {
    platform: Arc<Platform>,
    message: String,
    progress: watch::Receiver<()>,
    sent: usize,
    has_ended: bool,
}

impl Follower {
    async fn next(&mut self) -> anyhow::Result<Option<String>> {
        while !self.has_ended && !self.platform.shutdown.closing.is_cancelled() {
            // In this order: a message loses its owner only after its last piece is stored.
            let Some((message, owner)) = self.platform.db.message(&self.message).await? else { break };
            let more = self.platform.db.frames(&self.message, self.sent).await?;
            if !more.is_empty() {
                self.sent += more.len();
                let last = ReplyEvent::all_in(&more).next_back();
                self.has_ended = matches!(last, Some(ReplyEvent::Done { .. } | ReplyEvent::Error { .. }));
                return Ok(Some(more));
            }
            if owner == 0 && message.status != Status::Running {
                self.has_ended = true;
                return Ok(Some(ReplyEvent::ending(message).frame()));
            }
            // A notification may be lost.
            let _ = timeout(Duration::from_secs(1), self.progress.changed()).await;
        }
        Ok(None)
    }
}
