//! `sdd/max-function-lines` and `sdd/max-parameters`.

use frontagent_sdd::{Quality, Spec};
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::ScopeFlags;
use oxc::span::GetSpan;

use crate::Rule;
use crate::diagnostic::Finding;
use crate::parse::Script;
use crate::paths::is_test;

pub(super) fn check(spec: &Spec, script: &Script) -> Vec<Finding> {
    let limits = &spec.quality;
    if limits.max_function_lines.or(limits.max_parameters).is_none() {
        return Vec::new();
    }
    let line_ends = script.source.match_indices('\n').map(|(at, _)| at as u32).collect();
    let mut sizes =
        Sizes { limits, line_ends, in_test: is_test(script.path), named: None, findings: Vec::new() };
    sizes.visit_program(script.program);
    sizes.findings
}

struct Sizes<'s> {
    limits: &'s Quality,
    line_ends: Vec<u32>,
    in_test: bool,
    /// The value that was last given a name, and that name.
    named: Option<(Span, String)>,
    findings: Vec<Finding>,
}

impl Sizes<'_> {
    fn measure(&mut self, span: Span, id: Option<&BindingIdentifier>, parameters: &FormalParameters) {
        let given = self.named.take().filter(|(value, _)| *value == span).map(|(_, name)| name);
        let name = id.map(|id| id.name.to_string()).or(given);
        let what = name.as_ref().map_or("this function".to_owned(), |name| format!("`{name}`"));
        let line = |at: u32| self.line_ends.partition_point(|end| *end < at);
        let lines = line(span.end) - line(span.start) + 1;
        // A suite's callback is a list of tests, not a function that anyone reads as one.
        if let Some(limit) =
            self.limits.max_function_lines.filter(|limit| lines > *limit && !(self.in_test && name.is_none()))
        {
            let finding = Finding::error(
                Rule::MaxFunctionLines,
                id.map_or(span, |id| id.span),
                format!("{what} is longer than {limit} lines"),
            );
            self.findings.push(finding.help(format!("it has {lines}; split it into smaller functions")));
        }
        let count = parameters.parameters_count();
        if let Some(limit) = self.limits.max_parameters.filter(|limit| count > *limit) {
            let finding = Finding::error(
                Rule::MaxParameters,
                parameters.span,
                format!("{what} takes more than {limit} parameters"),
            );
            self.findings.push(finding.help(format!("it takes {count}; pass an object")));
        }
    }

    fn name(&mut self, name: Option<impl ToString>, value: Span) {
        self.named = name.map(|name| (value, name.to_string()));
    }
}

impl<'a> Visit<'a> for Sizes<'_> {
    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        if it.body.is_some() {
            self.measure(it.span, it.id.as_ref(), &it.params);
        }
        walk::walk_function(self, it, flags);
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.measure(it.span, None, &it.params);
        walk::walk_arrow_function_expression(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        it.init
            .iter()
            .for_each(|value| self.name(it.id.get_identifier_name(), value.get_inner_expression().span()));
        walk::walk_variable_declarator(self, it);
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        self.name(it.key.static_name(), it.value.span());
        walk::walk_object_property(self, it);
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        self.name(it.key.static_name(), it.value.span);
        walk::walk_method_definition(self, it);
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{judge, with_spec};

    #[test]
    fn functions_have_a_size() {
        judge(
            &with_spec("code_quality: { max_function_lines: 3, max_parameters: 2 }"),
            &[
                (
                    "near.ts",
                    "export function a(this: Window, { b, c, d }: any, e = [1, 2]) {\n  return 1\n}\ntype F = (a: 1, b: 1, c: 1) => void",
                    &[],
                ),
                ("near.test.ts", "describe('a', () => {\n\n\n})", &[]),
                (
                    "long.ts",
                    "export const a = () => {\n\n\n}\nclass B { c() {\n\n\n} }",
                    &["`a` is longer than 3 lines; it has 4", "sdd/max-function-lines@5: `c`"],
                ),
                ("wide.ts", "export function a(b: 1, c: 1, ...d: 1[]) {}", &["sdd/max-parameters"]),
            ],
        );
    }
}
