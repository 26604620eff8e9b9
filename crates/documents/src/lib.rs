//! Office, PDF and CSV files in and out. Internal: this API may change in any release.
//!
//! [`read()`] turns a file into text for a model, and [`read_document()`] also says which pages had none.
//! [`write()`] makes an Office file of a [`Content`].
//!
//! ```
//! let text = frontagent_documents::read("prices.csv", b"item;price\r\ntea;1,50\r\n")?;
//! assert_eq!(text, "item,price\ntea,\"1,50\"\n");
//! # Ok::<(), frontagent_documents::DocumentError>(())
//! ```

mod kind;
pub mod limits;
mod read;
mod write;

use limits::{MAX_EXPANDED_BYTES, MAX_XLS_CELLS, MAX_ZIP_ENTRIES};
pub use read::{Document, read, read_document};
pub use write::{Cell, Content, Sheet, write};

/// No message names the file: the caller knows what its user calls it.
#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("The file is empty. Check that it was saved and sent whole")]
    Empty,
    #[error(
        "The file has no text. If it is a scan or holds only pictures, run OCR on it or send the pictures"
    )]
    NoText,
    #[error("The file is encrypted. Save a copy without the password")]
    Encrypted,
    #[error("The file is damaged ({0}). Open it in the program that made it and save it again")]
    Damaged(String),
    #[error(
        "The file is not a real .{0} file. Save it again as one or, if it is text, rename it to .txt or .csv"
    )]
    NotAsNamed(&'static str),
    #[error("The file is from Word 95 or earlier. Save it as DOCX")]
    TooOld,
    #[error(
        "The file is not UTF-8 text. If it is text or CSV, save it as UTF-8. \
         If not, save it as DOCX, PPTX, XLSX or PDF"
    )]
    NotText,
    #[error(
        "The file expands too far: to over {} MiB or {MAX_ZIP_ENTRIES} parts. \
         Split it, or save it again without its pictures",
        MAX_EXPANDED_BYTES >> 20
    )]
    ExpandsTooFar,
    #[error("The sheets span more than {MAX_XLS_CELLS} cells, empty ones included. Save the file as XLSX")]
    SpansTooFar,
    /// The name or the content of a file to write is wrong.
    #[error("{0}")]
    Input(String),
    #[error("The file could not be made ({0}). Try again with simpler content")]
    Unwritable(String),
}

impl DocumentError {
    fn damaged(cause: impl ToString) -> Self {
        // A parser's message may quote any amount of the file.
        Self::Damaged(cause.to_string().chars().take(200).collect())
    }

    fn unwritable(cause: impl ToString) -> Self {
        Self::Unwritable(cause.to_string())
    }
}

type Result<T, E = DocumentError> = std::result::Result<T, E>;
