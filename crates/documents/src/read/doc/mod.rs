//! DOC, the binary format of Word 97 to 2003: the body, then the notes and text boxes.

mod formatting;
mod pieces;

use std::io::{Cursor, Read};
use std::mem::take;

use cfb::CompoundFile;
use formatting::{Formatting, Paragraph};

use super::flow::{Flow, Role};
use super::marks::Marks;
use super::output::Output;
use crate::{DocumentError, Result};

// Offsets in the header of the main stream.
const FLAGS: usize = 0x0A;
const STORY_LENGTHS: usize = 0x4C;

const WORD_97: u16 = 0xA5EC;
const IS_ENCRYPTED: u16 = 0x0100;
const USES_SECOND_TABLE: u16 = 0x0200;

/// The text is these stories, one after another.
const STORIES: [Story; 7] = {
    use Story::{Notes, Skipped, Text};
    // Body, footnotes, headers, macros, comments, endnotes, text boxes.
    [Text, Notes, Skipped, Skipped, Skipped, Notes, Text]
};

#[derive(Clone, Copy, PartialEq)]
enum Story {
    Text,
    Notes,
    Skipped,
}

pub(super) fn read(file: &mut CompoundFile<Cursor<&[u8]>>, size: usize, out: &mut Output) -> Result<()> {
    let mut stream = |name: &str| {
        let mut bytes = Vec::new();
        let outcome =
            file.open_stream(name).and_then(|stream| stream.take(size as u64).read_to_end(&mut bytes));
        outcome.map(|_| bytes).map_err(DocumentError::damaged)
    };
    let main = stream("WordDocument")?;
    let broken = || DocumentError::damaged("its table of text is broken");
    let flags = u16_at(&main, FLAGS).ok_or_else(broken)?;
    if flags & IS_ENCRYPTED != 0 {
        return Err(DocumentError::Encrypted);
    }
    if u16_at(&main, 0) != Some(WORD_97) || u16_at(&main, 2) < Some(0xC0) {
        return Err(DocumentError::TooOld);
    }
    let table = stream(if flags & USES_SECOND_TABLE == 0 { "0Table" } else { "1Table" })?;
    let formatting = Formatting::parse(&main, &table);
    let mut units = pieces::units(&main, &table).ok_or_else(broken)?;
    for (index, story) in STORIES.into_iter().enumerate() {
        let length = u32_at(&main, STORY_LENGTHS + 4 * index).ok_or_else(broken)?;
        let mut reader = Reader {
            flow: Flow::new(out),
            story,
            text: Vec::new(),
            marks: Marks::default(),
            fields: Vec::new(),
        };
        for (offset, unit) in units.by_ref().take(length) {
            if story != Story::Skipped {
                reader.visit(unit, offset, &formatting);
            }
        }
        reader.end_paragraph(Paragraph::default());
    }
    Ok(())
}

struct Reader<'a> {
    flow: Flow<'a>,
    story: Story,
    text: Vec<u16>,
    /// Those that are open at the end of `text`.
    marks: Marks,
    /// For each open field, where its code starts in `text`, until its result does.
    fields: Vec<Option<usize>>,
}

impl Reader<'_> {
    fn visit(&mut self, unit: u16, offset: usize, formatting: &Formatting) {
        let character = formatting.character_at(offset);
        if !character.is_deleted {
            self.mark(if unit >= 0x20 { character.marks } else { Marks::default() });
        }
        match unit {
            0x07 => self.end_cell(formatting.paragraph_at(offset)),
            0x0C | 0x0D => self.end_paragraph(formatting.paragraph_at(offset)),
            0x13 => self.fields.push(Some(self.text.len())),
            0x14 | 0x15 => {
                if let Some(code) = self.fields.last_mut().and_then(Option::take) {
                    self.text.truncate(code);
                }
                if unit == 0x15 {
                    self.fields.pop();
                }
            }
            _ if character.is_deleted => {}
            0x02 => self.text.extend(if self.story == Story::Notes { "[^]:" } else { "[^]" }.encode_utf16()),
            0x0B | 0x0E => self.text.push(b'\n'.into()),
            0x1E => self.text.push(b'-'.into()),
            0x09 | 0x20.. => self.text.push(unit),
            _ => {}
        }
    }

    fn mark(&mut self, marks: Marks) {
        self.text.extend(self.marks.change_to(marks).encode_utf16());
    }

    fn end_cell(&mut self, paragraph: Paragraph) {
        self.end_paragraph(Paragraph { in_table: true, ..paragraph });
        if paragraph.ends_row { self.flow.end_row_at(paragraph.edges()) } else { self.flow.end_cell(1) }
    }

    fn end_paragraph(&mut self, paragraph: Paragraph) {
        self.mark(Marks::default());
        match (paragraph.in_table, self.flow.in_table()) {
            (true, false) => self.flow.open_table(),
            (false, true) => {
                self.flow.end_row();
                self.flow.close_table();
            }
            _ => {}
        }
        let role = match paragraph {
            // The first styles are always Normal and the nine headings.
            Paragraph { style: level @ 1..=9, .. } => Role::Heading(level.into()),
            Paragraph { in_list: true, depth, .. } => Role::Item(depth.into(), "-".to_owned()),
            _ => Role::Body,
        };
        self.flow.paragraph(role, &String::from_utf16_lossy(&take(&mut self.text)));
    }
}

fn u16_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

/// The bytes of the table stream whose offset and length stand at this place in the header.
fn section<'a>(main: &[u8], table: &'a [u8], place: usize) -> Option<&'a [u8]> {
    table.get(u32_at(main, place)?..)?.get(..u32_at(main, place + 4)?)
}
