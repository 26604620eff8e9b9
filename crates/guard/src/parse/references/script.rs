//! The walk over a script that finds its references.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::Scoping;
use oxc::span::GetSpan;
use rustc_hash::FxHashSet;

use super::bindings::{Bindings, choices, properties, quasi_spans, text_span};
use super::classes::holds_classes;
use super::keys::Translator;
use super::links::is_link_component;
use super::{Boundary, EnvUse, References};

const REACT_CLIENT_HOOKS: [&str; 13] = [
    "useState",
    "useEffect",
    "useLayoutEffect",
    "useInsertionEffect",
    "useReducer",
    "useRef",
    "useContext",
    "createContext",
    "useTransition",
    "useImperativeHandle",
    "useSyncExternalStore",
    "useActionState",
    "useOptimistic",
];
const NEXT_CLIENT_HOOKS: [&str; 4] = ["useRouter", "usePathname", "useSearchParams", "useParams"];

/// What the value of an attribute names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Classes,
    Style,
    Link,
    Asset,
    Key,
}

impl Role {
    pub(super) fn of(attribute: &str, is_on_link: bool) -> Option<Self> {
        match attribute {
            "to" | "href" if is_on_link => Some(Self::Link),
            "src" | "href" | "poster" | "xlink:href" => Some(Self::Asset),
            "style" => Some(Self::Style),
            "keypath" => Some(Self::Key),
            _ if holds_classes(attribute) => Some(Self::Classes),
            _ => None,
        }
    }
}

pub(in crate::parse) fn in_script(program: &Program, scoping: &Scoping) -> References {
    let mut collector = Collector::new(program.source_text, program, scoping);
    collector.visit_program(program);
    collector.finish()
}

pub(super) struct Collector<'s, 'a> {
    pub(super) source: &'s str,
    pub(super) bindings: Bindings<'s, 'a>,
    pub(super) found: References,
    pub(super) read_as_classes: FxHashSet<Span>,
    /// The script asks whether these exist, and so doesn't count on them.
    pub(super) tested_keys: FxHashSet<&'s str>,
}

impl<'s, 'a> Collector<'s, 'a> {
    pub(super) fn new(source: &'s str, program: &Program<'a>, scoping: &'s Scoping) -> Self {
        let has = |wanted: &str| program.directives.iter().any(|directive| directive.directive == wanted);
        let mut found = References::default();
        if has("use client") {
            found.boundary = Some(Boundary::Client);
        } else if has("use server") {
            found.boundary = Some(Boundary::Server);
        }
        Self {
            source,
            bindings: Bindings::of(program, scoping),
            found,
            read_as_classes: FxHashSet::default(),
            tested_keys: FxHashSet::default(),
        }
    }

    pub(super) fn finish(mut self) -> References {
        for spans in [&mut self.found.classes, &mut self.found.class_starts, &mut self.found.assets] {
            spans.sort();
            spans.dedup();
        }
        self.found.keys.retain(|used| !self.tested_keys.contains(used.span.source_text(self.source)));
        self.found
    }

    pub(super) fn text(&self, expression: &Expression) -> Option<&'s str> {
        Some(text_span(expression)?.source_text(self.source))
    }

    pub(super) fn add_text(&mut self, role: Role, span: Span) {
        match role {
            Role::Classes => self.found.add_classes(self.source, span),
            Role::Style => self.found.style_values.push(span),
            Role::Link => {
                self.add_link(span, false);
                self.add_asset(span);
            }
            Role::Asset => self.add_asset(span),
            Role::Key => self.add_key(span, &Translator::default()),
        }
    }

    pub(super) fn add_expression(&mut self, role: Role, expression: &Expression<'a>) {
        match role {
            Role::Classes => self.classes_in(expression),
            Role::Style => {
                let values = properties(expression).filter(|property| {
                    !property.key.static_name().is_some_and(|name| name.starts_with("--"))
                });
                self.found
                    .style_values
                    .extend(values.flat_map(|property| choices(&property.value)).filter_map(text_span));
            }
            Role::Link => self.links_in(expression),
            Role::Asset => self.assets_in(expression),
            Role::Key => self.add_keys(expression, &Translator::default()),
        }
    }

    fn add_string(&mut self, span: Span) {
        let text = span.source_text(self.source);
        if text.contains("--") {
            self.found.add_variables(self.source, span);
        }
        for (at, _) in text.match_indices('.') {
            let rest = &text[at + 1..];
            let name = &rest[..rest
                .find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-')
                .unwrap_or(rest.len())];
            if name.contains('-') && name.starts_with(char::is_alphabetic) {
                self.found.selected_classes.push(name.to_owned());
            }
        }
    }

    fn add_message(&mut self, element: &JSXElement<'a>, key_attribute: &str) {
        let attributes =
            || element.opening_element.attributes.iter().filter_map(JSXAttributeItem::as_attribute);
        let value_of =
            |name: &str| attributes().find(|attribute| attribute.is_identifier(name))?.value.as_ref();
        let has_own_text = !element.children.is_empty()
            || ["defaults", "defaultMessage"].iter().any(|name| value_of(name).is_some());
        let Some(JSXAttributeValue::StringLiteral(key)) = value_of(key_attribute) else { return };
        let translator = match value_of("t") {
            Some(JSXAttributeValue::ExpressionContainer(given)) => {
                given.expression.as_expression().and_then(|given| self.translator(given))
            }
            _ => Some(Translator::default()),
        };
        if !has_own_text && let Some(mut translator) = translator {
            if let Some(namespace) = value_of("ns") {
                translator.namespace = namespace.as_string_literal().map(|text| text.value.to_string());
            }
            self.add_key(key.span.shrink(1), &translator);
        }
    }

    fn add_module_class(&mut self, object: &Expression<'a>, name: Span) {
        if let Some(origin) =
            object.get_identifier_reference().and_then(|name| self.bindings.origin_of_name(name))
            && origin.specifier.contains(".module.")
            && ["default", "*"].contains(&origin.name)
        {
            self.found.module_classes.push((origin.specifier.to_owned(), name));
        }
    }

    fn add_env(&mut self, object: &Expression<'a>, name: Span) {
        let Expression::StaticMemberExpression(env) = object.get_inner_expression() else { return };
        let is_of_process = env
            .object
            .get_identifier_reference()
            .is_some_and(|name| name.name == "process" && self.bindings.symbol(name).is_none());
        if env.property.name == "env" && (is_of_process || matches!(env.object, Expression::ImportMeta(_))) {
            self.found.env.push(EnvUse { name, is_of_process });
        }
    }
}

impl<'a> Visit<'a> for Collector<'_, 'a> {
    fn visit_import_declaration(&mut self, _: &ImportDeclaration<'a>) {}

    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.add_string(it.span.shrink(1));
    }

    fn visit_template_literal(&mut self, it: &TemplateLiteral<'a>) {
        for span in quasi_spans(it) {
            self.add_string(span);
        }
        walk::walk_template_literal(self, it);
    }

    fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
        if it.operator == BinaryOperator::Addition && self.text(&it.left) == Some("--") {
            self.found.variables_set.push("--*".to_owned());
        }
        walk::walk_binary_expression(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        self.classes_in_call(it);
        self.keys_in_call(it);
        self.links_in_call(it);
        self.registrations_in_call(it);
        if let Some(origin) = self.bindings.origin(&it.callee) {
            let is_reacts = origin.specifier == "react" && REACT_CLIENT_HOOKS.contains(&origin.name);
            if is_reacts || origin.specifier == "next/navigation" && NEXT_CLIENT_HOOKS.contains(&origin.name)
            {
                // Next refuses the import of a hook, but `React.useState` fails only if it is called.
                let is_imported = it.callee.is_identifier_reference();
                let places = if is_imported { &mut self.found.hooks } else { &mut self.found.handlers };
                places.push(it.callee.span());
            }
        }
        walk::walk_call_expression(self, it);
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        self.asset_in_url(it);
        walk::walk_new_expression(self, it);
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        if it.key.is_specific_static_name("className") {
            self.classes_in(&it.value);
        }
        walk::walk_object_property(self, it);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        self.add_module_class(&it.object, it.property.span);
        self.add_env(&it.object, it.property.span);
        self.registration_in_member(it);
        walk::walk_static_member_expression(self, it);
    }

    fn visit_computed_member_expression(&mut self, it: &ComputedMemberExpression<'a>) {
        if let Some(name) = text_span(&it.expression) {
            self.add_module_class(&it.object, name);
            self.add_env(&it.object, name);
        }
        walk::walk_computed_member_expression(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if let (BindingPattern::ObjectPattern(pattern), Some(value)) = (&it.id, &it.init) {
            for property in &pattern.properties {
                if let PropertyKey::StaticIdentifier(name) = &property.key {
                    self.add_env(value, name.span);
                }
            }
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_jsx_element(&mut self, it: &JSXElement<'a>) {
        let origin = match &it.opening_element.name {
            JSXElementName::IdentifierReference(name) => self.bindings.origin_of_name(name),
            _ => None,
        };
        match origin.map(|origin| (origin.specifier, origin.name)) {
            Some(("react-i18next" | "next-i18next", "Trans")) => self.add_message(it, "i18nKey"),
            Some(("react-intl", "FormattedMessage")) => self.add_message(it, "id"),
            _ => {}
        }
        let is_native = matches!(it.opening_element.name, JSXElementName::Identifier(_));
        let attributes = it.opening_element.attributes.iter().filter_map(JSXAttributeItem::as_attribute);
        let is_link = origin.is_some_and(is_link_component)
            && !attributes.clone().any(|own| own.is_identifier("reloadDocument"));
        for attribute in attributes {
            let name = attribute.name.span();
            let written = name.source_text(self.source);
            let role = Role::of(written, is_link);
            match (&attribute.value, role) {
                (Some(JSXAttributeValue::StringLiteral(text)), Some(role)) => {
                    self.add_text(role, text.span.shrink(1))
                }
                (Some(JSXAttributeValue::ExpressionContainer(value)), _) => {
                    let Some(value) = value.expression.as_expression() else { continue };
                    if let Some(role) = role {
                        self.add_expression(role, value);
                    }
                    let is_function = value.is_function()
                        || value
                            .get_identifier_reference()
                            .is_some_and(|name| self.bindings.is_function(name));
                    if is_native && is_function && written.starts_with("on") {
                        self.found.handlers.push(name);
                    }
                }
                _ => {}
            }
        }
        walk::walk_jsx_element(self, it);
    }
}
