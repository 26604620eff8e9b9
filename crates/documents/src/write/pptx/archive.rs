//! The zip archive of a presentation: its parts, their types, and the links between them.

use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{DocumentError, Result};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

/// What one part refers to.
#[derive(Default)]
pub(super) struct Links(Vec<(&'static str, String)>);

impl Links {
    /// Gives the link's id. `target` is a part's full name, or a hyperlink's address.
    pub(super) fn add(&mut self, kind: &'static str, target: &str) -> String {
        self.0.push((kind, escape(target).into_owned()));
        format!("rId{}", self.0.len())
    }

    /// Targets are relative to `folder`, as PowerPoint writes them: some viewers take no others.
    fn xml(&self, folder: &str) -> String {
        let (shared, up) = match folder {
            "" => ("", ""),
            "ppt" => ("ppt/", ""),
            _ => ("ppt/", "../"),
        };
        let mut xml = format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">"#);
        for (id, (kind, target)) in (1..).zip(&self.0) {
            let target = match *kind {
                "hyperlink" => format!(r#"Target="{target}" TargetMode="External""#),
                _ => format!(r#"Target="{up}{}""#, target.strip_prefix(shared).unwrap_or(target)),
            };
            let kind = format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}");
            xml += &format!(r#"<Relationship Id="rId{id}" Type="{kind}" {target}/>"#);
        }
        xml + "</Relationships>"
    }
}

pub(super) struct Archive {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    types: String,
}

impl Archive {
    pub(super) fn new() -> Self {
        Self { zip: ZipWriter::new(Cursor::default()), types: String::new() }
    }

    pub(super) fn add(&mut self, name: &str, kind: &str, xml: &str, links: &Links) -> Result<()> {
        let kind = format!("application/vnd.openxmlformats-officedocument.{kind}+xml");
        self.types += &format!(r#"<Override PartName="/{name}" ContentType="{kind}"/>"#);
        if let Some((folder, file)) = name.rsplit_once('/').filter(|_| !links.0.is_empty()) {
            self.store(&format!("{folder}/_rels/{file}.rels"), &links.xml(folder))?;
        }
        self.store(name, xml)
    }

    pub(super) fn finish(mut self, main: &str) -> Result<Vec<u8>> {
        let mut links = Links::default();
        links.add("officeDocument", main);
        self.store("_rels/.rels", &links.xml(""))?;
        let types = format!(
            r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">
            <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
            <Default Extension="xml" ContentType="application/xml"/>{}</Types>"#,
            self.types
        );
        self.store("[Content_Types].xml", &types)?;
        Ok(self.zip.finish().map_err(DocumentError::unwritable)?.into_inner())
    }

    fn store(&mut self, name: &str, xml: &str) -> Result<()> {
        self.zip.start_file(name, SimpleFileOptions::default()).map_err(DocumentError::unwritable)?;
        let xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{xml}");
        self.zip.write_all(xml.as_bytes()).map_err(DocumentError::unwritable)
    }
}
