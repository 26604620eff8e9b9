//! The state of a whole project, and what has changed since.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use cap_std::fs::Metadata;
use frontagent_mcp_kit::platform::mode_of;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::git::{self, Blobs, Kind, Tree, TreeEntry};
use super::stamp::Stamp;
use super::version_1::IgnoreRules;
use super::watched::{Listing, is_replaceable};
use super::{Change, Snapshot, SnapshotId, State, Store};
use crate::roots::Root;

/// The git tree that stands for every path of which a checkpoint has no record.
#[derive(Serialize, Deserialize)]
pub(super) struct Base {
    tree: String,
    /// Git keeps no modes, so these are the ones that most of the tree's entries had on disk.
    modes: BTreeMap<Kind, u32>,
}

impl Base {
    fn state_of(&self, entry: &TreeEntry) -> State {
        let mode = self.modes.get(&entry.kind).copied().unwrap_or_default();
        match entry.kind {
            Kind::Folder => State::Folder { mode: Some(mode) },
            Kind::File | Kind::Executable => State::Committed { id: entry.id.clone(), mode },
        }
    }
}

/// Takes and compares one root's checkpoints, and remembers enough to read no unchanged file twice.
#[derive(Default)]
pub(crate) struct Checkpoints {
    /// The tree that was last read, with its id.
    tree: Option<(String, Arc<Tree>)>,
    /// By path, the git id of what each file held when it had that stamp.
    git_ids: FxHashMap<String, (Stamp, String)>,
    /// By path, the copy of what each file held when it had that stamp.
    copies: FxHashMap<String, (Stamp, State)>,
    /// The snapshot that a rollback's dry run last looked at, and the changes that it found.
    pub(crate) previewed: Option<(SnapshotId, Vec<Change>)>,
}

impl Checkpoints {
    pub(crate) fn take(&mut self, store: &Store, id: &SnapshotId) -> anyhow::Result<()> {
        let root = &store.0.path;
        let (listing, head) = std::thread::scope(|scope| {
            let walk = scope.spawn(|| Listing::of(root, store.0.inner.iter().cloned().collect()));
            let head = git::head_tree(root).and_then(|id| Some((self.tree(store.0, &id)?, id)));
            (walk.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), head)
        });
        let listing = listing?;
        let (tree, tree_id) = head.unzip();
        let tree = tree.unwrap_or_default();

        let mut states = self.states(store, &tree, &listing, tree.keys())?;
        for path in &listing.unwatched {
            states.insert(path, State::Unwatched);
        }
        let base = tree_id.map(|tree_id| Base { tree: tree_id, modes: usual_modes(&tree, &states) });
        let mut records = Vec::new();
        for (path, state) in states {
            let in_base = base.as_ref().zip(tree.get(path)).map(|(base, entry)| base.state_of(entry));
            if in_base.as_ref() != Some(&state) {
                records.push(Change { path: path.into(), before: state.clone(), after: state });
            }
        }
        store.record_checkpoint(id, base, &records)
    }

    /// The changes are in path order, so that a folder comes before what it holds. None depends on git.
    pub(crate) fn changes_since(&mut self, store: &Store, then: &Snapshot) -> anyhow::Result<Vec<Change>> {
        let root = &store.0.path;
        let tree = match &then.header.base {
            Some(base) => {
                self.tree(store.0, &base.tree).context("git no longer has that checkpoint's commit")?
            }
            None => Arc::default(),
        };
        let mut before = FxHashMap::with_capacity_and_hasher(tree.len(), FxBuildHasher);
        if let Some(base) = &then.header.base {
            before.extend(tree.iter().map(|(path, entry)| (path.as_str(), base.state_of(entry))));
        }
        let mut unwatched: HashSet<_> = store.0.inner.iter().cloned().collect();
        for record in &then.changes {
            before.insert(record.path.to_str().unwrap_or_default(), record.before.clone());
            if record.before == State::Unwatched {
                unwatched.insert(root.join(&record.path));
            }
        }

        let mut listing = Listing::of(root, unwatched)?;
        if then.header.version == 1 {
            let rules = IgnoreRules::of(store, &then.changes)?;
            listing
                .watched
                .retain(|path, _| !rules.left_out(&root.join(path), listing.ignored.contains(path)));
        }
        let mut changes = Vec::new();
        for (path, after) in self.states(store, &tree, &listing, before.keys().copied())? {
            let before = before.get(path).unwrap_or(&State::Absent);
            if differs(path, before, &after) {
                changes.push(Change { path: PathBuf::from(path), before: before.clone(), after });
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        copy_from_git(store, &mut changes)?;
        Ok(changes)
    }

    fn tree(&mut self, root: &Root, id: &str) -> Option<Arc<Tree>> {
        if let Some((known, tree)) = &self.tree
            && known == id
        {
            return Some(tree.clone());
        }
        let (tree, index) = std::thread::scope(|scope| {
            let index = scope.spawn(|| git::read_index(&root.path));
            (
                git::read_tree(&root.path, id),
                index.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        });
        let mut tree = tree?;
        for inner in root.inner.iter().filter_map(|inner| inner.strip_prefix(&root.path).ok()) {
            tree.retain(|path, _| !Path::new(path).starts_with(inner));
        }
        let tree = Arc::new(tree);
        self.git_ids = index.unwrap_or_default();
        self.tree = Some((id.to_owned(), tree.clone()));
        Some(tree)
    }

    /// The state of each watched path and of each of `others`, which may be gone or ignored by now.
    fn states<'a>(
        &mut self,
        store: &Store,
        tree: &Tree,
        listing: &'a Listing,
        others: impl Iterator<Item = &'a (impl AsRef<str> + ?Sized + 'a)>,
    ) -> anyhow::Result<FxHashMap<&'a str, State>> {
        let mut states = FxHashMap::with_capacity_and_hasher(listing.watched.len(), FxBuildHasher);
        for (path, metadata) in &listing.watched {
            states.insert(path.as_str(), self.state(store, path, metadata, tree.get(path))?);
        }
        let mut unlisted: Vec<&str> = others.map(AsRef::as_ref).collect();
        unlisted.retain(|path| !states.contains_key(path));
        unlisted.sort_unstable();
        for path in unlisted {
            // If a link has taken a folder's place, what the folder held is gone, wherever the link leads.
            let parent = path.rsplit_once('/').and_then(|(parent, _)| states.get(parent));
            let state = match store.0.dir.symlink_metadata(path) {
                Ok(metadata) if parent.is_none_or(State::is_folder) => {
                    self.state(store, path, &metadata, tree.get(path))?
                }
                _ => State::Absent,
            };
            states.insert(path, state);
        }
        Ok(states)
    }

    fn state(
        &mut self,
        store: &Store,
        path: &str,
        metadata: &Metadata,
        committed: Option<&TreeEntry>,
    ) -> anyhow::Result<State> {
        let mode = mode_of(metadata);
        if metadata.is_dir() {
            return Ok(State::Folder { mode: Some(mode) });
        }
        if metadata.is_symlink() {
            return store.capture(Path::new(path));
        }
        // A socket or a pipe holds nothing that could be lost.
        if !metadata.is_file() {
            return Ok(State::Absent);
        }
        let stamp = Stamp::of(metadata);
        // Git calls a file unchanged if its filters, such as for line endings, turn it into the blob.
        // The size tells whether they had anything to do.
        if let Some(entry) = committed
            && entry.size == metadata.len()
            && self.is_as_committed(store, path, stamp, entry)
        {
            return Ok(State::Committed { id: entry.id.clone(), mode });
        }
        if let Some((known, state)) = self.copies.get(path)
            && *known == stamp
            && store.has_copy_for(state)
        {
            return Ok(state.clone());
        }
        let state = store.capture(Path::new(path))?;
        if stamp.is_settled() {
            self.copies.insert(path.to_owned(), (stamp, state.clone()));
        }
        Ok(state)
    }

    fn is_as_committed(&mut self, store: &Store, path: &str, stamp: Stamp, entry: &TreeEntry) -> bool {
        if let Some((known, id)) = self.git_ids.get(path)
            && *known == stamp
        {
            return *id == entry.id;
        }
        let Ok(id) = store.0.dir.open(path).and_then(|file| git::blob_id(file, entry)) else {
            return false;
        };
        let is_same = id == entry.id;
        if stamp.is_settled() {
            self.git_ids.insert(path.to_owned(), (stamp, id));
        }
        is_same
    }
}

fn differs(path: &str, before: &State, after: &State) -> bool {
    match before {
        State::Unwatched => *after == State::Absent && !is_replaceable(path),
        // Format 1 kept no stamps.
        State::Untracked { stamp } if stamp.is_empty() => *after == State::Absent,
        _ => before != after,
    }
}

fn usual_modes(tree: &Tree, states: &FxHashMap<&str, State>) -> BTreeMap<Kind, u32> {
    let mut counts = BTreeMap::<(Kind, u32), usize>::new();
    for (path, entry) in tree {
        if let Some(State::Committed { mode, .. } | State::Folder { mode: Some(mode) }) = states.get(&**path)
        {
            *counts.entry((entry.kind, *mode)).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    // Each kind's commonest mode comes last, and so is the one that the map keeps.
    counts.sort_by_key(|(_, count)| *count);
    counts.into_iter().map(|(kind_and_mode, _)| kind_and_mode).collect()
}

/// Gives the store its own copy of each side of a change that only git has.
fn copy_from_git(store: &Store, changes: &mut [Change]) -> anyhow::Result<()> {
    let is_needed = changes.iter().any(|change| matches!(change.before, State::Committed { .. }));
    let mut blobs = if is_needed { Blobs::open(&store.0.path) } else { None };
    for change in changes {
        if let State::Committed { .. } = change.after {
            change.after = store.capture(&change.path)?;
        }
        let State::Committed { id, mode } = &change.before else { continue };
        let hash = match &mut blobs {
            Some(blobs) => blobs.read(id, |content| store.keep(content))?,
            None => None,
        };
        change.before = match hash {
            Some(hash) => State::File { hash, mode: *mode },
            None => State::Untracked { stamp: id.clone() },
        };
    }
    Ok(())
}
