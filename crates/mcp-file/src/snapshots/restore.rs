//! Rolling changes back.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Context;
use frontagent_mcp_kit::platform::{make_link, permissions_of};

use super::{Change, SnapshotId, State, Store};

#[derive(Default)]
pub(crate) struct RollbackPlan {
    /// From how each path is now to how it was first, in path order.
    pub(crate) steps: Vec<Change>,
    /// Files that someone else has changed, during the history or after it.
    pub(crate) conflicts: Vec<PathBuf>,
    /// Paths that stay as they are, as there is no copy of what they held or can be none of what they hold.
    pub(crate) unrestorable: Vec<PathBuf>,
}

pub(crate) fn plan_rollback(store: &Store, history: Vec<Change>) -> anyhow::Result<RollbackPlan> {
    let mut by_path = BTreeMap::<PathBuf, Vec<Change>>::new();
    for change in history {
        by_path.entry(change.path.clone()).or_default().push(change);
    }
    let mut plan = RollbackPlan::default();
    let mut was_folder = HashSet::new();
    for (path, changes) in by_path {
        let original = changes[0].before.clone();
        // What a folder held is gone if a link or a file has taken its place.
        let is_cut_off = path.ancestors().any(|above| was_folder.contains(above));
        let now = if is_cut_off { State::Absent } else { store.capture(&path)? };
        if original.is_folder() && !now.is_folder() {
            was_folder.insert(path.clone());
        }
        if now == original || original == State::Unwatched && now != State::Absent {
            continue;
        }
        if now.has_no_copy() || !store.can_restore(&original) {
            plan.unrestorable.push(path);
            continue;
        }
        if !now.same_content(&original) && !explains(&changes, &now) {
            plan.conflicts.push(path.clone());
        }
        plan.steps.push(Change { path, before: now, after: original });
    }

    // A file can't come back while a folder with someone else's files has its name.
    let known: HashSet<_> = plan.steps.iter().map(|step| step.path.clone()).collect();
    let is_blocked = |step: &mut Change| {
        let replaces_folder =
            step.before.is_folder() && !step.after.is_folder() && step.after != State::Absent;
        replaces_folder && holds_others(store, &step.path, &known)
    };
    plan.unrestorable.extend(plan.steps.extract_if(.., is_blocked).map(|step| step.path));
    Ok(plan)
}

fn holds_others(store: &Store, folder: &Path, known: &HashSet<PathBuf>) -> bool {
    store.0.dir.read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let path = folder.join(entry.file_name());
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        !known.contains(&path) || is_folder && holds_others(store, &path, known)
    })
}

/// Whether these changes alone lead to `now`. One that was recorded and never made is passed over.
fn explains(changes: &[Change], now: &State) -> bool {
    let mut state = now;
    for change in changes.iter().rev() {
        if change.after.same_content(state) {
            state = &change.before;
        } else if !change.before.same_content(state) {
            return false;
        }
    }
    true
}

/// Records the steps under `id`, so that a rollback loses nothing either, then takes them.
pub(crate) fn restore(store: &Store, id: &SnapshotId, steps: &[Change]) -> anyhow::Result<()> {
    store.record(id, steps)?;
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
                let (copy, _) = store.blob(hash).open_existing()?;
                store.0.place(path).replace(copy, Some(permissions_of(*mode)))?;
            }
            State::Link { target } => make_link(dir, target, path)?,
            State::Folder { .. } => dir.create_dir_all(path)?,
            State::Absent | State::Committed { .. } | State::Untracked { .. } | State::Unwatched => {}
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
