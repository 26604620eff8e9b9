//! Writing the user's own files, which are no part of a project.

use std::path::Path;

use frontagent_mcp_kit::platform::replace_file;

/// Through a link, as dotfile managers make them. A new file is private, as it may hold keys.
pub(crate) fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    replace_file(&path.canonicalize().unwrap_or(path.to_owned()), text.as_bytes(), 0o600)
}
