use anyhow::{Context, ensure};
use frontagent_mcp_kit::file::{ApplyPatch, CreateFile, Written, content_hash};
use frontagent_mcp_kit::masking::Masked;
use frontagent_mcp_kit::{Call, Outcome, Reply};
use frontagent_text::{shorten, unified_diff};

use crate::Workspace;
use crate::limits::{MAX_DIFF_BYTES, MAX_FILE_BYTES};
use crate::roots::Place;
use crate::snapshots::{Change, SnapshotId, State, Store};

pub(crate) fn create_file(workspace: &Workspace, args: CreateFile, call: &Call) -> Outcome<Written> {
    let _turn = workspace.turn(call)?;
    ensure!(!args.path.ends_with('/'), "{} names a folder. Create a file in it", args.path);
    let place = workspace.roots.locate(&args.path)?;
    let current = place.read()?;
    ensure!(
        current.is_none() || args.overwrite,
        "{} exists. Change it with apply_patch, or set overwrite",
        place.name()
    );
    ensure_unchanged(&place, current.as_deref(), args.expected_hash.as_deref())?;
    let content = if workspace.hides_as(&args.path, &place) {
        Masked::of(&place.name(), current.as_deref().unwrap_or_default()).unmask(&args.content)?
    } else {
        args.content
    };
    ensure_fits(&place, &content)?;
    let findings = workspace.guard.on_write(&place, &content)?;
    let written = write(&place, current.as_deref(), &content, args.batch.as_deref())?;
    let text = format!("{}{}", receipt(&written), findings.appendix());
    Ok(Reply::new(text, Written { diagnostics: findings.typed(), ..written }))
}

pub(crate) fn apply_patch(workspace: &Workspace, args: ApplyPatch, call: &Call) -> Outcome<Written> {
    let _turn = workspace.turn(call)?;
    let place = workspace.roots.locate(&args.path)?;
    place.ensure_writable()?;
    let (path, bytes) = (place.name(), place.read_existing()?);
    ensure_unchanged(&place, Some(&bytes), args.expected_hash.as_deref())?;
    let old = str::from_utf8(&bytes)
        .with_context(|| format!("{path} is not UTF-8 text, so it can't be patched"))?;
    // The patch quotes the file as the client was shown it.
    let masked = workspace.hides_as(&args.path, &place).then(|| Masked::of(&path, &bytes));
    let shown = masked.as_ref().map_or(old, Masked::text);
    let patched = args.applied_to(shown).with_context(|| format!("{path} is unchanged"))?;
    let diff = shorten(&unified_diff(shown, &patched, 1), MAX_DIFF_BYTES);
    let new = match &masked {
        Some(masked) => masked.unmask(&patched)?,
        None => patched,
    };
    ensure_fits(&place, &new)?;
    let findings = workspace.guard.on_write(&place, &new)?;
    let written = if args.dry_run {
        Written { path, hash: content_hash(&bytes), snapshot_id: None, diagnostics: Vec::new() }
    } else {
        write(&place, Some(&bytes), &new, args.batch.as_deref())?
    };
    let text = format!("{}\n{}{}", receipt(&written), diff.trim_end_matches('\n'), findings.appendix());
    Ok(Reply::new(text, Written { diagnostics: findings.typed(), ..written }))
}

pub(super) fn ensure_unchanged(
    place: &Place,
    current: Option<&[u8]>,
    expected_hash: Option<&str>,
) -> anyhow::Result<()> {
    let expected_hash = expected_hash.filter(|hash| !hash.is_empty());
    ensure!(expected_hash.is_none() || current.map(content_hash).as_deref() == expected_hash, changed(place));
    Ok(())
}

fn changed(place: &Place) -> String {
    format!("{} has changed since it was read. Read it again", place.name())
}

fn ensure_fits(place: &Place, content: &str) -> anyhow::Result<()> {
    place.ensure_writable()?;
    let (name, file) = (place.name(), place.root.dir.metadata(&place.relative));
    ensure!(content.len() as u64 <= MAX_FILE_BYTES, "{name} would pass the limit of {MAX_FILE_BYTES} bytes");
    // A rename would replace it all the same.
    ensure!(!file.is_ok_and(|file| file.permissions().readonly()), "{name} is read-only");
    Ok(())
}

/// `old` is what the change was worked out from.
fn write(place: &Place, old: Option<&[u8]>, content: &str, batch: Option<&str>) -> anyhow::Result<Written> {
    let (store, id, hash) =
        (Store(place.root), SnapshotId::for_batch(batch)?, content_hash(content.as_bytes()));
    let before = store.capture(&place.relative)?;
    let (old_hash, mode) = match &before {
        State::File { hash, mode } => (Some(hash.clone()), *mode),
        _ => (None, 0o644),
    };
    // The user may have saved it while the guard was reading.
    ensure!(old_hash == old.map(content_hash), changed(place));
    let mut changes = Change::folders_for(place);
    let after = State::File { hash: hash.clone(), mode };
    changes.push(Change { path: place.relative.clone(), before, after });
    store.record(&id, &changes)?;
    place.replace(content.as_bytes(), None)?;
    Ok(Written { path: place.name(), hash, snapshot_id: Some(id.0), diagnostics: Vec::new() })
}

fn receipt(Written { path, hash, snapshot_id, .. }: &Written) -> String {
    match snapshot_id {
        Some(id) => format!("Wrote {path}. snapshotId {id}; hash {hash}"),
        None => format!("Dry run: {path} is unchanged."),
    }
}
