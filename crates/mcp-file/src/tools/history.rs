use anyhow::{Context, ensure};
use frontagent_mcp_kit::file::{
    Changes, Checkpoint, FileDiff, GetSnapshots, Rollback, SnapshotSummary, Snapshots, holds_secrets,
};
use frontagent_mcp_kit::text::{count, unified_diff};
use frontagent_mcp_kit::{Call, Outcome, Reply};

use crate::Workspace;
use crate::gate::GuardMode;
use crate::limits::{MAX_LISTED_SNAPSHOTS, MAX_SNAPSHOT_DIFF_BYTES};
use crate::roots::Place;
use crate::snapshots::{
    Change, SnapshotId, State, Store, changes_since, plan_rollback, restore, take_checkpoint,
};

pub(crate) fn get_snapshots(workspace: &Workspace, args: GetSnapshots, _: &Call) -> Outcome<Snapshots> {
    let wanted = args.path.as_deref().map(|path| workspace.roots.locate(path)).transpose()?;
    let stores: Vec<_> = workspace.roots.all().iter().map(Store).collect();
    let mut logs: Vec<_> =
        stores.iter().flat_map(|store| store.logs().into_iter().map(move |log| (store, log))).collect();
    logs.sort_by_key(|(_, log)| std::cmp::Reverse(log.written));
    let summaries = logs.into_iter().filter_map(|(store, log)| {
        let snapshot = store.load(&log.id).ok()??;
        let holds = |place: &Place| {
            snapshot
                .changes
                .iter()
                .any(|change| store.0.path.join(&change.path).starts_with(place.absolute()))
        };
        let names = file_names(store, &snapshot.changes);
        let time = jiff::Timestamp::try_from(log.written).ok()?;
        wanted.as_ref().is_none_or(holds).then(|| SnapshotSummary {
            snapshot_id: log.id.0,
            time: format!("{time:.0}"),
            checkpoint: snapshot.checkpoint,
            file_count: names.len(),
            files: names.into_iter().take(5).collect(),
        })
    });
    let mut snapshots: Vec<_> = summaries.take(MAX_LISTED_SNAPSHOTS + 1).collect();
    let truncated = snapshots.len() > MAX_LISTED_SNAPSHOTS;
    snapshots.truncate(MAX_LISTED_SNAPSHOTS);
    let note = match (truncated, snapshots.is_empty()) {
        (true, _) => "[There are older ones. Give a path.]",
        (_, true) => "No snapshots.",
        _ => "",
    };
    Ok(Reply::new(
        snapshots.iter().map(listed).collect::<String>() + note,
        Snapshots { snapshots, truncated },
    ))
}

fn listed(SnapshotSummary { snapshot_id, time, checkpoint, file_count, files }: &SnapshotSummary) -> String {
    let what = match file_count - files.len() {
        _ if *checkpoint => format!("checkpoint of {}", count(*file_count, "file")),
        0 => files.join(", "),
        more => format!("{} and {more} more", files.join(", ")),
    };
    format!("{snapshot_id} {time} {what}\n")
}

pub(crate) fn checkpoint(workspace: &Workspace, args: Checkpoint, call: &Call) -> Outcome<Changes> {
    let mut turn = workspace.turn(call)?;
    ensure!(args.since.is_some() || args.batch.is_none(), "batch goes with since");
    let id = SnapshotId::for_batch(args.batch.as_deref())?;
    let mut changed = Vec::new();
    for store in workspace.roots.all().iter().map(Store) {
        let Some(since) = &args.since else {
            store.record(&id, true, &take_checkpoint(&store, &mut turn.hashes)?)?;
            continue;
        };
        let then = store.load(&SnapshotId::parse(since)?)?.filter(|snapshot| snapshot.checkpoint);
        let then = then.with_context(|| format!("There is no checkpoint {since}"))?;
        let changes = changes_since(&store, &mut turn.hashes, then.changes)?;
        store.record(&id, false, &changes)?;
        changed.extend(file_names(&store, &changes));
    }
    let summary =
        args.since.map(|_| format!("; {} changed", count(changed.len(), "file"))).unwrap_or_default();
    let text = format!("snapshotId {}{summary}\n{}", id.0, changed.join("\n"));
    Ok(Reply::new(text, Changes { snapshot_id: id.0, changed, ..Changes::default() }))
}

pub(crate) fn rollback(workspace: &Workspace, args: Rollback, call: &Call) -> Outcome<Changes> {
    let mut turn = workspace.turn(call)?;
    let target = SnapshotId::parse(&args.snapshot_id)?;
    let kept = args.keep.iter().map(|path| Ok(workspace.roots.locate(path)?.absolute()));
    let kept: Vec<_> = kept.collect::<anyhow::Result<_>>()?;
    let (mut plans, mut conflicts) = (Vec::new(), Vec::new());
    for store in workspace.roots.all().iter().map(Store) {
        let Some(snapshot) = store.load(&target)? else { continue };
        let mut history = match snapshot.checkpoint {
            true => changes_since(&store, &mut turn.hashes, snapshot.changes)?,
            false => snapshot.changes,
        };
        history.retain(|change| !kept.contains(&store.0.path.join(&change.path)));
        let plan = plan_rollback(&store, history)?;
        conflicts.extend(plan.conflicts.iter().map(|path| store.0.place(path).name()));
        plans.push((store, plan.steps));
    }
    ensure!(
        !plans.is_empty(),
        "There is no snapshot {}. It may have been pruned: see get_snapshots",
        target.0
    );
    if args.dry_run {
        let diffs: Vec<_> =
            plans.iter().flat_map(|(store, steps)| files(steps).map(|step| undone_by(store, step))).collect();
        let text: String = diffs.iter().map(|file| format!("--- {}\n{}", file.path, file.diff)).collect();
        let changed = diffs.iter().map(|file| file.path.clone()).collect();
        return Ok(Reply::new(
            format!("Dry run. It would undo:\n{text}"),
            Changes { snapshot_id: target.0, changed, conflicts, diffs, diagnostics: Vec::new() },
        ));
    }
    if !conflicts.is_empty() && !args.force {
        let text =
            format!("Nothing was restored: {} changed since. Set force to overwrite", conflicts.join(", "));
        let refusal = Changes { snapshot_id: target.0, conflicts, ..Changes::default() };
        return Ok(Reply::new(text, refusal).failed_if(true));
    }

    if workspace.guard == GuardMode::Deny {
        let places =
            plans.iter().flat_map(|(store, steps)| files(steps).map(|step| store.0.place(&step.path)));
        workspace.guard.on_change(&places.collect::<Vec<_>>())?;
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
    changes.iter().filter(|change| change.is_of_file())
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
    FileDiff::new(path, diff.unwrap_or_default())
}
