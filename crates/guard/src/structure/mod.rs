//! What a file declares, and on which lines.

mod props;

use frontagent_text::{single_spaced, without_bom};
use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use oxc::parser::{ParseOptions, Parser};
use oxc::span::{GetSpan, SourceType};
use serde::Serialize;

pub use self::props::Prop;
use self::props::Types;
use crate::limits::{MAX_NESTING, MAX_SOURCE_BYTES};
use crate::parse::{self, declaration, declared_names, imported_name, with_stack_for};
use crate::paths::{Kind, file_name, kind};

#[derive(Debug, Default, Serialize)]
pub struct Structure {
    /// Each is named by its specifier, and its parts are the names that it brings.
    pub imports: Vec<Item>,
    pub exports: Vec<Item>,
    /// The parts are parameters.
    pub functions: Vec<Item>,
    pub components: Vec<Item>,
    /// The parts are methods.
    pub classes: Vec<Item>,
    pub types: Vec<Item>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub name: String,
    pub line: usize,
    pub end_line: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<Prop>,
}

/// The error is a sentence about the file.
pub fn structure(path: &str, text: &str) -> Result<Structure, String> {
    let text = without_bom(text);
    let (source, language) = match kind(path) {
        _ if text.len() as u64 > MAX_SOURCE_BYTES => {
            return Err(format!("it is over {MAX_SOURCE_BYTES} bytes"));
        }
        _ if parse::is_too_nested(text) => return Err(format!("brackets nest more than {MAX_NESTING} deep")),
        Kind::Script => (text.to_owned(), parse::source_type(path)),
        Kind::Component => parse::scripts_alone(path, text),
        _ => return Err("it is not JavaScript, TypeScript, Vue, Svelte or Astro".to_owned()),
    };
    with_stack_for(&source, || read(path, &source, language))
}

fn read(path: &str, source: &str, language: SourceType) -> Result<Structure, String> {
    let arena = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&arena, source, language).with_options(options).parse();
    let mut reader = Reader {
        source,
        line_starts: std::iter::once(0)
            .chain(source.match_indices('\n').map(|(at, _)| at as u32 + 1))
            .collect(),
        types: Types::of(source, &parsed.program.body),
        found: Structure::default(),
    };
    if let Some(error) = parsed.diagnostics.errors().next() {
        let span = error.labels.iter().last().map_or(Span::default(), |label| label.span());
        return Err(format!(
            "it has a syntax error at line {}: {}",
            reader.item("", span).line,
            error.message
        ));
    }
    parsed.program.body.iter().for_each(|statement| reader.statement(statement));
    if kind(path) == Kind::Component {
        let name = file_name(path).split('.').next().unwrap_or_default();
        let whole = reader.item(name, Span::new(0, source.len() as u32));
        let props = reader.types.of_single_file(path, &parsed.program);
        reader.found.components.insert(0, Item { props, ..whole });
    }
    Ok(reader.found)
}

struct Reader<'s, 'a> {
    source: &'s str,
    line_starts: Vec<u32>,
    types: Types<'s, 'a>,
    found: Structure,
}

impl<'s, 'a> Reader<'s, 'a> {
    fn item(&self, name: &str, span: Span) -> Item {
        let line = |at: u32| self.line_starts.partition_point(|start| *start <= at);
        let (line, end_line) = (line(span.start), line(span.end.saturating_sub(1).max(span.start)));
        Item { name: name.to_owned(), line, end_line, ..Item::default() }
    }

    fn export(&mut self, name: &str, span: Span) {
        self.found.exports.push(self.item(name, span));
    }

    fn statement(&mut self, statement: &'s Statement<'a>) {
        let span = statement.span();
        match statement {
            Statement::ImportDeclaration(import) => {
                let brought = |specifier| match (imported_name(specifier), specifier.local().name.as_str()) {
                    (name, local) if name == local => name.to_owned(),
                    (name, local) => format!("{name} as {local}"),
                };
                let parts = import.specifiers.iter().flatten().map(brought).collect();
                self.found.imports.push(Item { parts, ..self.item(&import.source.value, span) });
            }
            Statement::ExportDeclaration(export) => {
                declared_names(&export.declaration).iter().for_each(|name| self.export(name, span));
            }
            Statement::ExportNamedDeclaration(export) => {
                export.specifiers.iter().for_each(|one| self.export(&one.exported.name(), one.span));
            }
            Statement::ExportFromDeclaration(export) => {
                export.specifiers.iter().for_each(|one| self.export(&one.exported.name(), one.span));
            }
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => self.export(&name.name(), span),
                None => self.export(&format!("* from {}", export.source.value), span),
            },
            Statement::ExportDefaultDeclaration(export) => {
                self.export("default", span);
                match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                        self.function(function, span)
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => self.class(class, span),
                    other => other
                        .as_expression()
                        .into_iter()
                        .for_each(|value| self.value("default", value, None, span)),
                }
            }
            _ => {}
        }
        match declaration(statement) {
            Some(Declaration::FunctionDeclaration(function)) => self.function(function, span),
            Some(Declaration::ClassDeclaration(class)) => self.class(class, span),
            Some(Declaration::VariableDeclaration(variables)) => {
                for variable in &variables.declarations {
                    if let (Some(name), Some(value)) = (variable.id.get_identifier_name(), &variable.init) {
                        let props = variable.type_annotation.as_ref().and_then(|annotation| {
                            let TSType::TSTypeReference(component) = &annotation.type_annotation else {
                                return None;
                            };
                            component.type_arguments.as_ref()?.params.first()
                        });
                        self.value(&name, value, props, variable.span);
                    }
                }
            }
            Some(other) => self.found.types.extend(other.id().map(|id| self.item(&id.name, span))),
            None => {}
        }
    }

    fn function(&mut self, function: &'s Function<'a>, span: Span) {
        let name = function.id.as_ref().map_or("default", |id| id.name.as_str());
        let renders =
            function.body.as_ref().is_some_and(|body| has_jsx(|finder| finder.visit_function_body(body)));
        self.callable(name, &function.params, None, renders, span);
    }

    /// A function, however it is wrapped: `memo(forwardRef(() => …))`.
    fn value(&mut self, name: &str, value: &'s Expression<'a>, props: Option<&'s TSType<'a>>, span: Span) {
        let parameters = match value.get_inner_expression() {
            Expression::ArrowFunctionExpression(arrow) => &arrow.params,
            Expression::FunctionExpression(function) => &function.params,
            Expression::CallExpression(call)
                if matches!(call.callee_name(), Some("memo" | "forwardRef" | "observer" | "component$")) =>
            {
                let props = call.type_arguments.as_ref().and_then(|types| types.params.last()).or(props);
                let inner = call.arguments.first().and_then(Argument::as_expression);
                return inner.into_iter().for_each(|inner| self.value(name, inner, props, span));
            }
            _ => return,
        };
        self.callable(name, parameters, props, has_jsx(|finder| finder.visit_expression(value)), span);
    }

    fn callable(
        &mut self,
        name: &str,
        parameters: &'s FormalParameters<'a>,
        props: Option<&'s TSType<'a>>,
        renders: bool,
        span: Span,
    ) {
        let item = self.item(name, span);
        if renders && (name == "default" || name.starts_with(char::is_uppercase)) {
            let first = parameters.items.first();
            let own_type = first.and_then(|first| Some(&first.type_annotation.as_ref()?.type_annotation));
            let props = self.types.props(own_type.or(props), first.map(|first| &first.pattern));
            return self.found.components.push(Item { props, ..item });
        }
        let spans =
            parameters.items.iter().map(GetSpan::span).chain(parameters.rest.iter().map(|rest| rest.span));
        let parts = spans.map(|span| one_line(span, self.source)).collect();
        self.found.functions.push(Item { parts, ..item });
    }

    fn class(&mut self, class: &'s Class<'a>, span: Span) {
        let item = self.item(class.id.as_ref().map_or("default", |id| id.name.as_str()), span);
        let is_component = |parent: &&ClassHeritage| {
            parent.expression.span().source_text(self.source).ends_with("Component")
        };
        if let Some(parent) = class.heritage.as_ref().filter(is_component) {
            let props = parent.type_arguments.as_ref().and_then(|types| types.params.first());
            return self.found.components.push(Item { props: self.types.props(props, None), ..item });
        }
        let methods =
            class.body.body.iter().filter(|member| matches!(member, ClassElement::MethodDefinition(_)));
        let parts = methods.filter_map(|method| Some(method.static_name()?.into_owned())).collect();
        self.found.classes.push(Item { parts, ..item });
    }
}

fn one_line(span: Span, source: &str) -> String {
    single_spaced(span.source_text(source))
}

struct JsxFinder(bool);

impl Visit<'_> for JsxFinder {
    fn visit_jsx_element(&mut self, _: &JSXElement) {
        self.0 = true;
    }

    fn visit_jsx_fragment(&mut self, _: &JSXFragment) {
        self.0 = true;
    }
}

fn has_jsx(visit: impl FnOnce(&mut JsxFinder)) -> bool {
    let mut finder = JsxFinder(false);
    visit(&mut finder);
    finder.0
}
