//! Writes a page: its tables as Markdown, and the rest as plain lines.

use super::spans::Span;
use super::tables::{Table, TableFinder};
use super::{columns, late_cells};
use crate::read::output::Output;

pub(super) fn write(mut spans: Vec<Span>, finder: &mut TableFinder, out: &mut Output) {
    let at_top_of_page = finder.clone();
    let mut tables = finder.find(&spans);
    if let Some(reordered) = late_cells::in_place(&spans, &tables) {
        spans = reordered;
        *finder = at_top_of_page;
        tables = finder.find(&spans);
    }
    let mut written = 0;
    for table in tables {
        write_lines(&spans[written..table.spans.start], out);
        write_table(&table, out);
        written = table.spans.end;
        if written < spans.len() {
            out.blank_line();
        }
    }
    write_lines(&spans[written..], out);
}

fn write_lines(spans: &[Span], out: &mut Output) {
    let mut text = String::new();
    for span in spans {
        text += &span.separator;
        text += &span.text;
    }
    for line in text.trim().lines().map(str::trim) {
        if line.is_empty() { out.blank_line() } else { out.push(&format!("{line}\n")) }
    }
}

fn write_table(table: &Table, out: &mut Output) {
    out.blank_line();
    for (index, row) in table.rows.iter().enumerate() {
        let mut cells = vec![Vec::new(); table.columns.len()];
        for span in row {
            cells[columns::index_of(&table.columns, span)].extend(span.text.split_whitespace());
        }
        let cells: Vec<_> = cells.iter().map(|words| words.join(" ").replace('|', "\\|")).collect();
        out.push(&format!("| {} |\n", cells.join(" | ")));
        if index == 0 {
            out.push(&format!("|{}\n", " --- |".repeat(cells.len())));
        }
    }
}
