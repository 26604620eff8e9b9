//! The templates that an empty folder can start from.

use include_dir::{Dir, include_dir};

/// What a project can be started from. The first is the default.
pub const TEMPLATES: [&str; 3] = ["react", "vue", "svelte"];

pub static TEMPLATE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Returns each path and text in the folder `template` of `all`, by path. An empty name is `all` itself.
pub fn template_files(all: &Dir, template: &str) -> Vec<(String, String)> {
    let mut folders = Vec::from_iter(if template.is_empty() { Some(all) } else { all.get_dir(template) });
    let mut files = Vec::new();
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            if let (Ok(path), Some(text)) = (file.path().strip_prefix(template), file.contents_utf8()) {
                files.push((path.to_string_lossy().into_owned(), text.to_owned()));
            }
        }
    }
    files.sort();
    files
}
