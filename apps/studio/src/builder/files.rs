//! A project's files. Each content is stored once, under its hash, and never changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use frontagent_mcp_kit::file::content_hash;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use crate::confined::{remove_folder, write_whole};
use crate::error::{Answer, Code};
use crate::limits::{MAX_FILE_NAME_BYTES, MAX_PROJECT_BYTES, MAX_PROJECT_FILES};

/// Where the dev server's own scripts are put.
pub(super) const OWN_FOLDER: &str = ".studio";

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
    pub(super) fn new(data: &Path, project: &str) -> Self {
        Self(data.join("projects").join(project))
    }

    pub(crate) async fn save(&self, contents: Contents) -> Answer<Files> {
        let blobs = self.clone();
        spawn_blocking(move || blobs.save_now(contents)).await?
    }

    /// It blocks.
    pub(super) fn save_now(&self, contents: Contents) -> Answer<Files> {
        std::fs::create_dir_all(&self.0)?;
        let (folder, mut files) = (Dir::open_ambient_dir(&self.0, ambient_authority())?, Files::new());
        for (path, bytes) in contents {
            let lines = text_in(&bytes).map(|text| text.lines().count());
            let blob = Blob { hash: content_hash(&bytes), size: bytes.len(), lines };
            if !folder.exists(&blob.hash) {
                write_whole(&folder, &blob.hash, &bytes)?;
            }
            files.insert(path, blob);
        }
        Ok(files)
    }

    pub(crate) async fn load(&self, files: &Files) -> Answer<Contents> {
        let (folder, files) = (self.0.clone(), files.clone());
        let read = move |(path, blob): (String, Blob)| Ok((path, std::fs::read(folder.join(blob.hash))?));
        spawn_blocking(|| files.into_iter().map(read).collect()).await?
    }

    pub(crate) async fn read(&self, hash: &str) -> Answer<Vec<u8>> {
        Ok(tokio::fs::read(self.0.join(hash)).await?)
    }

    pub(crate) async fn destroy(self) -> Answer<()> {
        Ok(spawn_blocking(move || remove_folder(&self.0)).await??)
    }
}

pub(crate) fn text_in(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

pub(crate) fn ensure_fit(files: usize, bytes: usize) -> Answer<()> {
    Code::TooLarge.unless(
        files <= MAX_PROJECT_FILES && bytes <= MAX_PROJECT_BYTES,
        format!(
            "a project or its build holds up to {MAX_PROJECT_FILES} files and {} MiB",
            MAX_PROJECT_BYTES >> 20
        ),
    )
}

/// One that means the same in a folder, a URL and a zip, and is not a tool's own.
pub(crate) fn ensure_plain_path(path: &str) -> Answer<()> {
    let is_plain = |part: &str| {
        !["", ".", "..", "node_modules", ".git", ".frontagent", OWN_FOLDER]
            .iter()
            .any(|name| part.eq_ignore_ascii_case(name))
            && !part.contains(|letter: char| letter.is_control() || letter == '\\')
    };
    let is_output = path.split('/').next() == Some("dist");
    let fits = path.split('/').all(is_plain) && !is_output && path.len() <= MAX_FILE_NAME_BYTES;
    Code::BadInput
        .unless(fits, format!("{path:?} can't be a file of a project. Give a path such as src/App.tsx"))
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_plain_path_has_one_spelling_and_stays_inside(path in r"(\.|\.\.|/|/|\\|src|é|dist|\.GIT|\n){0,6}") {
            if ensure_plain_path(&path).is_ok() {
                let parts: Vec<_> = Path::new(&path).components().collect();
                prop_assert!(parts.iter().all(|part| matches!(part, Component::Normal(name) if *name != ".GIT")));
                prop_assert_eq!(PathBuf::from_iter(parts).into_os_string(), path.as_str());
                prop_assert!(!path.contains(['\\', '\n']) && !path.starts_with("dist/"));
            }
        }
    }
}
