//! Reading a document in a process of its own, so that a bad one can't take the studio down.

use std::io::{Read, Write};
use std::process::Stdio;

use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::masking::Masked;
use nix::sys::resource::{Resource, setrlimit};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;

use crate::error::{Answer, Code};
use crate::limits::{DOCUMENT_MEMORY, DOCUMENT_TIMEOUT, MAX_HEAVY_JOBS};

static READING: Semaphore = Semaphore::const_new(MAX_HEAVY_JOBS);

/// The text that a model may be shown.
pub(crate) async fn text_of(name: &str, bytes: &[u8]) -> Answer<String> {
    if holds_secrets(name) {
        return Ok(Masked::of(name, bytes).text().to_owned());
    }
    let _turn = READING.acquire().await?;
    let mut command = Command::new(this_program()?);
    command.args(["read-document", "--", name]).env_clear().current_dir("/").kill_on_drop(true);
    let mut reader = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let input = reader.stdin.take();
    let reading = async move {
        if let Some(mut input) = input {
            // If it has died, its status says more than the broken pipe.
            let _ = input.write_all(bytes).await;
        }
        reader.wait_with_output().await
    };
    let unreadable = |why: &str| Code::UnreadableFile.because(format!("can't read {name}: {why}"));
    let output = tokio::time::timeout(DOCUMENT_TIMEOUT, reading).await;
    let output =
        output.map_err(|_| unreadable(&format!("it took over {} s", DOCUMENT_TIMEOUT.as_secs())))??;
    let complaint = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout)?),
        Some(2) => Err(unreadable(complaint.rsplit("error: ").next().unwrap_or_default().trim())),
        _ => Err(unreadable("it is damaged, or too complex")),
    }
}

/// On Linux, even after an upgrade has replaced the file.
fn this_program() -> std::io::Result<std::path::PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// That process.
pub(crate) fn print_text(name: &str) -> anyhow::Result<()> {
    // macOS refuses this limit, and there the time limit must do.
    let _ = setrlimit(Resource::RLIMIT_AS, DOCUMENT_MEMORY, DOCUMENT_MEMORY);
    let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let text = frontagent_documents::read(name, &bytes).map_err(|error| anyhow::anyhow!("{error}"))?;
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
