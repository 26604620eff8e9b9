//! Project paths: relative, with `/`.

use std::path::{Component, Path, PathBuf};

const SCRIPT_EXTENSIONS: [&str; 8] = ["ts", "tsx", "js", "jsx", "mts", "cts", "mjs", "cjs"];

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(crate) fn is_script(path: &str) -> bool {
    SCRIPT_EXTENSIONS.contains(&extension(path))
}

/// The path as an import names it: a script without its extension, and an index by its folder.
pub(crate) fn importable(path: &str) -> &str {
    if !is_script(path) {
        return path;
    }
    let bare = &path[..path.len() - extension(path).len() - 1];
    let bare = bare.strip_suffix(".d").unwrap_or(bare);
    bare.strip_suffix("/index").unwrap_or(bare)
}

/// The specifier that leads from the file `from` to `to`.
pub(crate) fn relative_specifier(from: &str, to: &str) -> String {
    let mut from: Vec<_> = from.split('/').collect();
    from.pop();
    let to: Vec<_> = to.split('/').collect();
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let up = if shared == from.len() { vec!["."] } else { vec![".."; from.len() - shared] };
    [&up[..], &to[shared..]].concat().join("/")
}

/// Folds `.` and `..` without asking the disk.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, part| {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            part => path.push(part),
        }
        path
    })
}
