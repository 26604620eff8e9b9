//! The stored format: `ID.jsonl` holds a header and then one record a line; `blobs/HASH` holds contents.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::SystemTime;

use anyhow::{Context, bail, ensure};
use cap_std::fs::OpenOptions;
use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::platform::{mode_of, permissions_of};
use serde::{Deserialize, Serialize};

use crate::roots::{Place, Root};

pub(crate) const FOLDER: &str = ".frontagent/snapshots";
pub(super) const BLOBS: &str = ".frontagent/snapshots/blobs";
const FORMAT_VERSION: u32 = 1;

/// Safe as a file name.
pub(crate) struct SnapshotId(pub(crate) String);

impl SnapshotId {
    pub(crate) fn parse(text: &str) -> anyhow::Result<Self> {
        let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
        ensure!(
            plain && (1..=100).contains(&text.len()),
            "`{text}` is no snapshot id: use letters, digits, - and _"
        );
        Ok(Self(text.to_owned()))
    }

    /// The batch's name, or a new id.
    pub(crate) fn for_batch(batch: Option<&str>) -> anyhow::Result<Self> {
        Self::parse(batch.unwrap_or(&uuid::Uuid::new_v4().simple().to_string()[..12]))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum State {
    Absent,
    File {
        hash: String,
        mode: u32,
    },
    Link {
        target: PathBuf,
    },
    Folder {
        /// Not known before the folder is made.
        mode: Option<u32>,
    },
    /// Too large or unreadable: never restored and never removed.
    Untracked,
}

impl State {
    /// Permissions don't count: the mode of a new file isn't known before it is written.
    pub(crate) fn same_content(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { hash: a, .. }, Self::File { hash: b, .. }) => a == b,
            _ => self == other || self.is_folder() && other.is_folder(),
        }
    }

    pub(crate) fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }
}

/// In a checkpoint, `before` and `after` are the same.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) path: PathBuf,
    pub(crate) before: State,
    pub(crate) after: State,
}

impl Change {
    /// The folders that a write to `place` makes.
    pub(crate) fn folders_for(place: &Place) -> Vec<Self> {
        let made = |path| Self { path, before: State::Absent, after: State::Folder { mode: None } };
        place.missing_folders().into_iter().map(made).collect()
    }

    pub(crate) fn is_of_file(&self) -> bool {
        [&self.before, &self.after].iter().any(|state| !matches!(state, State::Absent | State::Folder { .. }))
    }
}

/// What this server has added to a root's snapshots since it last pruned them.
#[derive(Default)]
pub(crate) struct Growth {
    pub(super) bytes: AtomicU64,
    pub(super) records: AtomicUsize,
    pub(super) has_pruned: AtomicBool,
}

/// A snapshot's file.
pub(crate) struct Log {
    pub(crate) id: SnapshotId,
    pub(crate) written: SystemTime,
    pub(super) bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    checkpoint: bool,
}

pub(crate) struct Snapshot {
    pub(crate) checkpoint: bool,
    pub(crate) changes: Vec<Change>,
}

pub(crate) struct Store<'a>(pub(crate) &'a Root);

impl Store<'_> {
    /// Newest first.
    pub(crate) fn logs(&self) -> Vec<Log> {
        let entries = self.0.dir.read_dir(FOLDER).into_iter().flatten().flatten();
        let logs = entries.filter_map(|entry| {
            let id = SnapshotId::parse(entry.file_name().to_str()?.strip_suffix(".jsonl")?).ok()?;
            let metadata = entry.metadata().ok()?;
            Some(Log { id, written: metadata.modified().ok()?.into_std(), bytes: metadata.len() })
        });
        let mut logs: Vec<_> = logs.collect();
        logs.sort_by_key(|log| std::cmp::Reverse(log.written));
        logs
    }

    /// Pruning, by this server or another, may have taken a file's content.
    pub(super) fn can_restore(&self, state: &State) -> bool {
        !matches!(state, State::File { hash, .. } if !self.0.dir.exists(self.blob(hash).relative))
    }

    /// What is at `path` now. A file's content is kept, so that this state can be restored.
    pub(crate) fn capture(&self, path: &Path) -> anyhow::Result<State> {
        let metadata = match self.0.dir.symlink_metadata(path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(State::Absent);
            }
            other => other.with_context(|| format!("can't read {}", path.display()))?,
        };
        if metadata.is_symlink() {
            return Ok(State::Link { target: self.0.dir.read_link_contents(path)? });
        }
        if metadata.is_dir() {
            return Ok(State::Folder { mode: Some(mode_of(&metadata)) });
        }
        let Ok(Some(bytes)) = self.0.place(path).read() else { return Ok(State::Untracked) };
        let hash = content_hash(&bytes);
        if !self.0.dir.exists(self.blob(&hash).relative) {
            self.prepare()?;
            self.blob(&hash).replace(&bytes, None)?;
            self.0.growth.bytes.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        }
        Ok(State::File { hash, mode: mode_of(&metadata) })
    }

    pub(crate) fn content(&self, hash: &str) -> anyhow::Result<Vec<u8>> {
        let bytes = self.blob(hash).read()?.filter(|bytes| content_hash(bytes) == hash);
        bytes.with_context(|| format!("the saved content {hash} in {FOLDER} is missing or damaged"))
    }

    /// Call before making the changes, so that none is ever made unrecorded.
    pub(crate) fn record(&self, id: &SnapshotId, checkpoint: bool, changes: &[Change]) -> anyhow::Result<()> {
        self.prepare()?;
        let mut file =
            self.0.dir.open_with(self.log(id).relative, OpenOptions::new().create(true).append(true))?;
        let mut lines = String::new();
        if file.metadata()?.len() == 0 {
            lines = serde_json::to_string(&Header { version: FORMAT_VERSION, checkpoint })?;
        }
        for change in changes {
            lines.extend(["\n", &serde_json::to_string(change)?]);
        }
        file.write_all(lines.as_bytes()).context("can't save the snapshot")?;
        self.0.growth.bytes.fetch_add(lines.len() as u64, Ordering::Relaxed);
        self.0.growth.records.fetch_add(1, Ordering::Relaxed);
        // This time orders the snapshots, and the system's own stamp is too coarse for that.
        drop(file.into_std().set_modified(SystemTime::now()));
        Ok(())
    }

    pub(crate) fn load(&self, id: &SnapshotId) -> anyhow::Result<Option<Snapshot>> {
        let Some(bytes) = self.log(id).read()? else { return Ok(None) };
        let damaged = || format!("{FOLDER}/{}.jsonl is damaged", id.0);
        let mut lines = bytes.split(|byte| *byte == b'\n');
        let header: Header =
            serde_json::from_slice(lines.next().unwrap_or_default()).with_context(damaged)?;
        if header.version > FORMAT_VERSION {
            bail!(
                "snapshot {} was made by a newer mcp-file (format {}). Upgrade to use it",
                id.0,
                header.version
            );
        }
        // A record cut short by a crash is one whose change was never made.
        let whole =
            lines.map(serde_json::from_slice).filter(|line| !line.as_ref().is_err_and(|e| e.is_eof()));
        let changes = whole.collect::<Result<_, _>>().with_context(damaged)?;
        Ok(Some(Snapshot { checkpoint: header.checkpoint, changes }))
    }

    fn log(&self, id: &SnapshotId) -> Place<'_> {
        self.0.place(format!("{FOLDER}/{}.jsonl", id.0))
    }

    fn blob(&self, hash: &str) -> Place<'_> {
        self.0.place(format!("{BLOBS}/{hash}"))
    }

    /// Snapshots can hold secrets, so the folder is private and git ignores it.
    fn prepare(&self) -> anyhow::Result<()> {
        let ignore = self.0.place(format!("{FOLDER}/.gitignore"));
        if !self.0.dir.exists(&ignore.relative) {
            ignore.replace(b"*\n", None)?;
            self.0.dir.set_permissions(FOLDER, permissions_of(0o700))?;
        }
        Ok(())
    }
}
