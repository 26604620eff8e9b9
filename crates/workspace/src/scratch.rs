//! A copy of a tree outside the project, in which it can be built and served. It is kept, and brought up to date.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use frontagent_mcp_kit::file::{content_hash, is_lockfile};
use frontagent_mcp_kit::platform::{link_to, set_mode};

use crate::git::lend_history;
use crate::limits::MAX_HASHED_FILE_BYTES;
use crate::tree::{Entry, Tree, is_cache, stamp_of};
use crate::{SiblingBuild, WorkspaceError};

/// By path, the hash of what was written there and the stamp that the file then had.
type Written = BTreeMap<String, (String, String)>;

pub struct ScratchCopy {
    /// It holds the copy, and the records of what is in it.
    folder: PathBuf,
    pub top: PathBuf,
    /// The project's own folder in the copy.
    pub root: PathBuf,
}

impl ScratchCopy {
    /// Makes `folder` hold the files of `tree`. Tools' caches from an earlier use stay.
    pub fn of(tree: &Tree, folder: PathBuf) -> Result<Self, WorkspaceError> {
        let top = folder.join("copy").join(tree.top.file_name().unwrap_or("app".as_ref()));
        let root = top.join(tree.prefix.trim_end_matches('/')).components().collect();
        let copy = Self { folder, top, root };
        copy.mirror(tree)
            .map_err(WorkspaceError::io(format!("copy the project to {}", copy.top.display())))?;
        Ok(copy)
    }

    fn mirror(&self, tree: &Tree) -> io::Result<()> {
        let record = self.folder.join("files.json");
        let earlier: Option<Written> =
            fs::read(&record).ok().and_then(|json| serde_json::from_slice(&json).ok());
        // With no record, the last copying was cut short, and nothing there can be trusted.
        remove(if earlier.is_some() { &record } else { &self.folder })?;
        let earlier = earlier.unwrap_or_default();
        for gone in earlier.keys().filter(|path| !tree.files.contains_key(*path)) {
            let path = self.top.join(gone);
            remove(&path)?;
            // A framework may take an empty folder for a route.
            path.ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.top && fs::remove_dir(folder).is_ok())
                .count();
        }

        fs::create_dir_all(&self.root)?;
        let mut written = Written::new();
        for (path, entry) in &tree.files {
            let target = self.top.join(path);
            let stamp = || target.symlink_metadata().map(|metadata| stamp_of(&metadata)).unwrap_or_default();
            let is_current =
                earlier.get(path).is_some_and(|(hash, then)| *hash == entry.hash && *then == stamp());
            let hash = if is_current { Ok(entry.hash.clone()) } else { write(entry, &target) };
            match hash {
                Ok(hash) => drop(written.insert(path.clone(), (hash, stamp()))),
                // The user has deleted it meanwhile.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        lend_history(&tree.top, &self.top)?;
        fs::write(record, serde_json::to_vec(&written)?)
    }

    /// Gives the copy the project's installed packages, as hard links. Bundlers refuse a symbolic link out of their root.
    pub fn share_packages(&self, tree: &Tree) -> Result<(), WorkspaceError> {
        let stamp = format!("shared {}", tree.packages_stamp());
        if self.has_packages(&stamp) {
            return Ok(());
        }
        let share = || {
            self.remove_packages(tree)?;
            for folder in tree.package_folders.iter().filter(|folder| tree.top.join(folder).is_dir()) {
                link_all(&tree.top.join(folder), &self.top.join(folder), true)?;
            }
            // Node also looks in the folders above a project.
            let above = tree
                .top
                .ancestors()
                .skip(1)
                .map(|folder| folder.join("node_modules"))
                .find(|path| path.is_dir());
            if let Some(above) = above {
                link_to(&above, &self.top.with_file_name("node_modules"))?;
            }
            self.note_packages(&stamp)
        };
        share().map_err(WorkspaceError::io("give the project's packages to its copy"))
    }

    /// Removes what a package's build made, and the records by which it would take that for up to date.
    pub fn clear_output(&self, build: &SiblingBuild) -> Result<(), WorkspaceError> {
        let package = self.top.join(&build.folder);
        let mut paths: Vec<_> = build.outputs.iter().map(|name| package.join(name)).collect();
        paths.extend(["node_modules/.cache", "node_modules/.tmp"].map(|cache| package.join(cache)));
        let files = package.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.extend(files.filter(|path| path.extension().is_some_and(|ending| ending == "tsbuildinfo")));
        let cleared = paths.iter().try_for_each(|path| remove(path));
        cleared.map_err(WorkspaceError::io(format!("clear the copy of {}", build.folder)))
    }

    /// Whether the copy has its own install, for this tree's lockfile. If not, it is cleared for one.
    pub fn has_install_for(&self, tree: &Tree) -> Result<bool, WorkspaceError> {
        if self.has_packages(&install_stamp(tree)) {
            return Ok(true);
        }
        self.remove_packages(tree).map(|()| false).map_err(WorkspaceError::io("clear the copy's packages"))
    }

    pub fn note_install_for(&self, tree: &Tree) -> Result<(), WorkspaceError> {
        self.note_packages(&install_stamp(tree)).map_err(WorkspaceError::io("record the copy's packages"))
    }

    fn has_packages(&self, stamp: &str) -> bool {
        fs::read_to_string(self.folder.join("packages")).is_ok_and(|noted| noted == stamp)
    }

    fn note_packages(&self, stamp: &str) -> io::Result<()> {
        fs::write(self.folder.join("packages"), stamp)
    }

    fn remove_packages(&self, tree: &Tree) -> io::Result<()> {
        remove(&self.folder.join("packages"))?;
        remove(&self.top.with_file_name("node_modules"))?;
        tree.package_folders.iter().try_for_each(|folder| remove(&self.top.join(folder)))
    }
}

fn install_stamp(tree: &Tree) -> String {
    let manifests = tree.files.iter().filter(|(path, _)| is_lockfile(path) || path.ends_with("package.json"));
    manifests.map(|(_, entry)| entry.hash.as_str()).collect()
}

/// Returns the hash of what it wrote, as the source may have changed since it was listed.
fn write(entry: &Entry, target: &Path) -> io::Result<String> {
    remove(target)?;
    fs::create_dir_all(target.parent().unwrap_or(target))?;
    let metadata = entry.source.symlink_metadata()?;
    if metadata.is_symlink() {
        link_file(&entry.source, target)?;
        return Ok(entry.hash.clone());
    }
    // A hard link would be quicker, but a script that rewrote the file in the copy would rewrite the user's too.
    fs::copy(&entry.source, target)?;
    // macOS gives a copy its source's time, and a compiler would then take an older text for one that it has seen.
    fs::File::open(target)?.set_modified(SystemTime::now())?;
    if let Some(mode) = entry.mode {
        set_mode(target, mode)?;
    }
    if metadata.len() > MAX_HASHED_FILE_BYTES {
        return Ok(entry.hash.clone());
    }
    Ok(content_hash(&fs::read(target)?))
}

fn link_all(source: &Path, target: &Path, is_top: bool) -> io::Result<()> {
    fs::create_dir_all(target)?;
    for entry in source.read_dir()? {
        let entry = entry?;
        let name = entry.file_name();
        if is_top && is_cache(&name.to_string_lossy()) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            link_all(&entry.path(), &target.join(name), false)?;
        } else if is_top && entry.file_type()?.is_file() {
            // A package manager rewrites its own records there, which must not reach the project's.
            fs::copy(entry.path(), target.join(name))?;
        } else {
            link_file(&entry.path(), &target.join(name))?;
        }
    }
    Ok(())
}

/// A symbolic link is made again as it is. A file on another disk has to be copied.
fn link_file(source: &Path, target: &Path) -> io::Result<()> {
    match source.read_link() {
        Ok(destination) => link_to(&destination, target),
        Err(_) => fs::hard_link(source, target).or_else(|_| fs::copy(source, target).map(drop)),
    }
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_copy_has_the_env_files_packages_and_history_and_no_output_or_cache() {
        let project = Project::with(&[("a.ts", "1")]);
        project.commit();
        project.write(".gitignore", ".env\ndist\nnode_modules\n");
        for path in [".env", "dist/a.js", "node_modules/tiny/index.js", "node_modules/.vite/deps.js"] {
            project.write(path, "x");
        }
        let tree = Tree::read(project.root());
        let copy = ScratchCopy::of(&tree, project.path("../scratch")).unwrap();
        copy.share_packages(&tree).unwrap();
        let present = [".env", "node_modules/tiny/index.js", "dist", "node_modules/.vite"]
            .map(|path| copy.root.join(path).exists());
        assert_eq!(present, [true, true, false, false]);
        assert_eq!(
            project.git(&format!("-C {} log --format=%H", copy.root.display())),
            project.git("rev-parse HEAD")
        );
    }

    #[test]
    fn a_write_to_a_large_file_of_the_copy_does_not_reach_the_project() {
        let large = "a".repeat(MAX_HASHED_FILE_BYTES as usize + 1);
        let project = Project::with(&[("dev.db", &large)]);
        let copy = ScratchCopy::of(&Tree::read(project.root()), project.path("../scratch")).unwrap();
        fs::write(copy.root.join("dev.db"), "migrated").unwrap();
        assert!(project.read("dev.db") == large);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..ProptestConfig::default() })]

        #[test]
        fn a_copy_follows_each_tree_whatever_a_tool_wrote_in_it(
            versions in vec(btree_map("(a|b/a|b/c|c/d/a)", "[xy]", 0..4), 1..4)
        ) {
            let project = Project::with(&[]);
            for files in versions {
                remove(project.root()).unwrap();
                fs::create_dir(project.root()).unwrap();
                for (path, text) in &files {
                    project.write(path, text);
                }
                let tree = Tree::read(project.root());
                let copy = ScratchCopy::of(&tree, project.root().with_file_name("scratch")).unwrap();
                prop_assert_eq!(Tree::read(&copy.root).id(), tree.id());
                if let Some(path) = files.keys().next() {
                    fs::write(copy.root.join(path), "regenerated").unwrap();
                }
            }
        }
    }
}
