//! Keeping the snapshots within their room.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering;

use super::store::{BLOBS, FOLDER};
use super::{SnapshotId, State, Store};
use crate::limits::MAX_SNAPSHOTS;

/// Looks after a server's first change, and then whenever a tenth of the room has been added.
pub(crate) fn prune_if_due(store: &Store, room: u64) -> anyhow::Result<()> {
    let growth = &store.0.growth;
    let (bytes, records) = (growth.bytes.load(Ordering::Relaxed), growth.records.load(Ordering::Relaxed));
    let is_first = records > 0 && !growth.has_pruned.swap(true, Ordering::Relaxed);
    if !is_first && bytes <= room / 10 && records <= MAX_SNAPSHOTS / 10 {
        return Ok(());
    }
    growth.bytes.store(0, Ordering::Relaxed);
    growth.records.store(0, Ordering::Relaxed);
    // That leaves the tenth that may be added before the next look.
    prune(store, room / 10 * 9, MAX_SNAPSHOTS / 10 * 9)
}

fn prune(store: &Store, room: u64, most: usize) -> anyhow::Result<()> {
    let (logs, blobs) = (store.logs(), blob_sizes(store));
    if logs.len() <= most
        && logs.iter().map(|log| log.bytes).chain(blobs.values().copied()).sum::<u64>() <= room
    {
        return Ok(());
    }
    let (mut needed, mut used, mut has_checkpoint) = (HashSet::new(), 0, false);
    for (index, log) in logs.iter().enumerate() {
        // A snapshot that can't be read may be a newer version's, and may need any blob.
        let Some((is_checkpoint, hashes)) = contents(store, &log.id)? else { continue };
        let new: HashSet<_> = hashes.into_iter().filter(|hash| !needed.contains(hash)).collect();
        used += log.bytes + new.iter().filter_map(|hash| blobs.get(hash)).sum::<u64>();
        // The last change and the last checkpoint stay, whatever their size.
        if index == 0 || is_checkpoint && !has_checkpoint || used <= room && index < most {
            needed.extend(new);
            has_checkpoint |= is_checkpoint;
        } else {
            store.0.dir.remove_file(format!("{FOLDER}/{}.jsonl", log.id.0))?;
        }
    }
    let mut unneeded = blobs.keys().filter(|hash| !needed.contains(*hash));
    Ok(unneeded.try_for_each(|hash| store.0.dir.remove_file(format!("{BLOBS}/{hash}")))?)
}

/// Whether it is a checkpoint, and the blobs that rolling it back needs.
fn contents(store: &Store, id: &SnapshotId) -> anyhow::Result<Option<(bool, Vec<String>)>> {
    let snapshot = match store.load(id) {
        Err(error) if error.is::<serde_json::Error>() => return Ok(Some((false, Vec::new()))),
        loaded => loaded?,
    };
    Ok(snapshot.map(|snapshot| {
        let hashes = snapshot.changes.into_iter().filter_map(|change| match change.before {
            State::File { hash, .. } => Some(hash),
            _ => None,
        });
        (snapshot.checkpoint, hashes.collect())
    }))
}

fn blob_sizes(store: &Store) -> HashMap<String, u64> {
    let entries = store.0.dir.read_dir(BLOBS).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.metadata().ok()?.len())))
        .collect()
}
