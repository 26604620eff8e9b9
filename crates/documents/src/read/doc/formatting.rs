//! The little formatting that changes what the text means: headings, lists, tables, marks and tracked deletions.

use std::ops::Range;

use super::{section, u16_at, u32_at};
use crate::read::marks::Marks;

// Offsets in the header of the main stream.
const CHARACTER_PAGES: usize = 0xFA;
const PARAGRAPH_PAGES: usize = 0x102;

const PAGE_BYTES: usize = 512;

// Codes of properties.
const DELETED: u16 = 0x0800;
const STRUCK: u16 = 0x0837;
const RAISED: u16 = 0x2A48;
const IN_TABLE: u16 = 0x2416;
const ENDS_ROW: u16 = 0x2417;
const LIST_DEPTH: u16 = 0x260A;
const LIST: u16 = 0x460B;
const STORED_ELSEWHERE: u16 = 0x6646;
const TABLE_DEFINITION: u16 = 0xD608;

#[derive(Clone, Copy, Default)]
pub(super) struct Character {
    pub(super) is_deleted: bool,
    pub(super) marks: Marks,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Paragraph<'a> {
    pub(super) style: u16,
    pub(super) in_table: bool,
    pub(super) ends_row: bool,
    pub(super) in_list: bool,
    pub(super) depth: u8,
    /// At the end of a row: where its cells start and end, in two bytes each.
    pub(super) edges: &'a [u8],
}

impl Paragraph<'_> {
    pub(super) fn edges(&self) -> Vec<i16> {
        self.edges.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
    }
}

/// By offsets in the main stream, in order. What is broken is passed over, since the text is still good.
pub(super) struct Formatting<'a> {
    paragraphs: Vec<(Range<usize>, Paragraph<'a>)>,
    characters: Vec<(Range<usize>, Character)>,
}

impl<'a> Formatting<'a> {
    pub(super) fn parse(main: &'a [u8], table: &'a [u8]) -> Self {
        let pages = |place| pages(main, section(main, table, place).unwrap_or_default());
        Self {
            paragraphs: pages(PARAGRAPH_PAGES).flat_map(|page| runs(page, 13, paragraph)).collect(),
            characters: pages(CHARACTER_PAGES).flat_map(|page| runs(page, 1, character)).collect(),
        }
    }

    pub(super) fn paragraph_at(&self, offset: usize) -> Paragraph<'a> {
        at(&self.paragraphs, offset)
    }

    pub(super) fn character_at(&self, offset: usize) -> Character {
        at(&self.characters, offset)
    }
}

fn at<T: Copy + Default>(runs: &[(Range<usize>, T)], offset: usize) -> T {
    let run = runs.get(runs.partition_point(|(range, _)| range.end <= offset));
    run.filter(|(range, _)| range.contains(&offset)).map(|run| run.1).unwrap_or_default()
}

fn pages<'a>(main: &'a [u8], list: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let count = list.len().saturating_sub(4) / 8;
    (0..count.min(main.len() / PAGE_BYTES)).filter_map(move |index| {
        let number = u32_at(list, 4 * (count + 1 + index))? & 0x3F_FFFF;
        main.get(number * PAGE_BYTES..)?.get(..PAGE_BYTES)
    })
}

/// A page holds the bounds of its runs, then an entry for each that points at its properties.
fn runs<'a, T>(
    page: &'a [u8],
    entry: usize,
    parse: fn(&'a [u8]) -> Option<T>,
) -> impl Iterator<Item = (Range<usize>, T)> {
    let count = usize::from(page[PAGE_BYTES - 1]);
    (0..count).filter_map(move |index| {
        let place = page.get(4 * (count + 1) + entry * index).filter(|place| **place != 0)?;
        let range = u32_at(page, 4 * index)?..u32_at(page, 4 * index + 4)?;
        Some((range, parse(&page[2 * usize::from(*place)..])?))
    })
}

fn character(bytes: &[u8]) -> Option<Character> {
    let ((length, rest), mut found) = (bytes.split_first()?, Character::default());
    for (code, value) in properties(rest.get(..usize::from(*length))?) {
        match code {
            DELETED => found.is_deleted = value[0] & 1 == 1,
            STRUCK => found.marks.is_struck = value[0] & 1 == 1,
            RAISED => found.marks.is_raised = value[0] == 1,
            _ => {}
        }
    }
    Some(found)
}

fn paragraph(bytes: &[u8]) -> Option<Paragraph<'_>> {
    let body = match bytes {
        [0, words, rest @ ..] => rest.get(..2 * usize::from(*words))?,
        [words, rest @ ..] => rest.get(..(2 * usize::from(*words)).checked_sub(1)?)?,
        [] => return None,
    };
    let mut found = Paragraph { style: u16_at(body, 0)?, ..Paragraph::default() };
    for (code, value) in properties(&body[2..]) {
        match code {
            IN_TABLE => found.in_table = value[0] != 0,
            ENDS_ROW => found.ends_row = value[0] != 0,
            // In practice only a row's definition is too large for a page.
            STORED_ELSEWHERE => found.ends_row = true,
            TABLE_DEFINITION if let [_, _, cells, rest @ ..] = value => {
                found.edges = rest.get(..2 * (usize::from(*cells) + 1)).unwrap_or_default();
            }
            LIST => found.in_list = matches!(u16_at(value, 0), Some(1..0x07FF)),
            LIST_DEPTH => found.depth = value[0],
            _ => {}
        }
    }
    Some(found)
}

/// Each code with its value, which is never empty. A code's top bits give the value's size.
fn properties(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let code = u16_at(bytes, 0)?;
        let size = match code >> 13 {
            0 | 1 => 1,
            3 => 4,
            7 => 3,
            6 if code == TABLE_DEFINITION => 1 + usize::from(u16_at(bytes, 2)?),
            6 => 1 + usize::from(*bytes.get(2)?),
            _ => 2,
        };
        let value;
        (value, bytes) = bytes[2..].split_at_checked(size)?;
        Some((code, value))
    })
}
