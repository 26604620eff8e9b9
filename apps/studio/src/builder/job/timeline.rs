//! The cards of one job, which are stored as they change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use frontagent_mcp_kit::locked;
use tokio_util::sync::CancellationToken;

use crate::db::ProjectChange;
use crate::error::{Answer, Refusal};
use crate::limits::CARD_STORE_PERIOD;
use crate::platform::Platform;
use crate::project_state::ProjectState;
use crate::types::{Card, CardStatus, Speaker};

pub(super) struct Timeline {
    platform: Arc<Platform>,
    project: String,
    state: Mutex<State>,
    storing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct State {
    cards: BTreeMap<i64, Card>,
    last_position: i64,
    unstored: BTreeSet<i64>,
}

/// Cards that are changed while this is held are stored with it, and not before.
pub(super) struct Change<'a> {
    pub(super) project: ProjectChange,
    timeline: &'a Timeline,
    _turn: tokio::sync::MutexGuard<'a, ()>,
}

impl Timeline {
    /// This process must be the project's worker.
    pub(super) async fn open(platform: &Arc<Platform>, project: &str) -> Answer<Self> {
        let last_position =
            platform.db.latest_cards(project, 1).await?.first().map_or(0, |card| card.position);
        Ok(Self {
            platform: platform.clone(),
            project: project.to_owned(),
            state: Mutex::new(State { last_position, ..State::default() }),
            storing: Default::default(),
        })
    }

    /// Returns its position.
    pub(super) fn add(&self, card: Card) -> i64 {
        let position = {
            let mut state = locked(&self.state);
            state.last_position += 1;
            state.last_position
        };
        self.replace(Card { position, ..card });
        position
    }

    pub(super) fn replace(&self, card: Card) {
        let mut state = locked(&self.state);
        state.unstored.insert(card.position);
        state.cards.insert(card.position, card);
    }

    pub(super) fn edit<T>(&self, position: i64, change: impl FnOnce(&mut Card) -> T) -> Option<T> {
        let mut state = locked(&self.state);
        state.unstored.insert(position);
        state.cards.get_mut(&position).map(change)
    }

    /// Closes those that are running. Returns whether there were any.
    pub(super) fn close_all(&self, problem: Option<&Refusal>) -> bool {
        let state = &mut *locked(&self.state);
        let mut has_closed = false;
        for card in state.cards.values_mut().filter(|card| card.status == CardStatus::Running) {
            card.close(problem.cloned());
            state.unstored.insert(card.position);
            has_closed = true;
        }
        has_closed
    }

    /// Shows that the work has ended early, on a card of its own if none is running.
    pub(super) fn cut_short(&self, problem: Option<&Refusal>) {
        if !self.close_all(problem) {
            let mut card = Card::words(Speaker::Mike, CardStatus::Running);
            card.close(problem.cloned());
            self.add(card);
        }
    }

    pub(super) async fn change(&self) -> Answer<Change<'_>> {
        let _turn = self.storing.lock().await;
        let project = self.platform.db.change_project(&self.project, self.platform.cluster.id).await?;
        Ok(Change { project, timeline: self, _turn })
    }

    pub(super) async fn stored_during<T>(&self, work: impl Future<Output = T>) -> T {
        let done = CancellationToken::new();
        let storing = async {
            while tokio::time::timeout(CARD_STORE_PERIOD, done.cancelled()).await.is_err() {
                let has_news = !locked(&self.state).unstored.is_empty();
                if has_news && let Ok(change) = self.change().await {
                    // A failure is in the log, and the cards are tried again.
                    let _ = change.commit().await;
                }
            }
        };
        let work = async {
            let outcome = work.await;
            done.cancel();
            outcome
        };
        tokio::join!(work, storing).0
    }
}

impl Change<'_> {
    pub(super) async fn commit(self) -> Answer<ProjectState> {
        let Self { mut project, timeline, _turn } = self;
        let cards: Vec<_> = {
            let state = &mut *locked(&timeline.state);
            let unstored = std::mem::take(&mut state.unstored);
            unstored.iter().filter_map(|position| state.cards.get(position).cloned()).collect()
        };
        let storing = async {
            for card in &cards {
                project.store_card(card).await?;
            }
            project.commit().await
        };
        let stored = storing.await;
        if stored.is_err() {
            locked(&timeline.state).unstored.extend(cards.iter().map(|card| card.position));
        }
        // Other processes that miss the signal still find the change when they next look.
        let _ = timeline.platform.cluster.project_changed(&timeline.project).await;
        stored
    }
}
