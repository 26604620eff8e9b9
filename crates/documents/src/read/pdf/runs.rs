//! Finds where a run of rows that may be a table starts and ends.

use std::collections::HashSet;
use std::ops::Range;

use super::rows::{self, Row};
use super::spans::Span;

/// The most ems from one row's baseline to that of the next, which allows for an empty row between them.
pub(super) const ROW_PITCH: f64 = 4.0;
/// The same for a row with one cell, which could as well be a caption.
const LONE_CELL_PITCH: f64 = 2.7;
/// The same for a row whose cells line up with those above, which may be as tall as its longest cell.
const TALL_ROW_PITCH: f64 = 16.0;
/// A row with one cell is a heading, and ends the table, if its font is this many times the size.
const HEADING_SIZE: f64 = 1.1;

/// How many rows, from the first, follow each other as those of a table do.
pub(super) fn length(rows: &[Row], spans: &[Span]) -> usize {
    let mut gaps = Vec::new();
    let mut edges = HashSet::new();
    for (index, pair) in rows.windows(2).enumerate() {
        let previous = &pair[0];
        let row = &pair[1];
        if previous.has_gap {
            gaps = gaps_in(previous, spans);
            edges.extend(spans[previous.spans.clone()].iter().flat_map(edges_of));
        }
        let is_lined_up = |span: &&Span| edges_of(span).iter().any(|edge| edges.contains(edge));
        let lined_up = spans[row.spans.clone()].iter().filter(is_lined_up).count();
        let most_pitch = if row.has_gap {
            if lined_up > 1 { TALL_ROW_PITCH } else { ROW_PITCH }
        } else if crosses_gap(row, &gaps) || row.size > HEADING_SIZE * previous.size {
            return index + 1;
        } else if lined_up > 0 && row.left > rows[0].left + row.size {
            TALL_ROW_PITCH
        } else {
            LONE_CELL_PITCH
        };
        let pitch = (row.top - previous.bottom) / previous.size;
        if !(0.0..=most_pitch).contains(&pitch) {
            return index + 1;
        }
    }
    rows.len()
}

/// The span's left and right edges, in whole points.
fn edges_of(span: &Span) -> [i64; 2] {
    [span.left.round() as i64, span.right.round() as i64]
}

fn crosses_gap(row: &Row, gaps: &[Range<f64>]) -> bool {
    let next = gaps.get(gaps.partition_point(|gap| gap.start < row.left));
    next.is_some_and(|gap| gap.end < row.right)
}

/// The stretches between a row's cells, from left to right.
fn gaps_in(row: &Row, spans: &[Span]) -> Vec<Range<f64>> {
    let mut from_left: Vec<_> = spans[row.spans.clone()].iter().collect();
    from_left.sort_by(|one, other| one.left.total_cmp(&other.left));
    let mut gaps = Vec::new();
    let mut end = row.left;
    for span in from_left {
        if span.left - end >= rows::CELL_GAP * row.size {
            gaps.push(end..span.left);
        }
        end = end.max(span.right);
    }
    gaps
}

/// Leaves out the lone lines before a table, and those after it that start at its left edge, as paragraphs do.
pub(super) fn trimmed(run: &[Row]) -> &[Row] {
    let Some(start) = run.iter().position(|row| row.has_gap) else { return &[] };
    let margin = run[start].left + run[start].size;
    let mut end = run.iter().rposition(|row| row.has_gap).unwrap_or(start) + 1;
    while run.get(end).is_some_and(|row| row.left > margin) {
        end += 1;
    }
    &run[start..end]
}
