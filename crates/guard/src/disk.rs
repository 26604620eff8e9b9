//! The disk with proposed files laid over it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use oxc_resolver::{FileMetadata, FileSystem, FileSystemOs, ResolveError};

use crate::Manifest;
use crate::paths::is_installed;

#[derive(Debug, Clone)]
pub(crate) enum Proposal {
    Text(Arc<str>),
    /// Not written yet. With no names, what it will export is unknown.
    Promised(Vec<String>),
}

#[derive(Clone, Default)]
pub(crate) struct Disk(Arc<RwLock<BTreeMap<PathBuf, Proposal>>>);

impl Disk {
    pub(crate) fn proposal(&self, path: &Path) -> Option<Proposal> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(path).cloned()
    }

    /// Returns the proposal that was there before.
    pub(crate) fn propose(&self, path: &Path, proposal: Option<Proposal>) -> Option<Proposal> {
        let mut proposals = self.0.write().unwrap_or_else(PoisonError::into_inner);
        match proposal {
            Some(proposal) => proposals.insert(path.to_owned(), proposal),
            None => proposals.remove(path),
        }
    }

    pub(crate) fn proposed_paths(&self) -> Vec<PathBuf> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(FileMetadata::is_file)
    }

    /// A proposed file, or a folder that only proposed files are in.
    fn proposed_metadata(&self, path: &Path) -> Option<FileMetadata> {
        let proposals = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (next, _) = proposals
            .range::<Path, _>((std::ops::Bound::Included(path), std::ops::Bound::Unbounded))
            .next()?;
        next.starts_with(path).then(|| FileMetadata::new(next == path, next != path, false))
    }
}

impl FileSystem for Disk {
    fn new() -> Self {
        Self::default()
    }

    /// The resolver gives up on every import under a broken package.json, which has its own diagnostic.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let text = self.read_to_string(path)?;
        let is_broken =
            path.ends_with("package.json") && !is_installed(path) && Manifest::parse(&text).is_err();
        Ok(if is_broken { b"{}".to_vec() } else { text.into_bytes() })
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        match self.proposal(path) {
            Some(Proposal::Text(text)) => Ok(text.to_string()),
            _ => FileSystemOs::read_to_string(path),
        }
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        FileSystemOs::metadata(path).or_else(|error| self.proposed_metadata(path).ok_or(error))
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        FileSystemOs::symlink_metadata(path).or_else(|error| self.proposed_metadata(path).ok_or(error))
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        FileSystemOs::read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        FileSystemOs::canonicalize(path)
            .or_else(|error| self.proposed_metadata(path).map(|_| path.to_owned()).ok_or(error))
    }
}
