//! Which style each cell of an XLSX or XLS sheet has.

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

pub(super) struct CellStyles(Vec<(Position, u32)>);

impl CellStyles {
    pub(super) fn new(mut cells: Vec<(Position, u32)>) -> Self {
        cells.sort_by_key(|(position, _)| *position);
        Self(cells)
    }

    /// A cell that names no style has the workbook's first.
    pub(super) fn at(&self, position: Position) -> u32 {
        match self.0.binary_search_by_key(&position, |(position, _)| *position) {
            Ok(index) => self.0[index].1,
            Err(_) => 0,
        }
    }
}
