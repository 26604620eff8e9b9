//! Taking a checkpoint, and recording what has changed since one.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::ensure;
use frontagent_mcp_kit::file::{Changes, Checkpoint, last_changes_since};
use frontagent_mcp_kit::monorepo::path_of;
use frontagent_mcp_kit::{Call, Outcome, Reply};
use frontagent_text::count;

use crate::Workspace;
use crate::snapshots::SnapshotId;
use crate::workspace::Turn;

pub(crate) fn checkpoint(workspace: &Workspace, args: Checkpoint, call: &Call) -> Outcome<Changes> {
    let mut turn = workspace.turn(call)?;
    let id = SnapshotId::for_batch(args.batch.as_deref())?;
    let Some(since) = &args.since else {
        ensure!(args.only.is_none(), "only goes with since");
        take(&mut turn, &id)?;
        turn.memory.open_checkpoint = args.batch.is_some().then(|| id.clone());
        return Ok(Reply::new(
            format!("snapshotId {}\n", id.0),
            Changes { snapshot_id: id.0, ..Changes::default() },
        ));
    };

    let since = SnapshotId::parse(since)?;
    let only = args.only.map(|paths| with_their_folders(workspace, &paths));
    let mut result = Changes { snapshot_id: id.0.clone(), ..Changes::default() };
    let mut is_known = false;
    for (store, checkpoints) in turn.stores() {
        // The server that took it may have had fewer roots.
        let Some(then) = store.load(&since)?.filter(|snapshot| snapshot.header.checkpoint) else { continue };
        is_known = true;
        let previewed = checkpoints.previewed.take().filter(|(id, _)| args.as_previewed && *id == since);
        let mut changes = match previewed {
            Some((_, changes)) => changes,
            None if only.as_ref().is_some_and(HashSet::is_empty) => Vec::new(),
            None => checkpoints.changes_since(&store, &then)?,
        };
        if let Some(only) = &only {
            changes.retain(|change| only.contains(&store.0.path.join(&change.path)));
        }
        store.record(&id, &changes)?;
        result.changed.extend(store.file_names(&changes));
        for change in &changes {
            result.copies.extend(store.copy_of(&change.path, &change.before));
            if change.before.has_no_copy() || change.after.has_no_copy() {
                result.unrestorable.push(store.0.place(&change.path).name());
            }
        }
    }
    ensure!(is_known, "There is no checkpoint {}", since.0);
    turn.memory.open_checkpoint.take_if(|open| *open == since);

    let Changes { changed, unrestorable, .. } = &result;
    let mut text = format!("snapshotId {}; {} changed\n", id.0, count(changed.len(), "file"));
    if !unrestorable.is_empty() {
        text += &format!("Too large to copy, so rollback can't undo: {}\n", unrestorable.join(", "));
    }
    Ok(Reply::new(text + &changed.join("\n"), result))
}

fn take(turn: &mut Turn, id: &SnapshotId) -> anyhow::Result<()> {
    let last_changes = SnapshotId::parse(&last_changes_since(&id.0))?;
    for (store, checkpoints) in turn.stores() {
        let is_free = store.load(id)?.is_none_or(|snapshot| snapshot.header.checkpoint);
        ensure!(is_free, "{} already names a batch of changes. Give the checkpoint another name", id.0);
        store.remove(&last_changes);
        checkpoints.take(&store, id)?;
    }
    Ok(())
}

/// The absolute paths of these files, and of every folder above them.
pub(super) fn with_their_folders(workspace: &Workspace, files: &[String]) -> HashSet<PathBuf> {
    let mut paths = HashSet::new();
    for file in files {
        // No link is followed, as one may have taken the place of a file or of its folder.
        let path = path_of(file, &workspace.roots.all()[0].path);
        paths.extend(path.ancestors().map(PathBuf::from));
    }
    paths
}
