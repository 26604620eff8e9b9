//! What a script declares at its top level, as the rules on names and comments see it.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::ScopeFlags;
use oxc::span::GetSpan;
use rustc_hash::FxHashSet;

use crate::globals::is_hook_name;
use crate::parse::{Script, declaration};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Function,
    Class,
    /// A `const` that holds a string, a number or a boolean.
    Literal,
    /// A `const` that holds an object or an array.
    Table,
    Interface,
    TypeAlias,
    Enum,
}

pub(super) struct Item<'a> {
    /// `default` for a default export with no name.
    pub(super) name: &'a str,
    pub(super) span: Span,
    pub(super) sort: Sort,
    pub(super) is_exported: bool,
    /// Where its statement starts, which is where its comment belongs.
    pub(super) start: u32,
    pub(super) body: Body<'a>,
}

/// What a function does itself, leaving out the functions inside it.
#[derive(Default)]
pub(super) struct Body<'a> {
    pub(super) returns_jsx: bool,
    pub(super) hooks: Vec<&'a str>,
}

pub(super) fn items<'a>(script: &Script<'_, 'a>) -> Vec<Item<'a>> {
    let mut listed: FxHashSet<&str> = script.module.exports.default_name.iter().map(String::as_str).collect();
    for statement in &script.program.body {
        if let Statement::ExportNamedDeclaration(export) = statement {
            listed.extend(export.specifiers.iter().map(|specifier| specifier.local.name().as_str()));
        }
    }
    let mut items = Vec::new();
    for statement in &script.program.body {
        for (id, sort, body) in declared(statement) {
            let start = first_decorator(statement).unwrap_or(u32::MAX).min(statement.span().start);
            let (name, span) = id
                .map_or(("default", Span::sized(start, "export default".len() as u32)), |id| {
                    (id.name.as_str(), id.span)
                });
            let is_exported = statement.is_module_declaration() || listed.contains(name);
            items.push(Item { name, span, sort, is_exported, start, body });
        }
    }
    items
}

fn first_decorator(statement: &Statement) -> Option<u32> {
    let class = match (statement, declaration(statement)) {
        (_, Some(Declaration::ClassDeclaration(class))) => class,
        (Statement::ExportDefaultDeclaration(export), _) => match &export.declaration {
            ExportDefaultDeclarationKind::ClassDeclaration(class) => class,
            _ => return None,
        },
        _ => return None,
    };
    Some(class.decorators.first()?.span.start)
}

type Declared<'s, 'a> = (Option<&'s BindingIdentifier<'a>>, Sort, Body<'a>);

fn declared<'s, 'a>(statement: &'s Statement<'a>) -> Vec<Declared<'s, 'a>> {
    let plain = |id, sort| vec![(id, sort, Body::default())];
    if let Statement::ExportDefaultDeclaration(export) = statement {
        return match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                vec![(it.id.as_ref(), Sort::Function, of_function(it))]
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) => plain(it.id.as_ref(), Sort::Class),
            other => Vec::from_iter(
                other.as_expression().and_then(of_value).map(|body| (None, Sort::Function, body)),
            ),
        };
    }
    match declaration(statement).filter(|declared| !declared.declare()) {
        Some(Declaration::FunctionDeclaration(it)) => vec![(it.id.as_ref(), Sort::Function, of_function(it))],
        Some(Declaration::ClassDeclaration(it)) => plain(it.id.as_ref(), Sort::Class),
        Some(Declaration::TSInterfaceDeclaration(it)) => plain(Some(&it.id), Sort::Interface),
        Some(Declaration::TSTypeAliasDeclaration(it)) => plain(Some(&it.id), Sort::TypeAlias),
        Some(Declaration::TSEnumDeclaration(it)) => plain(Some(&it.id), Sort::Enum),
        Some(Declaration::VariableDeclaration(it)) => {
            it.declarations.iter().filter_map(|variable| of_variable(variable, it.kind.is_const())).collect()
        }
        _ => Vec::new(),
    }
}

fn of_variable<'s, 'a>(variable: &'s VariableDeclarator<'a>, is_const: bool) -> Option<Declared<'s, 'a>> {
    let (id, value) = (variable.id.get_binding_identifier()?, variable.init.as_ref()?.get_inner_expression());
    let (sort, body) = match of_value(value) {
        Some(body) => (Sort::Function, body),
        None if !is_const => return None,
        None if is_literal(value) => (Sort::Literal, Body::default()),
        None if matches!(value, Expression::ObjectExpression(_) | Expression::ArrayExpression(_)) => {
            (Sort::Table, Body::default())
        }
        None => return None,
    };
    Some((Some(id), sort, body))
}

fn is_literal(value: &Expression) -> bool {
    match value.get_inner_expression() {
        Expression::StringLiteral(_) | Expression::NumericLiteral(_) | Expression::BooleanLiteral(_) => true,
        Expression::TemplateLiteral(template) => template.expressions.is_empty(),
        Expression::UnaryExpression(signed) => is_literal(&signed.argument),
        Expression::BinaryExpression(sum) => is_literal(&sum.left) && is_literal(&sum.right),
        _ => false,
    }
}

fn of_function<'a>(function: &Function<'a>) -> Body<'a> {
    let mut body = Body::default();
    function.body.iter().for_each(|statements| body.visit_function_body(statements));
    body
}

/// `None` unless it is a function, or one in `memo` or `forwardRef`.
fn of_value<'a>(value: &Expression<'a>) -> Option<Body<'a>> {
    match value.get_inner_expression() {
        Expression::FunctionExpression(function) => Some(of_function(function)),
        Expression::ArrowFunctionExpression(arrow) => {
            let mut body =
                Body { returns_jsx: arrow.body.as_expression().is_some_and(is_jsx), ..Body::default() };
            body.visit_arrow_function_body(&arrow.body);
            Some(body)
        }
        Expression::CallExpression(call) if matches!(call.callee_name(), Some("memo" | "forwardRef")) => {
            of_value(call.arguments.first()?.as_expression()?)
        }
        _ => None,
    }
}

fn is_jsx(value: &Expression) -> bool {
    match value.get_inner_expression() {
        Expression::JSXElement(_) | Expression::JSXFragment(_) => true,
        Expression::ConditionalExpression(choice) => is_jsx(&choice.consequent) || is_jsx(&choice.alternate),
        Expression::LogicalExpression(choice) => is_jsx(&choice.right),
        _ => false,
    }
}

impl<'a> Visit<'a> for Body<'a> {
    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        self.returns_jsx |= it.argument.as_ref().is_some_and(is_jsx);
        walk::walk_return_statement(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let name = match &it.callee {
            Expression::Identifier(id) => id.name.as_str(),
            Expression::StaticMemberExpression(member) if member.object.is_specific_id("React") => {
                member.property.name.as_str()
            }
            _ => "",
        };
        self.hooks.extend(is_hook_name(name).then_some(name));
        walk::walk_call_expression(self, it);
    }

    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}
}
