//! Splits text into fields. Unlike the `csv` crate, it takes several separators at once, allows spaces
//! around quotes, and never lets a stray quote swallow the rows after it.

use std::borrow::Cow;

pub(super) struct Field<'a> {
    pub(super) text: Cow<'a, str>,
    /// None at the end of a row.
    pub(super) separator: Option<char>,
}

pub(super) struct Fields<'a> {
    rest: Option<&'a str>,
    separators: &'a [char],
}

impl<'a> Fields<'a> {
    /// Lines must end in LF.
    pub(super) fn new(text: &'a str, separators: &'a [char]) -> Self {
        Self { rest: Some(text), separators }
    }

    fn ends_field(&self, character: char) -> bool {
        character == '\n' || self.separators.contains(&character)
    }

    fn unpadded(&self, text: &'a str) -> &'a str {
        text.trim_start_matches(|character| matches!(character, ' ' | '\t') && !self.ends_field(character))
    }

    /// The field and what follows it, if it is in quotes from end to end.
    fn quoted(&self, text: &'a str) -> Option<(Cow<'a, str>, &'a str)> {
        let inside = self.unpadded(text).strip_prefix('"')?;
        let mut end = inside.find('"')?;
        while inside[end + 1..].starts_with('"') {
            end += 2 + inside[end + 2..].find('"')?;
        }
        let after = self.unpadded(&inside[end + 1..]);
        let is_whole = after.chars().next().is_none_or(|next| self.ends_field(next));
        is_whole.then(|| (inside[..end].replace("\"\"", "\"").into(), after))
    }

    fn bare(&self, text: &'a str) -> (Cow<'a, str>, &'a str) {
        let (field, after) = text.split_at(text.find(|next| self.ends_field(next)).unwrap_or(text.len()));
        (field.trim().into(), after)
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    fn next(&mut self) -> Option<Field<'a>> {
        let rest = self.rest?;
        let (text, after) = self.quoted(rest).unwrap_or_else(|| self.bare(rest));
        let end = after.chars().next();
        self.rest = end.map(|end| &after[end.len_utf8()..]);
        Some(Field { text, separator: end.filter(|end| *end != '\n') })
    }
}
