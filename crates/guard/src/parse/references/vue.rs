//! What Vue gives a template besides its script's variables: props, and what the app registers for all of them.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::span::GetSpan;

use super::bindings::{argument, is_object, properties};
use super::script::Collector;
use crate::globals::is_word_part;
use crate::package_name;

/// These plugins register no component but Vue's built-in ones.
const PLAIN_PLUGINS: [&str; 5] = ["pinia", "vue-router", "vue-i18n", "vuex", "@tanstack/vue-query"];

impl<'a> Collector<'_, 'a> {
    pub(super) fn registrations_in_call(&mut self, call: &CallExpression<'a>) {
        self.found.registered.creates_app |=
            matches!(call.callee_name(), Some("createApp" | "createSSRApp" | "ViteSSG" | "$mount"));
        let Some(first) = argument(call, 0) else { return };
        let Some(method) = call.callee.as_member_expression() else {
            // A package's function that is handed the app may register anything on it.
            let is_imported = self
                .bindings
                .origin(&call.callee)
                .is_some_and(|origin| package_name(origin.specifier).is_some());
            self.found.registered.has_unknown_components |= is_imported && first.is_specific_id("app");
            return;
        };
        match method.static_property_name() {
            Some("component") => match self.text(first) {
                Some(name) => self.found.registered.names.push(name.to_owned()),
                None => self.found.registered.has_unknown_components = true,
            },
            Some("mixin") => self.found.registered.has_unknown_names = true,
            Some("use") => {
                let origin = match first {
                    Expression::CallExpression(making) => self.bindings.origin(&making.callee),
                    _ => self.bindings.origin(first).or(self.bindings.made(first).map(|made| made.by)),
                };
                // These are most often made in another file, and imported under their usual names.
                let name =
                    first.get_identifier_reference().map(|name| name.name.to_lowercase()).unwrap_or_default();
                let is_plain = ["router", "pinia", "store", "i18n"].contains(&name.as_str())
                    || origin.is_some_and(|origin| PLAIN_PLUGINS.contains(&origin.specifier));
                let is_of_app = method.object().is_call_expression()
                    || method
                        .object()
                        .get_identifier_reference()
                        .is_some_and(|app| ["app", "Vue", "vueApp"].contains(&app.name.as_str()))
                    || method.object().get_member_expr().and_then(MemberExpression::static_property_name)
                        == Some("vueApp");
                self.found.registered.has_unknown_components |= is_of_app && !is_plain;
            }
            _ => {}
        }
    }

    pub(super) fn registration_in_member(&mut self, member: &StaticMemberExpression<'a>) {
        if member.property.name != "globalProperties" {
            return;
        }
        // Unless a name follows, the object is handed on or given computed names.
        match self.source[member.span.end as usize..].strip_prefix('.') {
            Some(rest) => self
                .found
                .registered
                .names
                .extend(rest.split(|letter| !is_word_part(letter)).next().map(str::to_owned)),
            None => self.found.registered.has_unknown_names = true,
        }
    }
}

/// Returns the code that names the component's props and options, or `None` if they come from elsewhere.
pub(super) fn declaring_code(program: &Program) -> Option<Vec<Span>> {
    let mut finder = Finder { program, spans: Vec::new(), is_whole: true };
    finder.visit_program(program);
    finder.is_whole.then_some(finder.spans)
}

struct Finder<'p, 'a> {
    program: &'p Program<'a>,
    spans: Vec<Span>,
    is_whole: bool,
}

impl Finder<'_, '_> {
    fn add_type(&mut self, props: &TSType) {
        let TSType::TSTypeReference(reference) = props else {
            self.is_whole &= matches!(props, TSType::TSTypeLiteral(_));
            return;
        };
        let name = reference.type_name.span().source_text(self.program.source_text);
        self.is_whole &= self.program.source_text.matches(&format!("interface {name} ")).count() <= 1;
        for statement in &self.program.body {
            let declaration = match statement {
                Statement::ExportDeclaration(export) => Some(&export.declaration),
                other => other.as_declaration(),
            };
            match declaration {
                Some(Declaration::TSInterfaceDeclaration(own))
                    if own.id.name == name && own.extends.is_empty() =>
                {
                    self.spans.push(own.span);
                    return;
                }
                Some(Declaration::TSTypeAliasDeclaration(own))
                    if own.id.name == name && matches!(own.type_annotation, TSType::TSTypeLiteral(_)) =>
                {
                    self.spans.push(own.span);
                    return;
                }
                _ => {}
            }
        }
        self.is_whole = false;
    }
}

impl<'a> Visit<'a> for Finder<'_, 'a> {
    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if matches!(it.callee_name(), Some("defineProps" | "defineModel" | "defineModels")) {
            self.spans.push(it.span);
        }
        if it.callee_name() == Some("defineProps") {
            match (it.type_arguments.as_ref().and_then(|types| types.params.first()), argument(it, 0)) {
                (Some(props), _) => self.add_type(props),
                (None, Some(Expression::ObjectExpression(props))) => {
                    self.is_whole &= !props.properties.iter().any(ObjectPropertyKind::is_spread)
                }
                (None, Some(Expression::ArrayExpression(_)) | None) => {}
                _ => self.is_whole = false,
            }
        }
        walk::walk_call_expression(self, it);
    }

    /// The options API has too many ways to give a template a name, so every word of the options counts.
    fn visit_export_default_declaration(&mut self, it: &ExportDefaultDeclaration<'a>) {
        let mut options = it.declaration.as_expression().map(Expression::get_inner_expression);
        if let Some(Expression::CallExpression(defining)) = options {
            options = argument(defining, 0);
        }
        let text = it.span.source_text(self.program.source_text);
        let is_spelled_out = |option: &ObjectProperty| match option.key.static_name().as_deref() {
            Some("mixins" | "extends" | "setup") | None => false,
            Some("props" | "inject" | "computed" | "methods") => {
                matches!(option.value, Expression::ObjectExpression(_) | Expression::ArrayExpression(_))
            }
            Some("data" | "asyncData") => {
                let code = option.span.source_text(self.program.source_text);
                code.contains("return {") || code.contains("=> ({")
            }
            _ => true,
        };
        self.is_whole &= !text.contains("...")
            && options.is_some_and(|options| is_object(options) && properties(options).all(is_spelled_out));
        self.spans.push(it.span);
    }
}
