//! A piece of a file, and the labels by which a search is narrowed.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::cache::{FOLDER, REPO};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Knowledge,
    Repo,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Knowledge => "knowledge",
            Self::Repo => "repo",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Passage {
    pub source: Source,
    /// From its source's root.
    pub path: String,
    pub start_line: usize,
    pub end_line: usize,
    /// Those that it stands under, outermost first.
    pub headings: Vec<String>,
    pub text: String,
}

/// Stands for a passage's place and words. Its lines are left out, so a passage that moves keeps its vector.
pub(crate) type Key = u64;

impl Passage {
    /// What is searched. A passage alone often doesn't name its subject.
    pub(crate) fn titled(&self) -> String {
        let headings: String = self.headings.iter().map(|heading| format!(" > {heading}")).collect();
        format!("{}{headings}\n{}", self.path, self.text)
    }

    pub(crate) fn key(&self) -> Key {
        digest(&[self.source.name().as_bytes(), self.titled().as_bytes()])
    }

    pub(crate) fn labels(&self) -> Vec<String> {
        let folders = self.path.match_indices('/').map(|(at, _)| &self.path[..at]);
        let paths = folders.chain([self.path.as_str()]).map(|path| label("path", path));
        paths.chain([label("type", &extension(&self.path)), label("source", self.source.name())]).collect()
    }
}

/// A passage must match one entry of each list that isn't empty.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    /// Files or folders, from their source's root or the project's.
    pub paths: Vec<String>,
    /// File extensions.
    pub types: Vec<String>,
    pub sources: Vec<Source>,
}

impl Filter {
    pub(crate) fn labels(&self) -> Vec<Vec<String>> {
        let paths = |typed: &String| {
            let path = typed.trim().replace('\\', "/").to_lowercase();
            let path = path.trim_start_matches("./").trim_end_matches('*').trim_matches('/');
            // Results show a path from the project's root, so that will do too.
            let from_project = |(root, source): (String, Source)| match path.strip_prefix(&root)? {
                "" => Some(label("source", source.name())),
                rest => Some(label("path", rest.strip_prefix('/')?)),
            };
            let roots = [
                ("knowledge".to_owned(), Source::Knowledge),
                (format!("{FOLDER}/{REPO}"), Source::Repo),
                (".".to_owned(), Source::Knowledge),
                (".".to_owned(), Source::Repo),
            ];
            roots.into_iter().filter_map(from_project).chain([label("path", path)]).collect::<Vec<_>>()
        };
        let groups = [
            self.paths.iter().flat_map(paths).collect::<Vec<_>>(),
            self.types.iter().map(|kind| label("type", kind.trim().trim_start_matches(['*', '.']))).collect(),
            self.sources.iter().map(|source| label("source", source.name())).collect(),
        ];
        groups.into_iter().filter(|group| !group.is_empty()).collect()
    }
}

fn label(kind: &str, value: &str) -> String {
    format!("{kind}:{}", value.to_lowercase())
}

/// In lower case. Empty if there is none.
pub(crate) fn extension(path: &str) -> String {
    std::path::Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The same on every machine and in every release, as caches keep it.
pub(crate) fn digest(parts: &[&[u8]]) -> u64 {
    let hash =
        parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0])).finalize();
    u64::from_le_bytes(std::array::from_fn(|at| hash[at]))
}
