//! Listing the snapshots.

use frontagent_mcp_kit::file::{GetSnapshots, SnapshotSummary, Snapshots};
use frontagent_mcp_kit::{Call, Outcome, Reply};
use frontagent_text::count;

use crate::Workspace;
use crate::limits::MAX_LISTED_SNAPSHOTS;
use crate::roots::Place;
use crate::snapshots::Store;

pub(crate) fn get_snapshots(workspace: &Workspace, args: GetSnapshots, _: &Call) -> Outcome<Snapshots> {
    let wanted = args.path.as_deref().map(|path| workspace.roots.locate(path)).transpose()?;
    let stores: Vec<_> = workspace.roots.all().iter().map(Store).collect();
    let mut logs: Vec<_> =
        stores.iter().flat_map(|store| store.logs().into_iter().map(move |log| (store, log))).collect();
    logs.sort_by_key(|(_, log)| std::cmp::Reverse(log.written));
    let summaries = logs.into_iter().filter_map(|(store, log)| {
        let snapshot = store.load(&log.id).ok()??;
        let holds = |place: &Place| {
            let mut paths = snapshot.changes.iter().map(|change| store.0.path.join(&change.path));
            // A checkpoint has no record of the files that git holds for it.
            snapshot.header.checkpoint && place.absolute().starts_with(&store.0.path)
                || paths.any(|path| path.starts_with(place.absolute()))
        };
        let names = store.file_names(&snapshot.changes);
        let time = jiff::Timestamp::try_from(log.written).ok()?;
        wanted.as_ref().is_none_or(holds).then(|| SnapshotSummary {
            snapshot_id: log.id.0,
            time: format!("{time:.0}"),
            checkpoint: snapshot.header.checkpoint,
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
        _ if *checkpoint => format!("checkpoint, with {} that git doesn't hold", count(*file_count, "file")),
        0 => files.join(", "),
        more => format!("{} and {more} more", files.join(", ")),
    };
    format!("{snapshot_id} {time} {what}\n")
}
