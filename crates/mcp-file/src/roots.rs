//! Confinement. A [`Place`] is inside a root, and is opened through that root's handle, so that a link
//! swapped in after the check still can't lead out.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cap_std::fs::{Dir, Permissions};
use cap_tempfile::TempFile;

use crate::limits::MAX_FILE_BYTES;

pub(crate) struct Root {
    pub(crate) path: PathBuf,
    pub(crate) dir: Dir,
    first: bool,
}

pub(crate) struct Roots(Vec<Root>);

impl Roots {
    pub(crate) fn open(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let open = |(index, given): (usize, &PathBuf)| {
            let opened = given.canonicalize().and_then(|path| {
                let dir = Dir::open_ambient_dir(&path, cap_std::ambient_authority())?;
                Ok(Root { path, dir, first: index == 0 })
            });
            opened.with_context(|| format!("can't open the root {}", given.display()))
        };
        paths.iter().enumerate().map(open).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn all(&self) -> &[Root] {
        &self.0
    }

    /// Follows every link in `given`, which need not exist yet.
    pub(crate) fn locate(&self, given: &str) -> anyhow::Result<Place<'_>> {
        let joined = self.0[0].path.join(given);
        let existing = joined.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(&joined);
        let rest = joined.strip_prefix(existing)?;
        let real = existing.canonicalize().with_context(|| format!("{given} leads through a broken link"))?;
        ensure!(
            rest.components().all(|part| matches!(part, Component::Normal(_))),
            "{given} has `..` after a folder that doesn't exist. Give the path without it"
        );
        let real: PathBuf = real.components().chain(rest.components()).collect();
        let inside = self.0.iter().find_map(|root| Some(root.place(real.strip_prefix(&root.path).ok()?)));
        inside.with_context(|| {
            let roots: Vec<_> = self.0.iter().map(|root| root.path.display().to_string()).collect();
            format!("{given} is outside the allowed folders: {}", roots.join(", "))
        })
    }
}

impl Root {
    pub(crate) fn place(&self, relative: impl Into<PathBuf>) -> Place<'_> {
        Place { root: self, relative: relative.into() }
    }
}

pub(crate) struct Place<'a> {
    pub(crate) root: &'a Root,
    pub(crate) relative: PathBuf,
}

impl Place<'_> {
    pub(crate) fn absolute(&self) -> PathBuf {
        self.root.path.join(&self.relative)
    }

    /// The name by which a client can ask for this place again.
    pub(crate) fn name(&self) -> String {
        let path = if self.root.first { self.relative.clone() } else { self.absolute() };
        if path.as_os_str().is_empty() { ".".to_owned() } else { path.to_string_lossy().into_owned() }
    }

    /// The file's bytes, or `None` if nothing is there.
    pub(crate) fn read(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let name = self.name();
        let metadata = match self.root.dir.metadata(Path::new(".").join(&self.relative)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.with_context(|| format!("can't read {name}"))?,
        };
        if metadata.is_dir() {
            bail!("{name} is a folder. Use list_directory");
        }
        ensure!(metadata.is_file(), "{name} is not a regular file");
        ensure!(
            metadata.len() <= MAX_FILE_BYTES,
            "{name} has {} bytes, over the limit of {MAX_FILE_BYTES}. Use search_code to look inside it",
            metadata.len()
        );
        self.root.dir.read(&self.relative).map(Some).with_context(|| format!("can't read {name}"))
    }

    pub(crate) fn read_existing(&self) -> anyhow::Result<Vec<u8>> {
        self.read()?.with_context(|| format!("{} doesn't exist. Find files with search_code", self.name()))
    }

    /// The folders that writing here would create, deepest first.
    pub(crate) fn missing_folders(&self) -> Vec<PathBuf> {
        let missing = |folder: &&Path| !folder.as_os_str().is_empty() && !self.root.dir.exists(folder);
        self.relative.ancestors().skip(1).take_while(missing).map(Path::to_owned).collect()
    }

    /// Leaves the old file or the new one, whole, whenever the process dies.
    pub(crate) fn replace(&self, bytes: &[u8], permissions: Option<Permissions>) -> anyhow::Result<()> {
        let write = || {
            let folder = Path::new(".").join(self.relative.parent().unwrap_or(Path::new("")));
            self.root.dir.create_dir_all(&folder)?;
            let folder = self.root.dir.open_dir(folder)?;
            let mut file = TempFile::new(&folder)?;
            if let Some(permissions) = permissions {
                file.as_file().set_permissions(permissions)?;
            }
            file.write_all(bytes)?;
            file.replace(self.relative.file_name().unwrap_or_default())
        };
        write().with_context(|| format!("can't write {}", self.name()))
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_path_writes_outside_the_root(
            parts in prop::collection::vec(prop::sample::select(
                vec!["..", ".", "", "src", "new", "out", "dangling", "up", "root", "root-twin"]), 0..6),
        ) {
            let scratch = tempfile::tempdir().unwrap();
            let (root, twin) = (scratch.path().join("root"), scratch.path().join("root-twin"));
            std::fs::create_dir_all(root.join("src")).unwrap();
            std::fs::create_dir(&twin).unwrap();
            symlink(&twin, root.join("out")).unwrap();
            symlink(twin.join("absent"), root.join("dangling")).unwrap();
            symlink("../..", root.join("src/up")).unwrap();

            let roots = Roots::open(std::slice::from_ref(&root)).unwrap();
            if let Ok(place) = roots.locate(&format!("./{}/file", parts.join("/"))) {
                place.replace(b"x", None).unwrap();
                prop_assert!(place.absolute().canonicalize().unwrap().starts_with(root.canonicalize().unwrap()));
            }
            prop_assert_eq!(std::fs::read_dir(&twin).unwrap().count(), 0);
            prop_assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 2);
        }
    }
}
