//! A copy of a draft in the data folder, from which its work goes on after a stop, an outage or a kill.
//!
//! The draft itself can't be there: the data folder is often inside another project, whose ignore files and
//! settings the guard would take for the draft's.

use std::collections::HashMap;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Mutex;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use frontagent_mcp_kit::locked;
use tokio::task::spawn_blocking;

use crate::blobs::{Blob, Blobs, Contents, Files};
use crate::builder::Builder;
use crate::builder::files::ensure_plain_path;
use crate::builder::tree::Tree;
use crate::confined::{remove_folder, write_whole};
use crate::error::Answer;
use crate::project_state::{Phase, Work};

const FOLDER: &str = "checkpoints";
const INDEX: &str = "index.json";
/// Where the journal is, beside the draft's root.
pub(super) const RUNS: &str = "runs";
const ROOT: &str = "app";
const SNAPSHOTS: &str = "app/.frontagent";

pub(super) struct Checkpoint {
    blobs: Blobs,
    /// What the last save found, by path, so that a file is read again only if it has changed.
    seen: Mutex<HashMap<String, (Stamp, Blob)>>,
}

#[derive(PartialEq)]
struct Stamp {
    inode: u64,
    size: u64,
    modified: (i64, i64),
}

impl Stamp {
    fn of(facts: &Metadata) -> Self {
        Self { inode: facts.ino(), size: facts.len(), modified: (facts.mtime(), facts.mtime_nsec()) }
    }
}

pub(super) struct Saved {
    pub(super) project: Contents,
    /// The run's journal and snapshots, by their paths from the folder above the project.
    journal: Contents,
}

impl Checkpoint {
    pub(super) fn of(builder: &Builder, project: &str, work: &Work, lane: Option<u8>) -> Self {
        let name = format!("{}.{}", work.id, lane.unwrap_or_default());
        Self { blobs: builder.blobs(project).inside(FOLDER).inside(&name), seen: Mutex::default() }
    }

    /// Replaces the last one whole, or not at all. It blocks, which keeps the run from adding to its journal meanwhile.
    pub(super) fn save(&self, tree: &Tree, has_journal: bool) -> Answer<()> {
        let seen = &mut *locked(&self.seen);
        let mut files = Files::new();
        // A file may be written meanwhile. Its snapshot is made before that, and so is found if they are read last.
        let tops = if has_journal { &[RUNS, ROOT, SNAPSHOTS][..] } else { &[ROOT] };
        for top in tops {
            for (path, stamp) in files_under(&tree.private, top) {
                if seen.get(&path).is_none_or(|(old, _)| *old != stamp) {
                    let blob = match std::fs::read(tree.private.join(&path)) {
                        Err(error) if error.kind() == ErrorKind::NotFound => continue,
                        bytes => self.blobs.save_now(&bytes?)?,
                    };
                    seen.insert(path.clone(), (stamp, blob));
                }
                files.insert(path.clone(), seen[&path].1.clone());
            }
        }
        seen.retain(|path, _| files.contains_key(path));

        let folder = Dir::open_ambient_dir(self.blobs.folder(), ambient_authority())?;
        write_whole(&folder, INDEX, &serde_json::to_vec(&files)?)?;
        for entry in folder.entries()?.flatten() {
            let name = entry.file_name();
            if name != INDEX && files.values().all(|blob| name != *blob.hash) {
                entry.remove_file()?;
            }
        }
        Ok(())
    }

    pub(super) async fn load(&self) -> Answer<Option<Saved>> {
        let files: Files = match tokio::fs::read(self.blobs.folder().join(INDEX)).await {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            index => serde_json::from_slice(&index?)?,
        };
        let mut saved = Saved { project: Contents::new(), journal: Contents::new() };
        for (path, bytes) in self.blobs.load(&files).await? {
            match path.strip_prefix("app/") {
                Some(inner) if !path.starts_with(SNAPSHOTS) => saved.project.insert(inner.to_owned(), bytes),
                _ => saved.journal.insert(path, bytes),
            };
        }
        Ok(Some(saved))
    }
}

impl Saved {
    /// Puts the journal back beside a tree that has the project's files.
    pub(super) async fn restore_journal(self, tree: &Tree) -> Answer<()> {
        let folder = Dir::open_ambient_dir(&tree.private, ambient_authority())?;
        let write =
            move || self.journal.iter().try_for_each(|(path, bytes)| write_whole(&folder, path, bytes));
        Ok(spawn_blocking(write).await??)
    }
}

/// Returns the regular files under `top`, which is a folder of `private`. Of a project, only its own count.
fn files_under(private: &Path, top: &str) -> Vec<(String, Stamp)> {
    let mut files = Vec::new();
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in private.join(&folder).read_dir().into_iter().flatten().flatten() {
            let (Ok(name), Ok(facts)) = (entry.file_name().into_string(), entry.metadata()) else { continue };
            let path = format!("{folder}/{name}");
            if top == ROOT && ensure_plain_path(&path[ROOT.len() + 1..]).is_err() {
                continue;
            }
            if facts.is_dir() {
                folders.push(path);
            } else if facts.is_file() {
                files.push((path, Stamp::of(&facts)));
            }
        }
    }
    files
}

/// Removes those from which no work can go on.
pub(super) async fn remove_stale(builder: &Builder, project: &str) -> Answer<()> {
    // They are listed before the state is read, so that work which begins meanwhile keeps its own.
    let all: Vec<_> =
        builder.blobs(project).folder().join(FOLDER).read_dir().into_iter().flatten().flatten().collect();
    let work = builder.platform.db.project_state(project).await?.work;
    let kept = work.filter(|work| work.phase == Phase::Running || work.can_go_on());
    for entry in all {
        let path = entry.path();
        if kept.as_ref().is_none_or(|work| path.file_stem() != Some(work.id.as_ref())) {
            spawn_blocking(move || remove_folder(&path)).await??;
        }
    }
    Ok(())
}
