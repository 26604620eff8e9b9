//! What the tools share, and their turns at writing.

use std::fs::File;
use std::sync::{Mutex, MutexGuard};

use anyhow::ensure;
use frontagent_mcp_kit::{Call, locked};

use crate::gate::GuardMode;
use crate::roots::Roots;
use crate::snapshots::{HashCache, Store, prune_if_due};

pub(crate) struct Workspace {
    pub(crate) roots: Roots,
    pub(crate) guard: GuardMode,
    snapshot_bytes: u64,
    writing: Mutex<HashCache>,
}

/// Held across each read-modify-write, so that concurrent edits all land, those of a second server too.
pub(crate) struct Turn<'a> {
    workspace: &'a Workspace,
    _locks: Vec<File>,
    pub(crate) hashes: MutexGuard<'a, HashCache>,
}

impl Workspace {
    pub(crate) fn new(roots: Roots, guard: GuardMode, snapshot_bytes: u64) -> Self {
        Self { roots, guard, snapshot_bytes, writing: Mutex::default() }
    }

    pub(crate) fn turn(&self, call: &Call) -> anyhow::Result<Turn<'_>> {
        let hashes = locked(&self.writing);
        // In one order, so that two servers can't each hold what the other waits for.
        let mut folders: Vec<_> = self.roots.all().iter().map(|root| &root.path).collect();
        folders.sort();
        // Some network file systems have no locks.
        let locks =
            folders.into_iter().filter_map(|path| File::open(path).ok().filter(|it| it.lock().is_ok()));
        let turn = Turn { workspace: self, _locks: locks.collect(), hashes };
        ensure!(!call.is_cancelled(), "cancelled");
        Ok(turn)
    }

    /// Lets a write that is under way finish, and no other begin.
    pub(crate) fn close(&self) {
        std::mem::forget(locked(&self.writing));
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
