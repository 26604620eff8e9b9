//! PDF: the text of each page, in the order in which it is drawn.

mod characters;

use pdf_extract::{Document, MediaBox, OutputDev, OutputError, PlainTextOutput, Transform};

use super::output::Output;
use crate::{DocumentError, Result};

const PAGE_BREAK: &str = "\u{c}";

/// Viewers allow a kilobyte of anything before it.
pub(super) fn has_header(bytes: &[u8]) -> bool {
    bytes.windows(5).take(1024).any(|window| window == b"%PDF-")
}

pub(super) fn read(bytes: &[u8], out: &mut Output) -> Result<()> {
    let mut document = Document::load_mem(bytes).map_err(|error| match error {
        pdf_extract::Error::Decryption(_) | pdf_extract::Error::InvalidPassword => DocumentError::Encrypted,
        error => DocumentError::damaged(error),
    })?;
    // One that only restricts printing or copying has an empty password, and loading has decrypted it.
    if document.is_encrypted() {
        return Err(DocumentError::Encrypted);
    }
    characters::declare_unicode_fonts(&mut document);
    let mut text = String::new();
    let mut pages = Pages { plain: PlainTextOutput::new(&mut text), room: Some(out.room()) };
    let outcome = pdf_extract::output_doc(&document, &mut pages);
    let is_cut = pages.room.is_none();
    if !is_cut {
        outcome.map_err(DocumentError::damaged)?;
    }
    if text.is_empty() {
        return Err(DocumentError::damaged("it has no pages"));
    }
    for (number, page) in (1..).zip(characters::as_typed(&text).split_terminator(PAGE_BREAK)) {
        out.label(&format!("Page {number}"));
        out.blank_line();
        for line in page.trim().lines().map(str::trim) {
            if line.is_empty() { out.blank_line() } else { out.push(&format!("{line}\n")) }
        }
    }
    if is_cut {
        out.cut();
    }
    Ok(())
}

/// Adds what the plain output lacks: the ends of pages, and a bound.
struct Pages<'a> {
    plain: PlainTextOutput<&'a mut String>,
    room: Option<usize>,
}

type Drawn = Result<(), OutputError>;

impl OutputDev for Pages<'_> {
    fn begin_page(&mut self, number: u32, media: &MediaBox, art: Option<(f64, f64, f64, f64)>) -> Drawn {
        self.plain.begin_page(number, media, art)
    }

    fn end_page(&mut self) -> Drawn {
        self.plain.output_character(&Transform::identity(), 0.0, 0.0, 0.0, PAGE_BREAK)
    }

    fn output_character(&mut self, at: &Transform, width: f64, spacing: f64, size: f64, text: &str) -> Drawn {
        self.room = self.room.and_then(|room| room.checked_sub(text.len()));
        self.room.ok_or(std::fmt::Error)?;
        // A font with no map to Unicode gives control characters.
        let text = if text.chars().all(char::is_control) { " " } else { text };
        self.plain.output_character(at, width, spacing, size, text)
    }

    fn begin_word(&mut self) -> Drawn {
        self.plain.begin_word()
    }

    fn end_word(&mut self) -> Drawn {
        self.plain.end_word()
    }

    fn end_line(&mut self) -> Drawn {
        self.plain.end_line()
    }
}
