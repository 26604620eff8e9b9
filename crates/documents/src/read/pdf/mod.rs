//! PDF: the text of each page in the order in which it is drawn, with tables as Markdown.
//!
//! A PDF file has only characters and their places. [`spans`] joins those into stretches of text, [`rows`] puts
//! the spans side by side, [`tables`] finds the rows that share [`columns`], and [`page`] writes the result.

mod cells;
mod characters;
mod columns;
mod late_cells;
mod page;
mod rows;
mod runs;
mod spans;
mod tables;

use std::collections::HashSet;
use std::mem::take;

use pdf_extract::{Document, MediaBox, Object, OutputDev, OutputError, Transform};

use self::spans::{Glyph, SpanBuilder};
use self::tables::TableFinder;
use super::output::Output;
use crate::{DocumentError, Result};

/// Viewers allow a kilobyte of anything before it.
pub(super) fn has_header(bytes: &[u8]) -> bool {
    bytes.windows(5).take(1024).any(|window| window == b"%PDF-")
}

/// A scanner's app may stamp a page with this much text, such as its own name.
const STAMP_CHARS: usize = 50;
/// A page that is scanned at 72 dots an inch has about this many.
const SCAN_PIXELS: i64 = 480_000;

/// Returns the numbers of the pages that have no text, or only a stamp.
pub(super) fn read(bytes: &[u8], out: &mut Output) -> Result<Vec<u32>> {
    let mut document = Document::load_mem(bytes).map_err(|error| match error {
        pdf_extract::Error::Decryption(_) | pdf_extract::Error::InvalidPassword => DocumentError::Encrypted,
        error => DocumentError::damaged(error),
    })?;
    // One that only restricts printing or copying has an empty password, and loading has decrypted it.
    if document.is_encrypted() {
        return Err(DocumentError::Encrypted);
    }
    characters::declare_unicode_fonts(&mut document);
    empty_images(&mut document);
    let mut pages = Pages {
        room: Some(out.room()),
        out,
        number: 0,
        spans: SpanBuilder::default(),
        tables: TableFinder::default(),
        without_text: Vec::new(),
        with_large_image: pages_with_large_image(&document),
    };
    let outcome = pdf_extract::output_doc(&document, &mut pages);
    if pages.room.is_none() {
        pages.write_page();
        pages.out.cut();
    } else {
        outcome.map_err(DocumentError::damaged)?;
    }
    if pages.number == 0 {
        return Err(DocumentError::damaged("it has no pages"));
    }
    Ok(pages.without_text)
}

fn pages_with_large_image(document: &Document) -> HashSet<u32> {
    let mut found = HashSet::new();
    for (number, id) in document.get_pages() {
        let images = document.get_page_images(id).unwrap_or_default();
        if images.iter().any(|image| image.width.saturating_mul(image.height) >= SCAN_PIXELS) {
            found.insert(number);
        }
    }
    found
}

/// pdf-extract runs a picture's bytes as drawing commands, so a scan could give stray text or a panic.
fn empty_images(document: &mut Document) {
    for object in document.objects.values_mut() {
        if let Object::Stream(stream) = object
            && stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image")
        {
            stream.set_plain_content(Vec::new());
        }
    }
}

/// Takes the characters that pdf-extract draws, and writes each page when it ends.
struct Pages<'a> {
    out: &'a mut Output,
    /// Bytes of text that may still be taken. None once a character didn't fit.
    room: Option<usize>,
    number: u32,
    spans: SpanBuilder,
    tables: TableFinder,
    without_text: Vec<u32>,
    with_large_image: HashSet<u32>,
}

impl Pages<'_> {
    fn write_page(&mut self) {
        let spans = take(&mut self.spans).finish();
        self.out.label(&format!("Page {}", self.number));
        self.out.blank_line();
        let characters: usize = spans.iter().map(|span| span.text.chars().count()).sum();
        if !spans.is_empty() {
            if characters <= STAMP_CHARS && self.with_large_image.contains(&self.number) {
                self.out.note("This page is mostly a picture. It may be a scan.");
                self.out.blank_line();
                self.without_text.push(self.number);
            }
            page::write(spans, &mut self.tables, self.out);
        } else if self.room.is_some() {
            self.out.note("This page has no text. It may be a scan.");
            self.without_text.push(self.number);
        }
    }
}

type Drawn = Result<(), OutputError>;

impl OutputDev for Pages<'_> {
    fn begin_page(&mut self, number: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Drawn {
        self.number = number;
        Ok(())
    }

    fn end_page(&mut self) -> Drawn {
        self.write_page();
        Ok(())
    }

    fn output_character(
        &mut self,
        at: &Transform,
        width: f64,
        _spacing: f64,
        size: f64,
        text: &str,
    ) -> Drawn {
        // A font with no map to Unicode gives control characters.
        let text = if text.chars().all(char::is_control) { " " } else { text };
        self.room = self.room.and_then(|room| room.checked_sub(text.len()));
        self.room.ok_or(std::fmt::Error)?;
        self.spans.add(Glyph::new(at, width, size), &characters::as_typed(text));
        Ok(())
    }

    fn begin_word(&mut self) -> Drawn {
        self.spans.begin_string();
        Ok(())
    }

    fn end_word(&mut self) -> Drawn {
        Ok(())
    }

    fn end_line(&mut self) -> Drawn {
        self.spans.move_pen();
        Ok(())
    }
}
