//! Aliases and the dev port in a bundler's config, read from its syntax tree and never run.

use std::path::{Path, PathBuf};

use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::parser::Parser;
use regex::Regex;

use crate::parse::source_type;
use crate::paths::normalized;

#[derive(Debug, Default)]
pub(crate) struct BundlerConfig {
    aliases: Vec<Alias>,
    /// Some aliases are computed, so any bare specifier may be one.
    pub(crate) has_unknown_aliases: bool,
    pub(crate) port: Option<u16>,
}

#[derive(Debug)]
struct Alias {
    find: Regex,
    /// `None` if it is another package, or can't be worked out.
    target: Option<PathBuf>,
}

impl BundlerConfig {
    pub(crate) fn is_config(file_name: &str) -> bool {
        crate::paths::is_script(file_name) && file_name.contains(".config.")
    }

    pub(crate) fn add(&mut self, folder: &Path, file_name: &str, source: &str) {
        let wants_port = file_name.starts_with("vite.config.");
        if wants_port || source.contains("alias") {
            let arena = Allocator::default();
            let program = Parser::new(&arena, source, source_type(file_name)).parse().program;
            Reader { config: self, folder, program: &program, wants_port }.visit_program(&program);
        }
    }

    /// `Some(None)` for a specifier that is an alias for something unknown.
    pub(crate) fn expand(&self, specifier: &str) -> Option<Option<PathBuf>> {
        self.aliases.iter().find_map(|alias| {
            let rest = &specifier[alias.find.find(specifier)?.end()..];
            Some(
                alias
                    .target
                    .as_ref()
                    .map(|target| if rest.is_empty() { target.clone() } else { target.join(rest) }),
            )
        })
    }
}

struct Reader<'r, 'a> {
    config: &'r mut BundlerConfig,
    folder: &'r Path,
    program: &'r Program<'a>,
    wants_port: bool,
}

impl<'a> Visit<'a> for Reader<'_, 'a> {
    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        match it.key.static_name().as_deref() {
            Some("alias") => self.read_aliases(&it.value),
            Some("server") if self.wants_port => {
                self.config.port =
                    self.config.port.or(self.field(&it.value, "port").and_then(|port| self.number(port)));
            }
            _ => {}
        }
        walk::walk_object_property(self, it);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        self.config.has_unknown_aliases |= it.property.name == "alias";
        walk::walk_static_member_expression(self, it);
    }
}

impl<'r, 'a> Reader<'r, 'a> {
    /// The expression, or what the top-level variable that it names was given.
    fn value<'e>(&self, expression: &'e Expression<'a>) -> &'e Expression<'a>
    where
        'r: 'e,
    {
        let expression = expression.get_inner_expression();
        let Expression::Identifier(name) = expression else { return expression };
        let variables = self.program.body.iter().filter_map(|statement| match statement {
            Statement::VariableDeclaration(variables) => Some(&variables.declarations),
            _ => None,
        });
        let named = variables
            .flatten()
            .find(|variable| variable.id.get_identifier_name().is_some_and(|id| id == name.name));
        named.and_then(|variable| variable.init.as_ref()).map_or(expression, Expression::get_inner_expression)
    }

    fn field<'e>(&self, object: &'e Expression<'a>, name: &str) -> Option<&'e Expression<'a>>
    where
        'r: 'e,
    {
        let Expression::ObjectExpression(object) = self.value(object) else { return None };
        let mut fields = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
        fields.find(|field| field.key.is_specific_static_name(name)).map(|field| self.value(&field.value))
    }

    /// A literal, or the fallback of `Number(process.env.PORT) || 3000`.
    fn number(&self, expression: &Expression<'a>) -> Option<u16> {
        match expression {
            Expression::NumericLiteral(number) => u16::try_from(number.value as u64).ok(),
            Expression::LogicalExpression(either) => self.number(&either.right),
            _ => None,
        }
    }

    fn read_aliases(&mut self, aliases: &Expression<'a>) {
        let read: Vec<_> = match self.value(aliases) {
            Expression::ObjectExpression(object) => {
                let alias =
                    |field: &ObjectProperty<'a>| self.alias(prefix(&field.key.static_name()?)?, &field.value);
                object.properties.iter().map(|field| alias(field.as_property()?)).collect()
            }
            Expression::ArrayExpression(list) => {
                list.elements.iter().map(|entry| self.listed_alias(entry.as_expression()?)).collect()
            }
            _ => vec![None],
        };
        self.config.has_unknown_aliases |= read.iter().any(Option::is_none);
        self.config.aliases.extend(read.into_iter().flatten());
    }

    fn listed_alias(&self, entry: &Expression<'a>) -> Option<Alias> {
        match self.field(entry, "find")? {
            Expression::StringLiteral(find) => {
                self.alias(prefix(&find.value)?, self.field(entry, "replacement")?)
            }
            Expression::RegExpLiteral(find) => Some(Alias {
                find: Regex::new(&find.regex.pattern.text.replace("\\/", "/")).ok()?,
                target: None,
            }),
            _ => None,
        }
    }

    /// However a path is computed, its literal parts spell it out. It is believed only if it exists.
    fn alias(&self, find: Regex, target: &Expression<'a>) -> Option<Alias> {
        let mut parts = Literals(Vec::new());
        parts.visit_expression(self.value(target));
        let path = normalized(&self.folder.join(parts.0.join("/").trim_start_matches('/')));
        Some(Alias { find, target: (!parts.0.is_empty() && path.exists()).then_some(path) })
    }
}

/// Matches `name` as a specifier's first segments.
fn prefix(name: &str) -> Option<Regex> {
    Regex::new(&format!("^{}(/|$)", regex::escape(name.trim_end_matches("/*").trim_end_matches(['/', '$']))))
        .ok()
}

struct Literals(Vec<String>);

impl<'a> Visit<'a> for Literals {
    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.0.push(it.value.trim_end_matches("/*").to_owned());
    }

    fn visit_template_element(&mut self, it: &TemplateElement<'a>) {
        self.0.push(it.value.raw.to_string());
    }
}
