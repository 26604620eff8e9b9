//! The files that git already holds, which a checkpoint need not read or copy.
//!
//! A sandboxed command may have written the repository's config, so only commands that run no filter or hook are
//! used. `git status` is not one of them.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::stamp::{Stamp, since_1970};
use crate::walk::is_never_entered;

/// The part of a commit that lies in a root, by path.
pub(super) type Tree = FxHashMap<String, TreeEntry>;

pub(super) struct TreeEntry {
    pub(super) kind: Kind,
    pub(super) id: String,
    pub(super) size: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    File,
    Executable,
    Folder,
}

fn git(root: &Path) -> Command {
    let mut command = Command::new("git");
    command.args(["--no-replace-objects", "-c", "core.fsmonitor=false"]).current_dir(root);
    // A partial clone would otherwise fetch a missing object, by a program that its config names.
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    command.stdin(Stdio::null()).stderr(Stdio::null());
    command
}

fn output_of(root: &Path, arguments: &[&str]) -> Option<String> {
    let output = git(root).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The id of the root's tree in the last commit, or `None` if git has no such tree.
pub(super) fn head_tree(root: &Path) -> Option<String> {
    // On a Mac without the developer tools, starting `git` opens a dialog.
    if !root.ancestors().any(|folder| folder.join(".git").exists()) {
        return None;
    }
    let id = output_of(root, &["rev-parse", "--verify", "--quiet", "HEAD:./"])?;
    Some(id.trim().to_owned())
}

/// Links and submodules are left out, so a checkpoint records those itself.
pub(super) fn read_tree(root: &Path, id: &str) -> Option<Tree> {
    let listing =
        output_of(root, &["ls-tree", "-r", "-t", "-l", "-z", "--full-tree", "--end-of-options", id])?;
    Some(listing.split_terminator('\0').filter_map(tree_entry).collect())
}

/// Reads a line such as `100644 blob ID SIZE\tPATH`.
fn tree_entry(line: &str) -> Option<(String, TreeEntry)> {
    let (facts, path) = line.split_once('\t')?;
    if path.split('/').any(|name| name == ".." || is_never_entered(name.as_ref())) {
        return None;
    }
    let mut words = facts.split_ascii_whitespace();
    let kind = match words.next()? {
        "100644" => Kind::File,
        "100755" => Kind::Executable,
        "040000" => Kind::Folder,
        _ => return None,
    };
    let id = words.nth(1)?.to_owned();
    let size = match kind {
        Kind::Folder => 0,
        Kind::File | Kind::Executable => words.next()?.parse().ok()?,
    };
    Some((path.to_owned(), TreeEntry { kind, id, size }))
}

/// By path, the stamp that each file had when git last read it, and the id that git gave it.
pub(super) fn read_index(root: &Path) -> Option<FxHashMap<String, (Stamp, String)>> {
    let index = output_of(root, &["rev-parse", "--git-path", "index"])?;
    let written = since_1970(root.join(index.trim_end()).metadata().ok()?.modified().ok()?);
    let listing = output_of(root, &["ls-files", "--stage", "--debug", "-z"])?;

    let mut entries = FxHashMap::default();
    let mut rest = listing.as_str();
    while let Some((heading, after)) = rest.split_once('\0') {
        let (facts, path) = heading.split_once('\t')?;
        let id = facts.split(' ').nth(1)?;
        let stamp;
        (stamp, rest) = index_stamp(after)?;
        // A file as new as the index may have changed again since git read it.
        if stamp.changed < written {
            entries.insert(path.to_owned(), (stamp, id.to_owned()));
        }
    }
    Some(entries)
}

/// Reads the five lines that `--debug` prints after each path, and returns what follows them too.
/// Git doesn't promise this format. If it changes, no stamp matches, and each file is read instead.
fn index_stamp(text: &str) -> Option<(Stamp, &str)> {
    let mut lines = text.splitn(6, '\n');
    let time = |line: &str, label: &str| {
        let (seconds, nanoseconds) = line.strip_prefix(label)?.split_once(':')?;
        Some(Duration::new(seconds.parse().ok()?, nanoseconds.parse().ok()?))
    };
    let changed = time(lines.next()?, "  ctime: ")?;
    let modified = time(lines.next()?, "  mtime: ")?;
    let inode = lines.next()?.rsplit_once(' ')?.1.parse().ok()?;
    let size = lines.nth(1)?.strip_prefix("  size: ")?.split_once('\t')?.0.parse().ok()?;
    Some((Stamp { size, inode, changed, modified }, lines.next()?))
}

/// The id that git would give these bytes with no filter, by the hash that `like` was made with.
pub(super) fn blob_id(content: impl Read, like: &TreeEntry) -> io::Result<String> {
    const SHA_1_DIGITS: usize = 40;
    let header = format!("blob {}\0", like.size);
    let mut object = header.as_bytes().chain(content);
    if like.id.len() == SHA_1_DIGITS {
        let mut hasher = Sha1::new();
        io::copy(&mut object, &mut hasher)?;
        Ok(format!("{:x}", hasher.finalize()))
    } else {
        let mut hasher = Sha256::new();
        io::copy(&mut object, &mut hasher)?;
        Ok(format!("{:x}", hasher.finalize()))
    }
}

/// One `git cat-file` process, which gives any number of blobs.
pub(super) struct Blobs {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Blobs {
    pub(super) fn open(root: &Path) -> Option<Self> {
        let mut command = git(root);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().ok()?;
        let output = BufReader::new(process.stdout.take()?);
        Some(Self { process, output })
    }

    /// Gives the blob to `keep`, which must read all of it. `None` if git doesn't have it.
    pub(super) fn read<T>(
        &mut self,
        id: &str,
        keep: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        let Some(size) = self.ask_for(id) else { return Ok(None) };
        let mut content = self.output.by_ref().take(size);
        let kept = keep(&mut content)?;
        ensure!(content.limit() == 0, "git stopped in the middle of the object {id}");
        self.output.skip_until(b'\n').context("can't read from git")?;
        Ok(Some(kept))
    }

    /// Returns the size of what git will send.
    fn ask_for(&mut self, id: &str) -> Option<u64> {
        self.process.stdin.as_mut()?.write_all(format!("{id}\n").as_bytes()).ok()?;
        let mut heading = String::new();
        self.output.read_line(&mut heading).ok()?;
        heading.trim_end().rsplit_once(' ')?.1.parse().ok()
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
