//! Text for people and models: cut on character boundaries, counted, compared.
//! Internal: this API may change in any release.

use std::time::Duration;

pub fn head(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// Returns the text without the byte order mark that some editors put first.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Returns the words of `text` on one line, with one space between each two.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn tail(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}

/// The text, or its start and an ellipsis.
pub fn shorten(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes { text.to_owned() } else { format!("{}…", head(text, max_bytes)) }
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as `a, b, c and 4 more`.
pub fn first_few(names: &[String]) -> String {
    const SHOWN: usize = 20;
    if names.len() <= SHOWN {
        return names.join(", ");
    }
    format!("{} and {} more", names[..SHOWN].join(", "), names.len() - SHOWN)
}

/// The hunks that turn `old` into `new`, with no file header.
pub fn unified_diff(old: &str, new: &str, context_lines: usize) -> String {
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    diff.unified_diff().context_radius(context_lines).to_string()
}

/// Such as `+3 −1`.
pub fn diff_size(hunks: &str) -> String {
    let lines_with = |sign| hunks.lines().filter(|line| line.starts_with(sign)).count();
    format!("+{} −{}", lines_with('+'), lines_with('-'))
}

/// `raw` on one line, with no markup, and no mention or reference that GitHub would act on.
pub fn inert_markdown(raw: &str) -> String {
    let escaped = raw.trim().chars().map(|c| match c {
        '\n' => "<br>".to_owned(),
        '@' | '#' => format!("{c}\u{200b}"),
        c if r"\`*_[]<>|&~$!".contains(c) => format!("\\{c}"),
        c if c.is_control() => " ".to_owned(),
        c => c.to_string(),
    });
    // GitHub makes links of these without any markup.
    let escaped: String = escaped.collect();
    let parted = escaped.replace("://", ":\u{200b}//").replace("www.", "www\u{200b}.");
    parted.replace("GH-", "GH\u{200b}-").replace("gh-", "gh\u{200b}-")
}
