//! A conversation's folder. Commands may fill it with links and pipes, so every path is opened from inside it.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, OpenOptions};
use cap_std::time::SystemTime;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::confined::{gone, open_regular, remove_folder, write_whole};
use crate::error::{Answer, Code, Refusal};
use crate::limits::{MAX_MEASURED_ENTRIES, MAX_UPLOAD_BYTES, MAX_WORKSPACE_BYTES, MAX_WORKSPACE_ENTRIES};
use crate::types::WorkspaceFile;

/// Where `mcp-file` keeps snapshots.
const SERVER_STATE: &str = ".frontagent";

#[derive(Clone)]
pub(crate) struct Workspace {
    pub(crate) root: PathBuf,
    conversation: String,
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

    /// Every other method blocks, and is called through this one.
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

    pub(crate) fn list(&self) -> Listing {
        let mut files = Vec::new();
        let is_whole = self.walk(MAX_WORKSPACE_ENTRIES, |path, facts| {
            files.push((self.file(path, facts.len()), facts.modified().ok()));
        });
        files.sort_by(|(one, _), (other, _)| one.path.cmp(&other.path));
        Listing { files, is_partial: !is_whole }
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
        let crowded = format!("the workspace holds over {MAX_MEASURED_ENTRIES} files. Delete some");
        Code::TooLarge.unless(is_whole, crowded)?;
        let full =
            format!("the workspace would hold over {} MiB. Delete some files", MAX_WORKSPACE_BYTES >> 20);
        Code::TooLarge.unless(used <= MAX_WORKSPACE_BYTES, full)
    }

    pub(crate) fn open(&self, path: &str) -> Answer<(File, WorkspaceFile)> {
        let path = self.relative(path);
        let (file, size) =
            self.folder().and_then(|root| open_regular(&root, path)).map_err(|_| missing(path))?;
        Ok((file.into_std(), self.file(path, size)))
    }

    pub(crate) fn read(&self, path: &str) -> Answer<(Vec<u8>, WorkspaceFile)> {
        let ((file, facts), mut bytes) = (self.open(path)?, Vec::new());
        let too_large = format!("{} is over the limit of {} MiB", facts.path, MAX_UPLOAD_BYTES >> 20);
        Code::TooLarge.unless(facts.size <= MAX_UPLOAD_BYTES as u64, too_large)?;
        file.take(facts.size).read_to_end(&mut bytes)?;
        Ok((bytes, facts))
    }

    /// Leaves the old file or the new one, whole.
    pub(crate) fn write(&self, path: &str, bytes: &[u8]) -> Answer<WorkspaceFile> {
        self.ensure_room(bytes.len())?;
        let (path, root) = (self.relative(path), self.create()?);
        write_whole(&root, path, bytes)
            .map_err(|error| Code::BadInput.because(format!("can't write {path}: {error}")))?;
        Ok(self.file(path, bytes.len() as u64))
    }

    /// Under `name`, or with a number if that is taken.
    pub(crate) fn add(&self, name: &str, bytes: &[u8]) -> Answer<WorkspaceFile> {
        self.ensure_room(bytes.len())?;
        let (root, (stem, ending)) = (self.create()?, name.split_at(name.rfind('.').unwrap_or(name.len())));
        let (mut path, mut number) = (name.to_owned(), 1);
        loop {
            match root.open_with(&path, OpenOptions::new().write(true).create_new(true)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(Code::BadInput.because(format!("can't write {path}: {error}"))),
                Ok(mut file) => {
                    return Ok(file.write_all(bytes).map(|()| self.file(&path, bytes.len() as u64))?);
                }
            }
            path = format!("{stem} ({number}){ending}");
        }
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

fn missing(path: &str) -> Refusal {
    Code::NotFound.because(format!("the workspace has no file {path}"))
}
