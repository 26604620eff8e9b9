//! Keeping the snapshots within their room. Those that one of FrontAgent's runs needs stay, and take none of it.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering;

use frontagent_mcp_kit::file::{LOCKS_FOLDER, RUNS_FOLDER, run_of_snapshot};

use super::store::{BLOBS, FOLDER};
use super::{SnapshotId, State, Store};
use crate::limits::MAX_SNAPSHOTS;

/// Looks after a server's first change, and then whenever a tenth of the room has been added.
pub(crate) fn prune_if_due(store: &Store, room: u64) -> anyhow::Result<()> {
    let growth = &store.0.growth;
    let bytes = growth.bytes.load(Ordering::Relaxed);
    let records = growth.records.load(Ordering::Relaxed);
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
    let logs = store.logs();
    let blobs = blob_sizes(store);
    let total = logs.iter().map(|log| log.bytes).chain(blobs.values().copied()).sum::<u64>();
    if logs.len() <= most && total <= room {
        return Ok(());
    }

    let mut needed = HashSet::new();
    let mut prunable = Vec::new();
    for log in &logs {
        let contents = Contents::of(store, &log.id)?;
        if is_needed_by_a_run(store, &log.id, contents.is_checkpoint) {
            needed.extend(contents.hashes);
        } else {
            prunable.push((log, contents));
        }
    }

    let mut used = 0;
    let mut has_checkpoint = false;
    for (index, (log, Contents { is_checkpoint, hashes })) in prunable.into_iter().enumerate() {
        let new: HashSet<_> = hashes.into_iter().filter(|hash| !needed.contains(hash)).collect();
        let size = log.bytes + new.iter().filter_map(|hash| blobs.get(hash)).sum::<u64>();
        // The last change and the last checkpoint stay, whatever their size, and push nothing else out.
        let is_last = index == 0 || is_checkpoint && !has_checkpoint;
        if !is_last || size <= room {
            used += size;
        }
        if is_last || used <= room && index < most {
            needed.extend(new);
            has_checkpoint |= is_checkpoint;
        } else {
            store.0.dir.remove_file(format!("{FOLDER}/{}.jsonl", log.id.0))?;
        }
    }
    for hash in blobs.keys().filter(|hash| !needed.contains(*hash)) {
        store.0.dir.remove_file(format!("{BLOBS}/{hash}"))?;
    }
    Ok(())
}

/// A run has a lock's file while it works, and after it was killed in a command. It can be undone for as long as
/// it has a journal, which needs its changes and none of its checkpoints.
fn is_needed_by_a_run(store: &Store, id: &SnapshotId, is_checkpoint: bool) -> bool {
    let run = run_of_snapshot(&id.0);
    let is_in = |folder| !run.is_empty() && store.0.dir.exists(format!("{folder}/{run}"));
    is_in(LOCKS_FOLDER) || !is_checkpoint && is_in(RUNS_FOLDER)
}

#[derive(Default)]
struct Contents {
    is_checkpoint: bool,
    /// The blobs that rolling the snapshot back needs.
    hashes: Vec<String>,
}

impl Contents {
    /// Fails on a newer version's snapshot, which may need any blob.
    fn of(store: &Store, id: &SnapshotId) -> anyhow::Result<Self> {
        let snapshot = match store.load(id) {
            Ok(Some(snapshot)) => snapshot,
            Ok(None) => return Ok(Self::default()),
            Err(error) if error.is::<serde_json::Error>() => return Ok(Self::default()),
            Err(error) => return Err(error),
        };
        let mut hashes = Vec::new();
        for change in snapshot.changes {
            if let State::File { hash, .. } = change.before {
                hashes.push(hash);
            }
        }
        Ok(Self { is_checkpoint: snapshot.header.checkpoint, hashes })
    }
}

fn blob_sizes(store: &Store) -> HashMap<String, u64> {
    let entries = store.0.dir.read_dir(BLOBS).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.metadata().ok()?.len())))
        .collect()
}
