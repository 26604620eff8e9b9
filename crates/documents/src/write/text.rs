//! Text as the formats can hold it, and the room that it takes.

/// Without the characters that XML forbids, one of which makes a whole file unreadable.
pub(super) fn for_xml(text: &str) -> String {
    text.chars()
        .filter(|character| matches!(character, '\t' | '\n' | ' '..='\u{FFFD}' | '\u{10000}'..))
        .collect()
}

/// Roughly, in Latin letters. A Chinese character or an emoji takes two.
pub(super) fn width(line: &str) -> usize {
    let of = |character| match character {
        '\t' => 4,
        '\u{2E80}'.. => 2,
        _ => 1,
    };
    line.chars().map(of).sum()
}
