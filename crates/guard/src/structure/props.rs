//! A component's props, from its types where the file has them, and else from the names that it takes.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::span::GetSpan;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::one_line;
use crate::parse::declaration;
use crate::paths::extension;

#[derive(Debug, Serialize)]
pub struct Prop {
    /// `...Type` stands for the members of a type from elsewhere.
    pub name: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_text: Option<String>,
    pub optional: bool,
}

impl Prop {
    fn named(name: impl Into<String>, optional: bool) -> Self {
        Self { name: name.into(), type_text: None, optional }
    }
}

/// The file's own interfaces and aliases.
pub(super) struct Types<'s, 'a> {
    source: &'s str,
    by_name: FxHashMap<&'s str, &'s Declaration<'a>>,
}

impl<'s, 'a> Types<'s, 'a> {
    pub(super) fn of(source: &'s str, body: &'s [Statement<'a>]) -> Self {
        let types = body.iter().filter_map(declaration).filter(|declared| declared.is_type());
        Self { source, by_name: types.filter_map(|one| Some((one.id()?.name.as_str(), one))).collect() }
    }

    pub(super) fn props(&self, declared: Option<&TSType>, pattern: Option<&BindingPattern>) -> Vec<Prop> {
        let mut props =
            declared.map(|declared| self.members(declared, &mut FxHashSet::default())).unwrap_or_default();
        if let Some(BindingPattern::ObjectPattern(taken)) = pattern {
            let typed: FxHashSet<_> = props.iter().map(|prop| prop.name.clone()).collect();
            let taken = taken.properties.iter().filter_map(|property| {
                Some(Prop::named(property.key.static_name()?, property.value.is_assignment_pattern()))
            });
            props.extend(taken.filter(|prop| !typed.contains(&prop.name)));
        }
        props
    }

    pub(super) fn of_single_file(&self, path: &str, program: &Program) -> Vec<Prop> {
        if extension(path) == "astro" && self.by_name.contains_key("Props") {
            return self.named("Props", Span::default(), &mut FxHashSet::default());
        }
        let mut finder = Finder { types: self, is_svelte: extension(path) == "svelte", props: Vec::new() };
        finder.visit_program(program);
        finder.props
    }

    fn members(&self, declared: &TSType, seen: &mut FxHashSet<String>) -> Vec<Prop> {
        match declared {
            TSType::TSTypeLiteral(literal) => self.signatures(&literal.members),
            TSType::TSIntersectionType(all) => {
                all.types.iter().flat_map(|one| self.members(one, seen)).collect()
            }
            TSType::TSTypeReference(reference) => {
                let name = reference.type_name.span().source_text(self.source);
                match reference.type_arguments.as_ref().and_then(|types| types.params.first()) {
                    Some(inner) if name == "Readonly" => self.members(inner, seen),
                    _ => self.named(name, reference.span, seen),
                }
            }
            other => self.named("", other.span(), seen),
        }
    }

    fn named(&self, name: &str, written: Span, seen: &mut FxHashSet<String>) -> Vec<Prop> {
        const DEEPEST: usize = 50;
        match self.by_name.get(name).filter(|_| seen.len() < DEEPEST && seen.insert(name.to_owned())) {
            Some(Declaration::TSTypeAliasDeclaration(alias)) => self.members(&alias.type_annotation, seen),
            Some(Declaration::TSInterfaceDeclaration(interface)) => {
                let inherited = interface.extends.iter().flat_map(|parent| {
                    let text = parent.span.source_text(self.source);
                    self.named(text.split('<').next().unwrap_or(text), parent.span, seen)
                });
                self.signatures(&interface.body.body).into_iter().chain(inherited).collect()
            }
            _ => vec![Prop::named(format!("...{}", one_line(written, self.source)), false)],
        }
    }

    fn signatures(&self, members: &[TSSignature]) -> Vec<Prop> {
        let prop = |member: &TSSignature| match member {
            TSSignature::TSPropertySignature(property) => Some(Prop {
                type_text: self.text(property.type_annotation.as_deref()),
                ..Prop::named(property.key.static_name()?, property.optional)
            }),
            TSSignature::TSMethodSignature(method) => {
                Some(Prop::named(method.key.static_name()?, method.optional))
            }
            _ => None,
        };
        members.iter().filter_map(prop).collect()
    }

    fn text(&self, annotation: Option<&TSTypeAnnotation>) -> Option<String> {
        annotation.map(|annotation| one_line(annotation.type_annotation.span(), self.source))
    }
}

/// `defineProps` and `props:` in Vue; `$props()` and `export let` in Svelte; `Astro.props`.
struct Finder<'t, 's, 'a> {
    types: &'t Types<'s, 'a>,
    is_svelte: bool,
    props: Vec<Prop>,
}

impl Finder<'_, '_, '_> {
    fn listed(&mut self, list: &Expression) {
        match list {
            Expression::ArrayExpression(names) => {
                self.props.extend(names.elements.iter().filter_map(|name| {
                    let ArrayExpressionElement::StringLiteral(name) = name else { return None };
                    Some(Prop::named(name.value.as_str(), true))
                }))
            }
            Expression::ObjectExpression(object) => {
                self.props.extend(object.properties.iter().filter_map(|one| {
                    let one = one.as_property()?;
                    let text = one_line(one.value.span(), self.types.source);
                    let prop = Prop::named(one.key.static_name()?, !text.contains("required: true"));
                    Some(Prop { type_text: Some(text), ..prop })
                }))
            }
            _ => {}
        }
    }
}

impl<'v> Visit<'v> for Finder<'_, '_, '_> {
    fn visit_call_expression(&mut self, call: &CallExpression<'v>) {
        if call.callee_name() != Some("defineProps") {
            return walk::walk_call_expression(self, call);
        }
        let declared = call.type_arguments.as_ref().and_then(|types| types.params.first());
        self.props.extend(self.types.props(declared, None));
        call.arguments.iter().filter_map(Argument::as_expression).for_each(|list| self.listed(list));
    }

    fn visit_export_default_declaration(&mut self, export: &ExportDefaultDeclaration<'v>) {
        let options = match export.declaration.as_expression() {
            Some(Expression::CallExpression(call)) => {
                call.arguments.first().and_then(Argument::as_expression)
            }
            other => other,
        };
        let Some(Expression::ObjectExpression(options)) = options else { return };
        let properties = options.properties.iter().filter_map(ObjectPropertyKind::as_property);
        properties
            .filter(|one| one.key.is_specific_static_name("props"))
            .for_each(|one| self.listed(&one.value));
    }

    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'v>) {
        let value = variable.init.as_ref().map(|value| value.span().source_text(self.types.source));
        if !matches!(value, Some("$props()" | "Astro.props")) {
            return walk::walk_variable_declarator(self, variable);
        }
        let declared = variable.type_annotation.as_ref().map(|annotation| &annotation.type_annotation);
        self.props.extend(self.types.props(declared, Some(&variable.id)));
    }

    fn visit_export_declaration(&mut self, export: &ExportDeclaration<'v>) {
        let Declaration::VariableDeclaration(variables) = &export.declaration else { return };
        let settable = variables.declarations.iter().filter(|_| self.is_svelte && !variables.kind.is_const());
        self.props.extend(settable.filter_map(|variable| {
            let prop = Prop::named(variable.id.get_identifier_name()?.as_str(), variable.init.is_some());
            Some(Prop { type_text: self.types.text(variable.type_annotation.as_deref()), ..prop })
        }));
    }
}
