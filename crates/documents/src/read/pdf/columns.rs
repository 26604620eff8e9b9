//! Finds the columns that the cells of some rows stand in.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::spans::Span;
use crate::limits::MAX_PDF_COLUMNS;

/// Edges that are nearer than this are in line.
const SAME_EDGE: f64 = 0.1;

/// The stretch across the page that a column's text covers.
pub(super) type Column = Range<f64>;

/// A column's first cell in each row where it has one, by the row's index.
type Contents<'a> = BTreeMap<usize, &'a Span>;

/// The stretches that text covers, from left to right. Gives nothing if there are too many.
pub(super) fn covered(rows: &[Vec<Span>]) -> Option<Vec<Column>> {
    // The fullest rows go first, so that a merged cell finds its columns there and doesn't make them one.
    let mut fullest_first: Vec<_> = rows.iter().collect();
    fullest_first.sort_by_cached_key(|row| {
        Reverse(row.windows(2).filter(|pair| pair[0].right < pair[1].left).count())
    });
    let mut columns: Vec<Column> = Vec::new();
    for cell in fullest_first.into_iter().flatten() {
        let under = overlapped(&columns, cell.left..cell.right);
        match under.len() {
            0 if columns.len() == MAX_PDF_COLUMNS => return None,
            0 => columns.insert(under.start, cell.left..cell.right),
            1 => {
                let column = &mut columns[under.start];
                *column = column.start.min(cell.left)..column.end.max(cell.right);
            }
            _ => {}
        }
    }
    Some(columns)
}

/// The indices of the columns that a stretch overlaps.
pub(super) fn overlapped(columns: &[Column], stretch: Range<f64>) -> Range<usize> {
    let first = columns.partition_point(|column| column.end < stretch.start);
    let end = columns.partition_point(|column| column.start <= stretch.end);
    first..end.max(first)
}

/// A merged cell belongs to the first of its columns.
pub(super) fn index_of(columns: &[Column], cell: &Span) -> usize {
    overlapped(columns, cell.left..cell.right).start.min(columns.len().saturating_sub(1))
}

/// Makes one column of a heading and its values where they don't overlap, as when only the values are on the right.
pub(super) fn joined_to_headings(columns: Vec<Column>, rows: &[Vec<Span>]) -> Vec<Column> {
    let mut contents = vec![Contents::new(); columns.len()];
    for (index, row) in rows.iter().enumerate() {
        for cell in row {
            contents[index_of(&columns, cell)].entry(index).or_insert(cell);
        }
    }
    let are_numbers_on_the_left = contents.iter().any(|cells| are_numbers_flush(cells, |cell| cell.left))
        && !contents.iter().any(|cells| are_numbers_flush(cells, |cell| cell.right));
    let mut columns: Vec<_> = columns.into_iter().zip(contents).collect();
    // Values could belong to the heading on either side, so the likeliest alignments go first.
    if !are_numbers_on_the_left {
        join(&mut columns, |left, right| is_heading_of(left, right) && is_mostly_numbers(right));
    }
    join(&mut columns, |left, right| is_heading_of(right, left));
    join(&mut columns, is_heading_of);
    columns.into_iter().map(|(column, _)| column).collect()
}

fn join(columns: &mut Vec<(Column, Contents)>, belong_together: impl Fn(&Contents, &Contents) -> bool) {
    let mut index = 1;
    while index < columns.len() {
        if belong_together(&columns[index - 1].1, &columns[index].1) {
            let (right, contents) = columns.remove(index);
            columns[index - 1].0.end = right.end;
            columns[index - 1].1.extend(contents);
        } else {
            index += 1;
        }
    }
}

/// Two stretches that both have text in one row are always two columns.
fn is_heading_of(heading: &Contents, values: &Contents) -> bool {
    let Some((heading_row, top)) = heading.first_key_value() else { return true };
    let Some((first_value_row, _)) = values.first_key_value() else { return true };
    heading_row < first_value_row
        && may_be_heading(top)
        && !values.keys().any(|row| heading.contains_key(row))
}

/// Of numbers, only those that start with a year are common as headings.
pub(super) fn may_be_heading(cell: &Span) -> bool {
    let digits = cell.text.split(|character: char| !character.is_ascii_digit()).next().unwrap_or_default();
    !cell.is_number() || matches!(digits.parse(), Ok(1990..2100))
}

fn is_mostly_numbers(contents: &Contents) -> bool {
    2 * contents.values().filter(|cell| cell.is_number()).count() > contents.len()
}

/// Whether it has numbers of different widths, which all share this edge.
fn are_numbers_flush(contents: &Contents, edge: impl Fn(&Span) -> f64) -> bool {
    let numbers: Vec<_> = contents.values().filter(|cell| cell.is_number()).collect();
    let Some(first) = numbers.first() else { return false };
    numbers.iter().all(|cell| (edge(cell) - edge(first)).abs() < SAME_EDGE * first.size)
        && numbers.iter().any(|cell| (cell.width() - first.width()).abs() > SAME_EDGE)
}
