//! A file's text, or why it has none that is worth searching.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use frontagent_mcp_kit::file::is_lockfile;
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_SOURCE_FILE_BYTES, MINIFIED_LINE_BYTES};
use crate::split::is_prose;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Skip {
    Binary,
    Generated,
    NotUtf8,
    TooLarge,
    Unreadable,
}

impl Skip {
    pub(crate) fn reason(self) -> String {
        match self {
            Self::Binary => "binary".to_owned(),
            Self::Generated => "generated".to_owned(),
            Self::NotUtf8 => "not saved as UTF-8".to_owned(),
            Self::TooLarge => format!("over {} MiB", MAX_SOURCE_FILE_BYTES >> 20),
            Self::Unreadable => "unreadable".to_owned(),
        }
    }

    /// Whether its author would expect it to be found.
    pub(crate) fn is_a_surprise(self) -> bool {
        self > Self::Generated
    }
}

/// With `\n` for every line break.
pub(crate) fn read(root: &Path, path: &str) -> Result<String, Skip> {
    if has_generated_name(&path.to_lowercase()) {
        return Err(Skip::Generated);
    }
    let mut bytes = Vec::new();
    let file = File::open(root.join(path));
    file.and_then(|file| file.take(MAX_SOURCE_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|_| Skip::Unreadable)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.contains('\0') || text.starts_with("%PDF-") {
        true => Err(Skip::Binary),
        false if bytes.len() as u64 > MAX_SOURCE_FILE_BYTES => Err(Skip::TooLarge),
        false if is_malformed => Err(Skip::NotUtf8),
        false => Some(text.replace("\r\n", "\n").replace('\r', "\n"))
            .filter(|text| is_prose(path) || !looks_generated(text))
            .ok_or(Skip::Generated),
    }
}

fn has_generated_name(path: &str) -> bool {
    let endings =
        [".min.js", ".min.mjs", ".min.css", ".map", ".snap", ".svg", ".tsbuildinfo", "npm-shrinkwrap.json"];
    let is_output =
        path.split('/').rev().skip(1).any(|folder| ["dist", "build", "coverage"].contains(&folder));
    // `docs/build/` may well be about building.
    is_lockfile(path) || endings.iter().any(|ending| path.ends_with(ending)) || is_output && !is_prose(path)
}

fn looks_generated(code: &str) -> bool {
    let head = code[..code.floor_char_boundary(400)].to_lowercase();
    let says_so = head.contains("@generated") || head.contains("generated") && head.contains("do not edit");
    says_so || code.len() / code.lines().count().max(4) > MINIFIED_LINE_BYTES
}
