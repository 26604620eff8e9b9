//! Which files the index holds. It is stored in tantivy's own commit, so the two can't disagree after a crash.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::sources::Skip;
use crate::{RagError, Source};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) sources: BTreeMap<Source, Contents>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contents {
    /// A repository's address and branch.
    pub(super) origin: Option<String>,
    /// It came from an archive, so it stays although this project lacks it.
    pub(super) imported: bool,
    pub(super) files: FxHashMap<String, Known>,
}

/// A file's stamp, and the hash of its text or why it has none.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Known(pub(super) Option<u64>, pub(super) Result<u64, Skip>);

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub files: usize,
    pub passages: usize,
    /// Added, changed or removed just now.
    pub changed_files: usize,
    /// Given a vector just now.
    pub embedded_passages: usize,
    /// The repository whose passages the cache holds.
    pub repo: Option<String>,
    /// By reason, each as `SOURCE/PATH`.
    pub skipped: BTreeMap<String, Vec<String>>,
}

impl Manifest {
    pub(super) fn of(index: &tantivy::Index) -> Result<Self, RagError> {
        let Some(json) = index.load_metas()?.payload else { return Ok(Self::default()) };
        serde_json::from_str(&json).map_err(|error| RagError::Damaged(format!("its list of files: {error}")))
    }

    pub(super) fn summary(&self, passages: usize) -> Summary {
        let repo = self.sources.get(&Source::Repo).and_then(|contents| contents.origin.clone());
        let mut summary = Summary { passages, repo, ..Summary::default() };
        for (source, contents) in &self.sources {
            for (path, Known(_, text)) in &contents.files {
                match text {
                    Ok(_) => summary.files += 1,
                    Err(skip) => {
                        summary.skipped.entry(skip.reason()).or_default().push(file_name(*source, path))
                    }
                }
            }
        }
        summary.skipped.values_mut().for_each(|files| files.sort());
        summary
    }
}

pub(super) fn file_name(source: Source, path: &str) -> String {
    format!("{}/{path}", source.name())
}
