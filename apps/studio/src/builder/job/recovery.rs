//! Ending the work of a process that has died.

use super::checkpoint::Checkpoint;
use super::timeline::Timeline;
use super::{numbered, store_made};
use crate::builder::Builder;
use crate::builder::files::is_game;
use crate::builder::games::pack_of;
use crate::db::StoredVersion;
use crate::error::{Answer, Reason};
use crate::limits::MAX_NAME_CHARS;
use crate::platform::Platform;
use crate::project_state::{Ending, Order, Transition, Work};
use crate::text::one_line;
use crate::types::{CardBody, CardStatus, Origin, Verdict, Version};

impl Builder {
    pub(crate) async fn sweep(&self) -> Answer<()> {
        let Platform { db, cluster, .. } = &*self.platform;
        for (project, worker) in db.busy_projects().await? {
            if cluster.is_alive(worker).await? || !db.change_worker(&project, worker, cluster.id).await? {
                continue;
            }
            match self.pause_dead_work(&project).await {
                Ok(()) => self.release(&project).await?,
                // The next sweep tries again.
                Err(_) => drop(db.change_worker(&project, cluster.id, worker).await?),
            }
        }
        Ok(())
    }

    async fn pause_dead_work(&self, project: &str) -> Answer<()> {
        let db = &self.platform.db;
        let state = db.project_state(project).await?;
        let Some(work) = state.running() else { return Ok(()) };
        // A checkpoint that can't be read must not keep the project busy for ever.
        let made = self.version_in_checkpoint(project, work).await.unwrap_or_default();
        let cards = db.open_cards(project).await?;
        let timeline = Timeline::open(&self.platform, project).await?;

        let mut change = timeline.change().await?;
        let mut version = None;
        if let Some(made) = made {
            version = Some(store_made(&mut change.project, made).await?);
        }
        for mut card in cards.into_iter().filter(|card| card.status == CardStatus::Running) {
            if let CardBody::Game(game) = &mut card.body {
                game.verdict = Some(Verdict::Unfinished);
                game.version = version;
            }
            timeline.replace(card);
        }
        timeline.cut_short(Some(&Reason::Interrupted.into()));
        change.project.apply(Transition::End(Ending::Paused, version))?;
        change.commit().await.map(drop)
    }

    /// Returns what the work had written, unless a version has that already.
    async fn version_in_checkpoint(&self, project: &str, work: &Work) -> Answer<Option<StoredVersion>> {
        if !matches!(work.order, Order::Build(_) | Order::Game(_)) {
            return Ok(None);
        }
        let Some(saved) = Checkpoint::of(self, project, work, None).load().await? else { return Ok(None) };
        let base = self.platform.db.version(project, Some(work.base)).await?;
        let files = self.blobs(project).save(saved.project).await?;
        if files == base.files {
            return Ok(None);
        }
        let summary = if is_game(&files) {
            one_line(pack_of(self, project, &files).await?.summary(), MAX_NAME_CHARS)
        } else {
            one_line(work.order.text().lines().next().unwrap_or_default(), MAX_NAME_CHARS)
        };
        let shown = Version {
            parent: work.base,
            origin: Origin::Build,
            summary,
            verdict: Some(Verdict::Unfinished),
            failing_features: base.shown.failing_features,
            ..Version::default()
        };
        let made = numbered(&self.platform.db, project, work, StoredVersion { shown, files, ..base }).await?;
        Ok(Some(made).filter(|made| made.shown.number == 0))
    }
}
