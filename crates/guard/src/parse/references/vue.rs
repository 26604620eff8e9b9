//! What Vue gives a template besides its script's variables: props, and what the app registers for all of them.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::span::GetSpan;

use super::bindings::argument;
use super::script::Collector;

/// These plugins register no component but Vue's built-in ones.
const PLAIN_PLUGINS: [&str; 5] = ["pinia", "vue-router", "vue-i18n", "vuex", "@tanstack/vue-query"];

impl<'a> Collector<'_, 'a> {
    pub(super) fn registrations_in_call(&mut self, call: &CallExpression<'a>) {
        self.found.registered.creates_app |=
            matches!(call.callee_name(), Some("createApp" | "createSSRApp" | "ViteSSG" | "$mount"));
        let Some(method) = call.callee.as_member_expression() else { return };
        let Some(first) = argument(call, 0) else { return };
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
        if member.object.get_member_expr().and_then(MemberExpression::static_property_name)
            == Some("globalProperties")
        {
            self.found.registered.names.push(member.property.name.to_string());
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
        for statement in &self.program.body {
            let declaration = match statement {
                Statement::ExportDeclaration(export) => Some(&export.declaration),
                other => other.as_declaration(),
            };
            match declaration {
                Some(Declaration::TSInterfaceDeclaration(own))
                    if own.id.name == name && own.extends.is_empty() =>
                {
                    return self.spans.push(own.span);
                }
                Some(Declaration::TSTypeAliasDeclaration(own))
                    if own.id.name == name && matches!(own.type_annotation, TSType::TSTypeLiteral(_)) =>
                {
                    return self.spans.push(own.span);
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
        let options = it.span.source_text(self.program.source_text);
        let has_object = |key: &str| {
            let value = options.split_once(key).map_or("{", |(_, value)| value.trim_start());
            value.starts_with(['{', '[', '('])
        };
        let borrows = ["...", "mixins", "extends", "setup", "mapState", "mapGetters"]
            .iter()
            .any(|way| options.contains(way));
        self.is_whole &= options.contains('{')
            && !borrows
            && ["props:", "data:", "computed:", "methods:"].into_iter().all(has_object);
        self.spans.push(it.span);
    }
}
