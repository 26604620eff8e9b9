//! What `inspect_element` returns.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// Its role and its name, as in a snapshot.
    pub name: String,
    pub tag: String,
    pub id: String,
    pub classes: String,
    /// The first text that stands directly in it.
    pub text: String,
    pub is_visible: bool,
    pub bounds: Bounds,
    /// The main properties of layout and type, with their values, unless those are the usual ones.
    pub computed: Vec<(String, String)>,
    /// Empty if no framework names one.
    pub component: String,
    /// The place that rendered it, and then those that rendered the components around it.
    pub sources: Vec<String>,
    pub rules: Vec<StyleRule>,
    /// The stylesheets of other origins, which a page may not read.
    pub unread_sheets: Vec<String>,
}

/// In CSS pixels, from the corner of the viewport.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StyleRule {
    pub selector: String,
    /// The media queries, container queries and outer selectors that it stands in.
    pub conditions: Vec<String>,
    /// Only those that win.
    pub declarations: String,
    /// The tag of the ancestor that it styles, if it isn't the element's own.
    pub inherited_from: Option<String>,
    /// Its file, with the line if that is known.
    pub source: Option<String>,
    /// The stylesheet, as the page names it.
    pub sheet: String,
    /// How many earlier rules of that sheet have the same selector.
    pub occurrence: usize,
}
