//! A job is a task of its own, and one at a time in a project. It ends wherever the user is to be asked,
//! so a wait is only a stored card.

mod build;
mod checkpoint;
mod draft;
mod evidence;
mod features;
mod game;
mod game_card;
mod intake;
mod interview;
mod manifest;
mod meter;
mod narrator;
mod outline;
mod race;
mod recovery;
mod review;
mod timeline;
mod triage;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::FutureExt;
use tokio_util::sync::CancellationToken;

pub(crate) use self::intake::{Ask, fitting};
use self::meter::Meter;
use self::timeline::Timeline;
use super::{Builder, webhook};
use crate::auth::OwnedProject;
use crate::cluster::{Signal, StopListener};
use crate::config::Offered;
use crate::db::{Account, Db, ProjectChange, StoredVersion};
use crate::error::{Answer, Code, Reason, Refusal, ensure};
use crate::limits::{JOB_TIMEOUT, STOP_TIMEOUT, SWEEP_PERIOD};
use crate::platform::Platform;
use crate::project_state::{Ending, Order, Transition, Work};
use crate::types::{Card, FailurePlace, GAME_TEMPLATE, ProjectSummary, Verdict, Version};

struct Job {
    builder: Arc<Builder>,
    account: Account,
    project: ProjectSummary,
    timeline: Arc<Timeline>,
    stop: CancellationToken,
    is_late: AtomicBool,
}

impl Builder {
    /// Returns once the first cards are stored.
    pub(crate) async fn start_job(
        self: &Arc<Self>,
        owned: OwnedProject,
        model: Option<String>,
        ask: Ask,
    ) -> Answer<()> {
        let builder = self.clone();
        let start = async move {
            let Platform { db, cluster, .. } = &*builder.platform;
            let id = owned.project.id.clone();
            ensure(db.change_worker(&id, 0, cluster.id).await?, Reason::ProjectBusy)?;
            let is_running = builder.begin_job(owned, model, ask).await;
            if !matches!(is_running, Ok(true)) {
                builder.release(&id).await?;
            }
            is_running.map(drop)
        };
        self.platform.shutdown.start(start).await
    }

    /// Returns once no process is at work on it.
    pub(crate) async fn stop_job(&self, project: &str) -> Answer<()> {
        let Platform { db, cluster, .. } = &*self.platform;
        let stopping = async {
            while db.project(project, None).await?.is_some_and(|project| project.is_busy) {
                cluster.announce(Signal::Stop(project.to_owned())).await?;
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            Ok(())
        };
        tokio::time::timeout(STOP_TIMEOUT, stopping).await.map_err(|_| Reason::WorkNotStopped)?
    }

    /// Drops the checkpoints that a change has made useless, and tells of the change.
    pub(super) async fn tidy(&self, project: &str) -> Answer<()> {
        self.platform.cluster.project_changed(project).await?;
        checkpoint::remove_stale(self, project).await?;
        self.measure(project).await
    }

    /// Returns whether there is work, which then runs on and frees the project itself.
    async fn begin_job(
        self: &Arc<Self>,
        owned: OwnedProject,
        model: Option<String>,
        ask: Ask,
    ) -> Answer<bool> {
        let Platform { cluster, shutdown, .. } = &*self.platform;
        let OwnedProject { account, project } = owned;
        let stop = shutdown.ending.child_token();
        let listener = cluster.listen_for_stop(&project.id, &stop);
        let timeline = Arc::new(Timeline::open(&self.platform, &project.id).await?);
        let job =
            Arc::new(Job { builder: self.clone(), account, project, timeline, stop, is_late: false.into() });
        let Some((work, offered)) = job.take_order(ask, model).await? else { return Ok(false) };
        // A slow name must not keep the user from answering a card.
        shutdown.tasks.spawn(job.clone().name_project(offered.clone()));
        shutdown.tasks.spawn(job.run(work, offered, listener));
        Ok(true)
    }

    async fn release(&self, project: &str) -> Answer<()> {
        let Platform { db, cluster, .. } = &*self.platform;
        self.until_stored(|| async { Ok(db.change_worker(project, cluster.id, 0).await?) }).await?;
        Ok(cluster.project_changed(project).await?)
    }

    /// Waits out a database that is down, as nothing else frees the project of a process that lives.
    async fn until_stored<T, F: Future<Output = Answer<T>>>(&self, store: impl Fn() -> F) -> Answer<T> {
        loop {
            match store().await {
                Err(refusal) if refusal.code == Code::Internal => {
                    let pause =
                        self.platform.shutdown.closing.run_until_cancelled(tokio::time::sleep(SWEEP_PERIOD));
                    pause.await.ok_or(refusal)?;
                }
                outcome => return outcome,
            }
        }
    }
}

impl Job {
    async fn run(self: Arc<Self>, work: Work, offered: Arc<Offered>, _listener: StopListener) {
        let id = &self.project.id;
        let is_build = matches!(work.order, Order::Build(_) | Order::Race { .. } | Order::Game(_));
        let outcome = self.timeline.stored_during(self.carry_out_in_time(work, &offered)).await;
        let problem = outcome.as_ref().err();
        if let Some(problem) = problem {
            self.record(problem).await;
        }
        // Each of these has logged its failure, and the next must run all the same.
        let _ = self.builder.until_stored(|| self.end_if_running(problem)).await;
        let _ = self.builder.tidy(id).await;
        let _ = self.builder.release(id).await;
        let news = match outcome {
            Ok(news) => news,
            Err(problem) => is_build.then(|| format!("the build failed: {}", problem.error)),
        };
        if let Some(news) = news {
            let _ = webhook::tell(&self.builder, id, &self.account.username, &news).await;
        }
    }

    async fn carry_out_in_time(&self, work: Work, offered: &Arc<Offered>) -> Answer<Option<String>> {
        let mut work = Box::pin(AssertUnwindSafe(self.carry_out(work, offered)).catch_unwind());
        let outcome = match tokio::time::timeout(JOB_TIMEOUT, &mut work).await {
            Ok(outcome) => outcome,
            Err(_) => {
                self.is_late.store(true, Ordering::Relaxed);
                self.stop.cancel();
                work.await
            }
        };
        outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("a job panicked").into()))
    }

    /// Each kind of work stores its own ending, unless it is cut short. Returns how a build ended, in a line.
    async fn carry_out(&self, mut work: Work, offered: &Arc<Offered>) -> Answer<Option<String>> {
        loop {
            match &work.order {
                Order::Triage { words, request } => match self.triage(offered, words, request).await? {
                    Some(next) => work = next,
                    None => return Ok(None),
                },
                Order::Sharpen(idea) => return self.sharpen(offered, idea).await.map(|()| None),
                Order::ListFeatures(idea) => return self.list_features(offered, idea).await.map(|()| None),
                Order::Build(brief) => return Ok(self.build(offered, &work, brief, None).await?.news),
                Order::Race { brief, rival } => {
                    return self.race(offered, rival, &work, brief).await.map(Some);
                }
                Order::Game(task) => return self.make_game(offered, &work, task).await,
                Order::Review => return self.review(offered).await.map(|()| None),
            }
        }
    }

    /// Ends work that was cut short, by `problem` or else by a stop.
    async fn end_if_running(&self, problem: Option<&Refusal>) -> Answer<()> {
        let mut change = self.timeline.change().await?;
        if change.project.state().running().is_some() {
            self.timeline.cut_short(problem.or(self.why_stopped().as_ref()));
            // Going on would only meet the same limit.
            let is_too_large =
                problem.is_some_and(|problem| matches!(problem.reason, Reason::ProjectTooLarge { .. }));
            change
                .project
                .apply(Transition::End(if is_too_large { Ending::Failed } else { Ending::Paused }, None))?;
        }
        change.commit().await.map(drop)
    }

    /// Ends work whose whole result is on this card.
    async fn finish_with(&self, position: i64, result: impl FnOnce(&mut Card)) -> Answer<()> {
        let mut change = self.timeline.change().await?;
        self.timeline.edit(position, result);
        change.project.apply(Transition::End(Ending::Done, None))?;
        change.commit().await.map(drop)
    }

    /// Returns why it was stopped, unless that was the user.
    fn why_stopped(&self) -> Option<Refusal> {
        if self.is_late.load(Ordering::Relaxed) {
            Some(Reason::TookTooLong { minutes: JOB_TIMEOUT.as_secs() / 60 }.into())
        } else if self.builder.platform.shutdown.ending.is_cancelled() {
            Some(Reason::Interrupted.into())
        } else {
            None
        }
    }

    async fn record(&self, problem: &Refusal) {
        let place = if self.is_game() { FailurePlace::Games } else { FailurePlace::Builder };
        self.db().record_failure(Some(&self.account.username), place, problem).await;
    }

    fn is_game(&self) -> bool {
        self.project.template == GAME_TEMPLATE
    }

    fn db(&self) -> &Db {
        &self.builder.platform.db
    }

    fn meter(&self) -> Meter {
        Meter::new(&self.builder.platform, &self.account.id, &self.project.id)
    }
}

/// Gives `made` the number of the version that this work made last, if the files are the same, and otherwise 0.
async fn numbered(db: &Db, project: &str, work: &Work, mut made: StoredVersion) -> Answer<StoredVersion> {
    made.shown.number = 0;
    if let Some(number) = work.version {
        let last = db.version(project, Some(number)).await?;
        made.shown.tokens += last.shown.tokens;
        if last.files == made.files && made.shown.verdict == Some(Verdict::Unfinished) {
            // Nothing new was learnt of these files, so what QA has found of them stands.
            return Ok(StoredVersion { shown: Version { tokens: made.shown.tokens, ..last.shown }, ..last });
        }
        if last.files == made.files {
            made.shown.number = number;
            made.shown.created_at = last.shown.created_at;
        }
    }
    Ok(made)
}

/// Stores what [`numbered`] has returned, and returns its number.
async fn store_made(change: &mut ProjectChange, made: StoredVersion) -> Answer<i64> {
    if made.shown.number == 0 {
        return Ok(change.add_version(made).await?.number);
    }
    change.store_version(&made).await?;
    Ok(made.shown.number)
}
