//! CSV and TSV as people save them, turned into comma CSV. No value is changed: a date or a decimal comma
//! stays as it was written.

mod fields;
mod separator;

use fields::Fields;

use super::output::Output;

pub(super) fn read(text: &str, out: &mut Output) {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (separator, text) = separator::declared(&text).unwrap_or_else(|| (separator::found_in(&text), &text));
    let (separators, mut rows, mut column) = ([separator], Rows::default(), 0);
    for field in Fields::new(text, &separators) {
        rows.cell(column, &field.text, out);
        column += 1;
        if field.separator.is_none() {
            rows.end_row(out);
            column = 0;
        }
        if out.is_cut() {
            break;
        }
    }
}

/// Writes comma CSV with no empty rows. A row is filled out to the widest above it, so that a title stays
/// short and the rows under a header match it.
#[derive(Default)]
pub(super) struct Rows {
    /// The column of this row's last value.
    last: Option<usize>,
    widest: usize,
}

impl Rows {
    /// Columns must come in order.
    pub(super) fn cell(&mut self, column: usize, text: &str, out: &mut Output) {
        if text.trim().is_empty() {
            return;
        }
        out.push(&",".repeat(column - self.last.replace(column).unwrap_or(0)));
        if text.contains([',', '"', '\n', '\r']) || text.trim() != text {
            out.push(&format!("\"{}\"", text.replace('"', "\"\"")));
        } else {
            out.push(text);
        }
    }

    pub(super) fn end_row(&mut self, out: &mut Output) {
        if let Some(last) = self.last.take() {
            self.widest = self.widest.max(last);
            out.push(&(",".repeat(self.widest - last) + "\n"));
        }
    }
}
