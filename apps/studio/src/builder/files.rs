//! Which files a project may have.

use std::collections::BTreeMap;

use frontagent_game::PACK_FOLDER;

use crate::error::{Answer, Reason, ensure};
use crate::limits::{MAX_FILE_NAME_BYTES, MAX_GAME_BYTES, MAX_PROJECT_BYTES, MAX_PROJECT_FILES};

/// Where the dev server's own scripts are put.
pub(super) const OWN_FOLDER: &str = ".studio";

pub(super) fn is_game<T>(files: &BTreeMap<String, T>) -> bool {
    files.contains_key(&format!("{PACK_FOLDER}/pack.json"))
}

/// Returns how many bytes a project with these files may have.
pub(super) fn byte_limit<T>(files: &BTreeMap<String, T>) -> usize {
    if is_game(files) { MAX_GAME_BYTES } else { MAX_PROJECT_BYTES }
}

pub(super) fn ensure_fit(files: usize, bytes: usize, byte_limit: usize) -> Answer<()> {
    let too_large = Reason::ProjectTooLarge { files: MAX_PROJECT_FILES, mebibytes: byte_limit >> 20 };
    ensure(files <= MAX_PROJECT_FILES && bytes <= byte_limit, too_large)
}

/// One that means the same in a folder, a URL and a zip, and is not a tool's own.
pub(super) fn ensure_plain_path(path: &str) -> Answer<()> {
    let is_plain = |part: &str| {
        !["", ".", "..", "node_modules", ".git", ".frontagent", OWN_FOLDER]
            .iter()
            .any(|name| part.eq_ignore_ascii_case(name))
            && !part.contains(|letter: char| letter.is_control() || letter == '\\')
    };
    let is_output = path.split('/').next() == Some("dist");
    let fits = path.split('/').all(is_plain) && !is_output && path.len() <= MAX_FILE_NAME_BYTES;
    ensure(fits, Reason::BadPath { path: path.to_owned() })
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path, PathBuf};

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
