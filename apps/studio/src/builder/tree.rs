//! A scratch copy of a project, which its own code may have changed in any way.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Context;
use cap_std::ambient_authority;
use cap_std::fs::Dir;
use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::locked;
use tempfile::TempDir;
use tokio::task::spawn_blocking;

use super::Builder;
use super::files::{byte_limit, ensure_fit, ensure_plain_path};
use crate::blobs::Contents;
use crate::confined::{gone, open_regular, remove_folder, write_whole};
use crate::error::{Answer, Reason};

const PREFIX: &str = "frontagent-apps-";

/// This process's trees. They are in the temporary folder, as a socket's path must be short.
pub(super) struct Scratch {
    folder: TempDir,
    _alive: File,
}

impl Scratch {
    /// Removes those that killed processes have left.
    pub(super) fn open() -> anyhow::Result<Self> {
        let temporary = std::env::temp_dir().canonicalize().context("there is no temporary folder")?;
        for entry in temporary
            .read_dir()?
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
        {
            if File::open(entry.path().join("alive")).is_ok_and(|lock| lock.try_lock().is_ok()) {
                drop(remove_folder(&entry.path()));
            }
        }
        let mut private = tempfile::Builder::new();
        private.prefix(PREFIX).permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = private.tempdir_in(temporary)?;
        // Locked before it has its name, or another process could take this one for dead.
        let alive = tempfile::NamedTempFile::new_in(&folder)?;
        alive.as_file().lock()?;
        Ok(Self { _alive: alive.persist(folder.path().join("alive"))?, folder })
    }

    pub(super) fn remove(&self) {
        drop(remove_folder(self.folder.path()));
    }
}

pub(super) struct Tree {
    pub(super) root: PathBuf,
    /// Beside the root, where the sandbox can't see.
    pub(super) private: PathBuf,
    folder: Dir,
    laid: Mutex<Laid>,
    byte_limit: usize,
}

#[derive(Default)]
struct Laid {
    /// By path.
    hashes: std::collections::BTreeMap<String, String>,
    packages: PathBuf,
    /// Their set is not removed while this is open.
    in_use: Option<File>,
}

impl Builder {
    pub(super) async fn tree_with(&self, contents: Contents) -> Answer<Arc<Tree>> {
        let private = tempfile::Builder::new().prefix("").tempdir_in(&self.scratch.folder)?.keep();
        let root = private.join("app");
        std::fs::create_dir(&root)?;
        let folder = Dir::open_ambient_dir(&root, ambient_authority())?;
        let tree = Arc::new(Tree {
            root,
            private,
            folder,
            laid: Mutex::default(),
            byte_limit: byte_limit(&contents),
        });
        tree.lay(contents).await?;
        Ok(tree)
    }
}

impl Tree {
    /// Touches only what differs from the last time, so that a dev server reloads only that.
    pub(super) async fn lay(self: &Arc<Self>, contents: Contents) -> Answer<()> {
        self.with(move |tree| {
            let hashes = &mut locked(&tree.laid).hashes;
            let removed: Vec<_> = hashes.extract_if(.., |path, _| !contents.contains_key(path)).collect();
            for (path, _) in removed {
                gone(tree.folder.remove_file(&path))?;
                // An empty folder could stand in the way of a file.
                Path::new(&path).ancestors().skip(1).for_each(|folder| drop(tree.folder.remove_dir(folder)));
            }
            // New files first, as the changed ones may import them.
            let (old, new): (Vec<_>, Vec<_>) =
                contents.into_iter().partition(|(path, _)| hashes.contains_key(path));
            for (path, bytes) in new.into_iter().chain(old) {
                let hash = content_hash(&bytes);
                if hashes.get(&path) != Some(&hash) {
                    write_whole(&tree.folder, &path, &bytes)?;
                    hashes.insert(path, hash);
                }
            }
            Ok(())
        })
        .await
    }

    /// Makes its files those of `other`, whatever has happened to either.
    pub(super) async fn follow(self: &Arc<Self>, other: &Arc<Self>) -> Answer<()> {
        let own = self.capture(".").await?;
        locked(&self.laid).hashes =
            own.into_iter().map(|(path, bytes)| (path, content_hash(&bytes))).collect();
        self.lay(other.capture(".").await?).await
    }

    /// The regular files under `top`, by their paths from there.
    pub(super) async fn capture(self: &Arc<Self>, top: &'static str) -> Answer<Contents> {
        self.with(move |tree| {
            let top = tree.folder.open_dir(top).map_err(|_| Reason::NoPageBuilt)?;
            let (mut contents, mut folders, mut entries, mut bytes) =
                (Contents::new(), vec![String::new()], 0, 0);
            while let Some(folder) = folders.pop() {
                for entry in top.read_dir(format!("./{folder}"))? {
                    let entry = entry?;
                    let path = entry.file_name().into_string().map(|name| format!("{folder}{name}"));
                    let Some(path) = path.ok().filter(|path| ensure_plain_path(path).is_ok()) else {
                        continue;
                    };
                    if entry.file_type()?.is_dir() {
                        folders.push(format!("{path}/"));
                    } else if entry.file_type()?.is_file() {
                        let content = read(&top, &path, tree.byte_limit)?;
                        bytes += content.len();
                        contents.insert(path, content);
                    }
                    entries += 1;
                    // Folders count too, or there could be no end to them.
                    ensure_fit(contents.len().max(entries / 2), bytes, tree.byte_limit)?;
                }
            }
            Ok(contents)
        })
        .await
    }

    pub(super) async fn read(self: &Arc<Self>, path: &'static str) -> Option<Vec<u8>> {
        self.with(move |tree| Ok(read(&tree.folder, path, tree.byte_limit)?)).await.ok()
    }

    pub(super) async fn write(self: &Arc<Self>, path: String, bytes: Vec<u8>) -> Answer<()> {
        self.with(move |tree| match write_whole(&tree.folder, &path, &bytes) {
            Ok(()) => Ok(()),
            Err(error) => Err(Reason::Unwritable { path, why: error.to_string() }.into()),
        })
        .await
    }

    /// One link for each package, in a folder of its own, where Vite keeps its caches too.
    pub(super) async fn link(self: &Arc<Self>, packages: &Path) -> Answer<()> {
        let packages = packages.to_owned();
        self.with(move |tree| {
            let mut laid = locked(&tree.laid);
            if laid.packages == packages && tree.folder.is_dir("node_modules") {
                return Ok(());
            }
            gone(tree.folder.remove_dir_all("node_modules"))?;
            tree.folder.create_dir("node_modules")?;
            let links = tree.folder.open_dir("node_modules")?;
            for entry in packages.read_dir().into_iter().flatten().flatten() {
                if entry.file_name() == ".bin" || !entry.file_name().to_string_lossy().starts_with('.') {
                    links.symlink_contents(entry.path(), entry.file_name())?;
                }
            }
            laid.in_use = File::open(&packages).ok().filter(|set| set.try_lock_shared().is_ok());
            laid.packages = packages;
            Ok(())
        })
        .await
    }

    /// Gives the socket at `path` a second name that the project's code can't point elsewhere, and returns that.
    pub(super) fn take_socket(&self, path: &str) -> anyhow::Result<PathBuf> {
        let (name, taken) = ("socket", self.private.join("socket"));
        gone(std::fs::remove_file(&taken))?;
        self.folder.hard_link(path, &Dir::open_ambient_dir(&self.private, ambient_authority())?, name)?;
        self.folder.remove_file(path)?;
        anyhow::ensure!(
            std::os::unix::fs::FileTypeExt::is_socket(&taken.symlink_metadata()?.file_type()),
            "it is no socket"
        );
        Ok(taken)
    }

    async fn with<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let tree = self.clone();
        spawn_blocking(move || work(&tree)).await?
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let folder = self.private.clone();
        std::thread::spawn(move || remove_folder(&folder));
    }
}

/// A file past the limit is read only far enough to show that.
fn read(folder: &Dir, path: &str, byte_limit: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_regular(folder, path)?.0.take(byte_limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
