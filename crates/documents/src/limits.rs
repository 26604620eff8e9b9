//! Bounds of documents.

/// Bytes of text that are read from one file. A last line says so if there was more.
pub const MAX_DOCUMENT_TEXT_BYTES: usize = 4 * 1024 * 1024;
/// Bytes that a DOCX, PPTX, XLSX or ODS file may expand to.
pub const MAX_EXPANDED_BYTES: u64 = 128 * 1024 * 1024;
/// Parts in a DOCX, PPTX, XLSX or ODS file.
pub const MAX_ZIP_ENTRIES: usize = 10_000;
/// Levels of XML elements inside each other in a DOCX, PPTX or ODS file that is read.
pub const MAX_XML_DEPTH: usize = 1_000;
/// Cells, empty ones included, that the sheets of an XLS file may span.
pub const MAX_XLS_CELLS: usize = 4_000_000;
/// Rows of a CSV file that are looked at to find its separator.
pub const CSV_SAMPLE_ROWS: usize = 1_000;
/// Bytes of Markdown in a DOCX or PPTX file to write.
pub const MAX_MARKDOWN_BYTES: usize = 1024 * 1024;
/// Paragraphs, table cells and runs of text in a DOCX or PPTX file to write.
pub const MAX_MARKDOWN_PIECES: usize = 50_000;
/// Bytes in a link's address. A longer one is written as its text alone.
pub const MAX_LINK_BYTES: usize = 2_000;
/// Slides in a PPTX file to write.
pub const MAX_WRITTEN_SLIDES: usize = 500;
/// Sheets in an XLSX file to write.
pub const MAX_WRITTEN_SHEETS: usize = 100;
/// Cells in an XLSX file to write.
pub const MAX_WRITTEN_CELLS: usize = 500_000;
/// Bytes in a title, or in a table's header, that is repeated on each slide that follows.
pub(crate) const MAX_REPEATED_BYTES: usize = 2_000;
/// Word styles that are followed from one to the next, as they may be based on each other in a circle.
pub(crate) const MAX_STYLE_ANCESTORS: usize = 16;
/// Characters in a number format, which is also Excel's bound. A number with a longer one is read without it.
pub(crate) const MAX_NUMBER_FORMAT_CHARS: usize = 255;
/// Columns in a table in a PDF file. A wider one is read as plain lines.
pub(crate) const MAX_PDF_COLUMNS: usize = 64;
/// Lines in one cell of a table in a PDF file. More are taken for a column of an article.
pub(crate) const MAX_PDF_CELL_LINES: usize = 12;
/// Times that lines of a PDF file which don't make one table are split in two and tried again.
pub(crate) const MAX_PDF_TABLE_SPLITS: usize = 3;
