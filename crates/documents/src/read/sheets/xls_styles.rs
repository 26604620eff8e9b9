//! The number formats of an XLS file's cells, which calamine reads but doesn't give out.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use cfb::CompoundFile;

use super::cell_styles::{CellStyles, Position};
use super::number_format::NumberFormats;
use crate::{DocumentError, Result};

// The kinds of record, by their names in [MS-XLS].
const BOF: u16 = 0x0809;
const EOF: u16 = 0x000A;
const BOUND_SHEET: u16 = 0x0085;
const FORMAT: u16 = 0x041E;
const XF: u16 = 0x00E0;
const FORMULA: u16 = 0x0006;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027E;
const MUL_RK: u16 = 0x00BD;

const EXCEL_95: u16 = 0x0500;

#[derive(Default)]
pub(super) struct XlsStyles {
    pub(super) formats: NumberFormats,
    /// Where in the stream each sheet starts, in the workbook's order.
    sheet_offsets: Vec<usize>,
    cells_by_offset: HashMap<usize, CellStyles>,
}

impl XlsStyles {
    pub(super) fn read(file: &mut CompoundFile<Cursor<&[u8]>>, size: usize) -> Result<Self> {
        let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
        let stream = file.open_stream(name).map_err(DocumentError::damaged)?;
        let mut bytes = Vec::new();
        stream.take(size as u64).read_to_end(&mut bytes).map_err(DocumentError::damaged)?;
        Ok(Self::parse(&bytes))
    }

    pub(super) fn at(&self, sheet: usize, position: Position) -> u32 {
        let cells = self.sheet_offsets.get(sheet).and_then(|offset| self.cells_by_offset.get(offset));
        cells.map_or(0, |cells| cells.at(position))
    }

    /// Passes over a record that makes no sense, since calamine has already accepted the file.
    fn parse(stream: &[u8]) -> Self {
        let mut styles = Self::default();
        let is_excel_95 = u16_at(stream, 4) == Some(EXCEL_95);
        let mut codes = HashMap::new();
        let mut format_ids = Vec::new();
        let mut cells = Vec::new();
        let mut sheet_offset = 0;
        // A chart's records lie inside those of its sheet.
        let mut depth = 0_usize;
        let mut offset = 0;
        while let Some((kind, data)) = record_at(stream, offset) {
            match kind {
                BOF => {
                    if depth == 0 {
                        sheet_offset = offset;
                    }
                    depth += 1;
                }
                EOF if depth == 1 => {
                    styles.cells_by_offset.insert(sheet_offset, CellStyles::new(std::mem::take(&mut cells)));
                    depth = 0;
                }
                EOF => depth = depth.saturating_sub(1),
                _ if depth != 1 => {}
                BOUND_SHEET => {
                    let start = data.first_chunk().copied().unwrap_or_default();
                    styles.sheet_offsets.push(u32::from_le_bytes(start) as usize);
                }
                FORMAT => codes.extend(format_code(data, is_excel_95)),
                XF => format_ids.push(u16_at(data, 2).unwrap_or_default()),
                FORMULA | NUMBER | RK | MUL_RK => add_cells(kind, data, &mut cells),
                _ => {}
            }
            offset += 4 + data.len();
        }
        // A cell names its style in 16 bits, so no later style can be in use.
        for (style, id) in (0..=u16::MAX).zip(format_ids) {
            styles.formats.insert(style.into(), id.into(), codes.get(&id).map(String::as_str));
        }
        styles
    }
}

fn record_at(stream: &[u8], offset: usize) -> Option<(u16, &[u8])> {
    let kind = u16_at(stream, offset)?;
    let length = usize::from(u16_at(stream, offset + 2)?);
    Some((kind, stream.get(offset + 4..offset + 4 + length)?))
}

/// A format's id and its code.
fn format_code(data: &[u8], is_excel_95: bool) -> Option<(u16, String)> {
    let id = u16_at(data, 0)?;
    if is_excel_95 {
        // Anything but ASCII is in the code page of the writer's country.
        let code = str::from_utf8(data.get(3..)?).ok().filter(|code| code.is_ascii())?;
        return Some((id, code.to_owned()));
    }
    let length = usize::from(u16_at(data, 2)?);
    let is_utf_16 = data.get(4)? & 1 == 1;
    let code = if is_utf_16 {
        encoding_rs::UTF_16LE.decode_without_bom_handling(data.get(5..5 + 2 * length)?).0
    } else {
        encoding_rs::mem::decode_latin1(data.get(5..5 + length)?)
    };
    Some((id, code.into_owned()))
}

/// Each record starts with a row, a column and a style. `MUL_RK` goes on with a style every six bytes.
fn add_cells(kind: u16, data: &[u8], cells: &mut Vec<(Position, u32)>) {
    let Some(row) = u16_at(data, 0) else { return };
    let Some(first_column) = u16_at(data, 2) else { return };
    let count = if kind == MUL_RK { data.len().saturating_sub(6) / 6 } else { 1 };
    for index in 0..count {
        if let Some(style) = u16_at(data, 4 + 6 * index) {
            let column = u32::from(first_column) + index as u32;
            cells.push(((row.into(), column), style.into()));
        }
    }
}

fn u16_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}
