//! The record of each run: a header line with the format's version, then one event a line.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{Error, Event};

const FORMAT_VERSION: u64 = 1;

/// Keeps journals as lines of text, whose format is this crate's own.
pub trait JournalStore: Send + Sync {
    fn append(&self, run_id: &str, line: &str) -> io::Result<()>;
    fn read(&self, run_id: &str) -> io::Result<Vec<String>>;
    /// In any order. Ids sort by time.
    fn run_ids(&self) -> io::Result<Vec<String>>;
    /// Keeps a file that belongs to a run, such as its screenshot, and says where.
    fn attach(&self, run_id: &str, name: &str, bytes: &[u8]) -> io::Result<PathBuf>;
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
            other => other?.flatten().filter(|entry| entry.path().join("journal.jsonl").is_file()),
        };
        Ok(folders.filter_map(|entry| entry.file_name().into_string().ok()).collect())
    }

    fn attach(&self, run_id: &str, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.prepared(run_id)?.join(name);
        fs::write(&path, bytes)?;
        Ok(path)
    }
}

/// Opens the journal of a new run, and returns that run's id.
pub(crate) fn begin(store: &dyn JournalStore) -> Result<String, Error> {
    let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%3f");
    let run_id = format!("{time}{}", &uuid::Uuid::new_v4().simple().to_string()[..3]);
    let header = json!({ "type": "journal", "version": FORMAT_VERSION });
    store.append(&run_id, &header.to_string()).map_err(unwritable)?;
    Ok(run_id)
}

pub(crate) fn record(store: &dyn JournalStore, run_id: &str, event: &Event) -> Result<(), Error> {
    serde_json::to_string(event)
        .map_err(io::Error::from)
        .and_then(|line| store.append(run_id, &line))
        .map_err(unwritable)
}

/// Passes over a line that a crash cut short.
pub(crate) fn events(store: &dyn JournalStore, run_id: &str) -> Result<Vec<Event>, Error> {
    let lines = store
        .read(run_id)
        .map_err(|error| Error::Input(format!("can't read the journal of {run_id}: {error}")))?;
    let header: Value = lines.first().and_then(|line| serde_json::from_str(line).ok()).unwrap_or_default();
    if header["version"].as_u64() > Some(FORMAT_VERSION) {
        return Err(Error::Input(format!("run {run_id} was made by a newer FrontAgent. Upgrade to open it")));
    }
    Ok(lines.iter().filter_map(|line| serde_json::from_str(line).ok()).collect())
}

fn unwritable(error: io::Error) -> Error {
    Error::Failed(format!("can't write the run's journal: {error}"))
}
