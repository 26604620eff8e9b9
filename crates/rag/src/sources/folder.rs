//! Listing a source's files, without opening any.

use std::fs::Metadata;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::platform::version_of;
use ignore::gitignore::Gitignore;
use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::limits::MAX_SOURCE_FILES;
use crate::{Listener, RagError};

pub(crate) struct Listed {
    /// From the source's root.
    pub(crate) path: String,
    /// Changes when the file does. `None` for one so new that a second change might not show.
    pub(crate) stamp: Option<u64>,
}

/// In any letter case, as macOS and Windows would find it.
pub(crate) fn knowledge_folder(project: &Path) -> Option<PathBuf> {
    let entries = project.read_dir().ok()?.flatten();
    let named = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case("knowledge"));
    named.map(|entry| entry.path()).filter(|path| path.is_dir()).max()
}

/// Leaves out hidden, secret and git-ignored files. A link is followed only to a visible place in `bounds`.
pub(crate) fn list(root: &Path, bounds: &Path, listener: &Listener) -> Result<Vec<Listed>, RagError> {
    let bounds = bounds.canonicalize().map_err(RagError::at(bounds))?;
    // Not for `root` itself: a team may keep its knowledge out of git, and still want it searched.
    let (ignored, _) = Gitignore::new(bounds.join(".gitignore"));
    let (warnings, name) = (listener.clone(), root.to_owned());
    let may_follow = move |link: &Path| {
        let target = link.canonicalize().unwrap_or_default();
        let inside = target.strip_prefix(&bounds).ok().and_then(Path::to_str);
        let is_fine = inside
            .is_some_and(|path| !holds_secrets(path) && !path.split('/').any(|part| part.starts_with('.')));
        if !is_fine {
            let link = link.strip_prefix(name.parent().unwrap_or(&name)).unwrap_or(link).display();
            warnings.warn(format!("{link} is not indexed: it links to a place that is hidden or outside"));
        }
        is_fine
    };
    if root.is_symlink() && !may_follow(root) {
        return Ok(Vec::new());
    }
    let is_wanted = move |entry: &DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        entry.file_name() != "node_modules"
            && !ignored.matched(entry.path(), is_folder).is_ignore()
            && (!entry.path_is_symlink() || may_follow(entry.path()))
    };
    let mut walk = WalkBuilder::new(root);
    walk.standard_filters(false).hidden(true).git_ignore(true).require_git(false);
    let files = Mutex::new(Vec::new());
    walk.follow_links(true).filter_entry(is_wanted).build_parallel().run(|| {
        Box::new(|entry| {
            let Some(file) = entry.ok().and_then(|entry| listed(root, &entry)) else {
                return WalkState::Continue;
            };
            let mut files = locked(&files);
            files.push(file);
            if files.len() > MAX_SOURCE_FILES { WalkState::Quit } else { WalkState::Continue }
        })
    });
    let files = std::mem::take(&mut *locked(&files));
    if files.len() > MAX_SOURCE_FILES {
        return Err(RagError::Input(format!("{} holds more than {MAX_SOURCE_FILES} files", root.display())));
    }
    Ok(files)
}

fn listed(root: &Path, entry: &DirEntry) -> Option<Listed> {
    let metadata = entry.metadata().ok().filter(Metadata::is_file)?;
    let path = entry.path().strip_prefix(root).ok()?.to_str().filter(|path| !holds_secrets(path))?;
    let age = metadata.modified().ok().and_then(|modified| modified.elapsed().ok());
    let is_settled = age.is_none_or(|age| age > Duration::from_secs(2));
    let stamp = is_settled.then(|| {
        rustc_hash::FxBuildHasher.hash_one(version_of(&cap_std::fs::Metadata::from_just_metadata(metadata)))
    });
    Some(Listed { path: path.to_owned(), stamp })
}
