//! Reading a document in a process of its own, so that a bad one can't take the studio down.

use std::io::{Read, Write};
use std::process::Stdio;

use frontagent_documents::DocumentError;
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::masking::Masked;
use nix::sys::resource::{Resource, setrlimit};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;

use crate::error::{Answer, DocumentFault, Reason};
use crate::limits::{DOCUMENT_MEMORY, DOCUMENT_TIMEOUT, MAX_HEAVY_JOBS};

static READING: Semaphore = Semaphore::const_new(MAX_HEAVY_JOBS);

#[derive(Serialize, Deserialize)]
pub(crate) struct Document {
    /// What a model may be shown.
    pub(crate) text: String,
    pub(crate) unread_pages: Vec<u32>,
}

pub(crate) async fn read(name: &str, bytes: &[u8]) -> Answer<Document> {
    if holds_secrets(name) {
        return Ok(Document { text: Masked::of(name, bytes).text().to_owned(), unread_pages: Vec::new() });
    }
    let _turn = READING.acquire().await?;
    let mut command = Command::new(this_program()?);
    command.args(["read-document", "--", name]).env_clear().current_dir("/").kill_on_drop(true);
    let mut reader = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let input = reader.stdin.take();
    let reading = async move {
        if let Some(mut input) = input {
            // If it has died, its output says more than the broken pipe.
            let _ = input.write_all(bytes).await;
        }
        reader.wait_with_output().await
    };
    let Ok(output) = tokio::time::timeout(DOCUMENT_TIMEOUT, reading).await else {
        let why = format!("it took over {} s", DOCUMENT_TIMEOUT.as_secs());
        return Err(unreadable(name, DocumentFault::TooComplex, why).into());
    };
    match serde_json::from_slice::<Result<Document, Reason>>(&output?.stdout) {
        Ok(document) => Ok(document?),
        Err(_) => Err(unreadable(name, DocumentFault::Damaged, "it is damaged, or too complex").into()),
    }
}

/// On Linux, even after an upgrade has replaced the file.
fn this_program() -> std::io::Result<std::path::PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// That process, which prints the document or the reason as JSON.
pub(crate) fn print_text(name: &str) -> anyhow::Result<()> {
    // macOS refuses this limit, and there the time limit must do.
    let _ = setrlimit(Resource::RLIMIT_AS, DOCUMENT_MEMORY, DOCUMENT_MEMORY);
    let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let outcome = match frontagent_documents::read_document(name, &bytes) {
        Ok(read) => Ok(Document { text: read.text, unread_pages: read.pages_without_text }),
        Err(error) => Err(unreadable(name, fault_of(&error), error)),
    };
    Ok(std::io::stdout().write_all(&serde_json::to_vec(&outcome)?)?)
}

fn unreadable(name: &str, fault: DocumentFault, why: impl ToString) -> Reason {
    Reason::UnreadableDocument { name: name.to_owned(), fault, why: why.to_string() }
}

fn fault_of(error: &DocumentError) -> DocumentFault {
    match error {
        DocumentError::Empty | DocumentError::NoText => DocumentFault::NoText,
        DocumentError::Encrypted => DocumentFault::Encrypted,
        DocumentError::NotAsNamed(_) | DocumentError::TooOld => DocumentFault::WrongKind,
        DocumentError::NotText => DocumentFault::NotText,
        DocumentError::ExpandsTooFar | DocumentError::SpansTooFar => DocumentFault::TooComplex,
        DocumentError::Damaged(_) | DocumentError::Input(_) | DocumentError::Unwritable(_) => {
            DocumentFault::Damaged
        }
    }
}
