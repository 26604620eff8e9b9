//! One project's folder in the user's cache: its scratch copies, and results that are kept by what they depend on.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::platform::{make_private_folder, replace_file};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::WorkspaceError;
use crate::limits::{MAX_STORED_BYTES, STORE_LIFETIME};
use crate::scratch::remove;

/// It is locked while the store is in use, and holds the project's path.
const OWNER: &str = "project";

pub struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    /// `None` while another process uses it. It is private, as a copy holds the project's `.env`.
    pub fn try_open(cache: &Path, root: &Path) -> Result<Option<Self>, WorkspaceError> {
        let name = root.to_string_lossy();
        let open = || {
            make_private_folder(cache)?;
            let folder = cache.canonicalize()?.join(&content_hash(name.as_bytes())[..16]);
            fs::create_dir_all(folder.join("results"))?;
            let Some(lock) = try_lock(&folder)? else { return Ok(None) };
            fs::write(folder.join(OWNER), name.as_bytes())?;
            Ok(Some(Self { folder, _lock: lock }))
        };
        let store = open().map_err(WorkspaceError::io(format!("use {}", cache.display())))?;
        if let Some(store) = &store {
            store.drop_oldest_results();
            drop_unused_stores(cache);
        }
        Ok(store)
    }

    /// A place for a scratch copy, or for other files of that name.
    pub fn folder(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// A name for whatever follows from `inputs` in this release.
    pub fn key(inputs: &impl Serialize) -> String {
        let json = serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), inputs)).unwrap_or_default();
        content_hash(&json)[..32].to_owned()
    }

    pub fn path(&self, key: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("results/{key}.{extension}"))
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(key, "json")).ok()?).ok()
    }

    /// A result that can't be stored is only worked out again.
    pub fn put(&self, key: &str, result: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(result) {
            let _ = replace_file(&self.path(key, "json"), &json, 0o600);
        }
    }

    pub fn forget(&self, key: &str) {
        let _ = fs::remove_file(self.path(key, "json"));
    }

    fn drop_oldest_results(&self) {
        let entries = self.folder.join("results").read_dir().into_iter().flatten().flatten();
        let mut files: Vec<_> =
            entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
        files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        let mut bytes = 0;
        for (metadata, path) in files {
            bytes += metadata.len();
            if bytes > MAX_STORED_BYTES {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn try_lock(folder: &Path) -> io::Result<Option<File>> {
    let file = File::options().append(true).create(true).open(folder.join(OWNER))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Those of projects that are gone, or have long not been verified.
fn drop_unused_stores(cache: &Path) {
    for folder in cache.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let owner = folder.join(OWNER);
        let Ok(root) = fs::read_to_string(&owner) else { continue };
        let last_used = owner.metadata().and_then(|metadata| metadata.modified());
        let is_old = last_used.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > STORE_LIFETIME));
        let is_gone = root.starts_with('/') && !Path::new(&root).exists();
        if (is_old || is_gone)
            && let Ok(Some(_lock)) = try_lock(&folder)
        {
            let _ = remove(&folder);
        }
    }
}
