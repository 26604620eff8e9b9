//! The stored format: `ID.jsonl` holds a header and then one record a line; `blobs/HASH` holds contents.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::SystemTime;

use anyhow::{Context, bail, ensure};
use cap_std::fs::{File, OpenOptions};
use cap_tempfile::TempFile;
use frontagent_mcp_kit::file::{FileCopy, content_hash};
use frontagent_mcp_kit::platform::{mode_of, permissions_of};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::checkpoint::Base;
use super::stamp::Stamp;
use super::{Change, State};
use crate::limits::MAX_COPIED_BYTES;
use crate::roots::{Place, Root};

pub(crate) const FOLDER: &str = ".frontagent/snapshots";
pub(super) const BLOBS: &str = ".frontagent/snapshots/blobs";
const FORMAT_VERSION: u32 = 2;

/// Safe as a file name.
#[derive(Clone, PartialEq)]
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
pub(crate) struct Header {
    pub(super) version: u32,
    pub(crate) checkpoint: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) base: Option<Base>,
}

pub(crate) struct Snapshot {
    pub(crate) header: Header,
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
    pub(super) fn has_copy_for(&self, state: &State) -> bool {
        match state {
            State::File { hash, .. } => self.0.dir.exists(self.blob(hash).relative),
            _ => true,
        }
    }

    /// Whether all that it takes to bring this state back is here, and undamaged.
    pub(super) fn can_restore(&self, state: &State) -> bool {
        match state {
            State::File { hash, .. } => {
                let copy = self.blob(hash).open_existing();
                copy.is_ok_and(|(copy, _)| hash_of(copy).is_ok_and(|found| found == *hash))
            }
            _ => !state.has_no_copy(),
        }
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
        let untracked = || {
            let stamp = format!("{} {:?}", metadata.len(), Stamp::of(&metadata).modified);
            Ok(State::Untracked { stamp })
        };
        let Ok((mut file, ..=MAX_COPIED_BYTES)) = self.0.place(path).open_existing() else {
            return untracked();
        };
        let Ok(mut hash) = hash_of(&mut file) else { return untracked() };
        if !self.0.dir.exists(self.blob(&hash).relative) {
            file.rewind()?;
            // The file may be changing, so the copy gets the hash of what was copied.
            hash = self.keep(&mut file)?;
        }
        Ok(State::File { hash, mode: mode_of(&metadata) })
    }

    /// Stores a copy, and returns its hash.
    pub(super) fn keep(&self, content: &mut dyn Read) -> anyhow::Result<String> {
        self.prepare()?;
        let mut copy = || {
            self.0.dir.create_dir_all(BLOBS)?;
            let folder = self.0.dir.open_dir(BLOBS)?;
            let mut file = TempFile::new(&folder)?;
            let bytes = io::copy(content, &mut file)?;
            file.rewind()?;
            let hash = hash_of(&mut file)?;
            file.replace(&hash)?;
            self.0.growth.bytes.fetch_add(bytes, Ordering::Relaxed);
            io::Result::Ok(hash)
        };
        copy().with_context(|| format!("can't write to {BLOBS}"))
    }

    pub(crate) fn content(&self, hash: &str) -> anyhow::Result<Vec<u8>> {
        let bytes = self.blob(hash).read()?.filter(|bytes| content_hash(bytes) == hash);
        bytes.with_context(|| format!("the saved content {hash} in {FOLDER} is missing or damaged"))
    }

    /// Call before making the changes, so that none is ever made unrecorded.
    pub(crate) fn record(&self, id: &SnapshotId, changes: &[Change]) -> anyhow::Result<()> {
        self.prepare()?;
        let mut file =
            self.0.dir.open_with(self.log(id).relative, OpenOptions::new().create(true).append(true))?;
        let is_new = file.metadata()?.len() == 0;
        let header = Header { version: FORMAT_VERSION, checkpoint: false, base: None };
        let lines = self.lines(is_new.then_some(header), changes)?;
        file.write_all(lines.as_bytes()).context("can't save the snapshot")?;
        mark_as_newest(file);
        Ok(())
    }

    /// Takes the place of any snapshot with this id.
    pub(super) fn record_checkpoint(
        &self,
        id: &SnapshotId,
        base: Option<Base>,
        records: &[Change],
    ) -> anyhow::Result<()> {
        self.prepare()?;
        let header = Header { version: FORMAT_VERSION, checkpoint: true, base };
        self.log(id).replace(self.lines(Some(header), records)?.as_bytes(), None)?;
        mark_as_newest(self.log(id).open_existing()?.0);
        Ok(())
    }

    pub(crate) fn remove(&self, id: &SnapshotId) {
        let _ = self.0.dir.remove_file(self.log(id).relative);
    }

    /// The text to add to a snapshot's file, which counts as growth.
    fn lines(&self, header: Option<Header>, changes: &[Change]) -> anyhow::Result<String> {
        let mut lines = match header {
            Some(header) => serde_json::to_string(&header)?,
            None => String::new(),
        };
        for change in changes {
            lines.extend(["\n", &serde_json::to_string(change)?]);
        }
        self.0.growth.bytes.fetch_add(lines.len() as u64, Ordering::Relaxed);
        self.0.growth.records.fetch_add(1, Ordering::Relaxed);
        Ok(lines)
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
        Ok(Some(Snapshot { header, changes }))
    }

    /// The files among `changes`, by the names that a client knows.
    pub(crate) fn file_names(&self, changes: &[Change]) -> Vec<String> {
        let files = changes.iter().filter(|change| change.is_of_file());
        files.map(|change| self.0.place(&change.path).name()).collect()
    }

    /// The name of the file at `path`, and that of the copy that holds `state`.
    pub(crate) fn copy_of(&self, path: &Path, state: &State) -> Option<(String, FileCopy)> {
        let State::File { hash, mode } = state else { return None };
        Some((self.0.place(path).name(), FileCopy { path: self.blob(hash).name(), mode: *mode }))
    }

    fn log(&self, id: &SnapshotId) -> Place<'_> {
        self.0.place(format!("{FOLDER}/{}.jsonl", id.0))
    }

    pub(crate) fn blob(&self, hash: &str) -> Place<'_> {
        self.0.place(format!("{BLOBS}/{hash}"))
    }

    /// Snapshots can hold secrets, so the folder is private and git ignores it.
    fn prepare(&self) -> anyhow::Result<()> {
        let ignore = self.0.place(format!("{FOLDER}/.gitignore"));
        if !self.0.dir.exists(&ignore.relative) {
            ignore.replace(&b"*\n"[..], None)?;
            self.0.dir.set_permissions(FOLDER, permissions_of(0o700))?;
        }
        Ok(())
    }
}

/// The same as `content_hash`, without holding the whole of a large file.
fn hash_of(mut content: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut content, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// This time orders the snapshots, and the system's own stamp is too coarse for that.
fn mark_as_newest(log: File) {
    let _ = log.into_std().set_modified(SystemTime::now());
}
