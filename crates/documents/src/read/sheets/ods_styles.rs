//! Which cells of an ODS file have a number format other than General.

use std::collections::{HashMap, HashSet};

use crate::read::xml::{Attributes, Node};

#[derive(Default)]
pub(super) struct OdsStyles {
    /// The number style whose parts are being read.
    open_number_style: Option<String>,
    /// The number styles that are General.
    general: HashSet<String>,
    /// Whether each cell style has a format. A file defines its number styles and parent styles first.
    cell_styles: HashMap<String, bool>,
    /// The end of each run of the current sheet's columns, and whether its default style has a format.
    columns: Vec<(usize, bool)>,
    /// Whether the current row's default style has a format, if the row has such a style.
    row: Option<bool>,
}

impl OdsStyles {
    pub(super) fn visit(&mut self, node: &Node) {
        match *node {
            Node::Open("number-style", tag) => {
                self.open_number_style = tag.get("name");
                self.general.extend(tag.get("name"));
            }
            Node::Close("number-style") => self.open_number_style = None,
            Node::Open("style", tag) if tag.get("family").as_deref() == Some("table-cell") => {
                let has_format = match tag.get("data-style-name") {
                    Some(number_style) => !self.general.contains(&number_style),
                    None => tag.get("parent-style-name").is_some_and(|parent| self.style_has_format(&parent)),
                };
                self.cell_styles.insert(tag.get("name").unwrap_or_default(), has_format);
            }
            Node::Open("table", _) => self.columns.clear(),
            Node::Open("table-column", tag) => {
                let start = self.columns.last().map_or(0, |(end, _)| *end);
                let end = start.saturating_add(tag.number("number-columns-repeated").unwrap_or(1));
                self.columns.push((end, self.default_has_format(tag).unwrap_or(false)));
            }
            Node::Open("table-row", tag) => self.row = self.default_has_format(tag),
            Node::Open(part, tag) => {
                if let Some(name) = &self.open_number_style
                    && !is_general(part, tag)
                {
                    self.general.remove(name);
                    self.open_number_style = None;
                }
            }
            _ => {}
        }
    }

    /// A cell with no style of its own has that of its row, or else that of its column.
    pub(super) fn has_number_format(&self, cell: Attributes, column: u32) -> bool {
        if let Some(name) = cell.get("style-name") {
            return self.style_has_format(&name);
        }
        if let Some(has_format) = self.row {
            return has_format;
        }
        let index = self.columns.partition_point(|(end, _)| *end <= column as usize);
        self.columns.get(index).is_some_and(|(_, has_format)| *has_format)
    }

    fn default_has_format(&self, row_or_column: Attributes) -> Option<bool> {
        Some(self.style_has_format(&row_or_column.get("default-cell-style-name")?))
    }

    fn style_has_format(&self, name: &str) -> bool {
        self.cell_styles.get(name).is_some_and(|has_format| *has_format)
    }
}

/// General is a number alone, with no set decimal places, thousands separators or leading zeros.
fn is_general(part: &str, tag: Attributes) -> bool {
    part == "number"
        && tag.get("decimal-places").is_none()
        && tag.get("grouping").as_deref() != Some("true")
        && tag.number("min-integer-digits").unwrap_or(1) <= 1
}
