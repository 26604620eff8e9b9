//! XLSX and XLS, through calamine.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{
    Data, DataRef, Reader, Sheet, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx,
    XlsxFormulaMetadata,
};
use cfb::CompoundFile;

use super::cell_styles::CellStyles;
use super::number_format::NumberFormats;
use super::xls_styles::XlsStyles;
use super::{Grid, value};
use crate::limits::MAX_XLS_CELLS;
use crate::read::output::Output;
use crate::read::package::{Package, key};
use crate::read::xml::{Node, walk};
use crate::{DocumentError, Result};

pub(crate) fn xlsx(package: &mut Package, bytes: &[u8], out: &mut Output) -> Result<()> {
    let awaits_results = inspect_workbook(package)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(DocumentError::damaged)?;
    let mut workbook_formats = None;
    for (_, sheet) in worksheets(book.sheets_metadata()) {
        // calamine gives a cell with its style or with its formula, so the styles take a pass of their own.
        let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(DocumentError::damaged)?;
        let formats = workbook_formats.get_or_insert_with(|| xlsx_formats(cells.styles()));
        let mut styled = Vec::new();
        // Damage is left for the second pass to report, since the text may be cut before it.
        while !formats.is_empty()
            && let Ok(Some((row, column, style))) = cells.next_style_id()
        {
            styled.push(((row, column), style as u32));
        }
        drop(cells);
        let styles = CellStyles::new(styled);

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
                (data, _) => grid.add(row, column, &shown(&data.into(), styles.at(cell.pos), formats)),
            }
        }
        grid.write(&sheet.name, sheet.visible != SheetVisible::Visible, out);
    }
    Ok(())
}

pub(crate) fn xls(file: &mut CompoundFile<Cursor<&[u8]>>, bytes: &[u8], out: &mut Output) -> Result<()> {
    let failure = |error| match error {
        XlsError::Password => DocumentError::Encrypted,
        XlsError::CellLimitExceeded { .. } => DocumentError::SpansTooFar,
        error => DocumentError::damaged(error),
    };
    // calamine holds these sheets whole, empty cells too.
    let mut options = XlsOptions::default();
    options.max_cells = MAX_XLS_CELLS;
    let mut book = Xls::new_with_options(Cursor::new(bytes), options).map_err(failure)?;
    let styles = XlsStyles::read(file, bytes.len())?;
    for (index, sheet) in worksheets(book.sheets_metadata()) {
        let mut grid = Grid::new(out);
        let range = book.worksheet_range(&sheet.name).map_err(failure)?;
        let (first_row, first_column) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            if grid.is_full() {
                break;
            }
            let row = first_row + row as u32;
            let column = first_column + column as u32;
            grid.add(row, column, &shown(data, styles.at(index, (row, column)), &styles.formats));
        }
        grid.write(&sheet.name, sheet.visible != SheetVisible::Visible, out);
    }
    Ok(())
}

fn shown(data: &Data, style: u32, formats: &NumberFormats) -> String {
    let formatted = match data {
        Data::Float(number) => formats.apply(style, *number),
        Data::Int(number) => formats.apply(style, *number as f64),
        _ => None,
    };
    formatted.unwrap_or_else(|| value::text(data))
}

fn xlsx_formats(styles: &[calamine::Style]) -> NumberFormats {
    let mut formats = NumberFormats::default();
    for (style, properties) in (0..).zip(styles) {
        if let Some(format) = &properties.number_format {
            formats.insert(style, format.format_id.unwrap_or_default(), Some(&format.format_code));
        }
    }
    formats
}

/// The sheets with cells, each after its index. A name comes once, since calamine finds a sheet by its name.
fn worksheets(all: &[Sheet]) -> Vec<(usize, Sheet)> {
    let mut names = HashSet::new();
    all.iter()
        .enumerate()
        .filter(|(_, sheet)| sheet.typ == SheetType::WorkSheet && names.insert(&sheet.name))
        .map(|(index, sheet)| (index, sheet.clone()))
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
