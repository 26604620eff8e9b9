//! A DOCX, PPTX or XLSX file from what a model gives.

mod docx;
mod markdown;
mod pptx;
mod text;
mod xlsx;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::DocumentError;
use crate::kind::extension;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Content {
    /// For .docx and .pptx, with no images or footnotes. In .pptx each # or ## heading starts a slide.
    pub markdown: Option<String>,
    /// For .xlsx.
    pub sheets: Option<Vec<Sheet>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Sheet {
    #[serde(default)]
    pub name: String,
    /// Rows of cells, the header first. Write numbers as 1200.5, $1,200.50 or 12%, and dates as 2026-01-31.
    #[schemars(with = "Vec<Vec<String>>")]
    pub rows: Vec<Vec<Cell>>,
    /// Makes cells that start with = formulas. Only if the user asked for formulas.
    #[serde(default)]
    pub formulas: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a cell must be a string, a number, true, false or null")]
pub enum Cell {
    /// Stored as a number or a date if it plainly is one.
    Text(String),
    Number(serde_json::Number),
    Bool(bool),
    Empty,
}

/// The bytes of a .docx or .pptx file from `markdown`, or of an .xlsx file from `sheets`.
pub fn write(name: &str, content: &Content) -> Result<Vec<u8>, DocumentError> {
    // Models often fill the field that they don't need with an empty value.
    let markdown = content.markdown.as_deref().filter(|text| !text.trim().is_empty());
    let sheets = content.sheets.as_deref().filter(|sheets| !sheets.is_empty());
    let wrong = |message: &str| Err(DocumentError::Input(message.to_owned()));
    match (extension(name).as_str(), markdown, sheets) {
        ("docx", Some(text), None) => docx::write(&markdown::blocks(text)?),
        ("pptx", Some(text), None) => pptx::write(&markdown::blocks(text)?),
        ("xlsx", None, Some(sheets)) => xlsx::write(sheets),
        ("docx" | "pptx", ..) => {
            wrong("A .docx or .pptx file is made from `markdown`. Give that, and no `sheets`")
        }
        ("xlsx", ..) => wrong("An .xlsx file is made from `sheets`. Give those, and no `markdown`"),
        _ => wrong("This kind of file can't be written. End the name in .docx, .pptx or .xlsx"),
    }
}
