//! The elements and expressions of a template. An HTML tokenizer would end a tag at the `>` of `{() => a}`.

use oxc::span::Span;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Html,
    Vue,
    Svelte,
    Astro,
}

#[derive(Default)]
pub(super) struct Template {
    pub(super) elements: Vec<Element>,
    /// What stands in braces between the tags.
    pub(super) expressions: Vec<Span>,
    /// The component's script is in another file.
    pub(super) has_outside_script: bool,
}

pub(super) struct Element {
    pub(super) name: Span,
    pub(super) attributes: Vec<Attribute>,
}

pub(super) struct Attribute {
    /// It is empty for Svelte's `{value}` and `{...props}`.
    pub(super) name: Span,
    /// The texts around the expressions, of which there is one more.
    pub(super) texts: Vec<Span>,
    pub(super) expressions: Vec<Span>,
}

/// Reads `source` from `start` on. Of a Vue file, only what is inside its `<template>` counts.
pub(super) fn read(source: &str, start: usize, dialect: Dialect) -> Template {
    let mut reader = Reader { source, at: start, dialect, template: Template::default() };
    let mut open_templates = 0usize;
    while let Some(skipped) = reader.rest().find(['<', '{']) {
        reader.at += skipped;
        let rest = reader.rest();
        let is_inside = dialect != Dialect::Vue || open_templates > 0;
        if rest.starts_with("<!--") {
            reader.skip_past("-->");
        } else if rest.starts_with("{{") && dialect == Dialect::Vue && is_inside {
            let start = reader.at + 2;
            if reader.skip_past("}}") {
                reader.template.expressions.push(span(start, reader.at - 2));
            }
        } else if rest.starts_with('{') && dialect == Dialect::Svelte {
            let expression = reader.braces();
            reader.template.expressions.push(expression);
        } else if dialect == Dialect::Astro && ["{`", "{'", "{\""].iter().any(|start| rest.starts_with(start))
        {
            // Markup in a string is only text.
            reader.braces();
        } else if rest.starts_with('<') && rest[1..].starts_with(char::is_alphabetic) {
            let (element, is_closed) = reader.element();
            let name = element.name.source_text(source);
            let has =
                |wanted: &str| element.attributes.iter().any(|own| own.name.source_text(source) == wanted);
            let is_raw = ["script", "style"].contains(&name)
                || has("v-pre")
                || has("is:raw")
                || !is_inside && (name != "template" || has("lang"));
            if is_raw && !is_closed {
                reader.template.has_outside_script |= name == "script" && has("src");
                reader.skip_element(name);
            } else if name == "template" && !is_closed {
                open_templates += 1;
            }
            if is_inside {
                reader.template.elements.push(element);
            }
        } else {
            open_templates = open_templates.saturating_sub(usize::from(rest.starts_with("</template")));
            reader.at += 1;
        }
    }
    reader.template
}

fn span(start: usize, end: usize) -> Span {
    Span::new(start as u32, end.max(start) as u32)
}

struct Reader<'s> {
    source: &'s str,
    at: usize,
    dialect: Dialect,
    template: Template,
}

impl<'s> Reader<'s> {
    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    /// Returns whether `end` was found.
    fn skip_past(&mut self, end: &str) -> bool {
        let found = self.rest().find(end);
        self.at = found.map_or(self.source.len(), |at| self.at + at + end.len());
        found.is_some()
    }

    /// Goes past the end of the element whose start tag has just been read.
    fn skip_element(&mut self, name: &str) {
        let mut open = 1;
        while open > 0 {
            let start = self.at;
            if !self.skip_past(&format!("</{name}")) || ["script", "style"].contains(&name) {
                return;
            }
            open += self.source[start..self.at].matches(&format!("<{name}")).count();
            open -= 1;
        }
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().find(is_end).unwrap_or(self.rest().len());
        span(start, self.at)
    }

    fn has_braces(&self) -> bool {
        matches!(self.dialect, Dialect::Svelte | Dialect::Astro)
    }

    /// Returns the start tag that begins here, and whether it closes itself.
    fn element(&mut self) -> (Element, bool) {
        self.at += 1;
        let name = self.take_until(|letter| letter.is_whitespace() || "/>".contains(letter));
        let mut attributes = Vec::new();
        loop {
            self.take_until(|letter| !letter.is_whitespace() && letter != '/');
            if self.rest().is_empty() || self.rest().starts_with('>') {
                let is_closed = self.source[..self.at].ends_with('/');
                self.skip_past(">");
                return (Element { name, attributes }, is_closed);
            }
            if self.source[..self.at].ends_with("//") {
                self.skip_past("\n");
            } else if self.source[..self.at].ends_with('/') && self.rest().starts_with('*') {
                self.skip_past("*/");
            } else {
                attributes.push(self.attribute());
            }
        }
    }

    fn attribute(&mut self) -> Attribute {
        let mut name = span(self.at, self.at);
        if !self.has_braces() || !self.rest().starts_with('{') {
            name = self.take_until(|letter| letter.is_whitespace() || "=>/".contains(letter));
            if !self.rest().trim_start().starts_with('=') {
                return Attribute { name, texts: Vec::new(), expressions: Vec::new() };
            }
            self.skip_past("=");
            self.take_until(|letter| !letter.is_whitespace());
        }
        let quote = self.rest().chars().next().filter(|first| ['"', '\''].contains(first));
        self.at += usize::from(quote.is_some());
        let opens = self.dialect == Dialect::Svelte || self.has_braces() && quote.is_none();
        let mut attribute = Attribute { name, texts: Vec::new(), expressions: Vec::new() };
        loop {
            let is_bare = quote.is_none();
            let is_after_braces = is_bare && !attribute.expressions.is_empty();
            attribute.texts.push(self.take_until(|letter| {
                let ends_bare = letter.is_whitespace() || letter == '>' || is_after_braces;
                Some(letter) == quote || is_bare && ends_bare || opens && letter == '{'
            }));
            if !opens || is_after_braces || !self.rest().starts_with('{') {
                self.at += usize::from(quote.is_some() && !self.rest().is_empty());
                return attribute;
            }
            attribute.expressions.push(self.braces());
        }
    }

    /// Returns what stands between the brace here and the one that closes it.
    fn braces(&mut self) -> Span {
        let start = self.at + 1;
        let bytes = self.source.as_bytes();
        // It holds each open brace and backtick.
        let mut open = vec![b'{'];
        let mut at = start;
        while let (Some(&byte), Some(&innermost)) = (bytes.get(at), open.last()) {
            let skip_to = |end: &str| {
                self.source[at + 1..].find(end).map_or(bytes.len(), |found| at + found + end.len())
            };
            match (innermost, byte) {
                (_, b'\\') => at += 1,
                (b'`', b'`') | (b'{', b'}') => {
                    open.pop();
                }
                (b'`', b'{') if bytes[at - 1] == b'$' => open.push(byte),
                (b'`', _) => {}
                (_, b'{' | b'`') => open.push(byte),
                (_, b'"') => at = skip_to("\""),
                (_, b'\'') => at = skip_to("'"),
                (_, b'/') if bytes.get(at + 1) == Some(&b'/') => at = skip_to("\n"),
                (_, b'/') if bytes.get(at + 1) == Some(&b'*') => at = skip_to("*/"),
                _ => {}
            }
            at += 1;
        }
        self.at = at.min(bytes.len());
        if open.is_empty() { span(start, self.at - 1) } else { span(start, start) }
    }
}
