//! Which character separates a file's fields.

use super::fields::Fields;
use crate::limits::CSV_SAMPLE_ROWS;

/// A later one wins a tie, being rarer inside a value.
const CANDIDATES: [char; 4] = [',', '|', ';', '\t'];

/// Excel's first line `sep=;`, and the text after it.
pub(super) fn declared(text: &str) -> Option<(char, &str)> {
    let (line, rest) = text.split_once('\n')?;
    let (word, value) = line.trim_matches('"').split_once('=')?;
    let separator = value.chars().next()?;
    let is_alone = value.trim_start_matches(separator).trim().is_empty();
    (word.eq_ignore_ascii_case("sep") && is_alone).then_some((separator, rest))
}

/// The one that is in the most rows, outside quotes. Widths say less: rows may be ragged, and decimal commas
/// are as regular as any separator.
pub(super) fn found_in(text: &str) -> char {
    // Tabs that only end lines separate nothing.
    let has_inner_tabs = text.lines().any(|line| line.trim_end().contains('\t'));
    let text = if has_inner_tabs || !text.contains(',') { text.to_owned() } else { text.replace('\t', "") };
    let rows = sample(&without_decimal_commas(&text));
    let count = |rows: &[Vec<char>], wanted| rows.iter().filter(|row| row.contains(&wanted)).count();
    let rival = CANDIDATES[1..].iter().copied().max_by_key(|rival| count(&rows, *rival)).unwrap_or(',');
    let Some(header) = rows.iter().position(|row| row.contains(&rival)) else { return ',' };
    let (above, table) = rows.split_at(header);
    let rivals = count(table, rival);
    // A few stray ones in a file of one column.
    if 2 * rivals < table.len() || (rivals == 1 && rows.len() > 2) {
        return ',';
    }
    // Over a header with no comma, commas belong to titles.
    let has_titles = !table[0].contains(&',') && rivals > 1 && count(above, ',') <= rivals;
    if rivals >= count(if has_titles { table } else { &rows }, ',') { rival } else { ',' }
}

/// Commas between digits are decimal ones if every other comma is as in prose, with a space after it.
fn without_decimal_commas(text: &str) -> String {
    let is_decimal =
        |at: usize| text[..at].ends_with(char::is_numeric) && text[at + 1..].starts_with(char::is_numeric);
    let has_no_tight_one =
        text.match_indices(',').all(|(at, _)| is_decimal(at) || text[at + 1..].starts_with(' '));
    text.char_indices()
        .filter(|(at, letter)| !(*letter == ',' && has_no_tight_one && is_decimal(*at)))
        .map(|(_, letter)| letter)
        .collect()
}

/// The candidates in each of the first rows that aren't blank.
fn sample(text: &str) -> Vec<Vec<char>> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for field in Fields::new(text, &CANDIDATES) {
        match field.separator {
            Some(separator) if !row.contains(&separator) => row.push(separator),
            None if !row.is_empty() || !field.text.is_empty() => rows.push(std::mem::take(&mut row)),
            _ => {}
        }
        if rows.len() == CSV_SAMPLE_ROWS {
            break;
        }
    }
    rows
}
