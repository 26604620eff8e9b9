//! The text that a reader makes, held to its bound.

use crate::limits::MAX_DOCUMENT_TEXT_BYTES;
use crate::{DocumentError, Result};

#[derive(Default)]
pub(super) struct Output {
    text: String,
    has_content: bool,
    cut: bool,
}

impl Output {
    pub(super) fn push(&mut self, text: &str) {
        self.has_content |= !text.is_empty();
        self.append(text);
    }

    /// A heading of our own, such as a slide's number. A file with nothing else has no text.
    pub(super) fn label(&mut self, label: &str) {
        self.blank_line();
        self.append(&format!("# {label}\n"));
    }

    /// A remark of our own, in brackets. Like a label, it doesn't count as the file's text.
    pub(super) fn note(&mut self, note: &str) {
        self.append(&format!("[{note}]\n"));
    }

    pub(super) fn blank_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.append("\n");
        }
    }

    pub(super) fn room(&self) -> usize {
        if self.cut { 0 } else { MAX_DOCUMENT_TEXT_BYTES - self.text.len() }
    }

    /// Ends the text here, and says that the file had more.
    pub(super) fn cut(&mut self) {
        self.cut = true;
    }

    pub(super) fn is_cut(&self) -> bool {
        self.cut
    }

    pub(super) fn finish(mut self) -> Result<String> {
        if self.cut {
            let size = MAX_DOCUMENT_TEXT_BYTES >> 20;
            self.text +=
                &format!("\n[Cut: the file has over {size} MiB of text. Split it to read the rest.]\n");
        } else if !self.has_content {
            return Err(DocumentError::NoText);
        }
        Ok(self.text)
    }

    fn append(&mut self, text: &str) {
        let fits = text.floor_char_boundary(self.room());
        self.text += &text[..fits];
        self.cut |= fits < text.len();
    }
}
