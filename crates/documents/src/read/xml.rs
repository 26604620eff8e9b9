//! An XML part as a stream of tags and text, by local names, since prefixes differ between programs.

use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::limits::MAX_XML_DEPTH;
use crate::{DocumentError, Result};

pub(super) enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    pub(super) fn get(self, name: &str) -> Option<String> {
        self.find(name, false)
    }

    pub(super) fn number(self, name: &str) -> Option<usize> {
        self.get(name)?.parse().ok()
    }

    /// `r:id`, which may stand beside a plain `id`.
    pub(super) fn relationship(self) -> Option<String> {
        self.find("id", true)
    }

    fn find(self, name: &str, prefixed: bool) -> Option<String> {
        let mut all = self.0.attributes();
        let found = all.with_checks(false).map_while(|attribute| attribute.ok()).find(|attribute| {
            attribute.key.local_name().into_inner() == name && (!prefixed || attribute.key.prefix().is_some())
        })?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }
}

/// Visits every node outside the elements named in `skipped`.
pub(super) fn walk(xml: &str, skipped: &[&str], mut visit: impl FnMut(Node)) -> Result<()> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(DocumentError::damaged)? {
            Event::Start(_) if depth == MAX_XML_DEPTH => {
                return Err(DocumentError::damaged("it nests too deep"));
            }
            Event::Start(tag) if skipped.contains(&tag.local_name().into_inner()) => {
                reader.read_to_end(tag.name()).map_err(DocumentError::damaged)?;
            }
            Event::Start(tag) => {
                depth += 1;
                visit(Node::Open(tag.local_name().into_inner(), Attributes(&tag)));
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Node::Close(tag.local_name().into_inner()));
            }
            Event::Text(text) => visit(Node::Text(&text.xml10_content())),
            Event::CData(text) => visit(Node::Text(&text.xml10_content())),
            Event::GeneralRef(reference) => visit(Node::Text(&resolved(&reference))),
            Event::Eof if depth > 0 => return Err(DocumentError::damaged("a part ends early")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Entities that the file itself defines are never expanded.
fn resolved(reference: &BytesRef) -> String {
    match reference.resolve_char_ref() {
        Ok(Some(character)) => character.into(),
        _ => quick_xml::escape::resolve_xml_entity(reference).unwrap_or_default().into(),
    }
}
