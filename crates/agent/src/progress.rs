//! Telling work from going round in a circle.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use frontagent_llm::Message;

use crate::limits::MAX_IDLE_ROUNDS;
use crate::tool::Call;

/// A round is idle if its calls have all been made before, with the same results, and nothing has changed since.
#[derive(Default)]
pub(crate) struct Progress {
    /// The hash of each call with its result, since the last change.
    seen: HashSet<u64>,
    /// The hashes of the calls that may have changed something. To make one again is no new change.
    changes: HashSet<u64>,
    idle_rounds: usize,
}

impl Progress {
    /// `results` are the messages that answer `calls`.
    pub(crate) fn note_round(&mut self, calls: &[Call], results: &[Message]) {
        let mut is_idle = true;
        for (call, result) in calls.iter().zip(results) {
            let mut hasher = DefaultHasher::new();
            (call.name, call.arguments, result.text(), result.images()).hash(&mut hasher);
            let hash = hasher.finish();
            let has_failed = matches!(result, Message::ToolResult { is_error: true, .. });
            if call.changes_things && !has_failed && self.changes.insert(hash) {
                self.seen.clear();
            }
            if self.seen.insert(hash) {
                is_idle = false;
            }
        }
        self.idle_rounds = if is_idle { self.idle_rounds + 1 } else { 0 };
    }

    pub(crate) fn is_stuck(&self) -> bool {
        self.idle_rounds > MAX_IDLE_ROUNDS
    }
}
