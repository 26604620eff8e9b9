//! The routes that one file declares: as objects, as `<Route>` elements, or by calls.

use std::collections::HashMap;

use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::parser::Parser;

use crate::parse::{source_type, with_stack_for};

/// The keys under which a route names what it renders, or where it leads.
const VIEW_KEYS: [&str; 10] = [
    "component",
    "Component",
    "components",
    "element",
    "lazy",
    "loader",
    "loadComponent",
    "loadChildren",
    "redirect",
    "redirectTo",
];

#[derive(Debug, Default)]
pub(super) struct Declared {
    /// `None` if it is computed. Empty for an index route or a layout.
    pub(super) path: Option<String>,
    /// It has a path of its own or is an index route, and so is more than a layout.
    pub(super) is_page: bool,
    /// The names and the `import()`s in what it renders.
    pub(super) uses: Uses,
    pub(super) children: Vec<Declared>,
    /// The names that stand among its children, or for them.
    pub(super) child_names: Vec<String>,
    /// Its view is a file that declares its children.
    pub(super) loads_children: bool,
    /// The variable that holds its parent, where routes name their parents.
    pub(super) parent_name: Option<String>,
    has_view: bool,
}

#[derive(Debug, Default, Clone)]
pub(super) struct Uses {
    pub(super) names: Vec<String>,
    pub(super) specifiers: Vec<String>,
}

#[derive(Default)]
pub(super) struct RouterFile {
    /// Each outermost route, with the top-level variable that holds it.
    pub(super) routes: Vec<(Option<String>, Declared)>,
    /// By variable, the files that a lazy component such as `lazy(() => import('./Cart'))` loads.
    pub(super) lazy: HashMap<String, Vec<String>>,
    /// What the file uses outside its routes.
    pub(super) other_uses: Uses,
}

impl Declared {
    /// A menu's entries have paths and children too, but render nothing.
    fn is_route(&self) -> bool {
        self.has_view || self.children.iter().any(Self::is_route)
    }
}

pub(super) fn read(path: &str, source: &str) -> RouterFile {
    with_stack_for(source, || {
        let arena = Allocator::default();
        let program = Parser::new(&arena, source, source_type(path)).parse().program;
        let has_calls = source.contains("@react-router/dev/routes");
        let mut reader =
            Reader { file: RouterFile::default(), variable: None, constants: HashMap::new(), has_calls };
        reader.visit_program(&program);
        reader.file
    })
}

struct Reader {
    file: RouterFile,
    /// The top-level variable whose value is being read.
    variable: Option<String>,
    /// Strings by their names, such as `CART` or `paths.cart`.
    constants: HashMap<String, String>,
    /// It declares routes as React Router's framework mode does.
    has_calls: bool,
}

impl<'a> Visit<'a> for Reader {
    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        let (Some(name), Some(value), None) = (it.id.get_identifier_name(), &it.init, &self.variable) else {
            return walk::walk_variable_declarator(self, it);
        };
        self.note_constants(&name, value);
        let uses = uses_in(value);
        let declares_routes = !matches!(
            value.get_inner_expression(),
            Expression::CallExpression(_) | Expression::ArrowFunctionExpression(_)
        );
        if uses.specifiers.len() == 1 && uses.names.len() <= 3 && !declares_routes {
            self.file.lazy.insert(name.to_string(), uses.specifiers);
            return;
        }
        self.variable = Some(name.to_string());
        walk::walk_variable_declarator(self, it);
        self.variable = None;
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        match self.route_in(it) {
            Some(route) => self.file.routes.push((self.variable.clone(), route)),
            None => walk::walk_expression(self, it),
        }
    }

    fn visit_jsx_element(&mut self, it: &JSXElement<'a>) {
        match self.element_route(it) {
            Some(route) => self.file.routes.push((self.variable.clone(), route)),
            None => walk::walk_jsx_element(self, it),
        }
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.file.other_uses.visit_identifier_reference(it);
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.file.other_uses.visit_import_expression(it);
    }
}

impl Reader {
    fn note_constants(&mut self, name: &str, value: &Expression) {
        if let Some(text) = self.text_of(value) {
            self.constants.insert(name.to_owned(), text);
        } else if let Expression::ObjectExpression(object) = value.get_inner_expression() {
            for (key, value) in properties(object) {
                self.note_constants(&format!("{name}.{key}"), value);
            }
        }
    }

    fn text_of(&self, value: &Expression) -> Option<String> {
        match value.get_inner_expression() {
            Expression::StringLiteral(text) => Some(text.value.to_string()),
            Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.to_string()),
            other => self.constants.get(&dotted_name(other)?).cloned(),
        }
    }

    fn route_in(&self, value: &Expression) -> Option<Declared> {
        match value.get_inner_expression() {
            Expression::ObjectExpression(object) => self.object_route(object),
            Expression::JSXElement(element) => self.element_route(element),
            Expression::CallExpression(call) if self.has_calls => self.call_route(call),
            _ => None,
        }
    }

    fn object_route(&self, object: &ObjectExpression) -> Option<Declared> {
        let mut route = Declared { path: Some(String::new()), ..Declared::default() };
        for (key, value) in properties(object) {
            self.read_field(&mut route, &key, Some(value));
        }
        let has_place = route.is_page || route.parent_name.is_some() || !route.children.is_empty();
        let includes_others = route.is_page && !route.child_names.is_empty();
        (has_place && route.is_route() || includes_others).then_some(route)
    }

    fn element_route(&self, element: &JSXElement) -> Option<Declared> {
        if element.opening_element.name.get_identifier_name()? != "Route" {
            return None;
        }
        let mut route = Declared { path: Some(String::new()), has_view: true, ..Declared::default() };
        // A wrapper hands on a path that it was given, unless one of its own follows.
        if element.opening_element.attributes.iter().any(|attribute| attribute.as_attribute().is_none()) {
            route.path = None;
        }
        for attribute in element.opening_element.attributes.iter().filter_map(JSXAttributeItem::as_attribute)
        {
            let JSXAttributeName::Identifier(key) = &attribute.name else { continue };
            match &attribute.value {
                Some(JSXAttributeValue::StringLiteral(text)) if key.name == "path" => {
                    route.path = Some(text.value.to_string());
                    route.is_page = true;
                }
                Some(JSXAttributeValue::ExpressionContainer(value)) => {
                    self.read_field(&mut route, &key.name, value.expression.as_expression());
                }
                _ => self.read_field(&mut route, &key.name, None),
            }
        }
        for child in &element.children {
            let nested = if let JSXChild::Element(child) = child { self.element_route(child) } else { None };
            match nested {
                Some(nested) => route.children.push(nested),
                None => route.uses.visit_jsx_child(child),
            }
        }
        Some(route)
    }

    /// `route("cart", "./cart.tsx", [children])`, `index(file)`, `layout(file, children)` or `prefix(path, children)`.
    fn call_route(&self, call: &CallExpression) -> Option<Declared> {
        let kind = dotted_name(&call.callee)
            .filter(|name| ["route", "index", "layout", "prefix"].contains(&&**name))?;
        let mut arguments = call.arguments.iter().filter_map(Argument::as_expression);
        let mut route = Declared { path: Some(String::new()), has_view: true, ..Declared::default() };
        route.is_page = kind == "route" || kind == "index";
        if kind == "route" || kind == "prefix" {
            route.path = self.text_of(arguments.next()?);
        }
        if kind != "prefix" {
            route.uses.specifiers.push(format!("./{}", self.text_of(arguments.next()?)?));
        }
        for children in arguments {
            self.read_children(&mut route, children);
        }
        Some(route)
    }

    fn read_field(&self, route: &mut Declared, key: &str, value: Option<&Expression>) {
        route.is_page |= key == "path" || key == "index";
        let Some(value) = value else { return };
        match key {
            "path" => route.path = self.text_of(value),
            "children" => self.read_children(route, value),
            "getParentRoute" => route.parent_name = uses_in(value).names.pop(),
            _ => {
                route.has_view |= VIEW_KEYS.contains(&key);
                route.loads_children |= key == "loadChildren";
                route.uses.visit_expression(value);
            }
        }
    }

    fn read_children(&self, parent: &mut Declared, value: &Expression) {
        match value.get_inner_expression() {
            Expression::ArrayExpression(list) => {
                for item in &list.elements {
                    match item {
                        ArrayExpressionElement::SpreadElement(spread) => {
                            self.read_children(parent, &spread.argument)
                        }
                        other => other
                            .as_expression()
                            .into_iter()
                            .for_each(|child| self.read_children(parent, child)),
                    }
                }
            }
            Expression::Identifier(name) => parent.child_names.push(name.name.to_string()),
            other => parent.children.extend(self.route_in(other)),
        }
    }
}

impl<'a> Visit<'a> for Uses {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.names.push(it.name.to_string());
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        if let Expression::StringLiteral(specifier) = &it.source {
            self.specifiers.push(specifier.value.to_string());
        }
    }
}

fn uses_in(value: &Expression) -> Uses {
    let mut uses = Uses::default();
    uses.visit_expression(value);
    uses
}

fn properties<'e, 'a>(
    object: &'e ObjectExpression<'a>,
) -> impl Iterator<Item = (String, &'e Expression<'a>)> {
    let plain = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
    plain.filter_map(|property| Some((property.key.static_name()?.into_owned(), &property.value)))
}

fn dotted_name(value: &Expression) -> Option<String> {
    match value {
        Expression::Identifier(name) => Some(name.name.to_string()),
        Expression::StaticMemberExpression(member) => {
            Some(format!("{}.{}", dotted_name(&member.object)?, member.property.name))
        }
        _ => None,
    }
}
