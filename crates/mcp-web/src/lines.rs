//! Finding a rule in the text that it was compiled from, where no source map tells.

use std::sync::LazyLock;

use regex::Regex;

/// Returns the line and the column, from 1. `occurrence` counts the earlier rules with the same selector.
pub(crate) fn line_of_rule(text: &str, selector: &str, occurrence: usize) -> Option<(usize, usize)> {
    let written = as_written(selector);
    // A preprocessor nests the last part of a selector inside the others.
    let innermost = written.rsplit([' ', '>']).next().unwrap_or_default();
    for wanted in [selector, &written, innermost].into_iter().filter(|wanted| !wanted.is_empty()) {
        let starts = starts_of_rule(text, wanted);
        if let Some(start) = starts.get(occurrence).or(starts.first()) {
            return Some(place_at(text, *start));
        }
    }
    None
}

/// Takes out what Vue, Svelte and CSS modules add to keep a component's styles to itself.
fn as_written(selector: &str) -> String {
    static SCOPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\[data-v-\w+\]|:where\(\.(svelte|s)-[\w-]+\)|\.(svelte|s)-[\w-]{5,}").expect("valid")
    });
    // The first form is Vite's, and the second is Next's.
    static MODULE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\._([\w-]+?)_\w{5}_\d+|\.[\w-]+-module__[\w-]{6}__([\w-]+)").expect("valid")
    });
    MODULE.replace_all(&SCOPE.replace_all(selector, ""), ".$1$2").into_owned()
}

fn starts_of_rule(text: &str, selector: &str) -> Vec<usize> {
    let mut pattern = String::new();
    for letter in selector.chars() {
        match letter {
            ' ' => pattern += r"\s*",
            '"' => pattern += r#"["']?"#,
            _ => pattern += &regex::escape(&letter.to_string()),
        }
    }
    let Ok(rule) = Regex::new(&format!(r"(?:\A\u{{feff}}?|[{{}};/]|<style[^>]*>)\s*({pattern})\s*\{{"))
    else {
        return Vec::new();
    };
    rule.captures_iter(text).filter_map(|found| found.get(1)).map(|selector| selector.start()).collect()
}

fn place_at(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    (before.matches('\n').count() + 1, before[line_start..].encode_utf16().count() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_is_found_however_it_was_written_or_scoped() {
        let text = "\u{feff}.card{top:0}\r\n.wide .card {}\r\n@media print {\r\n  .card {}\r\n}\r\na[href='x']>b,\r\nh1 {}\r\n.list {\r\n  .row {}\r\n}";
        for (selector, occurrence, line) in [
            (".card", 0, Some(1)),
            (".card", 1, Some(4)),
            (".wide .card[data-v-7a7a37b1]", 0, Some(2)),
            (".card.svelte-1n46o8q", 1, Some(4)),
            ("._card_1x2y3_4", 0, Some(1)),
            (".page-module__E0kJGG__card", 0, Some(1)),
            ("a[href=\"x\"] > b, h1", 0, Some(6)),
            (".list .row", 0, Some(9)),
            (".p-4", 0, None),
        ] {
            assert_eq!(line_of_rule(text, selector, occurrence).map(|place| place.0), line, "{selector}");
        }
    }
}
