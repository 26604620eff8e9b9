//! Project paths: relative, with `/`.

use std::path::{Component, Path, PathBuf};

const SCRIPT_EXTENSIONS: [&str; 8] = ["ts", "tsx", "js", "jsx", "mts", "cts", "mjs", "cjs"];

/// How a file is read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Script,
    Component,
    Page,
    Style,
    Json,
    Yaml,
    Other,
}

pub(crate) fn kind(path: &str) -> Kind {
    match extension(path) {
        _ if is_script(path) => Kind::Script,
        "vue" | "svelte" | "astro" => Kind::Component,
        "html" if file_name(path) == "index.html" => Kind::Page,
        "css" | "scss" | "less" => Kind::Style,
        "json" | "jsonc" => Kind::Json,
        "yaml" | "yml" => Kind::Yaml,
        _ => Kind::Other,
    }
}

pub(crate) fn is_code(path: &str) -> bool {
    matches!(kind(path), Kind::Script | Kind::Component)
}

/// An image, a font, a sound or a video.
pub(crate) fn is_media(path: &str) -> bool {
    const KINDS: &str = "png jpg jpeg gif webp avif svg ico bmp tif tiff heic psd woff woff2 ttf otf eot mp3 wav ogg mp4 webm mov";
    KINDS.split(' ').any(|kind| extension(path).eq_ignore_ascii_case(kind))
}

pub(crate) fn is_declarations(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| path.ends_with(ending))
}

/// A test or a story, or something that only they use.
pub(crate) fn is_test(path: &str) -> bool {
    const MARKS: [&str; 13] = [
        "test", "tests", "spec", "specs", "stories", "story", "cy", "cypress", "e2e", "mocks", "fixtures",
        "bench", "testing",
    ];
    path.split(['/', '.']).any(|part| MARKS.contains(&part.trim_matches('_')))
}

/// The name up to its first dot.
pub(crate) fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

pub(crate) fn is_typed(path: &Path) -> bool {
    path.extension().is_some_and(|kind| kind.to_string_lossy().contains("ts"))
}

pub(crate) fn is_installed(path: &Path) -> bool {
    path.to_string_lossy().contains("/node_modules/")
}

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
