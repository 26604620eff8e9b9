//! ODS. calamine would fill in every empty cell first: gigabytes, for one value far from the rest.

use std::collections::HashSet;
use std::mem::{replace, take};
use std::ops::Range;

use super::ods_styles::OdsStyles;
use super::{Grid, number_format, value};
use crate::read::output::Output;
use crate::read::package::Package;
use crate::read::xml::{Attributes, Node, walk};
use crate::{DocumentError, Result};

/// Comments, drawings, and cells that aren't on a sheet.
const SKIPPED: &[&str] = &["annotation", "shapes", "frame", "custom-shape", "tracked-changes", "dde-links"];

pub(crate) fn ods(package: &mut Package, out: &mut Output) -> Result<()> {
    let manifest = package.part_if_any("META-INF/manifest.xml")?.unwrap_or_default();
    if manifest.contains("encryption-data") {
        return Err(DocumentError::Encrypted);
    }
    let (mut style, mut hidden_styles) = (None, HashSet::new());
    let mut styles = OdsStyles::default();
    // The values can be read without the shared styles, so damage to those doesn't refuse the file.
    let shared_styles = package.part_if_any("styles.xml")?.unwrap_or_default();
    let _ = walk(&shared_styles, &[], |node| styles.visit(&node));
    let mut sheet = Sheet::new(String::new(), false, out);
    walk(&package.part("content.xml")?, SKIPPED, |node| {
        styles.visit(&node);
        match node {
            Node::Open("style", tag) => style = tag.get("name"),
            Node::Open("table-properties", tag)
                if tag.get("display").is_some_and(|shown| shown == "false") =>
            {
                hidden_styles.extend(style.take());
            }
            Node::Open("table", tag) => {
                let is_hidden = tag.get("style-name").is_some_and(|name| hidden_styles.contains(&name));
                sheet = Sheet::new(tag.get("name").unwrap_or_default(), is_hidden, out);
            }
            Node::Close("table") => {
                replace(&mut sheet.grid, Grid::new(out)).write(&sheet.name, sheet.is_hidden, out)
            }
            node => sheet.visit(node, &styles),
        }
    })
}

struct Sheet {
    name: String,
    is_hidden: bool,
    grid: Grid,
    /// A row or a cell may stand for many that are the same.
    rows: Range<u32>,
    columns: Range<u32>,
    /// The number or date behind what the cell shows.
    typed: Option<String>,
    /// The cell's number, if it has a format other than General.
    formatted_number: Option<f64>,
    shown: String,
    in_paragraph: bool,
}

impl Sheet {
    fn new(name: String, is_hidden: bool, out: &Output) -> Self {
        let (grid, shown) = (Grid::new(out), String::new());
        Self {
            name,
            is_hidden,
            grid,
            rows: 0..0,
            columns: 0..0,
            typed: None,
            formatted_number: None,
            shown,
            in_paragraph: false,
        }
    }

    fn visit(&mut self, node: Node, styles: &OdsStyles) {
        match node {
            Node::Open("table-row", tag) => {
                (self.rows, self.columns) = (after(&self.rows, tag.number("number-rows-repeated")), 0..0);
            }
            Node::Open("table-cell" | "covered-table-cell", tag) => {
                self.columns = after(&self.columns, tag.number("number-columns-repeated"));
                (self.typed, self.shown) = (typed(tag), String::new());
                self.formatted_number = formatted_number(tag, self.columns.start, styles);
            }
            Node::Close("table-cell" | "covered-table-cell") => self.close_cell(),
            Node::Open("p", _) => {
                self.shown += if self.shown.is_empty() { "" } else { "\n" };
                self.in_paragraph = true;
            }
            Node::Close("p") => self.in_paragraph = false,
            Node::Text(text) if self.in_paragraph => self.shown += text,
            // A run of spaces is only layout, and its count could be anything.
            Node::Open("s", tag) => self.shown += &" ".repeat(tag.number("c").unwrap_or(1).min(16)),
            Node::Open("tab", _) => self.shown.push('\t'),
            Node::Open("line-break", _) => self.shown.push('\n'),
            _ => {}
        }
    }

    fn close_cell(&mut self) {
        // The file stores what each cell shows, so no format has to be applied here.
        if let Some(number) = self.formatted_number.take()
            && !number_format::misleads(&self.shown, number)
            && let Some(shown) = number_format::readable(&self.shown, number)
        {
            self.typed = Some(shown);
        }
        let text = self.typed.take().unwrap_or(take(&mut self.shown));
        if text.trim().is_empty() {
            return;
        }
        for row in self.rows.clone() {
            for column in self.columns.clone() {
                if self.grid.is_full() {
                    return;
                }
                self.grid.add(row, column, &text);
            }
        }
    }
}

/// Never empty, so that each turn of a loop over it uses up room in the grid.
fn after(previous: &Range<u32>, count: Option<usize>) -> Range<u32> {
    let start = previous.end.min(u32::MAX - 1);
    start..start.saturating_add(count.unwrap_or(1).max(1).try_into().unwrap_or(u32::MAX))
}

fn formatted_number(cell: Attributes, column: u32, styles: &OdsStyles) -> Option<f64> {
    let is_formatted = match cell.get("value-type")?.as_str() {
        "percentage" | "currency" => true,
        "float" => styles.has_number_format(cell, column),
        _ => false,
    };
    if is_formatted { cell.get("value")?.parse().ok() } else { None }
}

fn typed(cell: Attributes) -> Option<String> {
    match cell.get("value-type")?.as_str() {
        "float" | "percentage" | "currency" => cell.get("value")?.parse().ok().map(value::number),
        "date" => cell.get("date-value").map(|date| value::iso_date(&date)),
        "time" => cell.get("time-value").map(|time| value::iso_duration(&time)),
        "boolean" => cell.get("boolean-value").map(|truth| truth.to_uppercase()),
        _ => None,
    }
}
