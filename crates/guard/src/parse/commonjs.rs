//! What a CommonJS file exports. Any use of `exports` that isn't understood leaves the list open.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};

use crate::module::Exports;

/// `None` if the file never mentions `exports`.
pub(super) fn collect(program: &Program) -> Option<Exports> {
    if program.source_type.is_typescript_definition() || !program.source_text.contains("exports") {
        return None;
    }
    let mut collector = Collector(Exports { assigned: true, ..Exports::default() });
    collector.visit_program(program);
    let Collector(exports) = collector;
    (exports.open || !exports.names.is_empty() || !exports.stars.is_empty()).then_some(exports)
}

struct Collector(Exports);

fn is_exports(expression: &Expression) -> bool {
    expression.is_specific_id("exports") || expression.is_specific_member_access("module", "exports")
}

fn required(expression: &Expression) -> Option<String> {
    let Expression::CallExpression(call) = expression else { return None };
    Some(call.common_js_require()?.value.to_string())
}

impl Collector {
    fn add_whole(&mut self, value: &Expression) {
        let Expression::ObjectExpression(object) = value else {
            return match required(value) {
                Some(specifier) => self.0.stars.push(specifier),
                None => self.0.open = true,
            };
        };
        for property in &object.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => self.add_whole(&spread.argument),
                ObjectPropertyKind::ObjectProperty(property) => match property.key.static_name() {
                    Some(name) => drop(self.0.names.insert(name.into_owned())),
                    None => self.0.open = true,
                },
            }
        }
    }
}

impl<'a> Visit<'a> for Collector {
    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        match it
            .left
            .as_member_expression()
            .and_then(|member| Some((member.object(), member.static_property_name()?)))
        {
            Some((object, "exports")) if object.is_specific_id("module") => self.add_whole(&it.right),
            Some((object, name)) if is_exports(object) => drop(self.0.names.insert(name.to_owned())),
            _ => self.visit_assignment_target(&it.left),
        }
        self.visit_expression(&it.right);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let argument = |index: usize| it.arguments.get(index).and_then(Argument::as_expression);
        match (it.callee_name(), argument(0), argument(1)) {
            (Some("defineProperty"), Some(object), Some(Expression::StringLiteral(name)))
                if is_exports(object) =>
            {
                self.0.names.insert(name.value.to_string());
            }
            (Some("__exportStar"), Some(source), Some(object)) if is_exports(object) => {
                self.add_whole(source)
            }
            _ => walk::walk_call_expression(self, it),
        }
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        if !is_exports(&it.object) {
            walk::walk_static_member_expression(self, it);
        }
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.0.open |= it.name == "exports" || it.name == "module";
    }
}
