//! The stored format: `ID.jsonl` holds a header and then one record a line; `blobs/HASH` holds contents.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cap_std::fs::{OpenOptions, Permissions, PermissionsExt};
use frontagent_mcp_kit::file::content_hash;
use serde::{Deserialize, Serialize};

use crate::roots::{Place, Root};

const FOLDER: &str = ".frontagent/snapshots";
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
    Folder,
    /// Too large or unreadable: never restored and never removed.
    Untracked,
}

impl State {
    /// Permissions don't count: the mode of a new file isn't known before it is written.
    pub(crate) fn same_content(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { hash: a, .. }, Self::File { hash: b, .. }) => a == b,
            _ => self == other,
        }
    }
}

/// In a checkpoint, `before` and `after` are the same.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) path: PathBuf,
    pub(crate) before: State,
    pub(crate) after: State,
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
    pub(crate) fn holds(place: &Place) -> bool {
        place.relative.starts_with(FOLDER)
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
            return Ok(State::Folder);
        }
        let Ok(Some(bytes)) = self.0.place(path).read() else { return Ok(State::Untracked) };
        let hash = content_hash(&bytes);
        if !self.0.dir.exists(self.blob(&hash).relative) {
            self.prepare()?;
            self.blob(&hash).replace(&bytes, None)?;
        }
        Ok(State::File { hash, mode: metadata.permissions().mode() & 0o7777 })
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
        file.write_all(lines.as_bytes()).context("can't save the snapshot")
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
        self.0.place(format!("{FOLDER}/blobs/{hash}"))
    }

    /// Snapshots can hold secrets, so the folder is private and git ignores it.
    fn prepare(&self) -> anyhow::Result<()> {
        let ignore = self.0.place(format!("{FOLDER}/.gitignore"));
        if !self.0.dir.exists(&ignore.relative) {
            ignore.replace(b"*\n", None)?;
            self.0.dir.set_permissions(FOLDER, Permissions::from_mode(0o700))?;
        }
        Ok(())
    }
}
