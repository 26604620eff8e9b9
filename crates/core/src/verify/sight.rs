//! Looking for an acceptance step's text on the page.

use frontagent_mcp_kit::client::CallError;
use serde::Deserialize;
use serde_json::json;

use super::tour::Tourist;

/// As `sight.js` tells it.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Sighting {
    Text,
    Name,
    Hidden,
    Nowhere,
}

impl Tourist<'_> {
    /// `source` is from [`text_pattern`].
    pub(super) async fn sight(&self, source: &str, typed: &[&String]) -> Result<Sighting, CallError> {
        let script = include_str!("sight.js").replace("export function", "function");
        let found = self
            .evaluate(&format!("() => {{\n{script}\nreturn find({}, {})\n}}", json!(source), json!(typed)))
            .await?;
        Ok(serde_json::from_value(found).unwrap_or(Sighting::Nowhere))
    }
}

/// A JavaScript regular expression. Layout may add or drop spaces between elements, and a designer may curl a quote.
/// "Active" is not found in "Inactive", nor "$5" in "$5.99".
pub(super) fn text_pattern(text: &str) -> String {
    let before = match text.chars().next() {
        Some('0'..='9') => r"(?<!\d[.,]?)",
        Some('a'..='z' | 'A'..='Z') => "(?<![a-z])",
        _ => "",
    };
    let after = if text.ends_with(|c: char| c.is_ascii_digit()) { r"(?!\d|[.,]\d*[1-9])" } else { "" };
    format!("{before}{}{after}", words_pattern(text))
}

pub(super) fn words_pattern(text: &str) -> String {
    let words: Vec<_> = straight(text).split_whitespace().map(escaped).collect();
    words.join(r"\s*").replace('\'', "['’‘]").replace('"', "[\"“”]").replace(r"\.\.\.", r"(\.\.\.|…)")
}

pub(super) fn straight(text: &str) -> String {
    text.replace(['’', '‘'], "'").replace(['“', '”'], "\"").replace('…', "...")
}

pub(super) fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| r"\^$.*+?()[]{}|".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
