//! The references of a component or a page. A template's expressions are put among its scripts, each where it stands,
//! so that one walk sees them with the script's own names.

use heck::{ToKebabCase, ToLowerCamelCase, ToUpperCamelCase};
use oxc::allocator::Allocator;
use oxc::ast::ast::{Program, Statement};
use oxc::ast_visit::Visit;
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::{GetSpan, SourceType, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::script::{Collector, Role};
use super::{References, vue};
use crate::globals::is_word_part;
use crate::parse::template::{self, Attribute, Dialect, Element, Template};
use crate::parse::{free_names, scripts_alone};
use crate::paths::extension;

/// A separator takes the place of one of these in the script that is made, so each must be one byte long.
const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

/// An expression of the template, with what its value names.
type Code = (Span, Option<Role>);

pub(in crate::parse) fn in_page(source: &str) -> References {
    let markup = Markup::read(source, 0, Dialect::Html);
    markup.references("", SourceType::ts(), &[]).unwrap_or_default()
}

/// The markup of `source` begins at `start`.
pub(in crate::parse) fn in_component(path: &str, source: &str, start: usize) -> References {
    let dialect = match extension(path) {
        "vue" => Dialect::Vue,
        "svelte" => Dialect::Svelte,
        _ => Dialect::Astro,
    };
    let mut markup = Markup::read(source, start, dialect);
    let code = markup.code();
    let (scripts, language) = scripts_alone(path, source);
    // One expression that we can't read must not hide what the rest of the file has.
    let found = markup.references(&with_code(&scripts, source, &code), language, &code);
    let mut found = found.or_else(|| markup.references(&scripts, language, &[])).unwrap_or_default();
    if dialect == Dialect::Vue && ["<i18n>", "<i18n ", "i18n: {"].iter().any(|own| source.contains(own)) {
        found.keys.clear();
    }
    found
}

/// Returns `scripts` with each expression as a statement, in the blanks where the markup was.
fn with_code(scripts: &str, source: &str, code: &[Code]) -> String {
    let mut text = scripts.as_bytes().to_vec();
    text.push(b' ');
    for (span, _) in code {
        let start = span.start as usize;
        let end = span.end as usize;
        text[start..end].copy_from_slice(&source.as_bytes()[start..end]);
        // At the start of a statement, these would not be expressions.
        let expression = span.source_text(source).trim_start();
        if start >= 2 && ["{", "function", "async function"].iter().any(|start| expression.starts_with(start))
        {
            text[start - 2..start].copy_from_slice(b";(");
            text[end] = b')';
        } else {
            text[start - 1] = b';';
            text[end] = b';';
        }
    }
    // A script may go on from the expression before it, and a statement from a script's last line.
    for (at, _) in source.match_indices("<script").chain(source.match_indices("</script")) {
        if text[at] == b' ' {
            text[at..at + 2].copy_from_slice(b"\n;");
        }
    }
    String::from_utf8(text).unwrap_or_default()
}

struct Markup<'s> {
    source: &'s str,
    dialect: Dialect,
    template: Template,
    /// The names that the template itself declares, in loops, slots and snippets.
    declared: FxHashSet<&'s str>,
}

impl<'s> Markup<'s> {
    fn read(source: &'s str, start: usize, dialect: Dialect) -> Self {
        Self {
            source,
            dialect,
            template: template::read(source, start, dialect),
            declared: FxHashSet::default(),
        }
    }

    fn role_of(&self, element: &Element, attribute: &str) -> Option<Role> {
        let name = element.name.source_text(self.source).replace('-', "").to_lowercase();
        let is_link = match self.dialect {
            Dialect::Vue => ["routerlink", "nuxtlink"].contains(&name.as_str()),
            Dialect::Svelte | Dialect::Astro => name == "a",
            Dialect::Html => false,
        };
        let has_any = |names: &[&str]| {
            element.attributes.iter().any(|own| names.contains(&own.name.source_text(self.source)))
        };
        let is_external = |own: &Attribute| {
            own.texts.first().is_some_and(|text| text.source_text(self.source).contains("external"))
        };
        let leaves_router = has_any(&["external", ":external", "data-sveltekit-reload", "data-astro-reload"])
            || element
                .attributes
                .iter()
                .any(|own| own.name.source_text(self.source) == "rel" && is_external(own));
        // With a provider, an image's path is one at that service.
        if has_any(&["provider", ":provider"]) && attribute == "src" {
            return None;
        }
        Role::of(attribute, is_link && !leaves_router)
    }

    fn code(&mut self) -> Vec<Code> {
        let mut code = Vec::new();
        let mut patterns = Vec::new();
        for element in &self.template.elements {
            for attribute in &element.attributes {
                if self.dialect == Dialect::Vue {
                    self.add_vue_directive(element, attribute, &mut code, &mut patterns);
                } else {
                    self.add_braces(element, attribute, &mut code, &mut patterns);
                }
            }
        }
        for expression in &self.template.expressions {
            if self.dialect == Dialect::Vue {
                code.push((*expression, None));
            } else {
                let (expression, pattern) = svelte_tag(self.source, *expression);
                code.push((expression, None));
                patterns.push(pattern);
            }
        }
        self.declared = patterns.into_iter().flat_map(|span| words(span.source_text(self.source))).collect();
        code.retain(|(span, _)| !span.source_text(self.source).trim().is_empty());
        code
    }

    fn add_vue_directive(
        &self,
        element: &Element,
        attribute: &Attribute,
        code: &mut Vec<Code>,
        patterns: &mut Vec<Span>,
    ) {
        let name = attribute.name.source_text(self.source);
        let Some(&value) = attribute.texts.first() else { return };
        if name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope" {
            patterns.push(value);
        } else if name == "v-for" {
            let text = value.source_text(self.source);
            let is_keyword = |(at, _): &(usize, &str)| {
                text[..*at].ends_with([' ', ')', '\n', '\t', '}', ']']) && text[at + 2..].starts_with(SPACES)
            };
            let Some((at, _)) =
                text.match_indices("in").chain(text.match_indices("of")).filter(is_keyword).min()
            else {
                return;
            };
            patterns.push(Span::sized(value.start, at as u32));
            code.push((value.shrink_left(at as u32 + 3), None));
        } else if name.starts_with([':', '@']) || name.starts_with("v-") {
            let bound = name.strip_prefix("v-bind").unwrap_or(name).strip_prefix(':');
            code.push((value, bound.and_then(|bound| self.role_of(element, bound))));
        }
    }

    fn add_braces(
        &self,
        element: &Element,
        attribute: &Attribute,
        code: &mut Vec<Code>,
        patterns: &mut Vec<Span>,
    ) {
        let name = attribute.name.source_text(self.source);
        if name.starts_with("let:") {
            patterns.push(attribute.name);
            patterns.extend(&attribute.expressions);
            return;
        }
        for (index, expression) in attribute.expressions.iter().enumerate() {
            let before = attribute.texts[index].source_text(self.source);
            let after = attribute.texts.get(index + 1).map_or("", |text| text.source_text(self.source));
            let is_part = |letter: char| !letter.is_whitespace();
            let stands_alone = !before.ends_with(is_part) && !after.starts_with(is_part);
            let role = if stands_alone { self.role_of(element, name) } else { None };
            let text = expression.source_text(self.source);
            let lead =
                ["...", "@attach "].iter().find(|lead| text.starts_with(**lead)).map_or(0, |lead| lead.len());
            // Astro's expressions may hold markup.
            if self.dialect != Dialect::Astro || !text.contains('<') {
                code.push((expression.shrink_left(lead as u32), role));
            }
        }
    }

    /// Returns `None` if `text`, the scripts with this `code` among them, doesn't parse.
    fn references(&self, text: &str, language: SourceType, code: &[Code]) -> Option<References> {
        let arena = Allocator::default();
        let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
        let parsed = Parser::new(&arena, text, language).with_options(options).parse();
        if parsed.panicked {
            return None;
        }
        let program = &parsed.program;
        let analysed = SemanticBuilder::new().build(program);
        let scoping = analysed.semantic.scoping();
        let mut collector = Collector::new(self.source, program, scoping);
        collector.visit_program(program);

        let mut roles = FxHashMap::default();
        for (span, role) in code {
            let start = span.end - span.source_text(self.source).trim_start().len() as u32;
            roles.extend(role.map(|role| (start, role)));
            roles.extend(role.map(|role| (span.start - 1, role)));
        }
        for directive in &program.directives {
            if let Some(role) = roles.get(&directive.span.start) {
                collector.add_text(*role, directive.expression.span.shrink(1));
            }
        }
        for statement in &program.body {
            if let Statement::ExpressionStatement(statement) = statement
                && let Some(role) = roles.get(&statement.span.start)
            {
                collector.add_expression(*role, &statement.expression);
            }
        }
        for element in &self.template.elements {
            for attribute in &element.attributes {
                self.add_texts(element, attribute, &mut collector);
            }
        }
        let mut found = collector.finish();
        if matches!(self.dialect, Dialect::Vue | Dialect::Svelte)
            && parsed.diagnostics.errors().next().is_none()
        {
            self.add_unknown_names(program, scoping, code, &mut found);
        }
        Some(found)
    }

    fn add_texts(&self, element: &Element, attribute: &Attribute, collector: &mut Collector) {
        let name = attribute.name.source_text(self.source);
        collector.found.add_variables(self.source, attribute.name);
        if self.dialect == Dialect::Vue && (name.starts_with([':', '@', '#']) || name.starts_with("v-")) {
            return;
        }
        if self.dialect == Dialect::Svelte && name.starts_with("class:") {
            collector.found.add_classes(self.source, attribute.name.shrink_left("class:".len() as u32));
        }
        for text in &attribute.texts {
            collector.found.add_variables(self.source, *text);
        }
        match (self.role_of(element, name), &attribute.texts[..]) {
            (Some(role), [text]) => collector.add_text(role, *text),
            (Some(Role::Classes), texts) => {
                collector.classes_in_texts(texts);
            }
            (Some(Role::Link), [start, ..]) => collector.add_link(*start, true),
            _ => {}
        }
    }

    fn add_unknown_names(&self, program: &Program, scoping: &Scoping, code: &[Code], found: &mut References) {
        let mut known = self.declared.clone();
        let mut has_other_names = self.template.has_outside_script;
        if self.dialect == Dialect::Vue {
            match vue::declaring_code(program) {
                Some(spans) => {
                    known.extend(spans.iter().flat_map(|span| words(span.source_text(self.source))))
                }
                None => has_other_names = true,
            }
            self.add_unknown_components(program, scoping, found);
        }
        if has_other_names {
            return;
        }
        let path = if self.dialect == Dialect::Svelte { ".svelte" } else { ".vue" };
        for free in free_names::collect(program, scoping, path).free {
            let is_in_template = code.iter().any(|(span, _)| span.contains_inclusive(free.span));
            let is_given = self.dialect == Dialect::Vue && self.is_given_by_vue(&free.name);
            if is_in_template && !is_given && !known.contains(free.name.as_str()) {
                found.template_names.push(free);
            }
        }
    }

    /// A prop or a model may be declared with hyphens, and a style may be a module under a name of its own.
    fn is_given_by_vue(&self, name: &str) -> bool {
        let is_declared = |own: String| {
            ['"', '\''].iter().any(|quote| self.source.contains(&format!("{quote}{own}{quote}")))
        };
        name.starts_with('$')
            || name == "modelValue"
            || name.ends_with("Modifiers")
            || name.contains(char::is_uppercase) && is_declared(name.to_kebab_case())
            || self.source.contains(&format!("module=\"{name}\""))
    }

    fn add_unknown_components(&self, program: &Program, scoping: &Scoping, found: &mut References) {
        let options =
            program.body.iter().find(|statement| matches!(statement, Statement::ExportDefaultDeclaration(_)));
        let options = options.map_or("", |options| options.span().source_text(self.source));
        if options.contains("mixins")
            || options.contains("extends")
            || options.contains("...")
            || self.template.has_outside_script
        {
            return;
        }
        let mut seen = FxHashSet::default();
        for element in &self.template.elements {
            let written = element.name.source_text(self.source);
            let first = written.split('.').next().unwrap_or_default();
            if !first.starts_with(char::is_uppercase) && !first.contains('-') || !seen.insert(first) {
                continue;
            }
            let names = [first.to_owned(), first.to_upper_camel_case(), first.to_lower_camel_case()];
            let plain = first.replace('-', "");
            let is_bound = scoping.symbol_names().any(|name| name.eq_ignore_ascii_case(&plain))
                || names
                    .iter()
                    .any(|name| options.contains(name.as_str()) || self.declared.contains(name.as_str()))
                || program.source_text.contains(&format!("\"{}\"", names[1]))
                || program.source_text.contains(&format!("'{}'", names[1]));
            if !is_bound {
                found.template_components.push(Span::sized(element.name.start, first.len() as u32));
            }
        }
    }
}

/// Returns the expression of a tag such as `{#each rows as row}`, and the part that declares names. Each may be empty.
fn svelte_tag(source: &str, tag: Span) -> (Span, Span) {
    let nothing = Span::empty(tag.start);
    let text = tag.source_text(source).trim_start();
    let start = tag.end - text.len() as u32;
    let keyword = text.split(SPACES).next().unwrap_or_default();
    let rest = Span::new((start + keyword.len() as u32 + 1).min(tag.end), tag.end);
    let split_at = |found: Option<usize>| match found {
        Some(at) => (Span::sized(rest.start, at as u32), rest.shrink_left(at as u32)),
        None => (rest, nothing),
    };
    let inner = rest.source_text(source);
    match keyword {
        "#if" | "#key" | "@html" | "@render" => (rest, nothing),
        ":else" if inner.starts_with("if") && inner[2..].starts_with(SPACES) => {
            (rest.shrink_left(3), nothing)
        }
        "#each" => {
            let is_word = |(at, _): &(usize, &str)| {
                inner[..*at].ends_with(SPACES) && !inner[at + 2..].starts_with(is_word_part)
            };
            split_at(
                inner
                    .rmatch_indices("as")
                    .find(is_word)
                    .map(|(at, _)| at - 1)
                    .or(inner.rfind(',').filter(|at| !inner[*at..].contains([')', ']', '}']))),
            )
        }
        "#await" => split_at(inner.find(" then").or(inner.find(" catch"))),
        "@const" | "const" | "let" => match inner.find(" = ") {
            Some(at) => (rest.shrink_left(at as u32 + 3), Span::sized(rest.start, at as u32)),
            None => (nothing, rest),
        },
        _ if keyword.starts_with(['#', ':', '/', '@']) => (nothing, rest),
        _ => (tag, nothing),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_word_part(letter)).filter(|word| !word.is_empty())
}
