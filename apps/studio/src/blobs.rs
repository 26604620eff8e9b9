//! A project's files. Each content is stored once, under its hash, and never changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use frontagent_mcp_kit::file::content_hash;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use crate::confined::{remove_folder, write_whole};
use crate::error::{Answer, Thing, no_such};

/// By path.
pub(crate) type Contents = BTreeMap<String, Vec<u8>>;
pub(crate) type Files = BTreeMap<String, Blob>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blob {
    pub(crate) hash: String,
    pub(crate) size: usize,
    /// Absent if it is not text.
    pub(crate) lines: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Blobs(PathBuf);

impl Blobs {
    pub(crate) fn of_project(data: &Path, project: &str) -> Self {
        Self(data.join("projects").join(project))
    }

    /// Returns a store of its own, in a folder inside this one.
    pub(crate) fn inside(&self, name: &str) -> Self {
        Self(self.0.join(name))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.0
    }

    /// Returns the file that holds this content. A client may have named the hash.
    pub(crate) fn path_of(&self, hash: &str) -> Answer<PathBuf> {
        let path = self.0.join(hash);
        let is_hash = hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        if is_hash && path.is_file() { Ok(path) } else { Err(no_such(Thing::File)) }
    }

    /// Returns its hash.
    pub(crate) async fn save_one(&self, bytes: Vec<u8>) -> Answer<String> {
        let blobs = self.clone();
        Ok(spawn_blocking(move || blobs.save_now(&bytes)).await??.hash)
    }

    pub(crate) async fn save(&self, contents: Contents) -> Answer<Files> {
        let blobs = self.clone();
        let save = move |(path, bytes): (String, Vec<u8>)| Ok((path, blobs.save_now(&bytes)?));
        spawn_blocking(|| contents.into_iter().map(save).collect()).await?
    }

    /// It blocks.
    pub(crate) fn save_now(&self, bytes: &[u8]) -> Answer<Blob> {
        let lines = text_in(bytes).map(|text| text.lines().count());
        let blob = Blob { hash: content_hash(bytes), size: bytes.len(), lines };
        if !self.0.join(&blob.hash).exists() {
            std::fs::create_dir_all(&self.0)?;
            write_whole(&Dir::open_ambient_dir(&self.0, ambient_authority())?, &blob.hash, bytes)?;
        }
        Ok(blob)
    }

    pub(crate) async fn load(&self, files: &Files) -> Answer<Contents> {
        let (folder, files) = (self.0.clone(), files.clone());
        let read = move |(path, blob): (String, Blob)| Ok((path, std::fs::read(folder.join(blob.hash))?));
        spawn_blocking(|| files.into_iter().map(read).collect()).await?
    }

    pub(crate) async fn read(&self, hash: &str) -> Answer<Vec<u8>> {
        Ok(tokio::fs::read(self.path_of(hash)?).await?)
    }

    pub(crate) async fn destroy(self) -> Answer<()> {
        Ok(spawn_blocking(move || remove_folder(&self.0)).await??)
    }
}

pub(crate) fn text_in(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}
