//! A job is a task of its own, and one at a time in a project. It ends wherever the user is to be asked,
//! so a wait is only a stored card.

mod build;
mod draft;
mod game;
mod interview;
mod narrator;
mod order;
mod outline;
mod race;
mod review;
mod timeline;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use frontagent_mcp_kit::locked;
use futures::FutureExt;
use tokio_util::sync::CancellationToken;

pub(crate) use self::order::Ask;
use self::order::Order;
use self::timeline::{Timeline, close};
use super::webhook;
use crate::allowance::Meter;
use crate::auth::OwnedProject;
use crate::cluster::Signal;
use crate::config::Offered;
use crate::db::Account;
use crate::error::{Answer, Code, Refusal};
use crate::limits::{JOB_TIMEOUT, STOP_TIMEOUT, SWEEP_PERIOD};
use crate::studio::{Shared, Studio};
use crate::types::{CardStatus, ProjectSummary};

/// What stops each of this process's jobs, by project.
#[derive(Default)]
pub(crate) struct Jobs(Mutex<HashMap<String, CancellationToken>>);

impl Jobs {
    pub(crate) fn stop_here(&self, project: &str) {
        locked(&self.0).get(project).into_iter().for_each(CancellationToken::cancel);
    }
}

struct Job {
    studio: Shared,
    account: Account,
    project: ProjectSummary,
    timeline: Arc<Timeline>,
    stop: CancellationToken,
}

/// Returns once the first cards are stored.
pub(crate) async fn start(
    studio: Shared,
    owned: OwnedProject,
    model: Option<String>,
    ask: Ask,
) -> Answer<()> {
    Code::Unavailable.unless(!studio.closing.is_cancelled(), "the server is shutting down. Try again")?;
    // A client that leaves must not cancel this while it holds the project.
    studio.replies.tasks.spawn(begin(studio.clone(), owned, model, ask)).await?
}

async fn begin(
    studio: Shared,
    OwnedProject { account, project }: OwnedProject,
    model: Option<String>,
    ask: Ask,
) -> Answer<()> {
    let is_ours = studio.db.change_worker(&project.id, 0, studio.cluster.id).await?;
    Code::ProjectBusy.unless(is_ours, "the project is being changed. Wait for that, or stop it")?;
    let stop = studio.replies.ending.child_token();
    locked(&studio.builder.jobs.0).insert(project.id.clone(), stop.clone());
    let job = Job {
        timeline: Timeline::new(&studio, &project.id).into(),
        studio: studio.clone(),
        account,
        project,
        stop,
    };
    match job.take_order(ask, model).await {
        Ok(Some((order, offered))) => {
            let job = Arc::new(job);
            // A slow name must not keep the user from answering a card.
            studio.replies.tasks.spawn(job.clone().name_project(offered.clone()));
            studio.replies.tasks.spawn(job.run(order, offered));
            Ok(())
        }
        nothing_to_do => job.release().await.and(nothing_to_do.map(drop)),
    }
}

impl Job {
    async fn run(self: Arc<Self>, order: Order, offered: Arc<Offered>) {
        let work = async {
            let mut work =
                Box::pin(std::panic::AssertUnwindSafe(self.carry_out(&order, &offered)).catch_unwind());
            let (outcome, is_late) = match tokio::time::timeout(JOB_TIMEOUT, &mut work).await {
                Ok(outcome) => (outcome, false),
                Err(_) => {
                    self.stop.cancel();
                    (work.await, true)
                }
            };
            let late = || {
                Code::BuildFailed
                    .because(format!("it took over {} minutes, and was ended", JOB_TIMEOUT.as_secs() / 60))
            };
            let outcome = outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("a job panicked").into()));
            let problem = is_late.then(late).or(outcome.as_ref().err().cloned());
            self.timeline.close_all(problem.or(self.studio.replies.ending.is_cancelled().then(interruption)));
            outcome
        };
        let outcome = self.timeline.stored_during(work).await;
        let _ = self.release().await;
        if matches!(order, Order::Build(_) | Order::Race { .. } | Order::Game(_))
            && let Some(news) =
                outcome.unwrap_or_else(|refusal| Some(format!("the build failed: {}", refusal.error)))
        {
            let _ = webhook::tell(&self.studio, &self.project.id, &self.account.username, &news).await;
        }
    }

    /// Returns how a build ended, in a line.
    async fn carry_out(&self, order: &Order, offered: &Arc<Offered>) -> Answer<Option<String>> {
        match order {
            Order::Sharpen { prompt } => self.sharpen(offered, prompt).await.map(|()| None),
            Order::ListFeatures { prompt } => self.list_features(offered, prompt).await.map(|()| None),
            Order::Build(brief) => self.build(offered, brief, None).await.map(|built| built.news),
            Order::Race { brief, rival } => self.race(offered, rival, brief).await.map(Some),
            Order::Game(work) => self.make_game(offered, work).await,
            Order::Review => self.review(offered).await.map(|()| None),
        }
    }

    fn meter(&self) -> Meter {
        Meter::new(&self.studio, &self.account.id, &self.project.id)
    }

    async fn release(&self) -> Answer<()> {
        locked(&self.studio.builder.jobs.0).remove(&self.project.id);
        // Nothing else frees the project of a process that lives.
        while let Err(error) = self.studio.db.change_worker(&self.project.id, self.studio.cluster.id, 0).await
        {
            let pause = self.studio.closing.run_until_cancelled(tokio::time::sleep(SWEEP_PERIOD));
            pause.await.ok_or(error)?;
        }
        self.studio.project_changed(&self.project.id).await
    }
}

impl Studio {
    /// Returns once no process is at work on it.
    pub(crate) async fn stop_job(&self, project: &str) -> Answer<()> {
        let stopping = async {
            while self.db.project(project, None).await?.is_some_and(|project| project.is_busy) {
                self.announce(Signal::Stop(project.to_owned())).await?;
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            Ok(())
        };
        let stopped = tokio::time::timeout(STOP_TIMEOUT, stopping).await;
        stopped.unwrap_or_else(|_| Err(Code::ProjectBusy.because("the work has not stopped yet. Try again")))
    }
}

/// Frees the projects of processes that have died.
pub(crate) async fn sweep(studio: &Studio) -> Answer<()> {
    for (project, worker) in studio.db.busy_projects().await? {
        if !studio.is_alive(worker).await?
            && studio.db.change_worker(&project, worker, studio.cluster.id).await?
        {
            let mut cards = studio.db.open_cards(&project).await?;
            cards.retain(|card| card.status == CardStatus::Running);
            cards.iter_mut().for_each(|card| close(card, Some(interruption())));
            let stored = studio.db.store_cards(&project, &cards).await;
            studio.db.change_worker(&project, studio.cluster.id, 0).await?;
            stored.and(studio.project_changed(&project).await)?;
        }
    }
    Ok(())
}

fn interruption() -> Refusal {
    Code::Unavailable.because("the server stopped before this was finished")
}
