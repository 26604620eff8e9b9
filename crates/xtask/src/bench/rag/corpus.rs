//! The docs that ship in some npm packages, as a project's `knowledge/`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{items, text};
use crate::shell::{Run, cache, command, say};

/// It is kept in the user's cache, and so are its vectors.
pub(super) fn project(corpus: &Value) -> anyhow::Result<PathBuf> {
    let project = cache("bench-rag")?;
    let (knowledge, stamp) = (project.join("knowledge"), project.join("made-from.json"));
    if fs::read_to_string(&stamp).ok() == Some(corpus.to_string()) {
        return Ok(project);
    }
    say(&format!("Fetching docs from npm into {}", knowledge.display()));
    let _ = fs::remove_dir_all(&knowledge);
    for package in items(corpus) {
        let (name, scratch) = (text(&package["package"]), tempfile::tempdir()?);
        let wanted = format!("{name}@{}", text(&package["version"]));
        let tarball = command("npm pack --silent").arg(wanted).current_dir(&scratch).read()?;
        command("tar -xzf").arg(tarball.trim()).current_dir(&scratch).run()?;
        let root = scratch.path().join("package");
        for taken in items(&package["take"]) {
            for file in markdown_files(&root.join(text(taken)))? {
                let copy = knowledge.join(name).join(file.strip_prefix(&root)?);
                fs::create_dir_all(copy.parent().unwrap_or(&knowledge))?;
                fs::copy(file, copy)?;
            }
        }
    }
    fs::write(stamp, corpus.to_string())?;
    Ok(project)
}

/// Sorted.
pub(super) fn markdown_files(place: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !place.is_dir() {
        let is_markdown = place.extension().is_some_and(|extension| extension == "md" || extension == "mdx");
        return Ok(is_markdown.then(|| place.to_owned()).into_iter().collect());
    }
    let nested = place.read_dir()?.map(|entry| markdown_files(&entry?.path()));
    let mut files = nested.collect::<anyhow::Result<Vec<_>>>()?.concat();
    files.sort();
    Ok(files)
}
