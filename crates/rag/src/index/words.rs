//! Text as searchable words. An identifier counts whole and in its parts. Chinese, which has no spaces, counts as
//! single characters and pairs: that needs no dictionary, so it loads at once and knows every new term.

use tantivy::tokenizer::{Language, Stemmer, TextAnalyzer, Token, TokenStream, Tokenizer};

use crate::limits::MAX_WORD_BYTES;

/// They say that a query is a question, and not what it is about.
const FILLERS: &str = "a an and are as at be by can do does for from how i if in is it me my of on or should so \
    that the there this to we what when where which why with you 的 了 吗 呢 是 在 我 怎 么 怎么 如何 什 什么";

pub(super) fn analyzer() -> TextAnalyzer {
    TextAnalyzer::builder(Words { keeps_fillers: true }).filter(Stemmer::new(Language::English)).build()
}

/// Each once.
pub(super) fn of_query(text: &str) -> Vec<String> {
    let words = |keeps_fillers| {
        let mut analyzer =
            TextAnalyzer::builder(Words { keeps_fillers }).filter(Stemmer::new(Language::English)).build();
        let mut words = Vec::new();
        analyzer.token_stream(text).process(&mut |token| words.push(token.text.clone()));
        words.sort();
        words.dedup();
        words
    };
    Some(words(false)).filter(|words| !words.is_empty()).unwrap_or_else(|| words(true))
}

#[derive(Clone)]
struct Words {
    keeps_fillers: bool,
}

struct Stream<'a> {
    pieces: std::vec::IntoIter<&'a str>,
    token: Token,
    keeps_fillers: bool,
}

impl Tokenizer for Words {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        Stream {
            pieces: pieces(text).into_iter(),
            token: Token::default(),
            keeps_fillers: self.keeps_fillers,
        }
    }
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        for piece in self.pieces.by_ref().filter(|piece| piece.len() <= MAX_WORD_BYTES) {
            let word = &mut self.token.text;
            word.clear();
            // `aria-label`, `aria_label` and `ariaLabel` are then one word.
            word.extend(piece.chars().filter(|letter| !joins(*letter)).flat_map(char::to_lowercase));
            if self.keeps_fillers || !FILLERS.split(' ').any(|filler| filler == word) {
                self.token.position = self.token.position.wrapping_add(1);
                return true;
            }
        }
        false
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}

fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for identifier in
        text.split(|letter: char| is_unspaced(letter) || !letter.is_alphanumeric() && !joins(letter))
    {
        let before = pieces.len();
        identifier.split(joins).for_each(|part| push_humps(part, &mut pieces));
        if pieces.len() > before + 1 {
            pieces.push(identifier);
        }
    }
    let mut previous = None;
    for (at, letter) in text.char_indices().filter(|(_, letter)| is_unspaced(*letter)) {
        let end = at + letter.len_utf8();
        pieces.push(&text[at..end]);
        pieces.extend(previous.filter(|(_, ended)| *ended == at).map(|(start, _)| &text[start..end]));
        previous = Some((at, end));
    }
    pieces
}

/// `parseHTMLString` is `parse`, `HTML` and `String`. `URLs` is one part.
fn push_humps<'a>(part: &'a str, pieces: &mut Vec<&'a str>) {
    let (bytes, mut start) = (part.as_bytes(), 0);
    for at in (1..bytes.len()).filter(|at| bytes[*at].is_ascii_uppercase()) {
        let starts_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &bytes[at + 1..] != b"s";
        if bytes[at - 1].is_ascii_lowercase() || starts_word {
            pieces.push(&part[start..at]);
            start = at;
        }
    }
    pieces.extend(Some(&part[start..]).filter(|rest| !rest.is_empty()));
}

fn joins(letter: char) -> bool {
    matches!(letter, '_' | '-')
}

/// Han, kana and Hangul.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_and_chinese_are_split() {
        for (text, words) in [
            ("parseHTMLString", "html pars parsehtmlstr string"),
            ("MAX_RETRY max-retry maxRetry", "max maxretri retri"),
            ("How do the URLs load?", "load url"),
            ("用useMemo缓存", "memo use usememo 存 用 缓 缓存"),
            ("按钮，颜色", "按 按钮 色 钮 颜 颜色"),
            ("this", "this"),
            ("-- __ ()", ""),
        ] {
            assert_eq!(of_query(text).join(" "), words, "{text}");
        }
    }
}
