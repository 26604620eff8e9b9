//! What a file names in strings, which no compiler checks: classes, variables, translation keys, links and files.

mod bindings;
mod classes;
mod keys;
mod links;
mod markup;
mod script;
mod vue;

use oxc::span::Span;

pub(super) use self::markup::{in_component, in_page};
pub(super) use self::script::in_script;
use crate::module::FreeName;

#[derive(Debug, Default)]
pub(crate) struct References {
    pub(crate) classes: Vec<Span>,
    /// The starts of classes that go on with a computed piece, such as `bg-`.
    pub(crate) class_starts: Vec<Span>,
    /// Each class that is read from a CSS module, after that module's specifier.
    pub(crate) module_classes: Vec<(String, Span)>,
    /// The classes in selectors that a script spells out, as in `querySelector('.row')` and in CSS-in-JS.
    pub(crate) selected_classes: Vec<String>,
    /// The CSS variables that it reads with no fallback.
    pub(crate) variables_read: Vec<Span>,
    /// Those that it names in any other way. One that ends in `*` goes on with a computed piece.
    pub(crate) variables_set: Vec<String>,
    /// The strings in `style` attributes.
    pub(crate) style_values: Vec<Span>,
    pub(crate) keys: Vec<KeyUse>,
    pub(crate) links: Vec<Link>,
    pub(crate) assets: Vec<Span>,
    pub(crate) env: Vec<EnvUse>,
    pub(crate) boundary: Option<Boundary>,
    /// Where it calls a hook that only a client component may import.
    pub(crate) hooks: Vec<Span>,
    /// Where it gives an element a handler, or does something else that fails only if it is rendered on the server.
    pub(crate) handlers: Vec<Span>,
    /// The names and the components that its template uses and its script lacks.
    pub(crate) template_names: Vec<FreeName>,
    pub(crate) template_components: Vec<Span>,
    /// What it gives to every Vue template.
    pub(crate) registered: Registered,
}

#[derive(Debug)]
pub(crate) struct KeyUse {
    /// With the prefix that its translating function adds.
    pub(crate) key: String,
    pub(crate) prefix_length: usize,
    pub(crate) namespace: Option<String>,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) span: Span,
    /// The path goes on with a computed piece.
    pub(crate) is_partial: bool,
}

#[derive(Debug)]
pub(crate) struct EnvUse {
    pub(crate) name: Span,
    /// It is read from `process.env`, and not from `import.meta.env`.
    pub(crate) is_of_process: bool,
}

/// The directive at the top of a file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Boundary {
    Client,
    Server,
}

#[derive(Debug, Default, Clone)]
pub(crate) struct Registered {
    /// It starts a Vue app. A library's components are registered by whoever uses it.
    pub(crate) creates_app: bool,
    /// The names of components and of global properties.
    pub(crate) names: Vec<String>,
    /// It registers components under computed names, or installs a package that may register any.
    pub(crate) has_unknown_components: bool,
    /// It installs a mixin, which may give templates any name.
    pub(crate) has_unknown_names: bool,
}

impl References {
    /// Adds each word of `span` as a class.
    pub(super) fn add_classes(&mut self, source: &str, span: Span) {
        self.add_class_text(source, span, false, false);
    }

    /// A computed piece may stand right before the text, or right after it.
    fn add_class_text(&mut self, source: &str, span: Span, follows_piece: bool, precedes_piece: bool) {
        let text = span.source_text(source);
        let mut start = span.start;
        for word in text.split(|letter: char| letter.is_ascii_whitespace()) {
            let place = Span::sized(start, word.len() as u32);
            start = place.end + 1;
            if word.is_empty()
                || word.contains(['\\', '{', '}'])
                || follows_piece && place.start == span.start
            {
                continue;
            }
            if precedes_piece && place.end == span.end {
                self.class_starts.push(place);
            } else {
                self.classes.push(place);
            }
        }
    }

    /// Adds the CSS variables in `span`. One at its very end is taken as whole.
    pub(super) fn add_variables(&mut self, source: &str, span: Span) {
        let text = span.source_text(source);
        let is_name_part = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        let mut done = 0;
        for (at, _) in text.match_indices("--") {
            let before = &text[..at];
            if at < done || before.ends_with(is_name_part) {
                continue;
            }
            done = at + text[at..].find(|letter| !is_name_part(letter)).unwrap_or(text.len() - at);
            let name = &text[at..done];
            let after = &source[span.start as usize + done..];
            let is_computed = ["${", "#{", "@{", "{"].iter().any(|start| after.starts_with(start));
            let is_shorthand = before.ends_with("-(") || before.ends_with("-[") && after.starts_with(']');
            if before.trim_end().ends_with("var(") || is_shorthand {
                if after.trim_start().starts_with([')', ']']) && !is_in_fallback(before) {
                    self.variables_read.push(Span::sized(span.start + at as u32, name.len() as u32));
                }
            } else if is_computed || name.len() > 2 && name.ends_with('-') && !name.ends_with("--") {
                // After a computed piece it is the modifier of a class, as in `${block}--${size}`.
                if !source[..span.start as usize + at].ends_with('}') {
                    self.variables_set.push(format!("{name}*"));
                }
            } else if name.len() > 2 {
                self.variables_set.push(name.to_owned());
            }
        }
    }
}

/// Whether the `var(` that ends `before` is the fallback of another, which is read only if that one is not set.
fn is_in_fallback(before: &str) -> bool {
    let Some(outer) = before.trim_end().strip_suffix("var(") else { return false };
    let Some(outer) = outer.trim_end_matches([' ', '_']).strip_suffix(',') else { return false };
    outer
        .trim_end_matches(|letter: char| letter.is_alphanumeric() || "-_ ".contains(letter))
        .ends_with("var(")
}
