//! A file in brief, for prompts.

use std::sync::LazyLock;

use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::parser::Parser;
use oxc::span::GetSpan;
use rayon::prelude::*;
use regex::Regex;

use crate::Guard;
use crate::check::in_parallel;
use crate::module::ImportedName;
use crate::parse::{source_type, with_stack_for};
use crate::paths::{importable, is_script, relative_specifier};
use crate::resolve::Target;

#[derive(Debug, Default)]
pub struct Outline {
    /// `default` stands for the default export.
    pub exports: Vec<String>,
    /// The project files that it imports and uses.
    pub imports: Vec<String>,
    /// The names that it imports and uses, from anywhere.
    pub used_names: Vec<String>,
}

impl Guard {
    pub fn outline(&self, file: &str) -> Outline {
        if !Self::sees_imports(file) {
            return Outline::default();
        }
        let path = self.root.join(file);
        let module = self.module(&path);
        let markup = if is_script(file) { String::new() } else { markup_of(&module.source) };
        let is_used = |name: &&ImportedName| name.used || is_named_in(&markup, &name.local);
        let used = module
            .imports
            .iter()
            .filter(|import| import.names.is_empty() || import.names.iter().any(|name| is_used(&name)));
        let imports = used.filter_map(|import| match self.target(&path, import) {
            Target::File(target) => self.relative(&target),
            _ => None,
        });
        let names = module.imports.iter().flat_map(|import| &import.names).filter(is_used);
        Outline {
            exports: module.exports.names.iter().cloned().collect(),
            imports: imports.collect(),
            used_names: names.map(|name| name.local.clone()).collect(),
        }
    }

    /// Of each of [`Self::files`], in that order.
    pub fn outlines(&self) -> Vec<Outline> {
        let files: Vec<_> = self.files().iter().collect();
        in_parallel(|| files.par_iter().map(|file| self.outline(file)).collect())
    }

    /// The statement by which `from` would import all that `file` exports. `None` if that isn't known.
    pub fn import_line(&self, from: &str, file: &str) -> Option<String> {
        let exports = &self.module(&self.root.join(file)).exports;
        let named: Vec<_> =
            exports.names.iter().map(String::as_str).filter(|name| *name != "default").collect();
        let stem = crate::paths::file_name(importable(file)).split('.').next().unwrap_or_default();
        let default =
            exports.names.contains("default").then(|| exports.default_name.as_deref().unwrap_or(stem));
        let default = default.filter(|name| !named.contains(name)).map(str::to_owned);
        let clause: Vec<_> = default
            .into_iter()
            .chain((!named.is_empty()).then(|| format!("{{ {} }}", named.join(", "))))
            .collect();
        (!clause.is_empty()).then(|| {
            format!("import {} from '{}'", clause.join(", "), relative_specifier(from, importable(file)))
        })
    }

    /// A script's types and exports, without their bodies.
    pub fn signatures(&self, file: &str) -> String {
        let module = self.module(&self.root.join(file));
        if !is_script(file) || module.exports.names.is_empty() {
            return String::new();
        }
        let (arena, source) = (Allocator::default(), module.source.as_str());
        let program =
            with_stack_for(source, || Parser::new(&arena, source, source_type(file)).parse().program);
        let is_public = |declaration: &Declaration| {
            let names = crate::parse::declared_names(declaration);
            declaration.is_type()
                || names.iter().any(|name| {
                    module.exports.names.contains(name) || module.exports.default_name.as_ref() == Some(name)
                })
        };
        let signature = |statement: &Statement| {
            let body = match statement {
                Statement::ImportDeclaration(_) => return None,
                Statement::ExportDeclaration(export) => body_start(&export.declaration),
                Statement::ExportDefaultDeclaration(export) => match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                        function.body.as_ref().map(|body| body.span.start)
                    }
                    _ => None,
                },
                other if other.is_module_declaration() => None,
                other => body_start(other.as_declaration().filter(|declaration| is_public(declaration))?),
            };
            let text =
                Span::new(statement.span().start, body.unwrap_or(statement.span().end)).source_text(source);
            // On one line, a comment would swallow all that follows it.
            let code = text.trim_end_matches([' ', '=']).lines().filter_map(|line| line.split("// ").next());
            Some(code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "))
        };
        program.body.iter().filter_map(signature).collect::<Vec<_>>().join("\n")
    }
}

/// Returns a Vue, Svelte or Astro file without its scripts and comments.
fn markup_of(source: &str) -> String {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)<script\b.*?</script>|<!--.*?-->|\A\x{feff}?\s*---.*?\n---").expect("valid")
    });
    CODE.replace_all(source, "").into_owned()
}

/// Vue lets `TodoList` be written `todo-list`, and `vFocus` be written `v-focus`.
fn is_named_in(markup: &str, name: &str) -> bool {
    let mut words = markup.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
    words.any(|word| word == name || word.contains('-') && word.replace('-', "").eq_ignore_ascii_case(name))
}

fn body_start(declaration: &Declaration) -> Option<u32> {
    match declaration {
        Declaration::FunctionDeclaration(function) => function.body.as_ref().map(|body| body.span.start),
        Declaration::VariableDeclaration(variables) => {
            let [variable] = &variables.declarations[..] else { return None };
            match variable.init.as_ref()? {
                Expression::ArrowFunctionExpression(arrow) if variable.type_annotation.is_none() => {
                    Some(arrow.body.span().start)
                }
                value => variable.type_annotation.is_some().then(|| value.span().start),
            }
        }
        _ => None,
    }
}
