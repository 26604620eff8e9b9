//! Streams through the database: how another process follows a reply, and how one outlives a crash.

use std::sync::atomic::Ordering;
use std::time::Duration;

use frontagent_mcp_kit::locked;
use futures::StreamExt;
use futures::stream::BoxStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::cluster::Signal;
use crate::db::{Memory, Piece};
use crate::error::{Answer, no_such};
use crate::limits::{POSTGRES_STORE_PERIOD, SQLITE_STORE_PERIOD, SWEEP_PERIOD};
use crate::studio::{Shared, Studio};
use crate::types::{ReplyEvent, Status};

/// Each item is one or more whole frames.
pub(crate) type Frames = BoxStream<'static, String>;

/// The conversation's latest reply, from its start.
pub(crate) async fn follow(studio: Shared, conversation: &str) -> Answer<Frames> {
    let message = studio.db.latest_reply(conversation).await?.ok_or_else(|| no_such("reply"))?;
    if let Some(live) = locked(&studio.replies.live).get(&message).cloned() {
        return Ok(live.frames());
    }
    let follower = Follower {
        progress: studio.cluster.progress.subscribe(),
        studio,
        message,
        sent: 0,
        has_ended: false,
    };
    let next = async |mut follower: Follower| {
        let more =
            follower.next().await.inspect_err(|error| tracing::warn!("can't follow a reply: {error:#}"));
        Some((more.ok()??, follower))
    };
    Ok(futures::stream::unfold(follower, next).boxed())
}

struct Follower {
    studio: Shared,
    message: String,
    progress: watch::Receiver<()>,
    sent: usize,
    has_ended: bool,
}

impl Follower {
    async fn next(&mut self) -> anyhow::Result<Option<String>> {
        while !self.has_ended && !self.studio.closing.is_cancelled() {
            // In this order: a message loses its owner only after its last piece is stored.
            let Some((message, owner)) = self.studio.db.message(&self.message).await? else { break };
            let more = self.studio.db.frames(&self.message, self.sent).await?;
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

pub(crate) async fn keep_storing(studio: Shared) {
    let period = if studio.db.postgres_url.is_some() { POSTGRES_STORE_PERIOD } else { SQLITE_STORE_PERIOD };
    loop {
        sleep(period).await;
        if let Err(error) = store(&studio).await {
            tracing::warn!("can't store the running replies: {error:#}");
            sleep(SWEEP_PERIOD).await;
        }
    }
}

/// Stores what is new in every reply of this process, and lets go of those that are over.
pub(crate) async fn store(studio: &Studio) -> anyhow::Result<()> {
    let _turn = studio.replies.storing.lock().await;
    let all: Vec<_> = locked(&studio.replies.live).values().cloned().collect();
    let (mut pieces, mut grown, mut finished) = (Vec::new(), Vec::new(), Vec::new());
    for live in all {
        let first_byte = live.stored.load(Ordering::Relaxed);
        let (frames, is_closed) = live.frames_from(first_byte);
        finished.extend(is_closed.then(|| live.id.clone()));
        if !frames.is_empty() {
            pieces.push(Piece { message: live.id.clone(), first_byte, frames });
            grown.push(live);
        }
    }
    if pieces.is_empty() && finished.is_empty() {
        return Ok(());
    }
    studio.db.store_pieces(&pieces, &finished).await?;
    for (live, piece) in grown.iter().zip(&pieces) {
        live.stored.fetch_add(piece.frames.len(), Ordering::Relaxed);
    }
    for message in &finished {
        locked(&studio.replies.live).remove(message);
    }
    studio.announce(Signal::Progress).await
}

pub(crate) async fn keep_sweeping(studio: Shared) {
    loop {
        sleep(SWEEP_PERIOD).await;
        if let Err(error) = sweep(&studio).await {
            tracing::warn!("can't tidy the database: {error:#}");
        }
    }
}

/// Ends the replies that no living process owns with what was stored of them, and drops what has expired.
pub(crate) async fn sweep(studio: &Studio) -> anyhow::Result<()> {
    let db = &studio.db;
    for owner in db.owners().await? {
        if studio.is_alive(owner).await? {
            continue;
        }
        for id in db.unsettled(owner).await? {
            let Some((mut reply, _)) = db.message(&id).await? else { continue };
            ReplyEvent::all_in(&db.frames(&id, 0).await?).for_each(|event| reply.apply(event));
            let reply = reply.interrupted();
            let said = Some(reply.content.clone()).filter(|said| !said.is_empty());
            let messages = said.map(frontagent_llm::Message::Assistant).into_iter().collect();
            db.end_reply(&reply, &Memory { messages, is_summary: false }).await?;
            db.store_pieces(&[], &[id]).await?;
        }
    }
    // Its failure is in the log.
    let _ = crate::builder::job::sweep(studio).await;
    db.drop_old_streams().await?;
    Ok(db.drop_expired().await?)
}
