//! The state of a whole project, and what has changed since.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::ensure;
use frontagent_mcp_kit::platform::version_of;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Change, State, Store};
use crate::limits::MAX_CHECKPOINT_FILES;
use crate::walk::project_files;

/// Spares a checkpoint from reading files that haven't changed since the last one.
#[derive(Default)]
pub(crate) struct HashCache(HashMap<PathBuf, (Stamp, State)>);

type Stamp = (u64, SystemTime, (u64, i64, i64));

impl HashCache {
    fn capture(&mut self, store: &Store, path: &Path) -> anyhow::Result<State> {
        let absolute = store.0.path.join(path);
        let metadata = store.0.dir.symlink_metadata(path);
        let stamp =
            metadata.and_then(|file| Ok((file.len(), file.modified()?.into_std(), version_of(&file)))).ok();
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
    let old_rules = ignore_rules(store, &before)?;
    for path in watched_paths(&store.0.path)? {
        // A file that looks new may be an old one that was ignored then.
        before.entry(path).or_insert_with_key(|path| {
            match was_ignored(&store.0.path.join(path), &old_rules) {
                true => State::Untracked,
                false => State::Absent,
            }
        });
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

/// Each `.gitignore` as it was, the deepest first.
fn ignore_rules(store: &Store, then: &BTreeMap<PathBuf, State>) -> anyhow::Result<Vec<Gitignore>> {
    let mut all = Vec::new();
    for (path, state) in then.iter().filter(|(path, _)| path.ends_with(".gitignore")) {
        let State::File { hash, .. } = state else { continue };
        let mut rules = GitignoreBuilder::new(store.0.path.join(path.parent().unwrap_or(path)));
        let text = String::from_utf8_lossy(&store.content(hash)?).into_owned();
        // As git does, this passes over a line that is no pattern.
        text.trim_start_matches('\u{feff}').lines().for_each(|line| drop(rules.add_line(None, line)));
        all.push(rules.build()?);
    }
    all.sort_by_key(|rules| std::cmp::Reverse(rules.path().iter().count()));
    Ok(all)
}

fn was_ignored(path: &Path, rules: &[Gitignore]) -> bool {
    let is_ignored = |path: &Path| {
        let above =
            rules.iter().filter(|rules| path.parent().is_some_and(|parent| parent.starts_with(rules.path())));
        let verdict =
            above.map(|rules| rules.matched(path, path.is_dir())).find(|verdict| !verdict.is_none());
        verdict.is_some_and(|verdict| verdict.is_ignore())
    };
    path.ancestors().skip(usize::from(is_env_file(path))).any(is_ignored)
}

fn is_env_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".env"))
}

fn watched_paths(root: &Path) -> anyhow::Result<BTreeSet<PathBuf>> {
    let mut paths = BTreeSet::new();
    for entry in project_files(root).build().flatten() {
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            // Git ignores these, and they are the files that a user can least afford to lose.
            let inside = std::fs::read_dir(entry.path()).into_iter().flatten().flatten();
            paths.extend(inside.map(|file| file.path()).filter(|path| is_env_file(path)));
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
