//! Where the names of a script come from.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::{Scoping, SymbolId};
use rustc_hash::FxHashMap;

use crate::parse::imported_name;

/// A function or a component by the module that it is imported from, and its name there.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    /// It is empty for a name that the file doesn't declare, as one that is imported automatically.
    pub(super) specifier: &'a str,
    pub(super) name: &'a str,
}

/// A variable that holds the result of a call, or one member of that result.
pub(super) struct Made<'a> {
    pub(super) by: Origin<'a>,
    pub(super) call: &'a CallExpression<'a>,
    pub(super) member: Option<String>,
}

pub(super) struct Bindings<'s, 'a> {
    scoping: &'s Scoping,
    imports: FxHashMap<SymbolId, Origin<'a>>,
    variables: FxHashMap<SymbolId, &'a VariableDeclarator<'a>>,
}

impl<'s, 'a> Bindings<'s, 'a> {
    pub(super) fn of(program: &Program<'a>, scoping: &'s Scoping) -> Self {
        let mut bindings = Self { scoping, imports: FxHashMap::default(), variables: FxHashMap::default() };
        bindings.visit_program(program);
        bindings
    }

    pub(super) fn symbol(&self, name: &IdentifierReference) -> Option<SymbolId> {
        self.scoping.get_reference(name.reference_id.get()?).symbol_id()
    }

    /// Returns `None` for a name that the file itself defines.
    pub(super) fn origin_of_name(&self, name: &IdentifierReference<'a>) -> Option<Origin<'a>> {
        match self.symbol(name) {
            Some(symbol) => self.imports.get(&symbol).copied(),
            None => Some(Origin { specifier: "", name: name.name.as_str() }),
        }
    }

    /// It also knows `React.useState` for React's `useState`.
    pub(super) fn origin(&self, expression: &Expression<'a>) -> Option<Origin<'a>> {
        match expression.get_inner_expression() {
            Expression::Identifier(name) => self.origin_of_name(name),
            Expression::StaticMemberExpression(member) => {
                let module = self.origin_of_name(member.object.get_identifier_reference()?)?;
                let is_whole = ["default", "*"].contains(&module.name);
                is_whole.then_some(Origin { name: member.property.name.as_str(), ..module })
            }
            _ => None,
        }
    }

    /// Returns the value of a variable that never gets another.
    pub(super) fn constant(&self, name: &IdentifierReference) -> Option<&'a Expression<'a>> {
        let symbol = self.symbol(name)?;
        let variable = self.variables.get(&symbol)?;
        if !variable.id.is_binding_identifier() || self.scoping.symbol_is_mutated(symbol) {
            return None;
        }
        variable.init.as_ref()
    }

    pub(super) fn is_function(&self, name: &IdentifierReference) -> bool {
        let is_declared =
            self.symbol(name).is_some_and(|symbol| self.scoping.symbol_flags(symbol).is_function());
        is_declared || self.constant(name).is_some_and(Expression::is_function)
    }

    pub(super) fn made(&self, expression: &Expression<'a>) -> Option<Made<'a>> {
        let symbol = self.symbol(expression.get_identifier_reference()?)?;
        let variable = self.variables.get(&symbol)?;
        let mut value = variable.init.as_ref()?.get_inner_expression();
        if let Expression::AwaitExpression(awaited) = value {
            value = &awaited.argument;
        }
        let Expression::CallExpression(call) = value else { return None };
        let is_it = |pattern: &BindingPattern| {
            pattern.get_binding_identifier().is_some_and(|own| own.symbol_id() == symbol)
        };
        let member = match &variable.id {
            BindingPattern::ObjectPattern(pattern) => {
                let property = pattern.properties.iter().find(|property| is_it(&property.value))?;
                Some(property.key.static_name()?.into_owned())
            }
            BindingPattern::ArrayPattern(pattern) => Some(
                pattern.elements.iter().position(|element| element.as_ref().is_some_and(is_it))?.to_string(),
            ),
            _ => None,
        };
        Some(Made { by: self.origin(&call.callee)?, call, member })
    }
}

impl<'a> Visit<'a> for Bindings<'_, 'a> {
    fn visit_import_declaration(&mut self, it: &ImportDeclaration<'a>) {
        let import = self.alloc(it);
        for imported in import.specifiers.iter().flatten() {
            let origin = Origin { specifier: import.source.value.as_str(), name: imported_name(imported) };
            self.imports.insert(imported.local().symbol_id(), origin);
        }
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        for name in it.id.get_binding_identifiers() {
            self.variables.insert(name.symbol_id(), self.alloc(it));
        }
        walk::walk_variable_declarator(self, it);
    }
}

pub(super) fn argument<'e, 'a>(call: &'e CallExpression<'a>, index: usize) -> Option<&'e Expression<'a>> {
    Some(call.arguments.get(index)?.as_expression()?.get_inner_expression())
}

pub(super) fn properties<'e, 'a>(object: &'e Expression<'a>) -> impl Iterator<Item = &'e ObjectProperty<'a>> {
    let all = match object.get_inner_expression() {
        Expression::ObjectExpression(object) => &object.properties[..],
        _ => &[],
    };
    all.iter().filter_map(ObjectPropertyKind::as_property)
}

pub(super) fn property<'e, 'a>(object: &'e Expression<'a>, name: &str) -> Option<&'e Expression<'a>> {
    properties(object)
        .find(|property| property.key.is_specific_static_name(name))
        .map(|property| &property.value)
}

/// Returns where the text of a string with no computed piece stands.
pub(super) fn text_span(expression: &Expression) -> Option<Span> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(text) => Some(text.span.shrink(1)),
        Expression::TemplateLiteral(template) if template.expressions.is_empty() => {
            Some(template.span.shrink(1))
        }
        _ => None,
    }
}

/// Returns where the texts of a template stand, without the marks around them.
pub(super) fn quasi_spans(template: &TemplateLiteral) -> Vec<Span> {
    template.quasis.iter().map(|quasi| quasi.span).collect()
}

/// Returns the values that `a ? b : c` and `a ?? b` choose among, or the expression itself.
pub(super) fn choices<'e, 'a>(expression: &'e Expression<'a>) -> Vec<&'e Expression<'a>> {
    let mut found = Vec::new();
    let mut waiting = vec![expression];
    while let Some(next) = waiting.pop() {
        match next.get_inner_expression() {
            Expression::ConditionalExpression(choice) => {
                waiting.extend([&choice.alternate, &choice.consequent])
            }
            Expression::LogicalExpression(choice) if choice.operator.is_and() => waiting.push(&choice.right),
            Expression::LogicalExpression(choice) => waiting.extend([&choice.right, &choice.left]),
            other => found.push(other),
        }
    }
    found
}

pub(super) fn is_object(expression: &Expression) -> bool {
    matches!(expression.get_inner_expression(), Expression::ObjectExpression(_))
}
