use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use frontagent_mcp_kit::file::{Changes, DeleteFile, MoveFile};
use frontagent_mcp_kit::{Call, Outcome, Reply};

use super::write::ensure_unchanged;
use crate::Workspace;
use crate::gate::Findings;
use crate::limits::{MAX_CHECKPOINT_FILES, MAX_COPIED_BYTES};
use crate::roots::Place;
use crate::snapshots::{Change, SnapshotId, State, Store};

pub(crate) fn move_file(workspace: &Workspace, args: MoveFile, call: &Call) -> Outcome<Changes> {
    let _turn = workspace.turn(call)?;
    let (from, to) = (workspace.roots.locate_entry(&args.from)?, workspace.roots.locate_entry(&args.to)?);
    let (old, new, id) = (from.name(), to.name(), SnapshotId::for_batch(args.batch.as_deref())?);
    ensure!(!to.absolute().starts_with(from.absolute()), "{new} is {old}, or inside it");
    to.ensure_writable()?;
    let replaced = Store(to.root).capture(&to.relative)?;
    match replaced {
        State::Absent => {}
        State::Folder { .. } => bail!("{new} is a folder. Give the whole new path, with the name"),
        State::Untracked { .. } => bail!(untracked(&to)),
        _ => ensure!(args.overwrite, "{new} exists. Set overwrite to replace it"),
    }
    let removals = removals(&from, args.expected_hash.as_deref())?;
    let is_folder = removals[0].before.is_folder();
    ensure!(is_folder || !args.to.ends_with('/'), "{} names a folder. Give the whole new path", args.to);
    ensure!(!is_folder || replaced == State::Absent, "{old} is a folder, and {new} is a file");

    let moved =
        |path: &Path| to.relative.iter().chain(path.iter().skip(from.relative.iter().count())).collect();
    let mut arrivals = Change::folders_for(&to);
    arrivals.extend(removals.iter().map(|gone| Change {
        path: moved(&gone.path),
        before: replaced.clone(),
        after: gone.before.clone(),
    }));
    let (gone, come) = (files(&from, &removals), files(&to, &arrivals));
    for (old, new) in gone.iter().zip(&come) {
        ensure!(
            !workspace.hides(old) || workspace.hides(new),
            "{} holds secrets, which the name {} would show. Leave this move to the user",
            old.name(),
            new.name()
        );
    }
    let objections = workspace.guard.on_change(&gone)?.and(workspace.guard.on_change(&come)?);
    workspace.guard.on_move(&to, &gone.iter().cloned().zip(come.iter().cloned()).collect::<Vec<_>>())?;

    let broken = workspace.guard.watch(&gone, &come, || {
        Store(from.root).record(&id, &removals)?;
        Store(to.root).record(&id, &arrivals)?;
        to.make_parent()?;
        match from.root.dir.rename(&from.relative, &to.root.dir, &to.relative) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices && !is_folder => {
                to.replace(
                    from.open_existing()?.0,
                    Some(from.root.dir.metadata(&from.relative)?.permissions()),
                )?;
                Ok(from.root.dir.remove_file(&from.relative)?)
            }
            moved => moved.with_context(|| format!("can't move {old} to {new}")),
        }
    })?;
    Ok(receipt(format!("Moved {old} to {new}"), id, &[gone, come].concat(), objections.and(broken)))
}

pub(crate) fn delete_file(workspace: &Workspace, args: DeleteFile, call: &Call) -> Outcome<Changes> {
    let _turn = workspace.turn(call)?;
    let place = workspace.roots.locate_entry(&args.path)?;
    let (name, id) = (place.name(), SnapshotId::for_batch(args.batch.as_deref())?);
    let is_full =
        || place.root.dir.read_dir(&place.relative).is_ok_and(|mut entries| entries.next().is_some());
    ensure!(
        args.recursive || place.absolute().is_symlink() || !is_full(),
        "{name} is a folder with files in it. Set recursive to delete them all"
    );
    let removals = removals(&place, args.expected_hash.as_deref())?;
    let gone = files(&place, &removals);
    let objections = workspace.guard.on_change(&gone)?;
    let broken = workspace.guard.watch(&gone, &[], || {
        Store(place.root).record(&id, &removals)?;
        removals.iter().rev().try_for_each(|Change { path, before, .. }| {
            let dir = &place.root.dir;
            let removed = if before.is_folder() { dir.remove_dir(path) } else { dir.remove_file(path) };
            removed.with_context(|| {
                format!("can't delete {}; snapshotId {} restores the rest", path.display(), id.0)
            })
        })
    })?;
    Ok(receipt(format!("Deleted {name}"), id, &gone, objections.and(broken)))
}

/// The place and all that it holds, each folder before its contents, with every file saved.
fn removals(place: &Place, expected_hash: Option<&str>) -> anyhow::Result<Vec<Change>> {
    place.ensure_writable()?;
    if expected_hash.is_some() {
        ensure_unchanged(place, place.read()?.as_deref(), expected_hash)?;
    }
    let (mut paths, mut opened) = (vec![place.relative.clone()], 0);
    while let Some(path) = paths.get(opened).cloned() {
        opened += 1;
        if place.root.dir.symlink_metadata(&path).is_ok_and(|metadata| metadata.is_dir()) {
            for entry in place.root.dir.read_dir(&path)? {
                paths.push(path.join(entry?.file_name()));
            }
        }
        ensure!(
            paths.len() <= MAX_CHECKPOINT_FILES,
            "{} has over {MAX_CHECKPOINT_FILES} files",
            place.name()
        );
    }
    let removal = |path: PathBuf| match Store(place.root).capture(&path)? {
        State::Absent => bail!(place.root.place(path).absence()),
        State::Untracked { .. } => bail!(untracked(&place.root.place(path))),
        before => Ok(Change { path, before, after: State::Absent }),
    };
    paths.into_iter().map(removal).collect()
}

fn untracked(place: &Place) -> String {
    format!(
        "Nothing was changed, as it couldn't be undone: {} is unreadable, or over {MAX_COPIED_BYTES} bytes",
        place.name()
    )
}

fn files<'a>(within: &Place<'a>, changes: &[Change]) -> Vec<Place<'a>> {
    changes
        .iter()
        .filter(|change| change.is_of_file())
        .map(|change| within.root.place(&change.path))
        .collect()
}

fn receipt(what: String, id: SnapshotId, files: &[Place], findings: Findings) -> Reply<Changes> {
    let text = format!("{what}. snapshotId {}{}", id.0, findings.appendix());
    let changed = files.iter().map(Place::name).collect();
    Reply::new(
        text,
        Changes { snapshot_id: id.0, changed, diagnostics: findings.typed(), ..Changes::default() },
    )
}
