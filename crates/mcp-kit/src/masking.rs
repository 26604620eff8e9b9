//! A file of secrets as a client may see it: its names, with a placeholder for each value.

use std::collections::HashMap;

use frontagent_text::without_bom;

const OPEN: &str = "<hidden:";
const CLOSE: char = '>';
/// The name in the placeholder of text that is no variable's value.
const NAMELESS: &str = "text";
const KEY_FILE_ENDINGS: [&str; 8] =
    [".pem", ".key", ".p12", ".pfx", ".netrc", "id_rsa", "id_ecdsa", "id_ed25519"];

#[derive(Debug, thiserror::Error)]
#[error("{0} stands for no value in this file, so nothing was written. Read the file again")]
pub struct UnknownPlaceholder(String);

/// A placeholder has its variable's name, so it keeps its meaning when lines move or the file is read again.
///
/// ```
/// let masked = frontagent_mcp_kit::masking::Masked::of(".env", b"TOKEN=hunter2\n");
/// assert_eq!(masked.text(), "TOKEN=<hidden:TOKEN>\n");
/// assert_eq!(masked.unmask("PORT=80\nTOKEN=<hidden:TOKEN>\n").unwrap(), "PORT=80\nTOKEN=hunter2\n");
/// ```
#[derive(Default)]
pub struct Masked {
    text: String,
    /// Each value, by its placeholder.
    values: HashMap<String, String>,
    /// How many values each name has had.
    counts: HashMap<String, usize>,
}

impl Masked {
    pub fn of(path: &str, content: &[u8]) -> Self {
        let mut masked = Self::default();
        let Ok(content) = str::from_utf8(content) else {
            masked.text = format!("{OPEN}binary{CLOSE}\n");
            return masked;
        };
        let mut rest = without_bom(content);
        masked.text.push_str(&content[..content.len() - rest.len()]);
        if KEY_FILE_ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending)) {
            masked.hide(NAMELESS, rest);
            return masked;
        }
        let mut follows_nameless = false;
        while !rest.is_empty() {
            let line = &rest[..line_end(rest)];
            let assignment = assignment(line, follows_nameless);
            follows_nameless = false;
            let end = if let Some((name, start)) = assignment {
                let end = if is_comment(line) { line.len() } else { start + value_length(&rest[start..]) };
                masked.text.push_str(&rest[..start]);
                masked.hide(name, &rest[start..end]);
                end
            } else if is_comment(line) && !has_token(line) {
                masked.text.push_str(line);
                line.len()
            } else {
                follows_nameless = !line.trim().is_empty() && !is_comment(line);
                masked.hide(NAMELESS, line);
                line.len()
            };
            let after = rest[end..].trim_start_matches(['\r', '\n']);
            masked.text.push_str(&rest[end..rest.len() - after.len()]);
            rest = after;
        }
        masked
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// `edited` with each placeholder turned back into its value.
    pub fn unmask(&self, edited: &str) -> Result<String, UnknownPlaceholder> {
        let mut whole = String::new();
        let mut rest = edited;
        while let Some(start) = rest.find(OPEN) {
            let length = rest[start..].find(CLOSE).map_or(OPEN.len(), |close| close + 1);
            let placeholder = &rest[start..start + length];
            let value =
                self.values.get(placeholder).ok_or_else(|| UnknownPlaceholder(placeholder.to_owned()))?;
            whole.extend([&rest[..start], value]);
            rest = &rest[start + length..];
        }
        Ok(whole + rest)
    }

    fn hide(&mut self, name: &str, value: &str) {
        if value.trim().is_empty() {
            self.text.push_str(value);
            return;
        }
        let count = self.counts.entry(name.to_owned()).or_default();
        *count += 1;
        let placeholder = match *count {
            1 => format!("{OPEN}{name}{CLOSE}"),
            count => format!("{OPEN}{name}#{count}{CLOSE}"),
        };
        self.text.push_str(&placeholder);
        self.values.insert(placeholder, value.to_owned());
    }
}

fn line_end(text: &str) -> usize {
    text.find(['\r', '\n']).unwrap_or(text.len())
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', ';'])
}

/// The name that a line sets, or that a comment once set, and where its value starts.
fn assignment(line: &str, follows_nameless: bool) -> Option<(&str, usize)> {
    let separator = match (line.find('='), line.find(": ")) {
        (Some(equals), Some(colon)) => equals.min(colon),
        (equals, colon) => equals.or(colon)?,
    };
    let name = line[..separator].trim_start().trim_start_matches(['#', ';']).trim();
    let name = name.strip_prefix("export ").unwrap_or(name).trim_start();
    // The names in an `.npmrc` hold a registry's address, such as `//example.com/:_authToken`.
    let is_name_character = |letter: char| letter.is_ascii_alphanumeric() || "_-./:@[]".contains(letter);
    if name.is_empty() || !name.chars().all(is_name_character) || name.contains("://") {
        return None;
    }
    let value = line[separator + 1..].trim_start();
    // The last line of a key in base64 ends in one or two equals signs.
    if value.trim_end() == "=" || value.is_empty() && follows_nameless {
        return None;
    }
    Some((name, line.len() - value.len()))
}

/// A value runs to the end of its line, or of the line that closes its quotes.
fn value_length(value: &str) -> usize {
    let Some(quote @ ('"' | '\'' | '`')) = value.chars().next() else { return line_end(value) };
    let mut is_escaped = false;
    for (at, letter) in value.char_indices().skip(1) {
        if letter == quote && !is_escaped {
            return at + line_end(&value[at..]);
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    value.len()
}

/// Whether a comment has a word that could be a key or a password.
fn has_token(comment: &str) -> bool {
    let could_be_secret = |word: &str| {
        word.len() >= 20 || word.len() >= 6 && word.contains(|letter: char| letter.is_ascii_digit())
    };
    let lower = comment.to_lowercase();
    let is_labelled = ["password:", "secret:", "token:", "key:"].iter().any(|label| lower.contains(label));
    is_labelled || comment.contains(['=', '<']) || comment.split([' ', '\t', '#']).any(could_be_secret)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[track_caller]
    fn check(path: &str, content: &str, expected: &str) {
        let masked = Masked::of(path, content.as_bytes());
        assert_eq!(masked.text(), expected);
        assert_eq!(masked.unmask(expected).unwrap(), content);
    }

    #[test]
    fn names_and_prose_stay_and_values_go() {
        check(
            ".env",
            "\u{feff}# Ours\r\n\r\nexport A = 'x' # y\r\nB=\r\n",
            "\u{feff}# Ours\r\n\r\nexport A = <hidden:A>\r\nB=\r\n",
        );
        check(".env", "A=1\n# A=2\n# It was hunter2", "A=<hidden:A>\n# A=<hidden:A#2>\n<hidden:text>");
        check(".env", "A=\"one\nB=\\\"two\"\nC: three", "A=<hidden:A>\nC: <hidden:C>");
        check(
            ".env",
            "A=one\ntwo\nthree=\nfour==",
            "A=<hidden:A>\n<hidden:text>\n<hidden:text#2>\n<hidden:text#3>",
        );
        check(
            ".npmrc",
            "//example.com/:_authToken=x",
            "//example.com/:_authToken=<hidden://example.com/:_authToken>",
        );
        check(".env", "# old password: horse", "<hidden:text>");
        check("certs/dev.KEY", "one=\ntwo\n", "<hidden:text>");
    }

    #[test]
    fn a_placeholder_of_another_file_is_refused() {
        let masked = Masked::of(".env", b"A=1");
        assert!(masked.unmask("B=<hidden:B>").is_err() && masked.unmask("A=<hidden:A").is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_file_comes_back_as_it_was(content in "(A|export |<hidden:A>|[=:#'\"\\\\é \r\n])*") {
            let masked = Masked::of(".env", content.as_bytes());
            prop_assert_eq!(masked.unmask(masked.text()).unwrap(), content);
        }

        #[test]
        fn no_value_shows(content in "((# ?)?(export )?[AB] ?= ?(hush|'hush\nB=hush'|\"a hush\" # hush)(\r?\n)+)*") {
            prop_assert!(!Masked::of(".env", content.as_bytes()).text().contains("hush"));
        }
    }
}
