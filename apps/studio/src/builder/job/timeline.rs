//! The cards of one job, which are stored as they change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use frontagent_mcp_kit::locked;
use tokio_util::sync::CancellationToken;

use crate::db::now;
use crate::error::{Answer, Refusal};
use crate::limits::CARD_STORE_PERIOD;
use crate::studio::Shared;
use crate::types::{Card, CardBody, CardStatus, Speaker};

pub(super) struct Timeline {
    studio: Shared,
    project: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    cards: BTreeMap<i64, Card>,
    last_position: i64,
    unstored: BTreeSet<i64>,
}

impl Card {
    pub(super) fn new(speaker: Speaker, status: CardStatus, body: CardBody) -> Self {
        let (text, created_at) = (String::new(), now());
        Self { position: 0, speaker, status, text, body, model: None, lane: None, problem: None, created_at }
    }

    pub(super) fn begun(speaker: Speaker, model: &str) -> Self {
        Self {
            model: Some(model.to_owned()),
            ..Self::new(speaker, CardStatus::Running, CardBody::Words { target: None })
        }
    }
}

/// Ends a card whose work came to nothing. With no problem, it was stopped.
pub(super) fn close(card: &mut Card, problem: Option<Refusal>) {
    (card.status, card.problem) =
        (if problem.is_some() { CardStatus::Failed } else { CardStatus::Stopped }, problem);
}

impl Timeline {
    pub(super) fn new(studio: &Shared, project: &str) -> Self {
        Self { studio: studio.clone(), project: project.to_owned(), state: Mutex::default() }
    }

    /// New cards come after this position.
    pub(super) fn follow(&self, position: i64) {
        locked(&self.state).last_position = position;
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

    /// Those that are still running.
    pub(super) fn close_all(&self, problem: Option<Refusal>) {
        let state = &mut *locked(&self.state);
        for card in state.cards.values_mut() {
            if card.status == CardStatus::Running {
                close(card, problem.clone());
                state.unstored.insert(card.position);
            }
        }
    }

    pub(super) async fn store(&self) -> Answer<()> {
        let cards: Vec<_> = {
            let state = &mut *locked(&self.state);
            std::mem::take(&mut state.unstored)
                .iter()
                .filter_map(|position| state.cards.get(position).cloned())
                .collect()
        };
        if cards.is_empty() {
            return Ok(());
        }
        let stored = self.studio.db.store_cards(&self.project, &cards).await;
        if stored.is_err() {
            locked(&self.state).unstored.extend(cards.iter().map(|card| card.position));
        }
        stored.and(self.studio.project_changed(&self.project).await)
    }

    pub(super) async fn stored_during<T>(&self, work: impl Future<Output = T>) -> T {
        let done = CancellationToken::new();
        let storing = async {
            loop {
                let is_last = tokio::time::timeout(CARD_STORE_PERIOD, done.cancelled()).await.is_ok();
                // A failure is in the log.
                let _ = self.store().await;
                if is_last {
                    break;
                }
            }
        };
        tokio::join!(async { (work.await, done.cancel()).0 }, storing).0
    }
}
