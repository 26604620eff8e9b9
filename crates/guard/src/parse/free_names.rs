//! The names that a script uses and doesn't declare.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::Scoping;
use oxc::span::GetSpan;
use rustc_hash::FxHashSet;

use crate::globals::is_global_object;
use crate::module::{FreeName, Usage};

#[derive(Default)]
pub(super) struct Names {
    pub(super) free: Vec<FreeName>,
    /// By `window.name = …`.
    pub(super) made_global: Vec<String>,
    pub(super) loads_scripts: bool,
}

pub(super) fn collect(program: &Program, scoping: &Scoping, path: &str) -> Names {
    let mut collector = Collector {
        scoping,
        names: Names::default(),
        seen: FxHashSet::default(),
        vouched: FxHashSet::default(),
        import_at: place_for_imports(program),
        is_javascript: program.source_type.is_javascript(),
        assignment_declares: path.ends_with(".svelte"),
    };
    collector.visit_program(program);
    let Collector { mut names, mut vouched, .. } = collector;
    if program.source_type.is_javascript() {
        let comments =
            program.comments.iter().map(|comment| comment.content_span().source_text(program.source_text));
        let lists = comments.filter_map(|text| text.trim().strip_prefix("global"));
        vouched
            .extend(lists.flat_map(|list| list.split(|c: char| c.is_whitespace() || c == ',' || c == ':')));
    }
    // A name with a binding here is used as the wrong kind of thing, which is the compiler's to say.
    names.free.retain(|free| {
        !vouched.contains(free.name.as_str()) && scoping.get_root_binding(free.name.as_str().into()).is_none()
    });
    names
}

/// Before the first statement and the comments that are about it, but after those that are about the file.
fn place_for_imports(program: &Program) -> Option<u32> {
    let mut at = program.body.first()?.span().start;
    let before = program.comments.partition_point(|comment| comment.span.end <= at);
    for comment in program.comments[..before].iter().rev() {
        let (text, gap) = (
            comment.span.source_text(program.source_text),
            &program.source_text[comment.span.end as usize..at as usize],
        );
        let is_for_file = comment.is_legal()
            || ["@jsx", "@ts-nocheck", "@ts-check", "<reference", "-environment", "@file", "eslint-disable "]
                .iter()
                .any(|mark| text.contains(mark));
        if is_for_file || !gap.trim().is_empty() || gap.matches('\n').count() > 1 {
            break;
        }
        at = comment.span.start;
    }
    Some(at)
}

struct Collector<'s, 'a> {
    scoping: &'s Scoping,
    names: Names,
    seen: FxHashSet<(&'a str, Usage)>,
    /// The file shows that it knows where these come from.
    vouched: FxHashSet<&'a str>,
    import_at: Option<u32>,
    is_javascript: bool,
    /// As Svelte's `$: name = …` does.
    assignment_declares: bool,
}

impl<'a> Collector<'_, 'a> {
    fn add(&mut self, id: &IdentifierReference<'a>, usage: Usage) {
        let reference = id.reference_id.get().map(|reference| self.scoping.get_reference(reference));
        let Some(reference) = reference.filter(|reference| reference.symbol_id().is_none()) else { return };
        let usage = if reference.is_value() { usage } else { Usage::Type };
        if self.assignment_declares && reference.is_write() {
            self.vouched.insert(id.name.as_str());
        } else if self.seen.insert((id.name.as_str(), usage)) {
            self.names.free.push(FreeName {
                name: id.name.to_string(),
                span: id.span,
                usage,
                import_at: self.import_at,
            });
        }
    }
}

impl<'a> Visit<'a> for Collector<'_, 'a> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.add(it, Usage::Value);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if let Expression::Identifier(callee) = &it.callee {
            self.add(callee, Usage::Call);
        }
        self.names.loads_scripts |= it.callee_name() == Some("createElement")
            && matches!(it.arguments.first(), Some(Argument::StringLiteral(tag)) if tag.value == "script");
        walk::walk_call_expression(self, it);
    }

    fn visit_jsx_opening_element(&mut self, it: &JSXOpeningElement<'a>) {
        match &it.name {
            JSXElementName::IdentifierReference(component) => self.add(component, Usage::Component),
            JSXElementName::MemberExpression(name) => {
                if let JSXMemberExpressionObject::IdentifierReference(object) = &name.object {
                    self.add(object, Usage::Call);
                }
            }
            _ => {}
        }
        self.names.loads_scripts |=
            it.name.get_identifier_name().is_some_and(|tag| tag.eq_ignore_ascii_case("script"));
        walk::walk_jsx_opening_element(self, it);
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        if it.operator == UnaryOperator::Typeof && self.is_javascript {
            self.vouched.extend(it.argument.get_identifier_reference().map(|id| id.name.as_str()));
        }
        walk::walk_unary_expression(self, it);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        if self.is_javascript && is_global_object(&it.object) {
            self.vouched.insert(it.property.name.as_str());
        }
        walk::walk_static_member_expression(self, it);
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        let on_global = it.left.as_member_expression().filter(|member| is_global_object(member.object()));
        self.names
            .made_global
            .extend(on_global.and_then(|member| member.static_property_name()).map(str::to_owned));
        walk::walk_assignment_expression(self, it);
    }

    // Inside these, names also come from the other declarations that they merge with.
    fn visit_ts_external_module_declaration(&mut self, _: &TSExternalModuleDeclaration<'a>) {}
    fn visit_ts_global_declaration(&mut self, _: &TSGlobalDeclaration<'a>) {}
    fn visit_ts_namespace_declaration(&mut self, _: &TSNamespaceDeclaration<'a>) {}
    fn visit_ts_enum_body(&mut self, _: &TSEnumBody<'a>) {}
}
