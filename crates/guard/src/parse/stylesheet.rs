//! What a stylesheet defines and uses. A CSS parser would refuse Sass, Less and Tailwind's own rules, so this only
//! cuts the text into selectors and declarations.

use oxc::span::Span;

use super::references::References;

#[derive(Debug, Default)]
pub(crate) struct Stylesheet {
    /// The classes in its selectors. One that ends in `*` goes on with a computed piece.
    pub(crate) classes: Vec<String>,
    /// What a nested `&-wide` adds to the class around it.
    pub(crate) class_endings: Vec<String>,
    /// Its ids, animations and values, which a CSS module exports too.
    pub(crate) other_names: Vec<String>,
    /// A mixin or an import may give it more classes.
    pub(crate) may_have_more: bool,
    /// The specifiers after `@use` and `@forward`, whose rules become its own.
    pub(crate) used_sheets: Vec<String>,
    /// The name and the value of each custom property and Sass variable.
    pub(crate) tokens: Vec<(String, String)>,
    /// The values of its ordinary properties.
    pub(crate) values: Vec<Span>,

    // The rest is for Tailwind 4.
    pub(crate) loads_tailwind: bool,
    pub(crate) prefix: Option<String>,
    pub(crate) theme: Vec<(String, String)>,
    pub(crate) utilities: Vec<String>,
    pub(crate) variants: Vec<String>,
    pub(crate) plugins: Vec<String>,
    pub(crate) configs: Vec<String>,
    pub(crate) has_safelist: bool,
}

impl Stylesheet {
    pub(super) fn add_selector(&mut self, text: &str) {
        for (at, mark) in text.match_indices(['.', '#', '&']) {
            let rest = &text[at + 1..];
            let name = class_name(rest);
            let is_computed = rest[name.len()..].starts_with("#{") || rest[name.len()..].starts_with("@{");
            let name = name.replace('\\', "");
            match mark {
                "&" if is_computed || !name.is_empty() => {
                    self.may_have_more |= is_computed;
                    self.class_endings.push(name);
                }
                // Such as `.#{$prefix}-card`, which no utility ends as.
                "." if is_computed && name.is_empty() && has_word_after_piece(rest) => {
                    self.may_have_more = true
                }
                "." if is_computed => self.classes.push(format!("{name}*")),
                _ if name.is_empty() => {}
                "." => self.classes.push(name),
                _ => self.other_names.push(name),
            }
        }
    }
}

pub(super) fn read(
    source: &str,
    part: Span,
    language: &str,
    sheet: &mut Stylesheet,
    references: &mut References,
) {
    let mut reader = Reader { source, sheet, references, blocks: Vec::new() };
    let text = &source.as_bytes()[..part.end as usize];
    let mut start = part.start as usize;
    let mut at = start;
    let mut parentheses = 0usize;
    let mut inner_comments = Vec::new();
    while let Some(&byte) = text.get(at) {
        let is_line_comment = language != "css" && parentheses == 0 && text[at..].starts_with(b"//");
        if is_line_comment || text[at..].starts_with(b"/*") {
            let is_first = source[start..at].trim().is_empty();
            let end = after(text, at + 2, if is_line_comment { b"\n" } else { b"*/" });
            if is_first {
                start = end;
            } else {
                inner_comments.push(Span::new(at as u32, end as u32));
            }
            at = end;
            continue;
        }
        match byte {
            b'\\' => at += 1,
            b'"' | b'\'' => at = after(text, at + 1, &[byte]).min(after(text, at + 1, b"\n")) - 1,
            b'(' => parentheses += 1,
            b')' => parentheses = parentheses.saturating_sub(1),
            b'#' | b'@' if text.get(at + 1) == Some(&b'{') => at = after(text, at, b"}") - 1,
            b';' if parentheses > 0 => {}
            b'{' | b';' | b'}' => {
                reader.end_statement(Span::new(start as u32, at as u32), byte);
                start = at + 1;
                parentheses = 0;
            }
            _ => {}
        }
        at += 1;
    }
    if start < text.len() {
        reader.end_statement(Span::new(start as u32, part.end), b';');
    }
    let is_code = |name: &Span| {
        let next = inner_comments.partition_point(|comment| comment.end < name.end);
        inner_comments.get(next).is_none_or(|comment| comment.start > name.start)
    };
    references.variables_read.retain(is_code);
    references.classes.retain(is_code);
}

/// Returns the position after the next `end`, or the end of the text. A minified sheet is one line, so only a short
/// way is searched for the end of that.
fn after(text: &[u8], from: usize, end: &[u8]) -> usize {
    const LONGEST_LINE: usize = 2_000;
    let rest = text.get(from..).unwrap_or_default();
    let reach = if end == b"\n" { &rest[..rest.len().min(LONGEST_LINE)] } else { rest };
    match reach.windows(end.len()).position(|window| window == end) {
        Some(found) => from + found + end.len(),
        None => text.len(),
    }
}

struct Reader<'r> {
    source: &'r str,
    sheet: &'r mut Stylesheet,
    references: &'r mut References,
    /// What stands before each open brace.
    blocks: Vec<&'r str>,
}

impl Reader<'_> {
    fn end_statement(&mut self, span: Span, mark: u8) {
        let written = span.source_text(self.source);
        let text = written.trim();
        let span = Span::sized(span.end - written.trim_start().len() as u32, text.len() as u32);
        if text.starts_with('@') && !is_less_variable(text) {
            self.at_rule(text, span);
        } else if mark == b'{' {
            self.sheet.add_selector(text);
        } else {
            self.declaration(text, span);
        }
        if mark == b'{' {
            self.blocks.push(text);
        } else if mark == b'}' {
            self.blocks.pop();
        }
    }

    fn at_rule(&mut self, text: &str, span: Span) {
        let (keyword, rest) =
            text.split_at(text.find([' ', '\t', '\r', '\n', '"', '\'']).unwrap_or(text.len()));
        let name = rest.trim_start().split([' ', '\r', '\n', '(', ':']).next().unwrap_or_default().to_owned();
        let quoted = rest.split(['"', '\'']).nth(1).unwrap_or_default().to_owned();
        let sheet = &mut *self.sheet;
        match keyword {
            "@apply" => self.references.add_classes(self.source, span.shrink_left(keyword.len() as u32)),
            "@utility" => sheet.utilities.push(name),
            "@custom-variant" | "@variant" => sheet.variants.push(name),
            "@plugin" => sheet.plugins.push(quoted),
            "@config" => sheet.configs.push(quoted),
            "@source" => sheet.has_safelist |= name == "inline",
            "@tailwind" => sheet.loads_tailwind = true,
            "@keyframes" => sheet.other_names.push(name),
            "@value" => sheet.other_names.extend(rest.split([' ', ',', ':']).map(str::to_owned)),
            "@scope" | "@at-root" => sheet.add_selector(rest),
            "@import" => {
                sheet.may_have_more = true;
                sheet.loads_tailwind |=
                    quoted == "tailwindcss" || quoted.starts_with("tailwindcss/utilities");
                if let Some((_, after)) = rest.split_once("prefix(") {
                    sheet.prefix = after.split(')').next().map(str::to_owned);
                }
            }
            "@use" | "@forward" => {
                sheet.used_sheets.push(quoted);
                self.references.add_variables(self.source, span);
            }
            "@include" => {
                sheet.may_have_more = true;
                self.references.add_variables(self.source, span);
            }
            _ => self.references.add_variables(self.source, span),
        }
    }

    fn declaration(&mut self, text: &str, span: Span) {
        let Some((name, value)) = text.split_once(':') else { return };
        let name = name.trim_end();
        let block = self.blocks.last().copied().unwrap_or_default();
        self.references.add_variables(self.source, span);
        if block.starts_with(":export") {
            self.sheet.other_names.push(name.to_owned());
        } else if block.starts_with("@theme") {
            self.sheet.theme.push((name.replace('\\', ""), value.trim().to_owned()));
        } else if name.starts_with(['$', '@']) || name.starts_with("--") {
            self.sheet.tokens.push((name.to_owned(), value.trim().to_owned()));
        } else if !block.starts_with("@property") && !block.starts_with("@plugin") {
            self.sheet.values.push(span.shrink_left((text.len() - value.len()) as u32));
        }
    }
}

fn has_word_after_piece(class: &str) -> bool {
    class.split_once('}').is_some_and(|(_, after)| class_name(after).contains(char::is_alphabetic))
}

fn is_less_variable(text: &str) -> bool {
    text.split_once(':').is_some_and(|(name, _)| !name.trim_end().contains([' ', '(']))
}

/// Returns the name that `text` starts with, escapes and all.
fn class_name(text: &str) -> &str {
    let mut is_escaped = false;
    for (at, letter) in text.char_indices() {
        if !is_escaped && !letter.is_alphanumeric() && !"-_\\".contains(letter) {
            return &text[..at];
        }
        is_escaped = !is_escaped && letter == '\\';
    }
    text
}
