//! Finds the tables among the runs of rows, and tells them from lists, justified text and articles.

use std::ops::Range;

use super::columns::{self, Column};
use super::rows::{self, Row};
use super::spans::Span;
use super::{cells, runs};
use crate::limits::MAX_PDF_TABLE_SPLITS;

/// Lines that are this many ems wide on average are prose.
pub(super) const PROSE_WIDTH: f64 = 12.0;
/// Gaps that differ by no more than this many ems are the same.
const EQUAL_GAPS: f64 = 0.05;
/// One cell in this many may be merged across columns.
const CELLS_PER_MERGED_CELL: usize = 6;

pub(super) struct Table {
    /// Indices into the page's spans.
    pub(super) spans: Range<usize>,
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Vec<Span>>,
}

#[derive(Clone, Default)]
pub(super) struct TableFinder {
    /// The last table's columns. If it goes on after a page break, one of them may be empty all the way down.
    previous: Vec<Column>,
}

impl TableFinder {
    pub(super) fn find(&mut self, spans: &[Span]) -> Vec<Table> {
        let rows = rows::group(spans);
        let mut tables = Vec::new();
        let mut rest = rows.as_slice();
        while let Some(start) = rest.iter().position(|row| row.has_gap) {
            let length = runs::length(&rest[start..], spans);
            self.find_in_run(&rest[start..start + length], spans, MAX_PDF_TABLE_SPLITS, &mut tables);
            rest = &rest[start + length..];
        }
        tables
    }

    fn find_in_run(&mut self, run: &[Row], spans: &[Span], splits: usize, tables: &mut Vec<Table>) {
        let run = runs::trimmed(run);
        let has_cells = |row: &&Row| row.has_gap || spans[row.spans.start].is_number();
        if run.iter().filter(has_cells).count() < 2 {
            return;
        }
        if let Some(table) = self.table(run, spans) {
            self.previous = table.columns.clone();
            tables.push(table);
        } else if splits > 0 {
            // These may be two tables, or a table and the lines around it.
            let pitch = |index: &usize| run[*index].top - run[index - 1].bottom;
            let widest = (1..run.len()).max_by(|one, other| pitch(one).total_cmp(&pitch(other))).unwrap_or(1);
            self.find_in_run(&run[..widest], spans, splits - 1, tables);
            self.find_in_run(&run[widest..], spans, splits - 1, tables);
        }
    }

    fn table(&self, run: &[Row], spans: &[Span]) -> Option<Table> {
        let rows = cells::of_rows(run, spans);
        let covered = columns::covered(&rows)?;
        let columns = if self.is_continued_by(&covered, &rows) {
            self.previous.clone()
        } else {
            columns::joined_to_headings(covered, &rows)
        };
        let table = Table { spans: run.first()?.spans.start..run.last()?.spans.end, columns, rows };
        let is_large_enough = table.columns.len() > 2 || (table.columns.len() == 2 && run.len() > 2);
        if is_large_enough
            && table.is_aligned()
            && !table.is_justified()
            && !table.is_list()
            && !table.is_prose()
        {
            Some(table)
        } else {
            None
        }
    }

    /// True if the rows have no headings of their own, and each of their columns is one of the last table's.
    fn is_continued_by(&self, covered: &[Column], rows: &[Vec<Span>]) -> bool {
        if rows[0].iter().all(columns::may_be_heading) {
            return false;
        }
        let mut next = 0;
        for column in covered {
            let under = columns::overlapped(&self.previous, column.clone());
            if under.len() != 1 || under.start < next {
                return false;
            }
            next = under.end;
        }
        true
    }
}

impl Table {
    fn cells(&self) -> impl Iterator<Item = &Span> {
        self.rows.iter().flatten()
    }

    /// The words of justified lines straddle each other's gaps, and cells don't.
    fn is_aligned(&self) -> bool {
        let is_merged = |cell: &&Span| columns::overlapped(&self.columns, cell.left..cell.right).len() > 1;
        let mut misfits = self.cells().filter(is_merged).count();
        for pair in self.rows.iter().flat_map(|row| row.windows(2)) {
            let share_column =
                columns::index_of(&self.columns, &pair[0]) == columns::index_of(&self.columns, &pair[1]);
            if share_column && pair[0].is_level_with(&pair[1]) {
                misfits += 1;
            }
        }
        misfits * CELLS_PER_MERGED_CELL < self.cells().count()
    }

    /// True of short justified lines, whose few words may line up by chance. Each line has a spacing of its own.
    fn is_justified(&self) -> bool {
        let spacings: Vec<_> = self.rows.iter().filter_map(|row| even_spacing(row)).collect();
        2 * spacings.len() > self.rows.len()
            && spacings.windows(2).any(|pair| (pair[0] - pair[1]).abs() > EQUAL_GAPS)
    }

    /// True of bullets and numbered items, and of a table of contents with its dotted lines.
    fn is_list(&self) -> bool {
        let mut marked = 0;
        for row in &self.rows {
            let is_item = row.len() > 1
                && is_marker(&row[0].text)
                && row[1..].windows(2).all(|pair| !pair[0].is_level_with(&pair[1]));
            let has_leader =
                row.iter().any(|cell| cell.text.contains(". . . .") || cell.text.contains("......"));
            if is_item || has_leader {
                marked += 1;
            }
        }
        2 * marked > self.rows.iter().filter(|row| row.len() > 1).count()
    }

    /// True of an article whose columns are drawn a line at a time, across the page.
    fn is_prose(&self) -> bool {
        let mut spare_width = vec![0.0; self.columns.len()];
        for cell in self.cells() {
            spare_width[columns::index_of(&self.columns, cell)] += cell.width() - PROSE_WIDTH;
        }
        spare_width.iter().all(|spare| *spare >= 0.0)
    }
}

/// The gap in ems between the parts of a line, if it has three or more and they are evenly spaced.
fn even_spacing(row: &[Span]) -> Option<f64> {
    let gaps: Vec<_> = row.windows(2).map(|pair| (pair[1].left - pair[0].right) / pair[0].size).collect();
    let is_even = gaps.len() > 1 && gaps.iter().all(|gap| (gap - gaps[0]).abs() <= EQUAL_GAPS);
    if is_even && !row.iter().all(Span::is_number) { Some(gaps[0]) } else { None }
}

/// A bullet, or a number or letter such as `2.`, `(b)` or `[3]`.
fn is_marker(text: &str) -> bool {
    let is_bullet = text.chars().count() == 1 && (text == "o" || !text.contains(char::is_alphanumeric));
    is_bullet || (text.chars().count() <= 5 && text.ends_with(['.', ')', ']', '、', '）']))
}
