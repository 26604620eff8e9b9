//! The folder `.frontagent/rag-cache`: its parts, its format version and its lock.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use tantivy::directory::{Directory, MmapDirectory, OwnedBytes};
use tempfile::TempDir;

use crate::{Listener, RagError};

pub(crate) const FOLDER: &str = ".frontagent/rag-cache";
pub(crate) const FORMAT_FILE: &str = "format.json";
pub(crate) const INDEX: &str = "index";
pub(crate) const VECTORS: &str = "vectors";
pub(crate) const REPO: &str = "repo";
const SCRATCH: &str = "rag-import";
const FORMAT_VERSION: u64 = 1;

#[derive(Clone)]
pub(crate) struct Cache {
    /// Canonical.
    pub(crate) project: PathBuf,
    pub(crate) folder: PathBuf,
}

/// The right to change the cache. A search needs none, as it reads files that are only added to or replaced.
pub(crate) struct Turn(#[expect(dead_code, reason = "held, never read")] File);

impl Cache {
    pub(crate) fn of(project: &Path) -> Result<Self, RagError> {
        let project = project.canonicalize().map_err(RagError::at(project))?;
        Ok(Self { folder: project.join(FOLDER), project })
    }

    pub(crate) fn exists(&self) -> bool {
        self.folder.join(FORMAT_FILE).is_file()
    }

    /// Where the lock and unfinished imports go, so that the cache can be swapped whole.
    fn beside(&self) -> PathBuf {
        self.project.join(".frontagent")
    }

    /// An empty folder for an import. It has one name, so that the next import clears what a killed one left.
    pub(crate) fn scratch(&self, _: &Turn) -> Result<TempDir, RagError> {
        let path = self.beside().join(SCRATCH);
        drop(fs::remove_dir_all(&path));
        let made = tempfile::Builder::new().prefix(SCRATCH).rand_bytes(0).tempdir_in(self.beside());
        made.map_err(RagError::at(&path))
    }

    pub(crate) async fn turn(&self, listener: &Listener) -> Result<Turn, RagError> {
        let (beside, path) = (self.beside(), self.beside().join("rag-cache.lock"));
        // A cache can come with a cloned project, and a link in it would have us write elsewhere.
        let places = [REPO, "repo/.git", INDEX, VECTORS, FORMAT_FILE].map(|part| self.folder.join(part));
        if let Some(link) = [&self.folder, &path].into_iter().chain(&places).find(|place| place.is_symlink())
        {
            return Err(RagError::Input(format!("{} is a link. Remove it", link.display())));
        }
        fs::create_dir_all(&beside).map_err(RagError::at(&beside))?;
        if beside.join(".gitignore").symlink_metadata().is_err() {
            fs::write(beside.join(".gitignore"), "*\n").map_err(RagError::at(&beside))?;
        }
        let file = File::options().create(true).append(true).open(&path).map_err(RagError::at(&path))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Turn(file)),
                Err(TryLockError::WouldBlock) => {
                    listener.working("waiting for another process to index", 0, 0)
                }
                Err(TryLockError::Error(error)) => return Err(RagError::at(&path)(error)),
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// Makes the folder if there is none.
    pub(crate) fn prepare(&self, _: &Turn) -> Result<(), RagError> {
        if self.exists() {
            return check_format(&self.folder);
        }
        let format = json!({ "version": FORMAT_VERSION }).to_string();
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(self.folder.join(FORMAT_FILE), format))
            .map_err(RagError::at(&self.folder))
    }

    /// Vectors cost time or money, and check themselves, so they stay.
    pub(crate) fn drop_passages(&self, _: &Turn) -> Result<(), RagError> {
        let removals = [
            fs::remove_dir_all(self.folder.join(INDEX)),
            fs::remove_dir_all(self.folder.join(REPO)),
            fs::remove_file(self.folder.join(FORMAT_FILE)),
        ];
        let error =
            removals.into_iter().filter_map(Result::err).find(|error| error.kind() != ErrorKind::NotFound);
        error.map_or(Ok(()), |error| Err(RagError::at(&self.folder)(error)))
    }
}

pub(crate) fn check_format(folder: &Path) -> Result<(), RagError> {
    let format = fs::read(folder.join(FORMAT_FILE))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    match format.and_then(|format| format["version"].as_u64()) {
        Some(FORMAT_VERSION) => Ok(()),
        Some(version) => Err(RagError::Input(format!(
            "the knowledge cache has format {version}, and this frontagent reads {FORMAT_VERSION}. Upgrade frontagent"
        ))),
        None => Err(RagError::Damaged(format!("{FORMAT_FILE} gives no version"))),
    }
}

/// A file in memory, read only where it is touched. tantivy's mapping spares this crate `unsafe`.
pub(crate) fn mapped(path: &Path) -> Result<OwnedBytes, RagError> {
    let map = || -> Result<_, Box<dyn std::error::Error>> {
        let folder = MmapDirectory::open(path.parent().ok_or("it is no file")?)?;
        Ok(folder.open_read(Path::new(path.file_name().ok_or("it is no file")?))?.read_bytes()?)
    };
    path.metadata().map_err(RagError::at(path))?;
    map().map_err(|error| RagError::Failed(format!("{}: {error}", path.display())))
}
