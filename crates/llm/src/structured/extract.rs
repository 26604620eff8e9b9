//! Finding the JSON in a reply.

use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};
use serde_json::Value;

use crate::limits::{MAX_JSON_DEPTH, MAX_JSON_STARTS};

/// The JSON object in a reply, past fences and prose. Comments, trailing commas, single quotes and a string
/// that holds the object are all read. The error is meant for the model.
pub fn parse_value(reply: &str) -> Result<Value, String> {
    if let Ok(held) = serde_json::from_str::<String>(unfenced(reply)) {
        return parse_value(&held);
    }
    // Prose may quote a small object, so the longest one is the answer, even when it is broken.
    let (mut best, mut read_to) = ((0, Err("the reply holds no JSON object".to_owned())), 0);
    let starts = reply.match_indices('{').map(|(at, _)| at).filter(|&at| opens_object(&reply[at + 1..]));
    let mut tries = 0..MAX_JSON_STARTS;
    for start in starts {
        if start < read_to {
            continue;
        }
        let rest = &reply[start..];
        let found = match leading_value(rest) {
            _ if tries.next().is_none() => break,
            Some(found) => found,
            // Whatever follows is inside it, and a part must not pass for the whole.
            None if rest[1..].trim_start().starts_with('"') => (rest.len(), Err(strict_error(rest))),
            None => continue,
        };
        read_to = start + found.0;
        if found.0 >= best.0 {
            best = found;
        }
    }
    best.1
}

/// The object or array that is all of `text`.
pub(crate) fn whole_value(text: &str) -> Option<Value> {
    let text = unfenced(text);
    let (length, value) = text.starts_with(['{', '[']).then(|| leading_value(text))??;
    value.ok().filter(|_| length == text.len())
}

fn unfenced(text: &str) -> &str {
    let fenced =
        text.trim().strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    fenced.unwrap_or(text).trim()
}

fn opens_object(after_brace: &str) -> bool {
    let inside = after_brace.trim_start();
    let after_word = inside.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    inside.starts_with(['"', '\'', '}', '/'])
        || after_word.len() < inside.len() && after_word.starts_with(':')
}

/// The length and value of the object or array that opens `text`. `None` if its end can't be found.
pub(crate) fn leading_value(text: &str) -> Option<(usize, Result<Value, String>)> {
    let mut strict = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    if let Some(Ok(value)) = strict.next() {
        return Some((strict.byte_offset(), Ok(value)));
    }
    let (mut scanner, mut depth, mut after_value) =
        (Scanner::new(text, &ScannerOptions::default()), 0, false);
    loop {
        let token = scanner.scan().ok()??;
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => continue,
            Token::CloseBrace | Token::CloseBracket if depth <= 1 => break,
            Token::CloseBrace | Token::CloseBracket => depth -= 1,
            Token::Comma | Token::Colon => {}
            // The parser would forgive the missing comma, and so split a string at an unescaped quote.
            _ if after_value => return None,
            Token::OpenBrace | Token::OpenBracket if depth == MAX_JSON_DEPTH => return None,
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            _ => {}
        }
        after_value = !matches!(token, Token::Comma | Token::Colon | Token::OpenBrace | Token::OpenBracket);
    }
    let text = &text[..scanner.token_end()];
    let value =
        jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).map_err(|error| error.to_string());
    Some((text.len(), value.map(Option::unwrap_or_default)))
}

fn strict_error(text: &str) -> String {
    let error = serde_json::from_str::<Value>(text).err();
    error.map_or_else(|| "the JSON is nested too deeply".to_owned(), |error| error.to_string())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn the_usual_slips_are_read() {
        for reply in [
            "Here it is:\n```json\n{\"a\": [\"x, ]\", \"// y\"]}\n```\nDone {ok}.",
            "{\"a\": [\"x, ]\", \"// y\",],}",
            "{ // the list\n \"a\": /* two */ [\"x, ]\", \"// y\"] } That's all",
            "{'a': ['x, ]', '// y']}",
            "{a: ['x, ]', '// y']}",
            r#""{\"a\": [\"x, ]\", \"// y\"]}""#,
            "I pass {} and { b: 1 }, {note: it's small.\n{\"a\": [\"x, ]\", \"// y\"]}",
        ] {
            assert_eq!(parse_value(reply), Ok(json!({ "a": ["x, ]", "// y"] })), "{reply}");
        }
    }

    #[test]
    fn a_part_of_a_broken_object_never_passes_for_the_whole() {
        let deep = format!("{{\"a\":{}", "[".repeat(100_000));
        for reply in [r#"{"steps": [{"a": 1}, {"a""#, r#"{"steps": [{"a": 1} "b"]}"#, "No.", &deep] {
            assert!(parse_value(reply).is_err(), "{reply}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn text_in_strings_survives_any_wrapping(
            before in "(\\{x\\}|[a-zé `\n:])*", text in "\\PC*", comma in ",?", after in "\\PC*",
        ) {
            let reply = format!("{before}{{\"text\": {}{comma}}}{after}", json!(text));
            prop_assert_eq!(parse_value(&reply), Ok(json!({ "text": text })));
        }
    }
}
