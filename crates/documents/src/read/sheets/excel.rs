//! XLSX and XLS, through calamine.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{
    DataRef, Reader, Sheet, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx, XlsxFormulaMetadata,
};

use super::{Grid, value};
use crate::limits::MAX_XLS_CELLS;
use crate::read::output::Output;
use crate::read::package::{Package, key};
use crate::read::xml::{Node, walk};
use crate::{DocumentError, Result};

pub(crate) fn xlsx(package: &mut Package, bytes: &[u8], out: &mut Output) -> Result<()> {
    let awaits_results = inspect_workbook(package)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(DocumentError::damaged)?;
    for sheet in worksheets(book.sheets_metadata()) {
        let mut grid = Grid::new(out);
        let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(DocumentError::damaged)?;
        while !grid.is_full()
            && let Some(cell) = cells.next_cell_with_formula_metadata().map_err(DocumentError::damaged)?
        {
            let (row, column) = cell.pos;
            match (cell.value, cell.formula) {
                (DataRef::SharedString(text), _) => grid.add(row, column, text),
                (data, Some(XlsxFormulaMetadata::Normal { formula, .. }))
                    if data == DataRef::Empty || (awaits_results && is_stand_in(&data)) =>
                {
                    grid.add(row, column, &format!("={formula}"));
                }
                (data, _) => grid.add(row, column, &value::text(&data.into())),
            }
        }
        grid.write(&sheet.name, sheet.visible != SheetVisible::Visible, out);
    }
    Ok(())
}

pub(crate) fn xls(bytes: &[u8], out: &mut Output) -> Result<()> {
    let failure = |error| match error {
        XlsError::Password => DocumentError::Encrypted,
        XlsError::CellLimitExceeded { .. } => DocumentError::SpansTooFar,
        error => DocumentError::damaged(error),
    };
    // calamine holds these sheets whole, empty cells too.
    let mut options = XlsOptions::default();
    options.max_cells = MAX_XLS_CELLS;
    let mut book = Xls::new_with_options(Cursor::new(bytes), options).map_err(failure)?;
    for sheet in worksheets(book.sheets_metadata()) {
        let mut grid = Grid::new(out);
        for (row, column, data) in book.worksheet_range(&sheet.name).map_err(failure)?.used_cells() {
            grid.add(row as u32, column as u32, &value::text(data));
        }
        grid.write(&sheet.name, sheet.visible != SheetVisible::Visible, out);
    }
    Ok(())
}

/// Those with cells, and each name once, since calamine finds a sheet by its name.
fn worksheets(all: &[Sheet]) -> Vec<Sheet> {
    let mut names = HashSet::new();
    all.iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && names.insert(&sheet.name))
        .cloned()
        .collect()
}

/// What a library that can't calculate stores as a formula's result.
fn is_stand_in(result: &DataRef) -> bool {
    matches!(result, DataRef::Float(0.0)) || matches!(result, DataRef::String(text) if text.is_empty())
}

/// True if the workbook asks to be calculated when it is opened, as those that libraries write do.
fn inspect_workbook(package: &mut Package) -> Result<bool> {
    let main = package.main()?;
    let (links, mut parts) = (package.relationships(&main)?, HashSet::new());
    let (mut repeats, mut awaits_results) = (false, false);
    walk(&package.part(&main)?, &[], |node| match node {
        Node::Open("sheet", tag) if !repeats => {
            let part = tag.relationship().and_then(|id| links.target(&id));
            repeats = part.is_some_and(|part| !parts.insert(key(part)));
        }
        Node::Open("calcPr", tag) => {
            awaits_results = matches!(tag.get("fullCalcOnLoad").as_deref(), Some("1" | "true"));
        }
        _ => {}
    })?;
    // Many sheets that were all one large part would get round the bound on expansion.
    if repeats {
        Err(DocumentError::damaged("two sheets are stored in one part"))
    } else {
        Ok(awaits_results)
    }
}
