//! Undoing a snapshot's changes, or returning to a checkpoint.

use anyhow::ensure;
use frontagent_mcp_kit::file::{Changes, FileDiff, Rollback, holds_secrets};
use frontagent_mcp_kit::{Call, Outcome, Reply};
use frontagent_text::{count, unified_diff};

use super::checkpoint::with_their_folders;
use crate::Workspace;
use crate::gate::GuardMode;
use crate::limits::MAX_SNAPSHOT_DIFF_BYTES;
use crate::snapshots::{Change, RollbackPlan, SnapshotId, State, Store, plan_rollback, restore};

pub(crate) fn rollback(workspace: &Workspace, args: Rollback, call: &Call) -> Outcome<Changes> {
    let mut turn = workspace.turn(call)?;
    let target = SnapshotId::parse(&args.snapshot_id)?;
    let mut kept = with_their_folders(workspace, &args.keep);
    kept.extend(
        args.keep.iter().filter_map(|path| Some(workspace.roots.locate_entry(path).ok()?.absolute())),
    );
    let only = args.only.as_ref().map(|paths| with_their_folders(workspace, paths));

    let mut plans = Vec::new();
    let mut result = Changes { snapshot_id: target.0.clone(), ..Changes::default() };
    for (store, checkpoints) in turn.stores() {
        let Some(snapshot) = store.load(&target)? else { continue };
        let mut history = if snapshot.header.checkpoint {
            checkpoints.changes_since(&store, &snapshot)?
        } else {
            snapshot.changes
        };
        checkpoints.previewed = args.dry_run.then(|| (target.clone(), history.clone()));
        history.retain(|change| {
            let path = store.0.path.join(&change.path);
            !kept.contains(&path) && only.as_ref().is_none_or(|only| only.contains(&path))
        });
        let RollbackPlan { steps, conflicts, unrestorable } = plan_rollback(&store, history)?;
        result.conflicts.extend(conflicts.iter().map(|path| store.0.place(path).name()));
        result.unrestorable.extend(unrestorable.iter().map(|path| store.0.place(path).name()));
        plans.push((store, steps));
    }
    ensure!(
        !plans.is_empty(),
        "There is no snapshot {}. It may have been pruned: see get_snapshots",
        target.0
    );

    if args.dry_run {
        return Ok(preview(&plans, result));
    }
    if !result.conflicts.is_empty() && !args.force {
        let files = result.conflicts.join(", ");
        let text = format!("Nothing was restored: {files} changed since. Set force to overwrite");
        return Ok(Reply::new(text, result).failed_if(true));
    }
    if workspace.guard == GuardMode::Deny {
        let places =
            plans.iter().flat_map(|(store, steps)| files(steps).map(|step| store.0.place(&step.path)));
        workspace.guard.on_change(&places.collect::<Vec<_>>())?;
    }

    let id = SnapshotId::for_batch(args.batch.as_deref())?;
    for (store, steps) in &plans {
        restore(store, &id, steps)?;
        result.changed.extend(store.file_names(steps));
        result.copies.extend(steps.iter().filter_map(|step| store.copy_of(&step.path, &step.before)));
    }
    let text = format!(
        "Restored {}. snapshotId {}\n{}{}",
        count(result.changed.len(), "file"),
        id.0,
        left_alone(&result),
        result.changed.join("\n")
    );
    let is_partial = !result.unrestorable.is_empty();
    Ok(Reply::new(text, Changes { snapshot_id: id.0, conflicts: Vec::new(), ..result }).failed_if(is_partial))
}

fn preview(plans: &[(Store, Vec<Change>)], mut result: Changes) -> Reply<Changes> {
    let mut text = format!("{}Dry run. It would undo:\n", left_alone(&result));
    for (store, steps) in plans {
        for step in files(steps) {
            let file = undone_by(store, step);
            text += &format!("--- {}\n{}", file.path, file.diff);
            result.diffs.push(file);
            result.copies.extend(store.copy_of(&step.path, &step.after));
        }
    }
    // They have changed too, though nothing can show how.
    result.diffs.extend(result.unrestorable.iter().map(|path| FileDiff::new(path.clone(), String::new())));
    result.changed = result.diffs.iter().map(|file| file.path.clone()).collect();
    Reply::new(text, result)
}

fn left_alone(result: &Changes) -> String {
    if result.unrestorable.is_empty() {
        return String::new();
    }
    format!("These can't be put back, for want of a copy: {}\n", result.unrestorable.join(", "))
}

fn files(changes: &[Change]) -> impl Iterator<Item = &Change> {
    changes.iter().filter(|change| change.is_of_file())
}

/// The change that a rollback's step reverses.
fn undone_by(store: &Store, step: &Change) -> FileDiff {
    let path = store.0.place(&step.path).name();
    let text = |state: &State| match state {
        State::File { hash, .. } => String::from_utf8(store.content(hash).ok()?).ok(),
        _ => Some(String::new()),
    };
    let mut diff = String::new();
    if !holds_secrets(&path)
        && let Some(old) = text(&step.after)
        && let Some(new) = text(&step.before)
    {
        diff = unified_diff(&old, &new, 3);
    }
    if diff.len() > MAX_SNAPSHOT_DIFF_BYTES {
        diff.clear();
    }
    FileDiff::new(path, diff)
}
