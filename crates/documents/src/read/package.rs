//! The zip archive behind a DOCX, PPTX, XLSX or ODS file, and the links between its parts.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::xml::{Node, walk};
use crate::kind::Kind;
use crate::limits::{MAX_EXPANDED_BYTES, MAX_ZIP_ENTRIES};
use crate::{DocumentError, Result};

/// An archive whose every entry is known to expand within bounds.
pub(super) struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// By name in lower case: names of parts ignore it.
    entries: HashMap<String, usize>,
    /// Bytes left to read, since a file may refer to one large part many times.
    budget: u64,
}

pub(super) struct Relationship {
    /// The last word of its type, such as `slide`.
    pub(super) kind: String,
    /// A part's full name, or an address.
    pub(super) target: String,
}

/// By id.
pub(super) struct Relationships(BTreeMap<String, Relationship>);

impl Relationships {
    pub(super) fn target(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|found| found.target.as_str())
    }

    pub(super) fn of_kind(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.0.values().filter(move |found| found.kind == kind).map(|found| found.target.as_str())
    }
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(DocumentError::damaged)?;
        if zip.len() > MAX_ZIP_ENTRIES {
            return Err(DocumentError::ExpandsTooFar);
        }
        let (mut entries, mut declared) = (HashMap::new(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(DocumentError::damaged)?;
            if entry.encrypted() {
                return Err(DocumentError::Encrypted);
            }
            declared = declared.saturating_add(entry.size());
            entries.insert(key(&String::from_utf8_lossy(entry.name_raw())), index);
        }
        if declared > MAX_EXPANDED_BYTES {
            return Err(DocumentError::ExpandsTooFar);
        }
        // A declared size may lie. Reading an entry fails as soon as its real bytes pass it.
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index).map_err(DocumentError::damaged)?;
            io::copy(&mut entry, &mut io::sink()).map_err(DocumentError::damaged)?;
        }
        Ok(Self { zip, entries, budget: 2 * MAX_EXPANDED_BYTES })
    }

    pub(super) fn kind(&mut self) -> Result<Option<Kind>> {
        if self.part_if_any("mimetype")?.is_some_and(|text| text.contains("opendocument.spreadsheet")) {
            return Ok(Some(Kind::Ods));
        }
        let links = self.relationships("")?;
        let main = links.of_kind("officeDocument").next().map(key).filter(|name| name.ends_with(".xml"));
        let folders = [("word/", Kind::Docx), ("ppt/", Kind::Pptx), ("xl/", Kind::Xlsx)];
        Ok(main.and_then(|name| {
            folders.iter().find(|(folder, _)| name.starts_with(folder)).map(|found| found.1)
        }))
    }

    /// The name of the document, presentation or workbook part.
    pub(super) fn main(&mut self) -> Result<String> {
        let name = self.relationships("")?.of_kind("officeDocument").next().map(str::to_owned);
        name.ok_or_else(|| DocumentError::damaged("it has no main part"))
    }

    pub(super) fn part(&mut self, name: &str) -> Result<String> {
        self.part_if_any(name)?.ok_or_else(|| DocumentError::damaged(format!("{name} is missing")))
    }

    /// The first part of this kind, or no text.
    pub(super) fn related(&mut self, links: &Relationships, kind: &str) -> Result<String> {
        let Some(name) = links.of_kind(kind).next() else { return Ok(String::new()) };
        Ok(self.part_if_any(name)?.unwrap_or_default())
    }

    pub(super) fn part_if_any(&mut self, name: &str) -> Result<Option<String>> {
        let Some(&index) = self.entries.get(&key(name)) else { return Ok(None) };
        let mut entry = self.zip.by_index(index).map_err(DocumentError::damaged)?;
        self.budget = self.budget.checked_sub(entry.size()).ok_or(DocumentError::ExpandsTooFar)?;
        let mut bytes = Vec::with_capacity(entry.size() as usize);
        entry.read_to_end(&mut bytes).map_err(DocumentError::damaged)?;
        Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    pub(super) fn relationships(&mut self, part: &str) -> Result<Relationships> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let xml = self.part_if_any(&joined(folder, &format!("_rels/{file}.rels")))?.unwrap_or_default();
        let mut found = BTreeMap::new();
        walk(&xml, &[], |node| {
            if let Node::Open("Relationship", tag) = node
                && let [Some(id), Some(kind), Some(target)] =
                    ["Id", "Type", "Target"].map(|name| tag.get(name))
            {
                let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
                let external = tag.get("TargetMode").is_some_and(|mode| mode == "External");
                let target = if external { target } else { joined(folder, &target) };
                found.insert(id, Relationship { kind, target });
            }
        })?;
        Ok(Relationships(found))
    }
}

pub(super) fn key(name: &str) -> String {
    name.replace('\\', "/").to_lowercase()
}

fn joined(folder: &str, target: &str) -> String {
    let base = if target.starts_with('/') { "" } else { folder };
    let mut steps = Vec::new();
    for step in base.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
