//! A file in brief, for prompts.

use frontagent_text::single_spaced;
use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::parser::Parser;
use oxc::span::GetSpan;
use rayon::prelude::*;

use crate::Guard;
use crate::check::in_parallel;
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
        let path = self.absolute(file);
        let module = self.module(&path);
        let used = module
            .imports
            .iter()
            .filter(|import| import.names.is_empty() || import.names.iter().any(|name| name.used));
        let imports = used.filter_map(|import| match self.target(&path, import) {
            Target::File(target) => self.relative(&target),
            _ => None,
        });
        let names = module.imports.iter().flat_map(|import| &import.names).filter(|name| name.used);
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
        let exports = &self.module(&self.absolute(file)).exports;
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
        let module = self.module(&self.absolute(file));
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
            let span = Span::new(statement.span().start, body.unwrap_or(statement.span().end));
            let code = without_line_comments(&program, span);
            Some(single_spaced(code.trim_end_matches([' ', '='])))
        };
        program.body.iter().filter_map(signature).collect::<Vec<_>>().join("\n")
    }
}

/// On one line, such a comment would swallow all that follows it.
fn without_line_comments(program: &Program, span: Span) -> String {
    let mut code = String::new();
    let mut start = span.start;
    for comment in program.comments.iter().filter(|comment| comment.is_line()) {
        if span.contains_inclusive(comment.span) {
            code += Span::new(start, comment.span.start).source_text(program.source_text);
            start = comment.span.end;
        }
    }
    code + Span::new(start, span.end).source_text(program.source_text)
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
                // Such as `forwardRef((props, ref) => …)` and `memo(function Card(props) {…})`.
                Expression::CallExpression(call) if variable.type_annotation.is_none() => {
                    match call.arguments.first()? {
                        Argument::ArrowFunctionExpression(arrow) => Some(arrow.body.span().start),
                        Argument::FunctionExpression(function) => Some(function.body.as_ref()?.span.start),
                        _ => None,
                    }
                }
                value => variable.type_annotation.is_some().then(|| value.span().start),
            }
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::Guard;

    #[test]
    fn a_signature_has_no_line_comment_and_no_body() {
        let card = "export interface Props {\n  link: 'https://a.test' //where to\n  size: number // in px\n}
export const Card = memo(function Card(props: Props) { return secret })
export const Row = forwardRef((props: Props, ref) => { return secret })";
        let project = Project::with(&[("Card.tsx", card)]);
        let signatures = Guard::new(project.root(), Default::default()).signatures("Card.tsx");
        assert!(
            signatures.starts_with("export interface Props { link: 'https://a.test' size: number }\n"),
            "{signatures}"
        );
        assert!(!signatures.contains("secret"), "{signatures}");
    }

    #[test]
    fn an_import_is_used_if_the_markup_names_it_outside_a_comment() {
        let page = "<script setup>\nimport TodoList from './a'\nimport { vFocus, label, Old, Idle } from './b'\n</script>
<template><todo-list v-focus>{{ label }}</todo-list><!-- <Old /> --></template>";
        let project = Project::with(&[("Page.vue", page)]);
        let outline = Guard::new(project.root(), Default::default()).outline("Page.vue");
        assert_eq!(outline.used_names, ["TodoList", "vFocus", "label"]);
    }
}
