//! Shares blocks out among slides. What doesn't fit goes on to another slide with the same title.

use pulldown_cmark::Alignment;

use super::master::{BODY_HEIGHT, INDENT, Layout, PARAGRAPH_GAP, TEXT_WIDTH, size_at};
use crate::limits::{MAX_REPEATED_BYTES, MAX_WRITTEN_SLIDES};
use crate::write::markdown::{Block, Paragraph, Role, Row, Span, Table, plain};
use crate::write::text::width;
use crate::{DocumentError, Result};

/// The size of type in tables and code.
pub(super) const SMALL: usize = 16;
/// What a shape needs beside its lines: its own margins, and a gap under it.
const PADDING: usize = 16;

#[derive(Default)]
pub(super) struct Slide<'a> {
    pub(super) title: &'a [Span],
    /// From top to bottom, each with its height.
    pub(super) shapes: Vec<(Shape<'a>, usize)>,
    may_be_cover: bool,
}

pub(super) enum Shape<'a> {
    Text(Vec<&'a Paragraph>),
    Table { columns: &'a [Alignment], widths: Vec<usize>, rows: Vec<&'a Row> },
}

impl Slide<'_> {
    pub(super) fn layout(&self) -> Layout {
        let is_subtitle = |lines: &[&Paragraph]| lines.iter().all(|line| line.role == Role::Body);
        match self.shapes.as_slice() {
            [] if self.may_be_cover => Layout::Cover,
            [(Shape::Text(lines), ..=130)] if self.may_be_cover && is_subtitle(lines) => Layout::Cover,
            [(Shape::Text(_), _), ..] => Layout::TitleAndBody,
            _ => Layout::TitleOnly,
        }
    }

    fn has_room_for(&self, height: usize) -> bool {
        self.shapes.iter().map(|(_, used)| used).sum::<usize>() + height <= BODY_HEIGHT
    }
}

pub(super) fn from(blocks: &[Block]) -> Result<Vec<Slide<'_>>> {
    let mut deck = Deck::default();
    for block in blocks {
        match block {
            Block::Paragraph(Paragraph { role: Role::Heading(rank @ ..=2), spans, .. }) => {
                deck.turn(spans);
                deck.open.may_be_cover = *rank == 1 && deck.done.is_empty();
            }
            Block::Paragraph(paragraph) => deck.add_paragraph(paragraph),
            Block::Table(table) => deck.add_table(table),
            Block::Rule => deck.turn(&[]),
        }
    }
    deck.turn(&[]);
    match deck.done.len() {
        0 => Err(DocumentError::Input(
            "The Markdown has nothing to show. Start each slide with a # heading".into(),
        )),
        1..=MAX_WRITTEN_SLIDES => Ok(deck.done),
        _ => Err(DocumentError::Input(format!(
            "That makes over {MAX_WRITTEN_SLIDES} slides. Split it into several files"
        ))),
    }
}

#[derive(Default)]
struct Deck<'a> {
    done: Vec<Slide<'a>>,
    open: Slide<'a>,
}

impl<'a> Deck<'a> {
    fn turn(&mut self, title: &'a [Span]) {
        let slide = std::mem::replace(&mut self.open, Slide { title, ..Slide::default() });
        if !slide.title.is_empty() || !slide.shapes.is_empty() {
            self.done.push(slide);
        }
    }

    fn make_room(&mut self, height: usize) {
        if !self.open.shapes.is_empty() && !self.open.has_room_for(height) {
            self.turn(if bytes(self.open.title) <= MAX_REPEATED_BYTES { self.open.title } else { &[] });
        }
    }

    fn add_paragraph(&mut self, paragraph: &'a Paragraph) {
        let room = TEXT_WIDTH - INDENT * (paragraph.depth + 1);
        let height = match paragraph.role {
            Role::Code => height(&paragraph.spans, SMALL, room * 5 / 6),
            _ => height(&paragraph.spans, size_at(paragraph.depth.saturating_sub(1)), room) + PARAGRAPH_GAP,
        };
        // A heading stays with the line after it.
        self.make_room(if matches!(paragraph.role, Role::Heading(_)) { 2 * height } else { height });
        match self.open.shapes.last_mut() {
            Some((Shape::Text(paragraphs), used)) => {
                paragraphs.push(paragraph);
                *used += height;
            }
            _ => self.open.shapes.push((Shape::Text(vec![paragraph]), height + PADDING)),
        }
    }

    fn add_table(&mut self, table: &'a Table) {
        let (widths, mut rest) = (table.widths(TEXT_WIDTH), table.rows.iter().peekable());
        let Some(header) = rest.next() else { return };
        let repeats = header.iter().map(|cell| bytes(cell)).sum::<usize>() <= MAX_REPEATED_BYTES;
        let mut header = Some(header);
        loop {
            let mut rows = header.into_iter().chain(rest.next()).collect::<Vec<_>>();
            let mut used = PADDING + rows.iter().map(|row| row_height(row, &widths)).sum::<usize>();
            self.make_room(used);
            while let Some(row) = rest.next_if(|row| self.open.has_room_for(used + row_height(row, &widths)))
            {
                used += row_height(row, &widths);
                rows.push(row);
            }
            self.open
                .shapes
                .push((Shape::Table { columns: &table.columns, widths: widths.clone(), rows }, used));
            if rest.peek().is_none() {
                return;
            }
            header = header.filter(|_| repeats);
        }
    }
}

pub(super) fn row_height(row: &Row, widths: &[usize]) -> usize {
    let cells = row.iter().zip(widths).map(|(cell, width)| height(cell, SMALL, width.saturating_sub(15)));
    cells.max().unwrap_or(0) + 10
}

/// An estimate, with no font at hand, that errs on the tall side.
pub(super) fn height(spans: &[Span], size: usize, room: usize) -> usize {
    let letters = (room * 100 / (size * 52)).max(1);
    let lines = plain(spans).split('\n').map(|line| width(line).div_ceil(letters).max(1)).sum::<usize>();
    lines * size * 13 / 10
}

fn bytes(spans: &[Span]) -> usize {
    spans.iter().map(|span| span.text.len() + span.link.as_deref().map_or(1, str::len)).sum()
}
