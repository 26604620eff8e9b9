//! The translation keys that a script looks up, for i18next, vue-i18n, next-intl and react-intl.

use oxc::ast::ast::*;

use super::KeyUse;
use super::bindings::{Made, argument, choices, is_object, property, text_span};
use super::script::Collector;

/// What a translating function adds to each key.
#[derive(Default)]
pub(super) struct Translator {
    pub(super) namespace: Option<String>,
    prefix: String,
}

impl<'a> Collector<'_, 'a> {
    pub(super) fn keys_in_call(&mut self, call: &CallExpression<'a>) {
        let Some(first) = argument(call, 0) else { return };
        if matches!(call.callee_name(), Some("has" | "te" | "$te" | "exists")) {
            self.tested_keys.extend(self.text(first));
            return;
        }
        if call.callee_name() == Some("formatMessage") {
            if property(first, "defaultMessage").is_none()
                && let Some(id) = property(first, "id")
            {
                self.add_keys(id, &Translator::default());
            }
            return;
        }
        let Some(mut translator) = self.translator(&call.callee) else { return };
        if let Some(options) = argument(call, 1) {
            // With a text of its own, a missing key shows nothing wrong. Options that are computed may hold one.
            let is_plain = match options {
                Expression::ObjectExpression(object) => {
                    !object.properties.iter().any(ObjectPropertyKind::is_spread)
                }
                other => matches!(other, Expression::NumericLiteral(_) | Expression::ArrayExpression(_)),
            };
            if !is_plain
                || ["defaultValue", "default", "keyPrefix", "context"]
                    .iter()
                    .any(|key| property(options, key).is_some())
            {
                return;
            }
            if let Some(namespace) = property(options, "ns") {
                translator.namespace = self.text(namespace).map(str::to_owned);
            }
        }
        self.add_keys(first, &translator);
    }

    pub(super) fn add_keys(&mut self, expression: &Expression<'a>, translator: &Translator) {
        for span in choices(expression).into_iter().filter_map(text_span) {
            self.add_key(span, translator);
        }
    }

    pub(super) fn add_key(&mut self, span: Span, translator: &Translator) {
        let prefix =
            if translator.prefix.is_empty() { String::new() } else { format!("{}.", translator.prefix) };
        let key = format!("{prefix}{}", span.source_text(self.source));
        self.found.keys.push(KeyUse {
            key,
            prefix_length: prefix.len(),
            namespace: translator.namespace.clone(),
            span,
        });
    }

    /// Returns `None` unless `callee` is certainly a translating function, with a prefix that is known.
    pub(super) fn translator(&self, callee: &Expression<'a>) -> Option<Translator> {
        let Some(member) = callee.as_member_expression() else {
            if let Some(made) = self.bindings.made(callee) {
                return self.made_translator(&made, made.member.as_deref());
            }
            let origin = self.bindings.origin(callee)?;
            let is_one = matches!((origin.specifier, origin.name), ("", "$t" | "$tc") | ("i18next", "t"));
            return is_one.then(Translator::default);
        };
        let method = member.static_property_name()?;
        if let Some(made) = self.bindings.made(member.object()).filter(|made| made.member.is_none()) {
            let is_of_next_intl = ["rich", "markup", "raw"].contains(&method);
            return self.made_translator(&made, if is_of_next_intl { None } else { Some(method) });
        }
        let is_one = match (member.object(), method) {
            (Expression::ThisExpression(_), "$t" | "$tc") => true,
            (Expression::StaticMemberExpression(inner), "t") => inner.property.name == "global",
            (Expression::Identifier(name), "t") => {
                let is_imported =
                    self.bindings.origin_of_name(name).is_some_and(|origin| !origin.specifier.is_empty());
                is_imported && ["i18n", "i18next"].contains(&name.name.as_str())
            }
            _ => false,
        };
        is_one.then(Translator::default)
    }

    fn made_translator(&self, made: &Made<'a>, member: Option<&str>) -> Option<Translator> {
        let first = argument(made.call, 0);
        let specifier = made.by.specifier;
        match (made.by.name, member) {
            ("useTranslation", Some("t" | "0"))
                if specifier.contains("i18next") && !specifier.starts_with('.') =>
            {
                let options = argument(made.call, 1);
                if options.is_some_and(|options| !is_object(options)) {
                    return None;
                }
                let prefix = match options.and_then(|options| property(options, "keyPrefix")) {
                    Some(prefix) => self.text(prefix)?.to_owned(),
                    None => String::new(),
                };
                Some(Translator {
                    namespace: first.and_then(|first| self.text(first)).map(str::to_owned),
                    prefix,
                })
            }
            ("useI18n", Some("t")) if ["vue-i18n", "#imports", "#i18n", ""].contains(&specifier) => {
                let has_own_messages = first
                    .is_some_and(|options| !is_object(options) || property(options, "messages").is_some());
                (!has_own_messages).then(Translator::default)
            }
            ("useTranslations" | "getTranslations", None)
                if specifier.starts_with("next-intl") || specifier == "use-intl" =>
            {
                let namespace =
                    first.and_then(
                        |first| if is_object(first) { property(first, "namespace") } else { Some(first) },
                    );
                let prefix = match namespace {
                    Some(namespace) => self.text(namespace)?.to_owned(),
                    None => String::new(),
                };
                Some(Translator { namespace: None, prefix })
            }
            _ => None,
        }
    }
}
