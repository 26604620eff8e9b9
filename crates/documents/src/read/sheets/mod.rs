//! Workbooks: each sheet as CSV under its name.

mod cell_styles;
mod excel;
mod number_format;
mod ods;
mod ods_styles;
mod value;
mod xls_styles;

pub(super) use excel::{xls, xlsx};
pub(super) use ods::ods;

use super::csv::Rows;
use super::output::Output;

/// A sheet's values alone, so that a cell far from the rest costs no more than any other.
struct Grid {
    /// Row, column and text.
    cells: Vec<(u32, u32, Box<str>)>,
    /// Bytes that the output can still take. None once a value didn't fit.
    room: Option<usize>,
}

impl Grid {
    fn new(out: &Output) -> Self {
        Self { cells: Vec::new(), room: Some(out.room()) }
    }

    fn add(&mut self, row: u32, column: u32, text: &str) {
        if !self.is_full() && !text.trim().is_empty() {
            self.room = self.room.and_then(|room| room.checked_sub(text.len() + 1));
            self.cells.push((row, column, text.into()));
        }
    }

    fn is_full(&self) -> bool {
        self.room.is_none()
    }

    /// Empty rows and empty columns are left out.
    fn write(mut self, name: &str, is_hidden: bool, out: &mut Output) {
        out.label(&format!("Sheet: {name}{}", if is_hidden { " (hidden)" } else { "" }));
        out.blank_line();
        self.cells.sort_by_key(|(row, column, _)| (*row, *column));
        self.cells.dedup_by_key(|(row, column, _)| (*row, *column));
        let mut columns = self.cells.iter().map(|cell| cell.1).collect::<Vec<_>>();
        columns.sort_unstable();
        columns.dedup();
        let mut rows = Rows::default();
        for row in self.cells.chunk_by(|one, other| one.0 == other.0) {
            for (_, column, text) in row {
                rows.cell(columns.partition_point(|used| used < column), text, out);
            }
            rows.end_row(out);
            if out.is_cut() {
                break;
            }
        }
        if self.is_full() {
            out.cut();
        }
    }
}
