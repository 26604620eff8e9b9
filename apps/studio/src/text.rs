//! Users' and models' text, made fit for a title.

pub(crate) fn one_line(text: &str, most_chars: usize) -> String {
    let words = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty());
    let line: String = words.flat_map(|word| word.chars().chain([' '])).take(most_chars).collect();
    line.trim_end().to_owned()
}
