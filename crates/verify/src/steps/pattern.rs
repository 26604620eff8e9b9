//! The regular expressions that a step's words stand for.

/// A JavaScript regular expression. Layout may add or drop spaces between elements, and a designer may curl a quote.
/// "Active" is not found in "Inactive", nor "$5" in "$5.99".
pub(crate) fn text_pattern(text: &str) -> String {
    let before = match text.chars().next() {
        Some('0'..='9') => r"(?<!\d[.,]?)",
        Some('a'..='z' | 'A'..='Z') => "(?<![a-z])",
        _ => "",
    };
    let after = if text.ends_with(|c: char| c.is_ascii_digit()) { r"(?!\d|[.,]\d*[1-9])" } else { "" };
    format!("{before}{}{after}", words_pattern(text))
}

pub(crate) fn words_pattern(text: &str) -> String {
    let words: Vec<_> = straight(text).split_whitespace().map(escaped).collect();
    words.join(r"\s*").replace('\'', "['’‘]").replace('"', "[\"“”]").replace(r"\.\.\.", r"(\.\.\.|…)")
}

fn straight(text: &str) -> String {
    text.replace(['’', '‘'], "'").replace(['“', '”'], "\"").replace('…', "...")
}

pub(crate) fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| r"\^$.*+?()[]{}|".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// It matches a whole URL whose path, after `base` or after the hash, is `path`.
pub(crate) fn url_pattern(base: &str, path: &str) -> String {
    let relative = path.strip_prefix(base).unwrap_or(path).trim_matches('/');
    format!(
        "^https?://[^/]+{}(#/)?{}/?([?&]|#(?!/.)|$)",
        escaped(base),
        escaped(relative.trim_start_matches("#/"))
    )
}
