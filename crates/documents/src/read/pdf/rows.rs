//! Groups spans into rows: a line of text, or cells side by side with all the lines that they wrap onto.
//!
//! Rows follow the order of drawing, which keeps the columns of an article apart.

use std::ops::Range;

use super::spans::{SAME_LINE, Span};
use crate::limits::MAX_PDF_CELL_LINES;

/// A gap of this many ems suggests two cells rather than two words.
pub(super) const CELL_GAP: f64 = 0.8;
/// The most ems from one baseline to the next inside a cell.
pub(super) const LINE_PITCH: f64 = 1.5;
/// Text that is narrower than this many ems, with no space at its end, is unlikely to have wrapped.
const WRAPPED_WIDTH: f64 = 6.0;

#[derive(Clone)]
pub(super) struct Row {
    /// Indices into the page's spans.
    pub(super) spans: Range<usize>,
    pub(super) left: f64,
    pub(super) right: f64,
    /// The baselines of its first and last lines.
    pub(super) top: f64,
    pub(super) bottom: f64,
    pub(super) size: f64,
    /// Whether it has a gap wide enough to be between cells.
    pub(super) has_gap: bool,
}

impl Row {
    fn new(index: usize, span: &Span) -> Self {
        Self {
            spans: index..index + 1,
            left: span.left,
            right: span.right,
            top: span.baseline,
            bottom: span.baseline,
            size: span.size,
            has_gap: false,
        }
    }

    fn append(&mut self, next: &Self) {
        let gap = (next.left - self.right).max(self.left - next.right);
        self.has_gap |= next.has_gap || gap >= CELL_GAP * self.size;
        self.spans.end = next.spans.end;
        self.left = self.left.min(next.left);
        self.right = self.right.max(next.right);
        self.top = self.top.min(next.top);
        self.bottom = self.bottom.max(next.bottom);
        self.size = self.size.max(next.size);
    }

    fn is_above(&self, span: &Span) -> bool {
        span.baseline - self.bottom > SAME_LINE * self.size.max(span.size)
    }
}

pub(super) fn group(spans: &[Span]) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (index, span) in spans.iter().enumerate() {
        let first = first_row_beside(&rows, span).unwrap_or(rows.len());
        rows.push(Row::new(index, span));
        for row in rows.split_off(first + 1) {
            rows[first].append(&row);
        }
    }
    let mut joined: Vec<Row> = Vec::new();
    for row in rows {
        match joined.last_mut() {
            Some(previous) if continues_last_cell(previous, &row, spans) => previous.append(&row),
            _ => joined.push(row),
        }
    }
    joined
}

/// A span that goes back up, to the right of the last few lines, shows that those were one cell.
fn first_row_beside(rows: &[Row], span: &Span) -> Option<usize> {
    let mut count = 0;
    let mut top = f64::INFINITY;
    for row in rows.iter().rev().take(MAX_PDF_CELL_LINES + 1) {
        // What was drawn earlier but lower down, such as a footer, is no part of this row.
        if row.is_above(span) || row.top >= top {
            break;
        }
        top = row.top;
        count += 1;
    }
    if count == 0 || count > MAX_PDF_CELL_LINES {
        return None;
    }
    let first = rows.len() - count;
    let row = &rows[first];
    let lines_higher = (row.top - span.baseline) / span.size;
    if count == 1 && lines_higher <= SAME_LINE {
        return Some(first);
    }
    let is_to_the_right = rows[first..].iter().all(|row| row.right <= span.left);
    let is_one_cell = rows[first + 1..].iter().all(|row| !row.has_gap);
    if is_to_the_right && is_one_cell && lines_higher <= MAX_PDF_CELL_LINES as f64 {
        Some(first)
    } else {
        None
    }
}

/// Nothing goes back up after a row's last cell, so its further lines are known only by how they look.
fn continues_last_cell(row: &Row, next: &Row, spans: &[Span]) -> bool {
    if !row.has_gap || next.has_gap {
        return false;
    }
    let last = &spans[row.spans.end - 1];
    let line = &spans[next.spans.start];
    let pitch = (line.baseline - last.baseline) / line.size;
    let is_below = pitch > 0.0 && pitch <= LINE_PITCH && line.left < last.right;
    let is_indented = line.left > row.left + line.size && line.left > last.left - WRAPPED_WIDTH * line.size;
    let has_wrapped = line.separator.starts_with(' ') || last.width() >= WRAPPED_WIDTH;
    is_below && is_indented && has_wrapped && !last.is_number() && !line.is_number()
}
