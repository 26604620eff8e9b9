//! The paths that a script navigates to, and the files that it names.

use oxc::ast::ast::*;

use super::Link;
use super::bindings::{Origin, argument, choices, property, quasi_spans, text_span};
use super::script::Collector;
use crate::paths::{extension, is_media};

const ROUTERS: [&str; 13] = [
    "react-router",
    "react-router-dom",
    "@tanstack/react-router",
    "@tanstack/solid-router",
    "@solidjs/router",
    "vue-router",
    "wouter",
    "next/link",
    "next/navigation",
    "next/router",
    "$app/navigation",
    "@sveltejs/kit",
    "#imports",
];

pub(super) fn is_link_component(origin: Origin) -> bool {
    // An app with next-intl makes its own `Link`, by custom in a file of this name.
    let is_of_next_intl = origin.name == "Link" && origin.specifier.to_lowercase().ends_with("navigation");
    let has_usual_name = ["Link", "NavLink", "Navigate", "A", "RouterLink"].contains(&origin.name);
    is_of_next_intl
        || origin.specifier == "next/link"
        || has_usual_name && ROUTERS.contains(&origin.specifier)
}

impl<'a> Collector<'_, 'a> {
    pub(super) fn links_in_call(&mut self, call: &CallExpression<'a>) {
        let is_routers = |origin: Origin| ROUTERS.contains(&origin.specifier) || origin.specifier.is_empty();
        let mut position = 0;
        let navigates = match call.callee.as_member_expression() {
            Some(method)
                if matches!(method.static_property_name(), Some("push" | "replace" | "navigate")) =>
            {
                let router = method.object();
                router.is_specific_id("$router")
                    || router.get_member_expr().and_then(MemberExpression::static_property_name)
                        == Some("$router")
                    || self
                        .bindings
                        .made(router)
                        .is_some_and(|made| made.by.name == "useRouter" && is_routers(made.by))
            }
            Some(_) => false,
            None => match self.bindings.origin(&call.callee) {
                Some(origin) if origin.specifier.is_empty() => origin.name == "navigateTo",
                Some(origin) => {
                    position = usize::from(origin.specifier == "@sveltejs/kit");
                    is_routers(origin)
                        && ["redirect", "permanentRedirect", "goto", "navigateTo"].contains(&origin.name)
                }
                None => self
                    .bindings
                    .made(&call.callee)
                    .is_some_and(|made| made.by.name == "useNavigate" && is_routers(made.by)),
            },
        };
        if navigates && let Some(destination) = argument(call, position) {
            self.links_in(destination);
        }
    }

    pub(super) fn links_in(&mut self, expression: &Expression<'a>) {
        for value in choices(expression) {
            match value {
                Expression::StringLiteral(text) => self.add_link(text.span.shrink(1), false),
                Expression::TemplateLiteral(template) => {
                    self.add_link(quasi_spans(template)[0], !template.expressions.is_empty())
                }
                Expression::BinaryExpression(sum) => {
                    if let Some(start) = text_span(&sum.left) {
                        self.add_link(start, true);
                    }
                }
                _ => {
                    for path in ["to", "path", "pathname"].into_iter().filter_map(|key| property(value, key))
                    {
                        self.links_in(path);
                    }
                }
            }
        }
    }

    /// A relative path depends on where the user is, so only one from the root is kept.
    pub(super) fn add_link(&mut self, span: Span, is_partial: bool) {
        let path = span.source_text(self.source);
        if path.starts_with('/') && !path.starts_with("//") {
            self.found.links.push(Link { span, is_partial });
        }
    }

    pub(super) fn assets_in(&mut self, expression: &Expression<'a>) {
        for span in choices(expression).into_iter().filter_map(text_span) {
            self.add_asset(span);
        }
    }

    /// Keeps the address if it is that of a file which the site itself serves.
    pub(super) fn add_asset(&mut self, span: Span) {
        let address = span.source_text(self.source);
        let path = address.split(['?', '#']).next().unwrap_or_default();
        let is_file = is_media(path) || ["pdf", "vtt", "glb", "gltf"].contains(&extension(path));
        if is_file
            && path.starts_with('/')
            && !path.starts_with("//")
            && !path.contains(['{', '%', '\\', '*', ','])
        {
            self.found.assets.push(span);
        }
    }

    /// Reads `new URL('./logo.svg', import.meta.url)`.
    pub(super) fn asset_in_url(&mut self, url: &NewExpression<'a>) {
        if let [address, base] = &url.arguments[..]
            && url.callee.is_specific_id("URL")
            && let Argument::StaticMemberExpression(base) = base
            && matches!(base.object, Expression::ImportMeta(_))
            && let Some(span) = address.as_expression().and_then(text_span)
        {
            // A folder or a script's output need not exist yet.
            let path = span.source_text(self.source);
            if is_media(path) || extension(path) == "wasm" {
                self.found.assets.push(span);
            }
        }
    }
}
