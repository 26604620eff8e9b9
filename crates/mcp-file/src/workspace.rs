//! What the tools share, and their turns at writing.

use std::fs::File;
use std::sync::{Mutex, MutexGuard};

use anyhow::ensure;
use frontagent_mcp_kit::file::{holds_secrets, last_changes_since};
use frontagent_mcp_kit::{Call, locked};

use crate::gate::GuardMode;
use crate::roots::{Place, Roots};
use crate::snapshots::{Checkpoints, SnapshotId, Store, prune_if_due};

pub(crate) struct Workspace {
    pub(crate) roots: Roots,
    pub(crate) guard: GuardMode,
    snapshot_bytes: u64,
    shows_secrets: bool,
    writing: Mutex<Memory>,
}

/// What one turn leaves for the next.
pub(crate) struct Memory {
    /// One for each root, in their order.
    checkpoints: Vec<Checkpoints>,
    /// A named checkpoint whose changes the client has yet to record.
    pub(crate) open_checkpoint: Option<SnapshotId>,
}

/// Held across each read-modify-write, so that concurrent edits all land, those of a second server too.
pub(crate) struct Turn<'a> {
    workspace: &'a Workspace,
    _locks: Vec<File>,
    pub(crate) memory: MutexGuard<'a, Memory>,
}

impl Workspace {
    pub(crate) fn new(roots: Roots, guard: GuardMode, snapshot_bytes: u64, shows_secrets: bool) -> Self {
        let checkpoints = roots.all().iter().map(|_| Checkpoints::default()).collect();
        let writing = Mutex::new(Memory { checkpoints, open_checkpoint: None });
        Self { roots, guard, snapshot_bytes, shows_secrets, writing }
    }

    /// Whether the client may see only the names in this file.
    pub(crate) fn hides(&self, place: &Place) -> bool {
        !self.shows_secrets && holds_secrets(&place.relative.to_string_lossy())
    }

    /// The same for a file that the client has called `given`, as a `.env` may be a link to a file of any name.
    pub(crate) fn hides_as(&self, given: &str, place: &Place) -> bool {
        self.hides(place) || !self.shows_secrets && holds_secrets(given)
    }

    pub(crate) fn turn(&self, call: &Call) -> anyhow::Result<Turn<'_>> {
        let turn = self.next_turn();
        ensure!(!call.is_cancelled(), "cancelled");
        Ok(turn)
    }

    fn next_turn(&self) -> Turn<'_> {
        let memory = locked(&self.writing);
        // In one order, so that two servers can't each hold what the other waits for.
        let mut folders: Vec<_> = self.roots.all().iter().map(|root| &root.path).collect();
        folders.sort();
        // Some network file systems have no locks.
        let locks =
            folders.into_iter().filter_map(|path| File::open(path).ok().filter(|it| it.lock().is_ok()));
        Turn { workspace: self, _locks: locks.collect(), memory }
    }

    /// Lets a write that is under way finish, and no other begin.
    pub(crate) fn close(&self) {
        let open = locked(&self.writing).open_checkpoint.take();
        if let Some(checkpoint) = open
            && let Err(error) = self.next_turn().record_last_changes(&checkpoint)
        {
            tracing::warn!("can't record the changes since {}: {error:#}", checkpoint.0);
        }
        std::mem::forget(locked(&self.writing));
    }
}

impl<'a> Turn<'a> {
    pub(crate) fn stores(&mut self) -> impl Iterator<Item = (Store<'a>, &mut Checkpoints)> {
        self.workspace.roots.all().iter().map(Store).zip(&mut self.memory.checkpoints)
    }

    /// The client has died in a command. Later, nothing would tell what that deleted from what the user did.
    fn record_last_changes(&mut self, checkpoint: &SnapshotId) -> anyhow::Result<()> {
        let id = SnapshotId::parse(&last_changes_since(&checkpoint.0))?;
        for (store, checkpoints) in self.stores() {
            if let Some(then) = store.load(checkpoint)? {
                store.record(&id, &checkpoints.changes_since(&store, &then)?)?;
            }
        }
        Ok(())
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        for root in self.workspace.roots.all() {
            if let Err(error) = prune_if_due(&Store(root), self.workspace.snapshot_bytes) {
                tracing::warn!("can't prune the snapshots of {}: {error:#}", root.path.display());
            }
        }
    }
}
