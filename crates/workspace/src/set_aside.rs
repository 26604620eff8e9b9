//! Plain copies of files that were overwritten with no `redo` to bring them back.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use frontagent_mcp_kit::file::FileCopy;
use frontagent_mcp_kit::platform::{make_private_folder, set_mode};

use crate::WorkspaceError;

const FOLDER: &str = ".frontagent/set-aside";

/// Lays the copies out under their own names in a new folder, and returns its path. `None` if there are none.
pub(crate) fn set_aside(
    root: &Path,
    run_id: &str,
    copies: &BTreeMap<String, FileCopy>,
) -> Result<Option<String>, WorkspaceError> {
    if copies.is_empty() {
        return Ok(None);
    }
    let mut names = (1..).map(|number| format!("{FOLDER}/{run_id}-{number}"));
    let folder = names.find(|name| !root.join(name).exists()).unwrap_or_default();
    let copy_all = || {
        make_private_folder(&root.join(FOLDER))?;
        for (path, copy) in copies {
            // A file of another package must not land outside the folder.
            copy_to(root, copy, &root.join(&folder).join(path.replace("../", "up/")))?;
        }
        io::Result::Ok(())
    };
    copy_all().map_err(|error| WorkspaceError::Stopped(format!("can't write to {folder}: {error}")))?;
    Ok(Some(folder))
}

pub(crate) fn copy_to(root: &Path, copy: &FileCopy, target: &Path) -> io::Result<()> {
    if let Some(folder) = target.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::copy(root.join(&copy.path), target)?;
    set_mode(target, copy.mode)
}
