//! Markdown as a flat list of paragraphs and tables, which is what documents and slides are made of.

use std::rc::Rc;

use pulldown_cmark::Alignment;

use crate::write::text::width;

pub(crate) enum Block {
    Paragraph(Paragraph),
    Table(Table),
    Rule,
}

#[derive(Clone)]
pub(crate) struct Paragraph {
    pub(crate) role: Role,
    /// How many lists it is in, up to 9.
    pub(crate) depth: usize,
    pub(crate) spans: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Body,
    /// From 1.
    Heading(usize),
    Quote,
    /// One line.
    Code,
    Bullet,
    /// `list` tells one numbered list from another.
    Numbered {
        list: usize,
        number: usize,
    },
}

#[derive(Clone, Default)]
pub(crate) struct Span {
    pub(crate) text: String,
    pub(crate) look: Look,
    pub(crate) link: Option<Rc<str>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Look {
    pub(crate) bold: bool,
    pub(crate) italic: bool,
    pub(crate) struck: bool,
    pub(crate) code: bool,
}

pub(crate) type Row = Vec<Vec<Span>>;

#[derive(Default)]
pub(crate) struct Table {
    pub(crate) columns: Vec<Alignment>,
    /// The header first.
    pub(crate) rows: Vec<Row>,
}

impl Table {
    /// Shares out `total`, with more for the columns that hold more.
    pub(crate) fn widths(&self, total: usize) -> Vec<usize> {
        let need = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| width(&plain(cell))).max().unwrap_or(0).clamp(4, 40) + 4
        };
        let needs = (0..self.columns.len()).map(need).collect::<Vec<_>>();
        let sum = needs.iter().sum::<usize>();
        needs.iter().map(|need| total * need / sum).collect()
    }
}

pub(crate) fn plain(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}
