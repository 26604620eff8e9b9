//! XLSX from rows of cells.

use std::collections::HashSet;

use rust_xlsxwriter::{Color, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use super::text::{for_xml, width};
use super::{Cell, Sheet};
use crate::limits::{MAX_WRITTEN_CELLS, MAX_WRITTEN_SHEETS};
use crate::{DocumentError, Result};

// Excel's own bounds.
const MAX_COLUMNS: usize = 16_384;
const MAX_DIGITS: usize = 15;
const MAX_NAME_UNITS: usize = 31;

/// In characters. Longer text wraps.
const WIDEST_COLUMN: usize = 60;

pub(super) fn write(sheets: &[Sheet]) -> Result<Vec<u8>> {
    let rows = || sheets.iter().flat_map(|sheet| &sheet.rows);
    if sheets.len() > MAX_WRITTEN_SHEETS
        || rows().map(|row| row.len().max(1)).sum::<usize>() > MAX_WRITTEN_CELLS
        || rows().any(|row| row.len() > MAX_COLUMNS)
    {
        return Err(DocumentError::Input(format!(
            "A workbook takes up to {MAX_WRITTEN_SHEETS} sheets, {MAX_COLUMNS} columns and \
             {MAX_WRITTEN_CELLS} cells. Split it into several"
        )));
    }
    // Excel keeps this name for itself.
    let (mut book, mut names) = (Workbook::new(), HashSet::from(["history".to_owned()]));
    for (number, source) in (1..).zip(sheets) {
        let name = mended_name(&source.name, number, &mut names);
        fill(book.add_worksheet().set_name(name).map_err(DocumentError::unwritable)?, source)?;
    }
    book.save_to_buffer().map_err(DocumentError::unwritable)
}

fn fill(sheet: &mut Worksheet, source: &Sheet) -> Result<()> {
    // With the default of 0, LibreOffice would show that and not calculate.
    sheet.set_formula_result_default("");
    let mut widths = vec![8; source.rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (row, cells) in source.rows.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            let taken = put(sheet, row as u32, column as u16, cell, source.formulas).map_err(|error| {
                let (name, row, column) = (sheet.name(), row + 1, column + 1);
                DocumentError::Input(format!(
                    "Change row {row}, column {column} of the sheet {name}: {error}"
                ))
            })?;
            widths[column] = widths[column].max(taken.min(WIDEST_COLUMN));
        }
    }
    // The library's own fitting takes a Chinese character to be as narrow as a letter.
    for (column, width) in widths.into_iter().enumerate() {
        sheet.set_column_width(column as u16, width as f64 * 1.1 + 2.0).map_err(DocumentError::unwritable)?;
    }
    sheet.set_freeze_panes(1, 0).map(drop).map_err(DocumentError::unwritable)
}

/// Gives the width that the cell needs.
fn put(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    cell: &Cell,
    formulas: bool,
) -> Result<usize, XlsxError> {
    let mut format = Format::new().set_align(FormatAlign::Top);
    if row == 0 {
        format = format.set_bold().set_background_color(Color::RGB(0xF1F3F6));
    }
    let text = match cell {
        Cell::Empty => return Ok(0),
        Cell::Bool(truth) => return sheet.write_with_format(row, column, *truth, &format).map(|_| 0),
        Cell::Number(number) if number.is_f64() => {
            return sheet.write_with_format(row, column, number.as_f64(), &format).map(|_| 10);
        }
        // A long id is no safer for being sent as a number.
        Cell::Number(whole) => whole.to_string(),
        Cell::Text(text) => for_xml(text),
    };
    let needed = text.lines().map(width).max().unwrap_or(0);
    if let Some((number, decimals)) = plain_number(&text) {
        // As it was written: the general format drops final zeros, and shows 12 digits as 1E+11.
        if text.len() > 11 || (decimals > 0 && text.ends_with('0')) {
            format = format.set_num_format(format!("{:.decimals$}", 0.0));
        }
        sheet.write_number_with_format(row, column, number, &format)?;
    } else if let Some((number, shown)) = spelled_number(&text) {
        sheet.write_number_with_format(row, column, number, &format.set_num_format(shown))?;
    } else if let Some(day) = ExcelDateTime::parse_from_str(&text).ok().filter(|_| is_iso_day(&text)) {
        sheet.write_datetime_with_format(row, column, day, &format.set_num_format("yyyy-mm-dd"))?;
    } else if formulas && text.starts_with('=') && text.len() > 1 {
        return sheet.write_formula_with_format(row, column, text.as_str(), &format).map(|_| 12);
    } else {
        if needed > WIDEST_COLUMN || text.contains('\n') {
            format = format.set_text_wrap();
        }
        // So that it is still text after someone edits the cell.
        if text.starts_with(['=', '+', '-', '@']) {
            format = format.set_quote_prefix();
        }
        sheet.write_string_with_format(row, column, text, &format)?;
    }
    Ok(needed)
}

/// The number and its decimal places, if storing it as a number loses nothing.
fn plain_number(text: &str) -> Option<(f64, usize)> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_plain = whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit())
        && (whole == "0" || whole.starts_with(|first| first != '0'))
        && !text.ends_with('.')
        && whole.trim_start_matches('0').len() + decimals.len() <= MAX_DIGITS;
    Some((text.parse().ok().filter(|_| is_plain)?, decimals.len()))
}

/// Such as `$1,200.50` or `12%`, which a sum would pass over as text, with the format that shows it so again.
fn spelled_number(text: &str) -> Option<(f64, String)> {
    let (minus, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
    let amount = unsigned.strip_prefix(['$', '€', '£', '¥']).unwrap_or(unsigned);
    let (currency, digits) =
        (&unsigned[..unsigned.len() - amount.len()], amount.strip_suffix('%').unwrap_or(amount));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let groups: Vec<_> = whole.split(',').collect();
    let is_grouped = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let is_sound = (groups.len() == 1 || is_grouped) && !fraction.contains(',');
    let (number, decimals) =
        plain_number(&format!("{minus}{}", digits.replace(',', ""))).filter(|_| is_sound)?;
    let currency = if currency.is_empty() { String::new() } else { format!("\"{currency}\"") };
    let (thousands, percent) = (if groups.len() > 1 { "#,##" } else { "" }, &amount[digits.len()..]);
    let number = if percent.is_empty() { number } else { number / 100.0 };
    Some((number, format!("{currency}{thousands}{:.decimals$}{percent}", 0.0)))
}

fn is_iso_day(text: &str) -> bool {
    text.split('-').map(|part| part.parse::<u16>().is_ok().then_some(part.len())).eq([4, 2, 2].map(Some))
}

/// The nearest name that Excel allows and that isn't `taken`.
fn mended_name(wanted: &str, number: usize, taken: &mut HashSet<String>) -> String {
    let allowed =
        for_xml(wanted).replace(['\n', '\t'], " ").replace(['*', '?', ':', '[', ']', '\\', '/'], "_");
    let is_edge = |character: char| character == '\'' || character.is_whitespace();
    let mut copy = 1;
    loop {
        let suffix = if copy == 1 { String::new() } else { format!(" ({copy})") };
        let mut units = suffix.len();
        let fits = |character: &char| {
            units += character.len_utf16();
            units <= MAX_NAME_UNITS
        };
        let stem = allowed.trim_start_matches(is_edge).chars().take_while(fits).collect::<String>();
        let name = match stem.trim_end_matches(is_edge) {
            "" => format!("Sheet{number}{suffix}"),
            stem => format!("{stem}{suffix}"),
        };
        if taken.insert(name.to_lowercase()) {
            return name;
        }
        copy += 1;
    }
}
