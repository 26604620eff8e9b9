//! The state of a whole project, and what has changed since.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::Permissions;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::ensure;

use super::{Change, State, Store};
use crate::limits::MAX_CHECKPOINT_FILES;
use crate::walk::project_files;

/// Spares a checkpoint from reading files that haven't changed since the last one.
#[derive(Default)]
pub(crate) struct HashCache(HashMap<PathBuf, (Stamp, State)>);

type Stamp = (u64, SystemTime, Permissions);

impl HashCache {
    fn capture(&mut self, store: &Store, path: &Path) -> anyhow::Result<State> {
        let absolute = store.0.path.join(path);
        let stamp =
            absolute.symlink_metadata().and_then(|m| Ok((m.len(), m.modified()?, m.permissions()))).ok();
        if let Some((known, state)) = self.0.get(&absolute)
            && Some(known) == stamp.as_ref()
            && store.can_restore(state)
        {
            return Ok(state.clone());
        }
        let state = store.capture(path)?;
        // A file written just now could change again within one tick of the file system's clock.
        if let Some(stamp) =
            stamp.filter(|stamp| stamp.1.elapsed().is_ok_and(|age| age > Duration::from_secs(2)))
        {
            self.0.insert(absolute, (stamp, state.clone()));
        }
        Ok(state)
    }
}

pub(crate) fn take_checkpoint(store: &Store, cache: &mut HashCache) -> anyhow::Result<Vec<Change>> {
    let unchanged = |path: PathBuf| {
        let state = cache.capture(store, &path)?;
        Ok(Change { path, before: state.clone(), after: state })
    };
    watched_paths(&store.0.path)?.into_iter().map(unchanged).collect()
}

/// In path order, so that a folder comes before what it holds.
pub(crate) fn changes_since(
    store: &Store,
    cache: &mut HashCache,
    then: Vec<Change>,
) -> anyhow::Result<Vec<Change>> {
    let mut before: BTreeMap<_, _> = then.into_iter().map(|record| (record.path, record.before)).collect();
    let ignore_rules = before.iter().filter(|(path, _)| path.ends_with(".gitignore"));
    let mut rules_changed = false;
    for (path, state) in ignore_rules {
        rules_changed |= !cache.capture(store, path)?.same_content(state);
    }
    for path in watched_paths(&store.0.path)? {
        // Under other ignore rules, a file that looks new may be an old one that was ignored then.
        let unknown = rules_changed && !before.contains_key(&path);
        before.entry(path).or_insert(if unknown { State::Untracked } else { State::Absent });
    }
    let mut changes = Vec::new();
    for (path, before) in before {
        let after = cache.capture(store, &path)?;
        if before != after && before != State::Untracked {
            changes.push(Change { path, before, after });
        }
    }
    Ok(changes)
}

fn watched_paths(root: &Path) -> anyhow::Result<BTreeSet<PathBuf>> {
    let mut paths = BTreeSet::new();
    for entry in project_files(root).build().flatten() {
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            // Git ignores these, and they are the files that a user can least afford to lose.
            let inside = std::fs::read_dir(entry.path()).into_iter().flatten().flatten();
            paths.extend(
                inside.filter(|f| f.file_name().to_string_lossy().starts_with(".env")).map(|f| f.path()),
            );
        }
        paths.insert(entry.into_path());
        ensure!(
            paths.len() <= MAX_CHECKPOINT_FILES,
            "{} has over {MAX_CHECKPOINT_FILES} files. Add generated folders to .gitignore",
            root.display()
        );
    }
    let relative = paths.iter().filter_map(|path| path.strip_prefix(root).ok()?.to_str());
    Ok(relative.filter(|path| !path.is_empty()).map(PathBuf::from).collect())
}
