//! The piece table, which says where in the main stream each stretch of text is.

use super::{section, u16_at, u32_at};

const PIECE_TABLE: usize = 0x1A2;
const IS_8_BIT: usize = 0x4000_0000;

/// The text in UTF-16, each unit after its offset in the stream, by which its formatting is found.
pub(super) fn units(main: &[u8], table: &[u8]) -> Option<impl Iterator<Item = (usize, u16)>> {
    let mut rest = section(main, table, PIECE_TABLE)?;
    // Formatting left by a fast save comes first.
    while *rest.first()? == 1 {
        rest = rest.get(3 + usize::from(u16_at(rest, 1)?)..)?;
    }
    let list = rest.get(5..)?.get(..u32_at(rest, 1)?)?;
    let count = list.len().checked_sub(4)? / 12;
    // Pieces could all point at the same bytes.
    if u32_at(list, 4 * count)? > main.len() {
        return None;
    }
    let piece = |index: usize| {
        let length = u32_at(list, 4 * index + 4)?.checked_sub(u32_at(list, 4 * index)?)?;
        let place = u32_at(list, 4 * (count + 1) + 8 * index + 2)?;
        let (start, width) = if place & IS_8_BIT == 0 { (place, 2) } else { ((place - IS_8_BIT) / 2, 1) };
        Some((start, width, main.get(start..)?.get(..length.checked_mul(width)?)?))
    };
    let pieces = (0..count).map(piece).collect::<Option<Vec<_>>>()?;
    Some(
        pieces
            .into_iter()
            .flat_map(|(start, width, bytes)| (start..).step_by(width).zip(decoded(bytes, width))),
    )
}

fn decoded(bytes: &[u8], width: usize) -> Vec<u16> {
    if width == 1 {
        encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16().collect()
    } else {
        bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect()
    }
}
