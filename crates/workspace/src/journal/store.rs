//! Where journals are kept.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

/// Keeps journals as lines of text, whose format is this crate's own.
pub trait JournalStore: Send + Sync {
    fn append(&self, run_id: &str, line: &str) -> io::Result<()>;
    fn read(&self, run_id: &str) -> io::Result<Vec<String>>;
    /// In any order. Ids sort by time.
    fn run_ids(&self) -> io::Result<Vec<String>>;
    /// Keeps a file that belongs to a run, such as its screenshot, and says where.
    fn attach(&self, run_id: &str, name: &str, bytes: &[u8]) -> io::Result<PathBuf>;
    fn attachment(&self, run_id: &str, name: &str) -> io::Result<Vec<u8>>;
}

/// One subfolder for each run, which git ignores.
#[derive(Debug, Clone)]
pub struct FolderJournal(PathBuf);

impl FolderJournal {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    fn prepared(&self, run_id: &str) -> io::Result<PathBuf> {
        let folder = self.0.join(run_id);
        if !folder.is_dir() {
            fs::create_dir_all(&folder)?;
            fs::write(self.0.join(".gitignore"), "*\n")?;
        }
        Ok(folder)
    }
}

impl JournalStore for FolderJournal {
    fn append(&self, run_id: &str, line: &str) -> io::Result<()> {
        let mut file = OpenOptions::new()
            .create(true)
            .append(true)
            .open(self.prepared(run_id)?.join("journal.jsonl"))?;
        // The break comes first, so that a line cut short by a crash never swallows the next.
        let lead = if file.metadata()?.len() == 0 { "" } else { "\n" };
        file.write_all(format!("{lead}{line}").as_bytes())
    }

    fn read(&self, run_id: &str) -> io::Result<Vec<String>> {
        let bytes = fs::read(self.0.join(run_id).join("journal.jsonl"))?;
        Ok(String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect())
    }

    fn run_ids(&self) -> io::Result<Vec<String>> {
        let folders = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => other?.flatten().filter(|entry| {
                entry.path().join("journal.jsonl").metadata().is_ok_and(|file| file.len() > 0)
            }),
        };
        Ok(folders.filter_map(|entry| entry.file_name().into_string().ok()).collect())
    }

    fn attach(&self, run_id: &str, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.prepared(run_id)?.join(name);
        fs::write(&path, bytes)?;
        Ok(path)
    }

    fn attachment(&self, run_id: &str, name: &str) -> io::Result<Vec<u8>> {
        fs::read(self.0.join(run_id).join(name))
    }
}
