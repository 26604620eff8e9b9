//! A file as text: finds its kind, and hands it to that kind's reader.

mod csv;
mod doc;
mod docx;
mod flow;
mod marks;
mod output;
mod package;
mod pdf;
mod pptx;
mod sheets;
mod xml;

use std::borrow::Cow;
use std::io::Cursor;

use cfb::CompoundFile;
use output::Output;
use package::Package;

use crate::kind::Kind;
use crate::{DocumentError, Result};

/// A file's text, and what the user should be told is missing from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub text: String,
    /// The pages of a PDF file that are scans, pictures or blank, counted from 1. The text marks each of them.
    pub pages_without_text: Vec<u32>,
}

/// The file as text. Where the bytes don't show the kind, `name` does, by its extension in any letter case.
///
/// A bad PDF may panic, and a crafted file may take any amount of time and memory: run this in a process of
/// its own, with limits.
pub fn read(name: &str, bytes: &[u8]) -> Result<String, DocumentError> {
    Ok(read_document(name, bytes)?.text)
}

/// Reads a file as [`read()`] does, with the same risks, and also lists the pages that have no text.
pub fn read_document(name: &str, bytes: &[u8]) -> Result<Document, DocumentError> {
    if bytes.is_empty() {
        return Err(DocumentError::Empty);
    }
    let mut out = Output::default();
    let mut pages_without_text = Vec::new();
    let container = Container::open(bytes)?;
    match (container.kind().unwrap_or(Kind::named(name)), container) {
        (Kind::Docx, Container::Zip(mut package, Some(_))) => docx::read(&mut package, &mut out)?,
        (Kind::Pptx, Container::Zip(mut package, Some(_))) => pptx::read(&mut package, &mut out)?,
        (Kind::Xlsx, Container::Zip(mut package, Some(_))) => sheets::xlsx(&mut package, bytes, &mut out)?,
        (Kind::Ods, Container::Zip(mut package, Some(_))) => sheets::ods(&mut package, &mut out)?,
        (Kind::Doc, Container::Compound(mut file, Some(_))) => doc::read(&mut file, bytes.len(), &mut out)?,
        (Kind::Xls, Container::Compound(mut file, Some(_))) => sheets::xls(&mut file, bytes, &mut out)?,
        (Kind::Pdf, _) if pdf::has_header(bytes) => pages_without_text = pdf::read(bytes, &mut out)?,
        (Kind::Csv, _) => csv::read(&decode(bytes)?, &mut out),
        (Kind::Text, _) => out.push(&decode(bytes)?),
        (named, _) => return Err(DocumentError::NotAsNamed(named.extension())),
    }
    Ok(Document { text: out.finish()?, pages_without_text })
}

/// What the bytes are, whatever the name says.
enum Container<'a> {
    Zip(Package<'a>, Option<Kind>),
    Compound(CompoundFile<Cursor<&'a [u8]>>, Option<Kind>),
    Pdf,
    Other,
}

impl<'a> Container<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(b"PK\x03\x04") {
            let mut package = Package::open(bytes)?;
            let kind = package.kind()?;
            Ok(Self::Zip(package, kind))
        } else if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            let file = CompoundFile::open(Cursor::new(bytes)).map_err(DocumentError::damaged)?;
            // Office wraps a DOCX, PPTX or XLSX file with a password in the older container.
            if file.exists("EncryptedPackage") {
                return Err(DocumentError::Encrypted);
            }
            let streams = [("WordDocument", Kind::Doc), ("Workbook", Kind::Xls), ("Book", Kind::Xls)];
            let kind = streams.into_iter().find(|(stream, _)| file.exists(stream)).map(|(_, kind)| kind);
            Ok(Self::Compound(file, kind))
        } else {
            Ok(if bytes.starts_with(b"%PDF-") { Self::Pdf } else { Self::Other })
        }
    }

    fn kind(&self) -> Option<Kind> {
        match self {
            Self::Zip(_, kind) | Self::Compound(_, kind) => *kind,
            Self::Pdf => Some(Kind::Pdf),
            Self::Other => None,
        }
    }
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        Err(DocumentError::NotText)
    } else if text.trim().is_empty() {
        Err(DocumentError::Empty)
    } else {
        Ok(text)
    }
}
