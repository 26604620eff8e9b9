//! Whose build runs next.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use frontagent_mcp_kit::locked;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::Answer;
use crate::limits::{MAX_BUILDS, MAX_BUILDS_OF_ONE_USER};

pub(super) struct Turns {
    all: Arc<Semaphore>,
    by_user: Mutex<HashMap<String, Arc<Semaphore>>>,
}

/// It ends when it is dropped.
pub(super) struct Turn {
    _permits: [OwnedSemaphorePermit; 2],
}

impl Turns {
    pub(super) fn new() -> Self {
        Self { all: Arc::new(Semaphore::new(MAX_BUILDS)), by_user: Mutex::default() }
    }

    /// A user's further builds wait behind their own, so they hold no place in everyone's queue.
    pub(super) async fn take(&self, user: &str) -> Answer<Turn> {
        let new = || Arc::new(Semaphore::new(MAX_BUILDS_OF_ONE_USER));
        let own = locked(&self.by_user).entry(user.to_owned()).or_insert_with(new).clone();
        let own = own.acquire_owned().await?;
        Ok(Turn { _permits: [own, self.all.clone().acquire_owned().await?] })
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[test]
    fn one_users_builds_leave_room_for_anothers() {
        let turns = Turns::new();
        let take = |user| turns.take(user).now_or_never();
        let adas: Vec<_> = (0..MAX_BUILDS).filter_map(|_| take("ada")).collect();
        assert_eq!(adas.len(), MAX_BUILDS_OF_ONE_USER);
        assert!(take("bob").is_some());
    }
}
