//! What files were before each change, kept in `.frontagent/snapshots` of their root.

mod checkpoint;
mod prune;
mod restore;
mod store;

pub(crate) use checkpoint::{HashCache, changes_since, take_checkpoint};
pub(crate) use prune::prune_if_due;
pub(crate) use restore::{plan_rollback, restore};
pub(crate) use store::{Change, FOLDER, Growth, SnapshotId, State, Store};
