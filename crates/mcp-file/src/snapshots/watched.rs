//! Which paths a checkpoint looks at: all that git doesn't ignore, and what it ignores that a person may have made.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::ensure;
use cap_std::fs::Metadata;
use frontagent_mcp_kit::generated::{is_irreplaceable, is_output_name};
use frontagent_mcp_kit::locked;
use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::FxHashMap;

use crate::limits::{MAX_CHECKPOINT_FILES, MAX_IGNORED_FOLDER_BYTES, MAX_IGNORED_FOLDER_FILES};
use crate::walk::{is_never_entered, project_files};

pub(super) struct Listing {
    /// Files, folders and links, by their paths from the root.
    pub(super) watched: FxHashMap<String, Metadata>,
    /// Those of the watched paths that git ignores.
    pub(super) ignored: HashSet<String>,
    /// Ignored paths that are a tool's output, or folders that are too large to copy.
    pub(super) unwatched: Vec<String>,
}

impl Listing {
    /// `passed_over` are paths to leave out, whatever the ignore rules now say of them.
    pub(super) fn of(root: &Path, passed_over: HashSet<PathBuf>) -> anyhow::Result<Self> {
        let watched = unignored(root, passed_over.clone());
        ensure!(
            watched.len() <= MAX_CHECKPOINT_FILES,
            "{} has over {MAX_CHECKPOINT_FILES} files. Add generated folders to .gitignore",
            root.display()
        );
        let mut listing = Self { watched, ignored: HashSet::new(), unwatched: Vec::new() };
        for path in listing.left_out(root) {
            if passed_over.contains(&root.join(&path)) {
                continue;
            }
            match worth_watching(root, &path) {
                Some(entries) => {
                    listing.ignored.extend(entries.iter().map(|(path, _)| path.clone()));
                    listing.watched.extend(entries);
                }
                None => listing.unwatched.push(path),
            }
        }
        Ok(listing)
    }

    /// What the watched folders hold besides watched paths.
    fn left_out(&self, root: &Path) -> Vec<String> {
        let folders = self.watched.iter().filter(|(_, entry)| entry.is_dir());
        let prefixes: Vec<_> =
            folders.map(|(folder, _)| format!("{folder}/")).chain([String::new()]).collect();
        // This lists every folder a second time, so two threads share the work.
        let (first, second) = prefixes.split_at(prefixes.len() / 2);
        std::thread::scope(|scope| {
            let other = scope.spawn(|| self.left_out_of(root, second));
            let mut paths = self.left_out_of(root, first);
            paths.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            paths
        })
    }

    fn left_out_of(&self, root: &Path, prefixes: &[String]) -> Vec<String> {
        let mut paths = Vec::new();
        let mut path = String::new();
        for prefix in prefixes {
            for entry in root.join(prefix).read_dir().into_iter().flatten().flatten() {
                let Ok(name) = entry.file_name().into_string() else { continue };
                path.clear();
                path.extend([prefix.as_str(), &name]);
                // The history of a repository inside the project is not copied, but its loss must be named.
                let is_inner_history = name == ".git" && !prefix.is_empty();
                if !self.watched.contains_key(&path) && (is_inner_history || !is_never_entered(name.as_ref()))
                {
                    paths.push(path.clone());
                }
            }
        }
        paths
    }
}

fn unignored(root: &Path, passed_over: HashSet<PathBuf>) -> FxHashMap<String, Metadata> {
    let mut walk = project_files(root);
    walk.filter_entry(move |entry| {
        !is_never_entered(entry.file_name()) && !passed_over.contains(entry.path())
    });
    let found = Mutex::new(FxHashMap::default());
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            let described = entry.ok().and_then(|entry| described(root, &entry));
            let mut found = locked(&found);
            found.extend(described);
            if found.len() > MAX_CHECKPOINT_FILES { WalkState::Quit } else { WalkState::Continue }
        })
    });
    std::mem::take(&mut *locked(&found))
}

/// An ignored path with all that it holds, or `None` if it is a tool's output or too large a folder.
fn worth_watching(root: &Path, path: &str) -> Option<Vec<(String, Metadata)>> {
    if is_output_name(last_name(path)) || last_name(path) == ".git" {
        return None;
    }
    let start = root.join(path);
    let metadata = Metadata::from_just_metadata(start.symlink_metadata().ok()?);
    if !metadata.is_dir() {
        return Some(vec![(path.to_owned(), metadata)]);
    }
    let mut walk = WalkBuilder::new(start);
    walk.standard_filters(false).filter_entry(|entry| !is_never_entered(entry.file_name()));
    let mut entries = Vec::new();
    let mut bytes = 0;
    for (path, metadata) in walk.build().flatten().filter_map(|entry| described(root, &entry)) {
        bytes += metadata.len();
        if entries.len() > MAX_IGNORED_FOLDER_FILES || bytes > MAX_IGNORED_FOLDER_BYTES {
            return None;
        }
        entries.push((path, metadata));
    }
    Some(entries)
}

/// Whether nothing is lost with it, as a tool makes it again.
pub(super) fn is_replaceable(ignored_path: &str) -> bool {
    let name = last_name(ignored_path);
    is_output_name(name) && !is_irreplaceable(name)
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `None` for the root itself, and for a name that is not UTF-8.
fn described(root: &Path, entry: &DirEntry) -> Option<(String, Metadata)> {
    let path = entry.path().strip_prefix(root).ok()?.to_str()?;
    if path.is_empty() {
        return None;
    }
    Some((path.to_owned(), Metadata::from_just_metadata(entry.metadata().ok()?)))
}
