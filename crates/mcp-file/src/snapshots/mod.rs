//! What files were before each change, kept in `.frontagent/snapshots` of their root.
//!
//! A snapshot is a list of [`Change`]s. A checkpoint is the state of the whole root, of which it stores only what
//! differs from git's last commit.

mod checkpoint;
mod git;
mod prune;
mod restore;
mod stamp;
mod state;
mod store;
mod version_1;
mod watched;

pub(crate) use checkpoint::Checkpoints;
pub(crate) use prune::prune_if_due;
pub(crate) use restore::{RollbackPlan, plan_rollback, restore};
pub(crate) use state::{Change, State};
pub(crate) use store::{FOLDER, Growth, Snapshot, SnapshotId, Store};
