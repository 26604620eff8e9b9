//! A conversation's folder. Commands may fill it with links and pipes, so every path is opened from inside it.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, MetadataExt, OpenOptions};
use cap_std::time::SystemTime;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::confined::{folder_bytes, gone, open_regular, remove_folder, write_whole};
use crate::db::Db;
use crate::error::{Answer, Reason, Refusal, ensure};
use crate::limits::{MAX_MEASURED_ENTRIES, MAX_UPLOAD_BYTES, MAX_WORKSPACE_BYTES, MAX_WORKSPACE_ENTRIES};
use crate::types::WorkspaceFile;

/// Where `mcp-file` keeps snapshots.
const SERVER_STATE: &str = ".frontagent";

#[derive(Clone)]
pub(crate) struct Workspace {
    pub(crate) root: PathBuf,
    pub(crate) conversation: String,
}

pub(crate) struct Listing {
    /// By path.
    pub(crate) files: Vec<(WorkspaceFile, Option<SystemTime>)>,
    pub(crate) is_partial: bool,
}

impl Workspace {
    pub(crate) fn new(data: &Path, conversation: &str) -> Self {
        Self { root: data.join("workspaces").join(conversation), conversation: conversation.to_owned() }
    }

    /// Stores how much it holds, which counts against its user's share of the disk.
    pub(crate) async fn measure(&self, db: &Db) -> Answer<()> {
        let bytes = self.with(|workspace| Ok(workspace.bytes())).await?;
        Ok(db.set_workspace_bytes(&self.conversation, bytes).await?)
    }

    /// Every method below blocks, and is called through this one.
    pub(crate) async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let workspace = self.clone();
        tokio::task::spawn_blocking(move || work(&workspace)).await?
    }

    pub(crate) fn create(&self) -> io::Result<Dir> {
        std::fs::create_dir_all(&self.root)?;
        self.folder()
    }

    pub(crate) fn bytes(&self) -> u64 {
        folder_bytes(&self.root)
    }

    pub(crate) fn list(&self) -> Listing {
        let mut files = Vec::new();
        let is_whole = self.walk(MAX_WORKSPACE_ENTRIES, |path, facts| {
            files.push((self.file(path, facts.len()), facts.modified().ok()));
        });
        files.sort_by(|(one, _), (other, _)| one.path.cmp(&other.path));
        Listing { files, is_partial: !is_whole }
    }

    /// By inode, which a file keeps when it is renamed.
    pub(crate) fn sizes(&self) -> HashMap<u64, u64> {
        let mut sizes = HashMap::new();
        self.walk(usize::MAX, |_, facts| {
            sizes.insert(facts.ino(), facts.len());
        });
        sizes
    }

    /// Takes back what files have gained since they had `old_sizes`, the largest gain first, until it holds `most` bytes.
    pub(crate) fn shrink_to(&self, most: u64, old_sizes: &HashMap<u64, u64>) -> Answer<()> {
        self.drop_snapshots()?;
        let mut grown = Vec::new();
        self.walk(usize::MAX, |path, facts| {
            let old_size = old_sizes.get(&facts.ino()).copied();
            grown.push((facts.len().saturating_sub(old_size.unwrap_or(0)), path.to_owned(), old_size));
        });
        grown.sort();
        let mut excess = self.bytes().saturating_sub(most);
        while excess > 0
            && let Some((gain, path, old_size)) = grown.pop()
        {
            match old_size {
                None => self.remove(&path)?,
                Some(size) if gain > 0 => {
                    self.folder()?.open_with(&path, OpenOptions::new().write(true))?.set_len(size)?
                }
                Some(_) => {}
            }
            excess = excess.saturating_sub(gain);
        }
        Ok(())
    }

    /// Visits each file. False if it stopped early, as there are more files and folders than `most_entries`.
    fn walk(&self, most_entries: usize, mut visit: impl FnMut(&str, Metadata)) -> bool {
        let (mut folders, mut entries) = (vec![String::new()], 0);
        let Ok(root) = self.folder() else { return true };
        while let Some(folder) = folders.pop() {
            for entry in root.read_dir(format!("./{folder}")).into_iter().flatten().flatten() {
                entries += 1;
                if entries > most_entries {
                    return false;
                }
                let (Ok(name), Ok(facts)) = (entry.file_name().into_string(), entry.metadata()) else {
                    continue;
                };
                if facts.is_dir() && name != SERVER_STATE {
                    folders.push(format!("{folder}{name}/"));
                } else if facts.is_file() {
                    visit(&format!("{folder}{name}"), facts);
                }
            }
        }
        true
    }

    pub(crate) fn ensure_room(&self, bytes: usize) -> Answer<()> {
        let mut used = bytes as u64;
        let is_whole = self.walk(MAX_MEASURED_ENTRIES, |_, facts| used = used.saturating_add(facts.len()));
        ensure(is_whole, Reason::WorkspaceCrowded { most: MAX_MEASURED_ENTRIES })?;
        ensure(used <= MAX_WORKSPACE_BYTES, Reason::WorkspaceFull { mebibytes: MAX_WORKSPACE_BYTES >> 20 })
    }

    pub(crate) fn open(&self, path: &str) -> Answer<(File, WorkspaceFile)> {
        let path = self.relative(path);
        let (file, size) =
            self.folder().and_then(|root| open_regular(&root, path)).map_err(|_| missing(path))?;
        Ok((file.into_std(), self.file(path, size)))
    }

    pub(crate) fn read(&self, path: &str) -> Answer<(Vec<u8>, WorkspaceFile)> {
        let ((file, facts), mut bytes) = (self.open(path)?, Vec::new());
        let too_large = Reason::FileTooLarge { path: facts.path.clone(), mebibytes: MAX_UPLOAD_BYTES >> 20 };
        ensure(facts.size <= MAX_UPLOAD_BYTES as u64, too_large)?;
        file.take(facts.size).read_to_end(&mut bytes)?;
        Ok((bytes, facts))
    }

    /// Leaves the old file or the new one, whole.
    pub(crate) fn write(&self, path: &str, bytes: &[u8]) -> Answer<WorkspaceFile> {
        self.ensure_room(bytes.len())?;
        let (path, root) = (self.relative(path), self.create()?);
        write_whole(&root, path, bytes).map_err(|error| unwritable(path, error))?;
        Ok(self.file(path, bytes.len() as u64))
    }

    /// Under `name`, or with a number if that is taken.
    pub(crate) fn add(&self, name: &str, bytes: &[u8]) -> Answer<WorkspaceFile> {
        self.ensure_room(bytes.len())?;
        let root = self.create()?;
        for path in numbered(name) {
            match root.open_with(&path, OpenOptions::new().write(true).create_new(true)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(unwritable(&path, error)),
                Ok(mut file) => {
                    file.write_all(bytes)?;
                    return Ok(self.file(&path, bytes.len() as u64));
                }
            }
        }
        Err(Reason::WorkspaceCrowded { most: MAX_MEASURED_ENTRIES }.into())
    }

    /// Returns `path`, or that with a number, so that nothing is overwritten but one of the files in `replaceable`.
    pub(crate) fn free_path(&self, path: &str, replaceable: &HashSet<String>) -> String {
        let path = self.relative(path);
        let is_taken = |path: &String| self.folder().is_ok_and(|root| root.is_file(path));
        numbered(path).find(|path| replaceable.contains(path) || !is_taken(path)).unwrap_or_default()
    }

    pub(crate) fn remove(&self, path: &str) -> Answer<()> {
        let path = self.relative(path);
        self.folder().and_then(|root| root.remove_file(path)).map_err(|_| missing(path))
    }

    /// Nothing here is undone, and a snapshot would keep what a user has deleted.
    pub(crate) fn drop_snapshots(&self) -> Answer<()> {
        Ok(gone(self.folder().and_then(|root| root.remove_dir_all(SERVER_STATE)))?)
    }

    pub(crate) fn destroy(&self) -> Answer<()> {
        Ok(remove_folder(&self.root)?)
    }

    pub(crate) fn file(&self, path: &str, size: u64) -> WorkspaceFile {
        let query = utf8_percent_encode(path, NON_ALPHANUMERIC);
        WorkspaceFile {
            path: path.to_owned(),
            size,
            url: format!("/api/conversations/{}/file?path={query}", self.conversation),
            unread_pages: Vec::new(),
        }
    }

    fn folder(&self) -> io::Result<Dir> {
        Dir::open_ambient_dir(&self.root, ambient_authority())
    }

    /// A model may have learnt the whole path from `pwd`.
    fn relative<'p>(&self, path: &'p str) -> &'p str {
        Path::new(path)
            .strip_prefix(&self.root)
            .ok()
            .and_then(Path::to_str)
            .unwrap_or(path)
            .trim_start_matches("./")
    }
}

/// Yields `plan.docx`, `plan (2).docx`, `plan (3).docx` and so on.
fn numbered(path: &str) -> impl Iterator<Item = String> {
    let name_start = path.rfind('/').unwrap_or(0);
    let dot = path[name_start..].rfind('.').map_or(path.len(), |dot| name_start + dot);
    let (stem, ending) = path.split_at(dot);
    let others = (2..=MAX_MEASURED_ENTRIES).map(move |number| format!("{stem} ({number}){ending}"));
    std::iter::once(path.to_owned()).chain(others)
}

fn missing(path: &str) -> Refusal {
    Reason::FileMissing { path: path.to_owned() }.into()
}

pub(crate) fn unwritable(path: &str, why: impl ToString) -> Refusal {
    Reason::Unwritable { path: path.to_owned(), why: why.to_string() }.into()
}
