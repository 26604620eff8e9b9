//! What a script uses: each name with its members, such as `console.log`, and a few keywords.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::Scoping;
use oxc::span::GetSpan;

use crate::globals::is_global_object;
use crate::limits::MAX_NAME_PARTS;
use crate::parse::Script;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Root {
    Global,
    Imported,
    /// A local variable, or something with no name.
    Other,
    /// `any`, `debugger`, `var` or `enum`.
    Keyword,
}

pub(super) struct Use<'a> {
    /// With no `window.` before it. `a.b.c` is also a use of `a.b` and of `a`.
    pub(super) parts: Vec<&'a str>,
    pub(super) root: Root,
    pub(super) span: Span,
    /// How many arguments it is called with, if it is.
    pub(super) arguments: Option<usize>,
}

pub(super) struct Uses<'s, 'a> {
    scoping: &'s Scoping,
    pub(super) all: Vec<Use<'a>>,
    /// Strings, patterns and the text in JSX.
    pub(super) texts: Vec<Span>,
    callee: Option<(Span, usize)>,
}

pub(super) fn collect<'s, 'a>(script: &Script<'s, 'a>) -> Uses<'s, 'a> {
    let mut uses = Uses { scoping: script.scoping, all: Vec::new(), texts: Vec::new(), callee: None };
    uses.visit_program(script.program);
    uses
}

impl<'a> Uses<'_, 'a> {
    fn add(&mut self, root: Root, parts: Vec<&'a str>, span: Span) {
        let arguments = self.callee.filter(|(callee, _)| *callee == span).map(|(_, arguments)| arguments);
        self.all.push(Use { parts, root, span, arguments });
    }

    fn root(&self, id: &IdentifierReference) -> Root {
        match id.reference_id.get().and_then(|reference| self.scoping.get_reference(reference).symbol_id()) {
            None => Root::Global,
            Some(symbol) if self.scoping.symbol_flags(symbol).is_import() => Root::Imported,
            Some(_) => Root::Other,
        }
    }

    /// `member` of `object`, by its whole dotted name.
    fn add_member(&mut self, mut object: &Expression<'a>, member: &'a str, span: Span) {
        let mut parts = vec![member];
        let root = loop {
            object = object.get_inner_expression();
            match object
                .as_member_expression()
                .and_then(|inner| Some((inner.object(), inner.static_property_name()?)))
            {
                Some((inner, name)) if parts.len() < MAX_NAME_PARTS => {
                    parts.push(name);
                    object = inner;
                }
                _ => break object.get_identifier_reference().map(|id| (self.root(id), id.name.as_str())),
            }
        };
        let (root, name) = root.unwrap_or((Root::Other, ""));
        parts.extend((root != Root::Global || !is_global_object(object)).then_some(name));
        parts.reverse();
        self.add(root, parts, span);
    }
}

impl<'a> Visit<'a> for Uses<'_, 'a> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        let is_value =
            it.reference_id.get().is_some_and(|reference| self.scoping.get_reference(reference).is_value());
        if is_value && self.root(it) != Root::Other {
            self.add(self.root(it), vec![it.name.as_str()], it.span);
        }
    }

    fn visit_member_expression(&mut self, it: &MemberExpression<'a>) {
        it.static_property_name()
            .into_iter()
            .for_each(|member| self.add_member(it.object(), member, it.span()));
        walk::walk_member_expression(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if let (BindingPattern::ObjectPattern(pattern), Some(object)) = (&it.id, &it.init) {
            for property in &pattern.properties {
                if let PropertyKey::StaticIdentifier(key) = &property.key {
                    self.add_member(object, key.name.as_str(), key.span);
                }
            }
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        self.callee = Some((it.callee.get_inner_expression().span(), it.arguments.len()));
        walk::walk_call_expression(self, it);
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        self.callee = Some((it.callee.get_inner_expression().span(), it.arguments.len()));
        walk::walk_new_expression(self, it);
    }

    fn visit_jsx_attribute(&mut self, it: &JSXAttribute<'a>) {
        if let JSXAttributeName::Identifier(name) = &it.name {
            self.add(Root::Other, vec!["", name.name.as_str()], name.span);
        }
        walk::walk_jsx_attribute(self, it);
    }

    fn visit_jsx_closing_element(&mut self, _: &JSXClosingElement<'a>) {}

    fn visit_ts_any_keyword(&mut self, it: &TSAnyKeyword) {
        self.add(Root::Keyword, vec!["any"], it.span);
    }

    fn visit_debugger_statement(&mut self, it: &DebuggerStatement) {
        self.add(Root::Keyword, vec!["debugger"], it.span);
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        if it.kind.is_var() && !it.declare {
            self.add(Root::Keyword, vec!["var"], Span::sized(it.span.start, 3));
        }
        walk::walk_variable_declaration(self, it);
    }

    fn visit_ts_global_declaration(&mut self, it: &TSGlobalDeclaration<'a>) {
        // Only `var` can declare a global.
        let before = self.all.len();
        walk::walk_ts_global_declaration(self, it);
        let inside = self.all.split_off(before);
        self.all.extend(inside.into_iter().filter(|found| found.parts != ["var"]));
    }

    fn visit_ts_enum_declaration(&mut self, it: &TSEnumDeclaration<'a>) {
        self.add(Root::Keyword, vec!["enum"], it.id.span);
        walk::walk_ts_enum_declaration(self, it);
    }

    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.texts.push(it.span.shrink(1));
    }

    fn visit_template_element(&mut self, it: &TemplateElement<'a>) {
        self.texts.push(it.span);
    }

    fn visit_reg_exp_literal(&mut self, it: &RegExpLiteral<'a>) {
        self.texts.push(it.span);
    }

    fn visit_jsx_text(&mut self, it: &JSXText<'a>) {
        self.texts.push(it.span);
    }
}
