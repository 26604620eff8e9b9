//! DOCX: the body in order, then the footnotes and endnotes that it refers to.

mod numbering;
mod styles;

use std::collections::HashMap;

use numbering::Numbering;
use styles::{Properties, Styles};

use super::flow::{Flow, Role};
use super::marks::Marks;
use super::output::Output;
use super::package::{Package, Relationships};
use super::xml::{Attributes, Node, walk};
use crate::Result;
use crate::limits::MAX_DOCUMENT_TEXT_BYTES;

/// Deleted text, formatting from before a tracked change, tab stops, phonetic guides, and the second copy
/// of a text box.
const SKIPPED: &[&str] =
    &["del", "moveFrom", "pPrChange", "rPrChange", "tcPrChange", "trPrChange", "tabs", "rt", "Fallback"];

pub(super) fn read(package: &mut Package, out: &mut Output) -> Result<()> {
    let main = package.main()?;
    let links = package.relationships(&main)?;
    let mut reader = Reader {
        styles: Styles::parse(&package.related(&links, "styles")?)?,
        numbering: Numbering::parse(&package.related(&links, "numbering")?)?,
        flow: Flow::new(out),
        paragraphs: Vec::new(),
        in_text: false,
        run: Marks::default(),
        link: None,
        spans: Vec::new(),
        notes: HashMap::new(),
        note_label: None,
    };
    walk(&package.part(&main)?, SKIPPED, |node| reader.visit(node, &links))?;
    for kind in ["footnotes", "endnotes"] {
        let Some(part) = links.of_kind(kind).next() else { continue };
        let (xml, links) = (package.related(&links, kind)?, package.relationships(part)?);
        let mut wanted = false;
        walk(&xml, SKIPPED, |node| match node {
            Node::Open(kind @ ("footnote" | "endnote"), tag) => wanted = reader.open_note(kind, tag),
            node if wanted => reader.visit(node, &links),
            _ => {}
        })?;
    }
    Ok(())
}

#[derive(Default)]
struct Paragraph {
    properties: Properties,
    text: String,
    /// Those that are open at the end of `text`.
    marks: Marks,
}

struct Reader<'a> {
    styles: Styles,
    numbering: Numbering,
    flow: Flow<'a>,
    /// A text box puts paragraphs inside a paragraph.
    paragraphs: Vec<Paragraph>,
    in_text: bool,
    run: Marks,
    /// The id of the open link's address.
    link: Option<String>,
    /// Columns that each open cell spans.
    spans: Vec<usize>,
    /// Each note's number, by its kind and id.
    notes: HashMap<(String, Option<String>), usize>,
    note_label: Option<String>,
}

impl Reader<'_> {
    fn visit(&mut self, node: Node, links: &Relationships) {
        match node {
            Node::Open("p", _) => self.paragraphs.push(Paragraph::default()),
            Node::Close("p") => self.close_paragraph(),
            // Field codes are in `instrText`, and so are passed over.
            Node::Open("t", _) => self.in_text = true,
            Node::Close("t") => self.in_text = false,
            Node::Text(text) if self.in_text => self.write_marked(text, self.run),
            Node::Open("r", _) => self.run = Marks::default(),
            Node::Open("strike" | "dstrike", tag) => {
                self.run.is_struck |= !matches!(tag.get("val").as_deref(), Some("0" | "false" | "off"));
            }
            Node::Open("vertAlign", tag) => {
                self.run.is_raised |= tag.get("val").as_deref() == Some("superscript")
            }
            Node::Open("tab" | "ptab", _) => self.write("\t"),
            Node::Open("br" | "cr", _) => self.write("\n"),
            Node::Open("noBreakHyphen", _) => self.write("-"),
            Node::Open("hyperlink", tag) => {
                self.link = tag.relationship().filter(|id| links.target(id).is_some());
                self.write(if self.link.is_some() { "[" } else { "" });
            }
            Node::Close("hyperlink") => {
                if let Some(address) = self.link.take().and_then(|id| links.target(&id)) {
                    ["](", address, ")"].iter().for_each(|piece| self.write(piece));
                }
            }
            Node::Open(name @ ("footnoteReference" | "endnoteReference"), tag) => {
                let (next, kind) = (self.notes.len() + 1, name.trim_end_matches("Reference").to_owned());
                let number = *self.notes.entry((kind, tag.get("id"))).or_insert(next);
                self.write(&format!("[^{number}]"));
            }
            Node::Open("tbl", _) => self.flow.open_table(),
            Node::Open("gridBefore", tag) if let Some(span @ 1..) = tag.number("val") => {
                self.flow.end_cell(span)
            }
            Node::Open("tc", _) => self.spans.push(1),
            Node::Open("gridSpan", tag) if let Some(span) = self.spans.last_mut() => {
                *span = tag.number("val").unwrap_or(1);
            }
            Node::Close("tc") => self.flow.end_cell(self.spans.pop().unwrap_or(1)),
            Node::Close("tr") => self.flow.end_row(),
            Node::Close("tbl") => self.flow.close_table(),
            Node::Open(name, tag) if let Some(open) = self.paragraphs.last_mut() => {
                open.properties.set(name, tag)
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        self.write_marked(text, Marks::default());
    }

    fn write_marked(&mut self, text: &str, marks: Marks) {
        // One long address may be linked to many times.
        if let Some(open) = self.paragraphs.last_mut()
            && open.text.len() <= MAX_DOCUMENT_TEXT_BYTES
            && !self.flow.is_full()
        {
            open.text += &open.marks.change_to(marks);
            open.text += text;
        }
    }

    /// False for a note that nothing refers to, such as the separator line.
    fn open_note(&mut self, kind: &str, tag: Attributes) -> bool {
        let number = self.notes.get(&(kind.to_owned(), tag.get("id")));
        self.note_label = number.map(|number| format!("[^{number}]:"));
        self.note_label.is_some()
    }

    fn close_paragraph(&mut self) {
        self.write("");
        let Some(Paragraph { properties, text, .. }) = self.paragraphs.pop() else { return };
        let Properties { outline, list, depth, .. } = self.styles.applied_to(properties);
        let depth = depth.unwrap_or(0);
        let marker = list.and_then(|list| self.numbering.next_marker(list, depth));
        if text.trim().is_empty() {
            return;
        }
        // Outline level 9 is body text.
        match (self.note_label.take(), outline.filter(|level| *level < 9), marker) {
            (Some(label), ..) => self.flow.paragraph(Role::Item(0, label), &text),
            (_, Some(level), Some(number)) if number != "-" => {
                self.flow.paragraph(Role::Heading(level + 1), &format!("{number} {text}"));
            }
            (_, Some(level), _) => self.flow.paragraph(Role::Heading(level + 1), &text),
            (_, _, Some(marker)) => self.flow.paragraph(Role::Item(depth, marker), &text),
            _ => self.flow.paragraph(Role::Body, &text),
        }
    }
}
