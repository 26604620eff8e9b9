use anyhow::{Context, ensure};
use frontagent_mcp_kit::Reply;
use frontagent_mcp_kit::file::{Changes, Checkpoint, FileDiff, Rollback, holds_secrets};
use frontagent_mcp_kit::text::{count, unified_diff};

use crate::Workspace;
use crate::limits::MAX_SNAPSHOT_DIFF_BYTES;
use crate::snapshots::{
    Change, SnapshotId, State, Store, changes_since, plan_rollback, restore, take_checkpoint,
};

pub(crate) fn checkpoint(workspace: &Workspace, args: Checkpoint) -> anyhow::Result<Reply<Changes>> {
    let mut cache = workspace.lock();
    ensure!(args.since.is_some() || args.batch.is_none(), "batch goes with since");
    let id = SnapshotId::for_batch(args.batch.as_deref())?;
    let mut changed = Vec::new();
    for store in workspace.roots.all().iter().map(Store) {
        let Some(since) = &args.since else {
            store.record(&id, true, &take_checkpoint(&store, &mut cache)?)?;
            continue;
        };
        let then = store.load(&SnapshotId::parse(since)?)?.filter(|snapshot| snapshot.checkpoint);
        let then = then.with_context(|| format!("There is no checkpoint {since}"))?;
        let changes = changes_since(&store, &mut cache, then.changes)?;
        store.record(&id, false, &changes)?;
        changed.extend(file_names(&store, &changes));
    }
    let summary =
        args.since.map(|_| format!("; {} changed", count(changed.len(), "file"))).unwrap_or_default();
    let text = format!("snapshotId {}{summary}\n{}", id.0, changed.join("\n"));
    Ok(Reply::new(text, Changes { snapshot_id: id.0, changed, ..Changes::default() }))
}

pub(crate) fn rollback(workspace: &Workspace, args: Rollback) -> anyhow::Result<Reply<Changes>> {
    let mut cache = workspace.lock();
    let target = SnapshotId::parse(&args.snapshot_id)?;
    let (mut plans, mut conflicts) = (Vec::new(), Vec::new());
    for store in workspace.roots.all().iter().map(Store) {
        let Some(snapshot) = store.load(&target)? else { continue };
        let history = match snapshot.checkpoint {
            true => changes_since(&store, &mut cache, snapshot.changes)?,
            false => snapshot.changes,
        };
        let plan = plan_rollback(&store, history)?;
        conflicts.extend(plan.conflicts.iter().map(|path| store.0.place(path).name()));
        plans.push((store, plan.steps));
    }
    ensure!(!plans.is_empty(), "There is no snapshot {}. Use the snapshotId that a write returned", target.0);
    if args.dry_run {
        let diffs: Vec<_> =
            plans.iter().flat_map(|(store, steps)| files(steps).map(|step| undone_by(store, step))).collect();
        let text: String = diffs.iter().map(|file| format!("--- {}\n{}", file.path, file.diff)).collect();
        let changed = diffs.iter().map(|file| file.path.clone()).collect();
        return Ok(Reply::new(
            format!("Dry run. It would undo:\n{text}"),
            Changes { snapshot_id: target.0, changed, conflicts, diffs },
        ));
    }
    if !conflicts.is_empty() && !args.force {
        let text =
            format!("Nothing was restored: {} changed since. Set force to overwrite", conflicts.join(", "));
        let refusal = Changes { snapshot_id: target.0, conflicts, ..Changes::default() };
        return Ok(Reply::new(text, refusal).failed_if(true));
    }

    let id = SnapshotId::for_batch(args.batch.as_deref())?;
    let mut changed = Vec::new();
    for (store, steps) in &plans {
        restore(store, &id, steps)?;
        changed.extend(file_names(store, steps));
    }
    let text =
        format!("Restored {}. snapshotId {}\n{}", count(changed.len(), "file"), id.0, changed.join("\n"));
    Ok(Reply::new(text, Changes { snapshot_id: id.0, changed, ..Changes::default() }))
}

fn files(changes: &[Change]) -> impl Iterator<Item = &Change> {
    let is_file = |state: &State| !matches!(state, State::Absent | State::Folder);
    changes.iter().filter(move |change| is_file(&change.before) || is_file(&change.after))
}

fn file_names(store: &Store, changes: &[Change]) -> Vec<String> {
    files(changes).map(|change| store.0.place(&change.path).name()).collect()
}

/// The change that a rollback's step reverses.
fn undone_by(store: &Store, step: &Change) -> FileDiff {
    let path = store.0.place(&step.path).name();
    let text = |state: &State| match state {
        State::File { hash, .. } => String::from_utf8(store.content(hash).ok()?).ok(),
        _ => Some(String::new()),
    };
    let diff = text(&step.after).zip(text(&step.before)).map(|(old, new)| unified_diff(&old, &new, 3));
    let diff = diff.filter(|diff| diff.len() <= MAX_SNAPSHOT_DIFF_BYTES && !holds_secrets(&path));
    FileDiff { path, diff: diff.unwrap_or_default() }
}
