//! Files in a folder that commands may have filled with links and pipes.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use cap_std::fs::{Dir, File, OpenOptions, OpenOptionsExt};

/// With its size. Anything but a regular file is not found.
pub(crate) fn open_regular(root: &Dir, path: &str) -> io::Result<(File, u64)> {
    // Opening a named pipe would otherwise wait for a writer.
    let file = root.open_with(path, OpenOptions::new().read(true).custom_flags(nix::libc::O_NONBLOCK))?;
    let facts = file.metadata()?;
    if facts.is_file() { Ok((file, facts.len())) } else { Err(ErrorKind::NotFound.into()) }
}

/// Leaves the old file or the new one, whole.
pub(crate) fn write_whole(root: &Dir, path: &str, bytes: &[u8]) -> io::Result<()> {
    let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
    root.create_dir_all(folder)?;
    let folder = root.open_dir(folder)?;
    let mut file = cap_tempfile::TempFile::new(&folder)?;
    file.write_all(bytes)?;
    file.replace(name)
}

pub(crate) fn remove_folder(folder: &Path) -> io::Result<()> {
    if std::fs::remove_dir_all(folder).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
        // A command has made a folder read-only. `chmod -R` follows no link.
        std::process::Command::new("chmod").args(["-R", "u+rwX"]).arg(folder).output()?;
    }
    gone(std::fs::remove_dir_all(folder))
}

/// What was never there is as good as removed.
pub(crate) fn gone(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Adds up the files under `folder`, and follows no link. It blocks.
pub(crate) fn folder_bytes(folder: &Path) -> u64 {
    let mut bytes = 0_u64;
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            match entry.metadata() {
                Ok(facts) if facts.is_dir() => folders.push(entry.path()),
                Ok(facts) => bytes = bytes.saturating_add(facts.len()),
                Err(_) => {}
            }
        }
    }
    bytes
}
