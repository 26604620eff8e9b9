//! Modes, owners and links.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use cap_std::fs::{Dir, File, Metadata, MetadataExt, Permissions, PermissionsExt};

pub fn mode_of(metadata: &Metadata) -> u32 {
    metadata.permissions().mode() & 0o7777
}

pub fn permissions_of(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

/// Differs for another file, and after any change to this one, whatever its modification time is set to.
pub fn version_of(metadata: &Metadata) -> (u64, i64, i64) {
    (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
}

pub fn make_link(dir: &Dir, target: &Path, path: &Path) -> io::Result<()> {
    dir.symlink_contents(target, path)
}

/// Whole or not at all. A file that was there keeps its mode, and a new one gets `mode` less the umask.
pub fn replace_file(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let folder = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut draft =
        tempfile::Builder::new().permissions(std::fs::Permissions::from_mode(mode)).tempfile_in(folder)?;
    if let Some(old) = path.symlink_metadata().ok().filter(|old| old.is_file()) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft.persist(path).map(drop)?)
}

pub fn link_to(destination: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(destination, link)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode))
}

/// Makes a folder that only its owner can enter, if it isn't there.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::DirBuilderExt;
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Where the system allows it, so that a server run as root leaves a user's file theirs.
pub fn copy_owner(from: &Metadata, to: &File) {
    let _ = std::os::unix::fs::fchown(to, Some(from.uid()), Some(from.gid()));
}

/// When it was last written, moved or given another mode.
pub fn last_touched(path: &Path) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let file = path.symlink_metadata().ok()?;
    Some(
        SystemTime::UNIX_EPOCH
            + Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?),
    )
}
