//! The parts of a class, such as `md:hover:-mt-2!`.

pub(crate) struct Class<'c> {
    pub(crate) variants: Vec<&'c str>,
    /// It has no variant, no prefix and no mark.
    pub(crate) utility: &'c str,
    pub(crate) is_negative: bool,
    /// It is marked as important in the way of version 4, at its end.
    pub(crate) has_closing_mark: bool,
    whole: &'c str,
    utility_start: usize,
}

impl<'c> Class<'c> {
    /// `prefix` is version 3's, which stands right before the utility. Returns `None` for a class without it.
    pub(super) fn parse(whole: &'c str, prefix: &str) -> Option<Self> {
        let mut variants = split_outside_brackets(whole, ':');
        let last = variants.pop()?;
        let mut rest = last.strip_prefix('!').unwrap_or(last);
        let mut is_negative = rest.starts_with('-');
        rest = rest.strip_prefix('-').unwrap_or(rest);
        if !prefix.is_empty() {
            rest = rest.strip_prefix(prefix)?;
            is_negative |= rest.starts_with('-');
            rest = rest.strip_prefix('-').unwrap_or(rest);
        }
        Some(Self {
            variants,
            utility: rest.strip_suffix('!').unwrap_or(rest),
            is_negative,
            has_closing_mark: rest.ends_with('!'),
            whole,
            utility_start: whole.len() - rest.len(),
        })
    }

    /// Returns the class with another utility in the place of its own.
    pub(crate) fn with_utility(&self, utility: &str) -> String {
        let end = self.utility_start + self.utility.len();
        format!("{}{utility}{}", &self.whole[..self.utility_start], &self.whole[end..])
    }

    /// Returns the class with its mark of importance where version 3 wants it.
    pub(super) fn with_opening_mark(&self) -> String {
        let start: usize = self.variants.iter().map(|variant| variant.len() + 1).sum();
        format!("{}!{}", &self.whole[..start], self.whole[start..].trim_end_matches('!'))
    }
}

/// Returns the text before a `/` that is outside all brackets, and the text after it.
pub(super) fn split_modifier(text: &str) -> (&str, Option<&str>) {
    match split_outside_brackets(text, '/')[..] {
        [first, _, ..] => (first, Some(&text[first.len() + 1..])),
        _ => (text, None),
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut depth = 0usize;
    let mut start = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            _ if letter == separator && depth == 0 => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
