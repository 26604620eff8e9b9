//! Aliases, globals and the dev port in the tools' configs, read from their syntax trees and never run.

use std::path::{Path, PathBuf};

use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::parser::Parser;
use oxc::span::GetSpan;
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::limits::MAX_SOURCE_BYTES;
use crate::parse::{source_type, with_stack_for};
use crate::paths::normalized;

#[derive(Debug, Default)]
pub(crate) struct BundlerConfig {
    aliases: Vec<Alias>,
    /// Some aliases are computed, so any bare specifier may be one.
    pub(crate) has_unknown_aliases: bool,
    pub(crate) port: Option<u16>,
    /// Of `define`, and of the linter's `globals`.
    globals: FxHashSet<String>,
    pub(crate) has_unknown_globals: bool,
    pub(crate) has_test_globals: bool,
    /// Every key in a bundler's config, at any depth.
    keys: FxHashSet<String>,
}

#[derive(Debug)]
struct Alias {
    find: Regex,
    /// `None` if it is another package, or can't be worked out.
    target: Option<PathBuf>,
}

impl BundlerConfig {
    pub(crate) fn is_config(file_name: &str) -> bool {
        file_name.starts_with(".eslintrc")
            || crate::paths::is_script(file_name)
                && (file_name.contains(".config.") || file_name.starts_with("webpack."))
    }

    pub(crate) fn add(&mut self, folder: &Path, file_name: &str, source: &str) {
        let source =
            if crate::paths::is_script(file_name) { source.to_owned() } else { format!("({source}\n)") };
        if source.len() as u64 > MAX_SOURCE_BYTES {
            return;
        }
        let is_bundler = !["eslint", "tailwind", "prettier", "stylelint", "uno"]
            .iter()
            .any(|tool| file_name.contains(tool));
        let (wants_port, has_plugin) = (file_name.starts_with("vite.config."), source.contains("resolveId"));
        with_stack_for(&source, || {
            let arena = Allocator::default();
            let program = Parser::new(&arena, &source, source_type(file_name)).parse().program;
            Reader { config: self, folder, program: &program, is_bundler, wants_port, has_plugin }
                .visit_program(&program);
        });
    }

    pub(crate) fn add_alias(&mut self, name: &str, target: PathBuf) {
        self.aliases.extend(prefix(name).map(|find| Alias { find, target: Some(target) }));
    }

    pub(crate) fn mentions(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        let looks_defined = || name.starts_with("__") || name.len() > 2 && !name.contains(char::is_lowercase);
        self.globals.contains(name) || self.has_unknown_globals && looks_defined()
    }

    /// `Some(None)` for a specifier that is an alias for something unknown.
    pub(crate) fn expand(&self, specifier: &str) -> Option<Option<PathBuf>> {
        self.aliases.iter().find_map(|alias| {
            let rest = &specifier[alias.find.find(specifier)?.end()..];
            Some(alias.target.as_ref().map(|target| {
                if rest.is_empty() { target.clone() } else { target.join(rest.trim_start_matches('/')) }
            }))
        })
    }
}

struct Reader<'r, 'a> {
    config: &'r mut BundlerConfig,
    folder: &'r Path,
    program: &'r Program<'a>,
    is_bundler: bool,
    wants_port: bool,
    /// It has a plugin of its own that answers for some specifiers.
    has_plugin: bool,
}

impl<'a> Visit<'a> for Reader<'_, 'a> {
    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        let key = it.key.static_name();
        self.config.keys.extend(key.as_deref().filter(|_| self.is_bundler).map(str::to_owned));
        match key.as_deref() {
            Some("globals") if matches!(&it.value, Expression::BooleanLiteral(on) if on.value) => {
                self.config.has_test_globals = true;
            }
            Some("globals") => self.config.globals.extend(self.names_in(&it.value).into_iter().flatten()),
            _ if !self.is_bundler => {}
            Some("resolve") => self.config.has_unknown_aliases |= self.field(&it.value, "modules").is_some(),
            Some("define") => self.read_globals(&it.value),
            Some("external" | "externals" | "remotes" | "proxy") => {
                self.names_in(&it.value).iter().flatten().for_each(|name| self.leave_to_tool(name));
            }
            Some("alias" | "resolveAlias") => self.read_aliases(&it.value),
            Some("server") if self.wants_port => {
                self.config.port =
                    self.config.port.or(self.field(&it.value, "port").and_then(|port| self.number(port)));
            }
            _ => {}
        }
        walk::walk_object_property(self, it);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        self.config.has_unknown_aliases |= self.is_bundler && it.property.name == "alias";
        walk::walk_static_member_expression(self, it);
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        let callee = it.callee.span().source_text(self.program.source_text);
        if callee.ends_with("DefinePlugin") || callee.ends_with("ProvidePlugin") {
            it.arguments
                .iter()
                .filter_map(Argument::as_expression)
                .for_each(|names| self.read_globals(names));
        }
        walk::walk_new_expression(self, it);
    }

    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        if self.has_plugin && crate::package_name(&it.value).is_some() {
            self.leave_to_tool(&it.value);
        }
    }

    fn visit_import_declaration(&mut self, _: &ImportDeclaration<'a>) {}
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

    /// An object's keys or a list's strings, with `None` for each that is computed.
    fn names_in(&self, names: &Expression<'a>) -> Vec<Option<String>> {
        let string = |element: &ArrayExpressionElement| match element {
            ArrayExpressionElement::StringLiteral(text) => Some(text.value.to_string()),
            _ => None,
        };
        match self.value(names) {
            Expression::ObjectExpression(object) => object
                .properties
                .iter()
                .map(|field| Some(field.as_property()?.key.static_name()?.into_owned()))
                .collect(),
            Expression::ArrayExpression(list) => list.elements.iter().map(string).collect(),
            _ => vec![None],
        }
    }

    fn read_globals(&mut self, names: &Expression<'a>) {
        let names = self.names_in(names);
        self.config.has_unknown_globals |= names.contains(&None);
        self.config
            .globals
            .extend(names.iter().flatten().filter_map(|name| Some(name.split('.').next()?.to_owned())));
    }

    fn leave_to_tool(&mut self, specifier: &str) {
        self.config
            .aliases
            .extend(prefix(specifier.trim_start_matches('^')).map(|find| Alias { find, target: None }));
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
            Expression::RegExpLiteral(find) => {
                let find = Regex::new(&find.regex.pattern.text.replace("\\/", "/")).ok()?;
                let is_prefix = find.as_str().starts_with('^');
                let alias = self.alias(find, self.field(entry, "replacement")?)?;
                Some(Alias { target: alias.target.filter(|_| is_prefix), ..alias })
            }
            _ => None,
        }
    }

    /// However a path is computed, its literal parts spell it out. It is believed only if it exists.
    fn alias(&self, find: Regex, target: &Expression<'a>) -> Option<Alias> {
        let mut literals = Literals { reader: self, parts: Vec::new(), followed: 0 };
        literals.visit_expression(target);
        let path = normalized(&self.folder.join(literals.parts.join("/").trim_start_matches('/')));
        let is_path = literals.parts.iter().any(|part| !part.is_empty()) && path.exists();
        Some(Alias { find, target: is_path.then_some(path) })
    }
}

/// Matches `name` as a specifier's first segments.
fn prefix(name: &str) -> Option<Regex> {
    Regex::new(&format!("^{}(/|$)", regex::escape(name.trim_end_matches("/*").trim_end_matches(['/', '$']))))
        .ok()
}

struct Literals<'l, 'r, 'a> {
    reader: &'l Reader<'r, 'a>,
    parts: Vec<String>,
    /// Variables looked up so far. One may well name itself.
    followed: usize,
}

impl<'a> Visit<'a> for Literals<'_, '_, 'a> {
    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.followed += usize::from(it.is_identifier_reference());
        walk::walk_expression(self, if self.followed < 16 { self.reader.value(it) } else { it });
    }

    // In `path.resolve(…)` or `resolve(…)`, only the arguments are the path.
    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        self.visit_arguments(&it.arguments);
    }

    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.parts.push(it.value.trim_end_matches("/*").to_owned());
    }

    fn visit_template_literal(&mut self, it: &TemplateLiteral<'a>) {
        for (index, text) in it.quasis.iter().enumerate() {
            self.parts.push(text.value.raw.to_string());
            it.expressions.get(index).into_iter().for_each(|value| self.visit_expression(value));
        }
    }
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn vite_aliases_are_read_without_running_the_config() {
        let config = "import path from 'node:path'
        const source = path.resolve(__dirname, 'src')
        export default { resolve: { alias: [
          { find: '@parts', replacement: path.join(source, 'parts') },
          { find: /^~\\//, replacement: `${source}/` },
          { find: 'legacy', replacement: process.env.LEGACY },
        ] } }";
        judge(
            &Project::declaring(&[]),
            &[
                ("vite.config.js", config, &[]),
                ("src/parts/a.js", "export const a = 1", &[]),
                ("src/good.js", "import '@parts/a'\nimport '~/parts/a'\nimport 'legacy/anything'", &[]),
                (
                    "src/bad.js",
                    "import '@parts/b'\nimport { b } from '~/parts/a'",
                    &["unresolved-import@1", "missing-export@2"],
                ),
            ],
        );
    }

    #[test]
    fn computed_aliases_silence_only_what_could_be_one() {
        judge(
            &Project::declaring(&[]),
            &[
                ("vite.config.js", "export default { resolve: { alias: JSON.parse(process.env.A) } }", &[]),
                ("src/parts/card.js", "", &[]),
                ("src/good.js", "import 'parts/card'\nimport '@/whatever'", &[]),
                ("src/bad.js", "import 'framer-motion'", &["undeclared-package"]),
            ],
        );
    }
}
