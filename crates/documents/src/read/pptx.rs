//! PPTX: each slide in the order of the show, with its tables, diagrams and notes.

use std::mem::take;

use super::flow::{Flow, Role};
use super::output::Output;
use super::package::Package;
use super::xml::{Attributes, Node, walk};
use crate::{DocumentError, Result};

pub(super) fn read(package: &mut Package, out: &mut Output) -> Result<()> {
    let main = package.main()?;
    let (slides, mut ids) = (package.relationships(&main)?, Vec::new());
    walk(&package.part(&main)?, &[], |node| {
        if let Node::Open("sldId", tag) = node {
            ids.extend(tag.relationship());
        }
    })?;
    for (number, id) in (1..).zip(ids) {
        let part = slides.target(&id).ok_or_else(|| DocumentError::damaged("a slide is missing"))?;
        let links = package.relationships(part)?;
        out.label(&format!("Slide {number}"));
        shapes(&package.part(part)?, false, out)?;
        for diagram in links.of_kind("diagramData") {
            shapes(&package.part_if_any(diagram)?.unwrap_or_default(), false, out)?;
        }
        shapes(&package.related(&links, "notesSlide")?, true, out)?;
        if out.is_cut() {
            break;
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Shape {
    Title,
    /// Has bullets unless a paragraph says otherwise.
    Outline,
    /// The date, the footer or the slide's number.
    Margin,
    #[default]
    Plain,
}

#[derive(Clone, Copy)]
enum Marker {
    Unmarked,
    Bullet,
    NumberFrom(usize),
}

#[derive(Default)]
struct Paragraph {
    text: String,
    depth: usize,
    marker: Option<Marker>,
}

struct Reader<'a> {
    flow: Flow<'a>,
    is_notes: bool,
    has_written: bool,
    shape: Shape,
    paragraph: Paragraph,
    in_text: bool,
    /// Numbered paragraphs so far at each depth.
    counts: [usize; 9],
}

fn shapes(xml: &str, is_notes: bool, out: &mut Output) -> Result<()> {
    let (flow, shape, paragraph) = (Flow::new(out), Shape::Plain, Paragraph::default());
    let mut reader =
        Reader { flow, is_notes, has_written: false, shape, paragraph, in_text: false, counts: [0; 9] };
    walk(xml, &["Fallback", "lstStyle"], |node| reader.visit(node))
}

impl Reader<'_> {
    fn visit(&mut self, node: Node) {
        match node {
            Node::Open("sp" | "tc", _) => (self.shape, self.counts) = (Shape::Plain, [0; 9]),
            Node::Open("ph", tag) => self.shape = placeholder(tag),
            Node::Open("pPr", tag) => self.paragraph.depth = tag.number("lvl").unwrap_or(0).min(8),
            Node::Open("buNone", _) => self.paragraph.marker = Some(Marker::Unmarked),
            Node::Open("buChar" | "buBlip", _) => self.paragraph.marker = Some(Marker::Bullet),
            Node::Open("buAutoNum", tag) => {
                self.paragraph.marker = Some(Marker::NumberFrom(tag.number("startAt").unwrap_or(1)));
            }
            Node::Open("t", _) => self.in_text = true,
            Node::Close("t") => self.in_text = false,
            Node::Text(text) if self.in_text => self.paragraph.text += text,
            Node::Open("br", _) => self.paragraph.text.push('\n'),
            Node::Close("p") => self.close_paragraph(),
            Node::Open("tbl", _) => self.flow.open_table(),
            // The cells under a merged one are still in the file.
            Node::Close("tc") => self.flow.end_cell(1),
            Node::Close("tr") => self.flow.end_row(),
            Node::Close("tbl") => self.flow.close_table(),
            _ => {}
        }
    }

    fn close_paragraph(&mut self) {
        let Paragraph { text, depth, marker } = take(&mut self.paragraph);
        if self.shape == Shape::Margin || text.trim().is_empty() {
            return;
        }
        if self.is_notes && !std::mem::replace(&mut self.has_written, true) {
            self.flow.paragraph(Role::Heading(3), "Notes");
        }
        let inherited = (self.shape == Shape::Outline && !self.is_notes).then_some(Marker::Bullet);
        let before = self.counts[depth];
        self.counts[depth..].fill(0);
        let role = match marker.or(inherited) {
            _ if self.shape == Shape::Title => Role::Heading(2),
            Some(Marker::NumberFrom(start)) => {
                self.counts[depth] = before + 1;
                Role::Item(depth, format!("{}.", start.saturating_add(before)))
            }
            Some(Marker::Bullet) => Role::Item(depth, "-".to_owned()),
            Some(Marker::Unmarked) | None => Role::Body,
        };
        self.flow.paragraph(role, &text);
    }
}

fn placeholder(tag: Attributes) -> Shape {
    match tag.get("type").as_deref() {
        Some("title" | "ctrTitle") => Shape::Title,
        Some("body" | "obj") | None => Shape::Outline,
        Some("dt" | "ftr" | "hdr" | "sldNum" | "sldImg") => Shape::Margin,
        Some(_) => Shape::Plain,
    }
}
