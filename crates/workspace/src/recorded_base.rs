//! A project as it was at some moment, with or without git, for a base that is no commit.
//!
//! Every file is known by its hash. Only those that git could not give back are copied.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::platform::link_to;
use serde::{Deserialize, Serialize};

use crate::git::{base_commit, check_out, difference, watched_files};
use crate::tree::{Entry, Tree};
use crate::{Original, Originals, WorkspaceError};

#[derive(Serialize, Deserialize)]
pub struct RecordedBase {
    /// It holds each file of which there is no copy.
    commit: Option<String>,
    /// The files that count, by their paths from the top.
    files: BTreeMap<String, RecordedFile>,
}

#[derive(Serialize, Deserialize)]
struct RecordedFile {
    hash: String,
    /// The name of its copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    copy: Option<String>,
}

impl RecordedBase {
    /// `folder` gets the copies, and loses those of an earlier record that this one has no use for.
    pub fn of(tree: &Tree, folder: &Path) -> Result<Self, WorkspaceError> {
        let commit = base_commit(&tree.top, None)?;
        let in_git = match &commit {
            Some(commit) => unchanged_files(&tree.top, commit).map_err(WorkspaceError::Failed)?,
            None => HashSet::new(),
        };
        let copies = copies_in(folder);
        std::fs::create_dir_all(&copies).map_err(WorkspaceError::io(format!("make {}", copies.display())))?;

        let mut files = BTreeMap::new();
        for (path, entry) in tree.files.iter().filter(|(_, entry)| entry.counts) {
            let mut copy = None;
            if !in_git.contains(path) {
                copy = Some(
                    keep_copy(path, entry, &copies).map_err(WorkspaceError::io(format!("copy {path}")))?,
                );
            }
            files.insert(path.clone(), RecordedFile { hash: entry.hash.clone(), copy });
        }

        let in_use: HashSet<_> = files.values().filter_map(|file| file.copy.as_deref()).collect();
        for old in copies.read_dir().into_iter().flatten().flatten() {
            if !in_use.contains(&*old.file_name().to_string_lossy()) {
                let _ = std::fs::remove_file(old.path());
            }
        }
        Ok(Self { commit, files })
    }

    /// Returns each file that `tree` holds otherwise, as it was. `folder` is the one that the record was made with.
    pub fn originals(&self, tree: &Tree, folder: &Path) -> Result<Originals, WorkspaceError> {
        let mut originals = Originals::new();
        for (path, entry) in &tree.files {
            if entry.counts && !self.files.contains_key(path) {
                originals.insert(tree.in_project(path), None);
            }
        }
        let mut from_git = Vec::new();
        for (path, then) in &self.files {
            if tree.files.get(path).is_some_and(|now| now.hash == then.hash) {
                continue;
            }
            let Some(name) = &then.copy else {
                from_git.push(path.clone());
                continue;
            };
            let copy = copies_in(folder).join(name);
            if copy.symlink_metadata().is_err() {
                return Err(WorkspaceError::Failed(format!("the earlier copy of {path} is gone")));
            }
            originals.insert(tree.in_project(path), Some(Original { copy, mode: None }));
        }

        let files = check_out(&tree.top, self.commit.as_deref(), &from_git, &folder.join("from-git"));
        let files = files
            .map_err(|why| WorkspaceError::Failed(format!("git can't give the earlier files: {why}")))?;
        for path in from_git {
            originals.insert(tree.in_project(&path), Some(Original { copy: files.join(&path), mode: None }));
        }
        Ok(originals)
    }
}

fn copies_in(folder: &Path) -> PathBuf {
    folder.join("copies")
}

fn unchanged_files(top: &Path, commit: &str) -> Result<HashSet<String>, String> {
    let mut files = HashSet::from_iter(watched_files(top)?);
    let difference = difference(top, commit)?;
    for path in difference.edited.iter().chain(&difference.added) {
        files.remove(path);
    }
    Ok(files)
}

/// Returns the copy's name. A file that hasn't changed since the last record is not copied again.
fn keep_copy(path: &str, entry: &Entry, copies: &Path) -> std::io::Result<String> {
    let name = content_hash(format!("{path}\0{}", entry.hash).as_bytes());
    let copy = copies.join(&name);
    if copy.symlink_metadata().is_ok() {
        return Ok(name);
    }
    if let Ok(target) = entry.source.read_link() {
        link_to(&target, &copy)?;
    } else {
        // A copy that a kill has cut short must not pass for a whole one.
        let partial = copy.with_extension("partial");
        std::fs::copy(&entry.source, &partial)?;
        std::fs::rename(partial, copy)?;
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use super::*;
    use crate::Change;

    const NAMES: [&str; 6] = ["a.ts", "b.ts", "src/c.ts", "src/d é.ts", "new/e.ts", ".env"];

    fn meddle(project: &Project, random: &mut fastrand::Rng, has_git: bool) {
        for _ in 0..random.usize(..5) {
            let name = NAMES[random.usize(..NAMES.len())];
            match random.u8(..6) {
                0 => drop(std::fs::remove_file(project.path(name))),
                1 if has_git => drop(project.git("add -A")),
                2 if has_git => drop(project.git("commit -q --allow-empty -am More")),
                _ => project.write(name, random.u8(..3).to_string()),
            }
        }
    }

    #[test]
    fn the_base_is_the_project_as_it_was_whatever_is_edited_staged_or_committed() {
        for seed in 0..24 {
            let mut random = fastrand::Rng::with_seed(seed);
            let has_git = seed % 4 > 0;
            let project = Project::with(&[("a.ts", "0"), ("b.ts", "0"), ("src/c.ts", "0")]);
            if has_git {
                project.commit();
                project.write(".git/info/exclude", ".env\n");
                project.git("update-index --assume-unchanged b.ts");
            }
            let root = project.root().canonicalize().unwrap();
            let folder = project.path("../record");
            for _ in 0..2 {
                meddle(&project, &mut random, has_git);
                let then = NAMES.map(|name| std::fs::read_to_string(project.path(name)).ok());
                let record = RecordedBase::of(&Tree::read(&root), &folder).unwrap();

                meddle(&project, &mut random, has_git);
                let tree = Tree::read(&root);
                let originals = record.originals(&tree, &folder).unwrap();
                let change = Change::new(tree, Some(&originals));
                for (name, then) in NAMES.into_iter().zip(then) {
                    assert_eq!(change.base.as_ref().unwrap().text(name), then, "{name}, seed {seed}");
                    let has_changed = change.tree.text(name) != then;
                    assert_eq!(change.files.contains(&name.to_owned()), has_changed, "{name}, seed {seed}");
                }
            }
        }
    }

    #[test]
    fn what_git_holds_is_not_copied() {
        let project = Project::with(&[("a.ts", "0"), ("b.ts", "0")]);
        project.commit();
        project.write("b.ts", "1");
        let folder = project.path("../record");
        RecordedBase::of(&Tree::read(&project.root().canonicalize().unwrap()), &folder).unwrap();
        assert_eq!(copies_in(&folder).read_dir().unwrap().count(), 1);
    }
}
