//! Decides which narrow gaps in a table's rows are between cells, and which are inside one.
//!
//! In a spreadsheet, a number and the text in the next cell are closer than two words. So are Chinese and Latin
//! letters in one cell. Only the other rows can tell the two apart.

use std::collections::{HashMap, HashSet};

use super::rows::Row;
use super::spans::Span;

/// A gap of this many ems or more is never inside a cell.
const NARROW_GAP: f64 = 0.4;

/// Each row's cells, in the order of drawing. A cell that wraps has one span for each line.
pub(super) fn of_rows(rows: &[Row], spans: &[Span]) -> Vec<Vec<Span>> {
    let edges = left_edges(rows, spans);
    let mut table = Vec::new();
    for row in rows {
        let mut cells: Vec<Span> = Vec::new();
        for span in &spans[row.spans.clone()] {
            match cells.last_mut() {
                Some(cell) if is_close(cell, span) && !edges.contains(&edge(span)) => {
                    cell.text += &span.separator;
                    cell.text += &span.text;
                    cell.right = cell.right.max(span.right);
                }
                _ => cells.push(span.clone()),
            }
        }
        table.push(cells);
    }
    table
}

/// The places where some row shows that a cell starts.
fn left_edges(rows: &[Row], spans: &[Span]) -> HashSet<i64> {
    let mut edges = HashSet::new();
    let mut initials_after_numbers = HashMap::new();
    for row in rows {
        let mut cell: Option<&Span> = None;
        let mut previous: Option<&Span> = None;
        for span in &spans[row.spans.clone()] {
            if !previous.is_some_and(|previous| is_close(previous, span)) {
                edges.insert(edge(span));
                cell = Some(span);
            } else if cell.take().is_some_and(Span::is_number) {
                // A unit after a number is the same in each row, and the next cell's text is not.
                let initial = span.text.chars().next();
                if *initials_after_numbers.entry(edge(span)).or_insert(initial) != initial {
                    edges.insert(edge(span));
                }
            }
            previous = Some(span);
        }
    }
    edges
}

/// The span's left edge, in quarters of a point.
fn edge(span: &Span) -> i64 {
    (4.0 * span.left).round() as i64
}

fn is_close(previous: &Span, span: &Span) -> bool {
    previous.is_level_with(span)
        && (span.left - previous.right).abs() < NARROW_GAP * span.size.max(previous.size)
}
