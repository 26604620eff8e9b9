//! Rolling changes back.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;
use frontagent_mcp_kit::platform::{make_link, permissions_of};

use super::{Change, SnapshotId, State, Store};

pub(crate) struct RollbackPlan {
    /// From how each path is now to how it was first, in path order.
    pub(crate) steps: Vec<Change>,
    /// Files that someone else has changed, during the history or after it.
    pub(crate) conflicts: Vec<PathBuf>,
}

pub(crate) fn plan_rollback(store: &Store, history: Vec<Change>) -> anyhow::Result<RollbackPlan> {
    let mut by_path = BTreeMap::<PathBuf, Vec<Change>>::new();
    for change in history {
        by_path.entry(change.path.clone()).or_default().push(change);
    }
    let mut plan = RollbackPlan { steps: Vec::new(), conflicts: Vec::new() };
    for (path, changes) in by_path {
        let (now, original) = (store.capture(&path)?, changes[0].before.clone());
        if now == original {
            continue;
        }
        if !now.same_content(&original) && !explains(&changes, &now) {
            plan.conflicts.push(path.clone());
        }
        if let State::File { hash, .. } = &original {
            store.content(hash)?;
        }
        plan.steps.push(Change { path, before: now, after: original });
    }
    Ok(plan)
}

/// Whether these changes alone lead to `now`. One that was recorded and never made is passed over.
fn explains(changes: &[Change], now: &State) -> bool {
    let step_back = |state, change: &'_ Change| match () {
        () if change.after.same_content(&state) => Some(change.before.clone()),
        () if change.before.same_content(&state) => Some(state),
        () => None,
    };
    changes.iter().rev().try_fold(now.clone(), step_back).is_some()
}

/// Records the steps under `id`, so that a rollback loses nothing either, then takes them.
pub(crate) fn restore(store: &Store, id: &SnapshotId, steps: &[Change]) -> anyhow::Result<()> {
    store.record(id, false, steps)?;
    let dir = &store.0.dir;
    for Change { path, before, after } in steps.iter().rev() {
        match (before, after) {
            (State::Absent, _) | (State::File { .. } | State::Link { .. }, State::File { .. }) => {}
            (State::Folder { .. }, State::Folder { .. }) => {}
            // A folder that has gained other files stays.
            (State::Folder { .. }, _) => drop(dir.remove_dir(path)),
            _ => dir.remove_file(path).with_context(|| format!("can't remove {}", path.display()))?,
        }
    }
    for Change { path, after, .. } in steps {
        match after {
            State::File { hash, mode } => {
                store.0.place(path).replace(&store.content(hash)?, Some(permissions_of(*mode)))?;
            }
            State::Link { target } => make_link(dir, target, path)?,
            State::Folder { .. } => dir.create_dir_all(path)?,
            State::Absent | State::Untracked => {}
        }
    }
    // Last, as a folder's mode may forbid writing into it.
    for Change { path, after, .. } in steps.iter().rev() {
        if let State::Folder { mode: Some(mode) } = after {
            dir.set_permissions(path, permissions_of(*mode))?;
        }
    }
    Ok(())
}
