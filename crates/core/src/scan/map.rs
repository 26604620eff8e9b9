//! The project's files, ranked for a task.

use std::cmp::Reverse;
use std::collections::HashSet;

use frontagent_guard::Guard;

const UNINFORMATIVE: [&str; 16] = [
    "png",
    "jpg",
    "jpeg",
    "gif",
    "webp",
    "avif",
    "ico",
    "svg",
    "woff",
    "woff2",
    "ttf",
    "mp4",
    "lock",
    "lockb",
    "map",
    "tsbuildinfo",
];

pub(crate) struct MappedFile {
    pub(crate) path: String,
    pub(crate) exports: Vec<String>,
    /// The task calls it, or something that it exports, by name.
    pub(crate) named: bool,
    pub(crate) is_asset: bool,
}

impl MappedFile {
    /// The path and its first exports.
    pub(crate) fn line(&self) -> String {
        match &self.exports[..] {
            [] => self.path.clone(),
            exports => format!("{}: {}", self.path, exports[..exports.len().min(12)].join(", ")),
        }
    }
}

/// The most relevant first: those that the task names, those that share its words, then entry points and source.
pub(crate) fn ranked(guard: &Guard, task: &str) -> Vec<MappedFile> {
    let exact: HashSet<_> = task.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let words: HashSet<_> = task
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| word.len() > 2)
        .map(singular)
        .collect();
    let mapped = |path: &String| {
        let name = path.rsplit('/').next().unwrap_or(path);
        let stem = name.split('.').next().unwrap_or(name);
        let is_asset =
            UNINFORMATIVE.contains(&name.rsplit('.').next().unwrap_or(name)) || name.contains("-lock.");
        let exports = if is_asset { Vec::new() } else { guard.outline(path).exports };
        // An all-lowercase word is more likely English than an identifier.
        let is_called = |name: &str| name.contains(char::is_uppercase) && exact.contains(name);
        let named = task.contains(name) || is_called(stem) || exports.iter().any(|export| is_called(export));
        let haystack = format!("{path} {}", exports.join(" ")).to_lowercase();
        let shared = words.iter().filter(|word| haystack.contains(word.as_str())).count();
        let is_entry = ["app", "main", "router", "routes", "layout"].contains(&stem.to_lowercase().as_str());
        let rank = (
            !is_asset,
            named,
            shared * 2 + usize::from(is_entry),
            path.contains('/'),
            Reverse(path.matches('/').count()),
        );
        (Reverse(rank), MappedFile { path: path.clone(), exports, named, is_asset })
    };
    let mut files: Vec<_> =
        guard.files().iter().filter(|path| !path.starts_with("sdd.y")).map(mapped).collect();
    files.sort_by_key(|(rank, _)| *rank);
    files.into_iter().map(|(_, file)| file).collect()
}

fn singular(word: &str) -> String {
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word).to_lowercase()
}
