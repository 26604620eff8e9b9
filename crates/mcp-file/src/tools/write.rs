use anyhow::{Context, ensure};
use frontagent_mcp_kit::Reply;
use frontagent_mcp_kit::file::{ApplyPatch, CreateFile, Written, content_hash};
use frontagent_mcp_kit::text::{shorten, unified_diff};

use crate::Workspace;
use crate::limits::{MAX_DIFF_BYTES, MAX_FILE_BYTES};
use crate::roots::Place;
use crate::snapshots::{Change, SnapshotId, State, Store};

pub(crate) fn create_file(workspace: &Workspace, args: CreateFile) -> anyhow::Result<Reply<Written>> {
    let _writing = workspace.lock();
    let place = workspace.roots.locate(&args.path)?;
    let current = place.read()?;
    ensure!(
        current.is_none() || args.overwrite,
        "{} exists. Change it with apply_patch, or set overwrite",
        place.name()
    );
    ensure_unchanged(&place, current.as_deref(), args.expected_hash.as_deref())?;
    let written = write(&place, &args.content, args.batch.as_deref())?;
    Ok(Reply::new(receipt(&written), written))
}

pub(crate) fn apply_patch(workspace: &Workspace, args: ApplyPatch) -> anyhow::Result<Reply<Written>> {
    let _writing = workspace.lock();
    let place = workspace.roots.locate(&args.path)?;
    let (path, bytes) = (place.name(), place.read_existing()?);
    ensure_unchanged(&place, Some(&bytes), args.expected_hash.as_deref())?;
    let old = str::from_utf8(&bytes)
        .with_context(|| format!("{path} is not UTF-8 text, so it can't be patched"))?;
    let new = args.applied_to(old).with_context(|| format!("{path} is unchanged"))?;
    let diff = shorten(&unified_diff(old, &new, 1), MAX_DIFF_BYTES);
    let written = if args.dry_run {
        Written { path, hash: content_hash(&bytes), snapshot_id: None }
    } else {
        write(&place, &new, args.batch.as_deref())?
    };
    Ok(Reply::new(format!("{}\n{diff}", receipt(&written)), written))
}

fn ensure_unchanged(
    place: &Place,
    current: Option<&[u8]>,
    expected_hash: Option<&str>,
) -> anyhow::Result<()> {
    ensure!(
        expected_hash.is_none() || current.map(content_hash).as_deref() == expected_hash,
        "{} has changed since it was read. Read it again",
        place.name()
    );
    Ok(())
}

fn write(place: &Place, content: &str, batch: Option<&str>) -> anyhow::Result<Written> {
    let path = place.name();
    ensure!(!Store::holds(place), "{path} is among the snapshots, which only rollback may use");
    ensure!(content.len() as u64 <= MAX_FILE_BYTES, "{path} would pass the limit of {MAX_FILE_BYTES} bytes");
    let (store, id, hash) =
        (Store(place.root), SnapshotId::for_batch(batch)?, content_hash(content.as_bytes()));

    let new_folder = |path| Change { path, before: State::Absent, after: State::Folder };
    let mut changes: Vec<_> = place.missing_folders().into_iter().map(new_folder).collect();
    let before = store.capture(&place.relative)?;
    let mode = if let State::File { mode, .. } = before { mode } else { 0o644 };
    changes.push(Change {
        path: place.relative.clone(),
        before,
        after: State::File { hash: hash.clone(), mode },
    });
    store.record(&id, false, &changes)?;

    let permissions = place.root.dir.metadata(&place.relative).ok().map(|metadata| metadata.permissions());
    place.replace(content.as_bytes(), permissions)?;
    Ok(Written { path, hash, snapshot_id: Some(id.0) })
}

fn receipt(Written { path, hash, snapshot_id }: &Written) -> String {
    match snapshot_id {
        Some(id) => format!("Wrote {path}. snapshotId {id}; hash {hash}"),
        None => format!("Dry run: {path} is unchanged."),
    }
}
