//! Paragraphs, lists and tables as light Markdown, for the readers of documents and slides.

use std::mem::take;

use super::output::Output;

pub(super) enum Role {
    Body,
    /// From 1.
    Heading(usize),
    /// A depth from 0, and a marker such as `-` or `2.`.
    Item(usize, String),
}

pub(super) struct Flow<'a> {
    out: &'a mut Output,
    in_list: bool,
    /// Markdown can't nest tables, so an inner one becomes lines of the outer one's cell.
    open_tables: usize,
    /// Each with the edges of its cells, if the format has those and no spans.
    rows: Vec<(Vec<String>, Vec<i16>)>,
    row: Vec<String>,
    cell: String,
    /// Bytes held for the table, which are bounded like the output.
    held: usize,
}

impl<'a> Flow<'a> {
    pub(super) fn new(out: &'a mut Output) -> Self {
        Self { out, in_list: false, open_tables: 0, rows: vec![], row: vec![], cell: String::new(), held: 0 }
    }

    pub(super) fn paragraph(&mut self, role: Role, text: &str) {
        let text = text.trim();
        if text.is_empty() || self.is_full() {
            return;
        }
        let is_item = matches!(role, Role::Item(..));
        let line = match role {
            Role::Heading(level) if !self.in_table() => {
                format!("{} {}", "#".repeat(level.clamp(1, 6)), text.replace('\n', " "))
            }
            Role::Item(depth, marker) => format!("{}{marker} {text}", "    ".repeat(depth.min(8))),
            _ => text.to_owned(),
        };
        if self.in_table() {
            let gap = if self.cell.is_empty() { "" } else { "<br>" };
            self.cell += &format!("{gap}{}", line.trim_start().replace('|', "\\|").replace('\n', "<br>"));
            self.held += line.trim_start().len();
            return;
        }
        if !(is_item && self.in_list) {
            self.out.blank_line();
        }
        self.in_list = is_item;
        self.out.push(&(line + "\n"));
    }

    pub(super) fn in_table(&self) -> bool {
        self.open_tables > 0
    }

    pub(super) fn open_table(&mut self) {
        self.open_tables += 1;
    }

    /// Ends a cell that spans this many columns.
    pub(super) fn end_cell(&mut self, span: usize) {
        if self.open_tables == 1 && (!self.is_full() || !self.cell.is_empty()) {
            // Word's tables have up to 63 columns.
            let span = span.clamp(1, 63);
            self.row.push(take(&mut self.cell));
            self.row.resize(self.row.len() + span - 1, String::new());
            self.held += 3 * span;
        }
    }

    pub(super) fn end_row(&mut self) {
        self.end_row_at(Vec::new());
    }

    pub(super) fn end_row_at(&mut self, edges: Vec<i16>) {
        if self.open_tables == 1 {
            let row = take(&mut self.row);
            if row.iter().any(|cell| !cell.is_empty()) {
                self.rows.push((row, edges));
            }
        }
    }

    pub(super) fn close_table(&mut self) {
        self.open_tables = self.open_tables.saturating_sub(1);
        if self.in_table() {
            return;
        }
        let (mut rows, overflowed) = (on_one_grid(take(&mut self.rows)), self.is_full());
        if let Some(width) = rows.iter().map(Vec::len).max() {
            rows[0].resize(width, String::new());
            rows.insert(1, vec!["---".to_owned(); width]);
            self.out.blank_line();
            rows.iter().for_each(|row| self.out.push(&format!("| {} |\n", row.join(" | "))));
        }
        if overflowed {
            self.out.cut();
        }
        (self.in_list, self.held) = (false, 0);
    }

    pub(super) fn is_full(&self) -> bool {
        self.out.is_cut() || self.held > self.out.room()
    }
}

/// The row with the most edges gives the columns. A cell of another row that covers several is followed by empty ones.
fn on_one_grid(rows: Vec<(Vec<String>, Vec<i16>)>) -> Vec<Vec<String>> {
    let grid =
        rows.iter().map(|(_, edges)| edges).max_by_key(|edges| edges.len()).cloned().unwrap_or_default();
    let middles: Vec<_> = grid.windows(2).map(|column| column[0].midpoint(column[1])).collect();
    let spread = |(cells, edges): (Vec<String>, Vec<i16>)| {
        let mut row = Vec::new();
        for (index, cell) in cells.into_iter().enumerate() {
            let start = edges.get(index).map_or(0, |edge| middles.partition_point(|middle| middle < edge));
            row.resize(row.len().max(start), String::new());
            row.push(cell);
        }
        row
    };
    rows.into_iter().map(spread).collect()
}
