//! Confinement. A [`Place`] is inside a root, and is opened through that root's handle, so that a link
//! swapped in after the check still can't lead out.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cap_std::fs::{Dir, File, Permissions};
use cap_tempfile::TempFile;
use frontagent_mcp_kit::monorepo::name_of;
use frontagent_mcp_kit::platform;
use frontagent_mcp_kit::root::{expand_home, open_project_root};

use crate::limits::MAX_FILE_BYTES;
use crate::snapshots::{FOLDER, Growth};

pub(crate) struct Root {
    pub(crate) path: PathBuf,
    pub(crate) dir: Dir,
    pub(crate) growth: Growth,
    /// The first root, at which relative paths start.
    start: PathBuf,
    /// The earlier roots that lie inside this one. What they hold is theirs to watch.
    pub(crate) inner: Vec<PathBuf>,
}

pub(crate) struct Roots(Vec<Root>);

impl Roots {
    pub(crate) fn open(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut roots = Vec::<Root>::new();
        for given in paths {
            let path = open_project_root(given)?;
            let dir = Dir::open_ambient_dir(&path, cap_std::ambient_authority())
                .with_context(|| format!("can't open the root {}", given.display()))?;
            if !roots.iter().any(|root| path.starts_with(&root.path)) {
                let start = roots.first().map_or(&path, |first| &first.path).clone();
                let earlier = roots.iter().map(|root| &root.path);
                let inner = earlier.filter(|other| other.starts_with(&path)).cloned().collect();
                roots.push(Root { path, dir, growth: Growth::default(), start, inner });
            }
        }
        Ok(Self(roots))
    }

    pub(crate) fn all(&self) -> &[Root] {
        &self.0
    }

    /// Follows every link in `given`, which need not exist yet.
    pub(crate) fn locate(&self, given: &str) -> anyhow::Result<Place<'_>> {
        let joined = self.joined(given)?;
        let existing = joined.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(&joined);
        let rest = joined.strip_prefix(existing)?;
        let real = existing.canonicalize().with_context(|| format!("{given} leads through a broken link"))?;
        ensure!(
            rest.components().all(|part| matches!(part, Component::Normal(_))),
            "{given} has `..` after a folder that doesn't exist. Give the path without it"
        );
        let real: PathBuf = real.components().chain(rest.components()).collect();
        self.holding(&real).with_context(|| {
            let roots: Vec<_> = self.0.iter().map(|root| root.path.display().to_string()).collect();
            format!("{given} is outside the allowed folders: {}", roots.join(", "))
        })
    }

    /// Returns the place of a path that has no link in it.
    pub(crate) fn holding(&self, real: &Path) -> Option<Place<'_>> {
        self.0.iter().find_map(|root| Some(root.place(real.strip_prefix(&root.path).ok()?)))
    }

    /// Like [`Self::locate`], but a last link stands for itself.
    pub(crate) fn locate_entry(&self, given: &str) -> anyhow::Result<Place<'_>> {
        let (target, joined) = (self.locate(given)?, self.joined(given)?);
        match (joined.parent(), joined.file_name()) {
            (Some(parent), Some(name)) if joined.is_symlink() => {
                let parent = self.locate(&parent.to_string_lossy())?;
                Ok(parent.root.place(parent.relative.join(name)))
            }
            _ => Ok(target),
        }
    }

    /// `~` and `\` mean what people mean by them, unless a file really has that name.
    fn joined(&self, given: &str) -> anyhow::Result<PathBuf> {
        ensure!(!given.contains('\0'), "A path can't hold a NUL character");
        let literal = self.0[0].path.join(given);
        let meant = || self.0[0].path.join(expand_home(Path::new(&given.replace('\\', "/"))));
        Ok(if literal.symlink_metadata().is_ok() { literal } else { meant() }.components().collect())
    }
}

impl Root {
    pub(crate) fn place(&self, relative: impl Into<PathBuf>) -> Place<'_> {
        Place { root: self, relative: relative.into() }
    }
}

#[derive(Clone)]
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
        let Root { path: own, start, .. } = self.root;
        let path = if own == start {
            self.relative.clone()
        } else {
            // A root that holds the first, as a monorepo holds its app, is reached by `..`.
            name_of(&self.absolute(), start, own).map_or_else(|| self.absolute(), PathBuf::from)
        };
        if path.as_os_str().is_empty() { ".".to_owned() } else { path.to_string_lossy().into_owned() }
    }

    /// The file and its size, or `None` if nothing is there.
    fn open(&self) -> anyhow::Result<Option<(File, u64)>> {
        let name = self.name();
        let metadata = match self.root.dir.metadata(Path::new(".").join(&self.relative)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.with_context(|| format!("can't read {name}"))?,
        };
        if metadata.is_dir() {
            bail!("{name} is a folder. Use list_directory");
        }
        ensure!(metadata.is_file(), "{name} is not a regular file");
        let file = self.root.dir.open(&self.relative).with_context(|| format!("can't read {name}"))?;
        let size = file.metadata()?.len();
        Ok(Some((file, size)))
    }

    pub(crate) fn open_existing(&self) -> anyhow::Result<(File, u64)> {
        self.open()?.with_context(|| self.absence())
    }

    pub(crate) fn read(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let Some((mut file, size)) = self.open()? else { return Ok(None) };
        ensure!(
            size <= MAX_FILE_BYTES,
            "{} has {size} bytes, over the limit of {MAX_FILE_BYTES}",
            self.name()
        );
        let mut bytes = Vec::with_capacity(size as usize);
        file.read_to_end(&mut bytes).with_context(|| format!("can't read {}", self.name()))?;
        Ok(Some(bytes))
    }

    pub(crate) fn read_existing(&self) -> anyhow::Result<Vec<u8>> {
        self.read()?.with_context(|| self.absence())
    }

    /// Says that nothing is here, and names a neighbour that differs only in case or extension.
    pub(crate) fn absence(&self) -> String {
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let neighbours = self.root.dir.read_dir(self.parent()).into_iter().flatten().flatten();
        let alike = neighbours.map(|entry| self.relative.with_file_name(entry.file_name()));
        match alike.filter(|other| other.to_str().is_some() && stem(other) == stem(&self.relative)).min() {
            Some(other) => {
                format!("{} doesn't exist. Did you mean {}?", self.name(), self.root.place(other).name())
            }
            None => format!("{} doesn't exist. Find files with search_code", self.name()),
        }
    }

    /// A file in `.git` can make git run a command, and rollback trusts the snapshots.
    pub(crate) fn ensure_writable(&self) -> anyhow::Result<()> {
        let (name, path) = (self.name(), PathBuf::from(self.relative.to_string_lossy().to_lowercase()));
        ensure!(!path.iter().any(|part| part == ".git"), "{name} is git's own. Change it with git");
        ensure!(path.iter().next().is_some(), "{name} is the root itself");
        ensure!(
            self.root.inner.iter().all(|inner| !inner.starts_with(self.absolute())),
            "{name} holds a root"
        );
        ensure!(
            !path.starts_with(FOLDER) && !Path::new(FOLDER).starts_with(&path),
            "{name} holds snapshots, which only rollback may use"
        );
        Ok(())
    }

    /// A snapshot's copy of a file has no name that would show that it holds secrets.
    pub(crate) fn is_in_snapshots(&self) -> bool {
        format!("/{}/", self.absolute().to_string_lossy().to_lowercase()).contains(&format!("/{FOLDER}/"))
    }

    fn parent(&self) -> PathBuf {
        Path::new(".").join(self.relative.parent().unwrap_or(Path::new("")))
    }

    pub(crate) fn make_parent(&self) -> io::Result<Dir> {
        let open = || self.root.dir.open_dir(self.parent());
        open().or_else(|_| self.root.dir.create_dir_all(self.parent()).and_then(|()| open()))
    }

    /// The folders that writing here would create, deepest first.
    pub(crate) fn missing_folders(&self) -> Vec<PathBuf> {
        let missing = |folder: &&Path| !folder.as_os_str().is_empty() && !self.root.dir.exists(folder);
        self.relative.ancestors().skip(1).take_while(missing).map(Path::to_owned).collect()
    }

    /// Leaves the old file or the new one, whole, whenever the process dies.
    /// With no `permissions`, an old file keeps its own.
    pub(crate) fn replace(
        &self,
        mut content: impl Read,
        permissions: Option<Permissions>,
    ) -> anyhow::Result<()> {
        let write = || {
            let folder = self.make_parent()?;
            let mut file = TempFile::new(&folder)?;
            let old = self.root.dir.metadata(&self.relative).ok();
            old.iter().for_each(|old| platform::copy_owner(old, file.as_file()));
            if let Some(permissions) = permissions.or(old.map(|old| old.permissions())) {
                file.as_file().set_permissions(permissions)?;
            }
            io::copy(&mut content, &mut file)?;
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
                place.replace(&b"x"[..], None).unwrap();
                prop_assert!(place.absolute().canonicalize().unwrap().starts_with(root.canonicalize().unwrap()));
            }
            prop_assert_eq!(std::fs::read_dir(&twin).unwrap().count(), 0);
            prop_assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 2);
        }
    }
}
