//! Every way in which a script names another module, and the members that it takes from one.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::{Scoping, SymbolId};
use oxc::span::GetSpan;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exports::imported_name;
use crate::module::{Import, ImportedName, NAMESPACE};

pub(super) fn collect(program: &Program, scoping: &Scoping) -> Vec<Import> {
    let mut collector = Collector {
        scoping,
        language: program.source_type,
        imports: Vec::new(),
        places: FxHashMap::default(),
        probed: FxHashSet::default(),
        try_depth: 0,
    };
    collector.visit_program(program);
    for (symbol, (import, name)) in collector.places {
        let members = &mut collector.imports[import].names[name].members;
        members.retain(|(member, _)| !collector.probed.contains(&(symbol, member.clone())));
    }
    collector.imports
}

struct Collector<'s> {
    scoping: &'s Scoping,
    language: SourceType,
    imports: Vec<Import>,
    /// Where in `imports` each imported binding is.
    places: FxHashMap<SymbolId, (usize, usize)>,
    /// Members that the file tests for or assigns, and so doesn't count on.
    probed: FxHashSet<(SymbolId, String)>,
    try_depth: usize,
}

fn import_of(source: &StringLiteral) -> Import {
    Import::new(&source.value, source.span.shrink(1))
}

impl Collector<'_> {
    /// A call's argument, if it is the same on every run.
    fn add_call(&mut self, argument: &Expression, names: Vec<ImportedName>) {
        let specifier = match argument {
            Expression::StringLiteral(text) => Some(text.value),
            Expression::TemplateLiteral(template) => template.single_quasi(),
            _ => None,
        };
        let import = specifier.map(|specifier| Import::new(&specifier, argument.span().shrink(1)));
        self.imports.extend(import.map(|import| Import { names, optional: self.try_depth > 0, ..import }));
    }

    fn symbol(&self, reference: &IdentifierReference) -> Option<SymbolId> {
        self.scoping.get_reference(reference.reference_id.get()?).symbol_id()
    }

    fn add_member(&mut self, object: &IdentifierReference, member: &str, span: Span) {
        if let Some(&(import, name)) = self.symbol(object).and_then(|symbol| self.places.get(&symbol)) {
            self.imports[import].names[name].members.push((member.to_owned(), span));
        }
    }

    /// In TypeScript even a test for a member must name a real one.
    fn probe(&mut self, member: Option<&MemberExpression>) {
        if let Some(MemberExpression::StaticMemberExpression(member)) =
            member.filter(|_| self.language.is_javascript())
            && let Some(symbol) =
                member.object.get_identifier_reference().and_then(|object| self.symbol(object))
        {
            self.probed.insert((symbol, member.property.name.to_string()));
        }
    }

    fn is_only_used_as_type(&self, binding: &BindingIdentifier) -> bool {
        let mut uses = self.scoping.get_resolved_references(binding.symbol_id()).peekable();
        uses.peek().is_some() && uses.all(|reference| !reference.is_value())
    }
}

/// The keys that a pattern takes with no default.
fn keys(pattern: &BindingPattern) -> Vec<(String, Span)> {
    let BindingPattern::ObjectPattern(object) = pattern else { return Vec::new() };
    let needed = object.properties.iter().filter(|property| !property.value.is_assignment_pattern());
    needed
        .filter_map(|property| Some((property.key.static_name()?.into_owned(), property.key.span())))
        .collect()
}

impl<'a> Visit<'a> for Collector<'_> {
    fn visit_import_declaration(&mut self, it: &ImportDeclaration<'a>) {
        let specifiers = it.specifiers.as_ref().map_or(&[][..], |specifiers| specifiers);
        let mut names = Vec::new();
        for specifier in specifiers {
            let (local, name) = (specifier.local(), imported_name(specifier));
            let span = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.span(),
                _ => local.span,
            };
            self.places.insert(local.symbol_id(), (self.imports.len(), names.len()));
            let used = !self.scoping.symbol_is_unused(local.symbol_id());
            names.push(ImportedName { used, ..ImportedName::new(name, &local.name, span) });
        }
        let plain =
            matches!(specifiers, [only] if only.span() == only.local().span) && !it.import_kind.is_type();
        let sole_clause =
            plain.then(|| Span::new(it.span.start + "import".len() as u32, it.source.span.start));
        let type_only = it.import_kind.is_type()
            || self.language.is_typescript_definition()
            || !specifiers.is_empty()
                && specifiers.iter().all(|specifier| self.is_only_used_as_type(specifier.local()));
        self.imports.push(Import { names, sole_clause, type_only, ..import_of(&it.source) });
    }

    fn visit_export_from_declaration(&mut self, it: &ExportFromDeclaration<'a>) {
        let name = |specifier: &ExportSpecifier| {
            ImportedName::new(&specifier.local.name(), &specifier.exported.name(), specifier.local.span())
        };
        let (names, type_only) = (it.specifiers.iter().map(name).collect(), it.export_kind.is_type());
        self.imports.push(Import { names, re_export: true, type_only, ..import_of(&it.source) });
    }

    fn visit_export_all_declaration(&mut self, it: &ExportAllDeclaration<'a>) {
        self.imports.push(Import {
            re_export: true,
            type_only: it.export_kind.is_type(),
            ..import_of(&it.source)
        });
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.add_call(&it.source, Vec::new());
        walk::walk_import_expression(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        match &it.init {
            Some(Expression::AwaitExpression(awaited)) if it.type_annotation.is_none() => {
                if let Expression::ImportExpression(import) = &awaited.argument {
                    let whole = ImportedName {
                        members: keys(&it.id),
                        ..ImportedName::new(NAMESPACE, "", it.id.span())
                    };
                    return self.add_call(&import.source, vec![whole]);
                }
            }
            Some(Expression::Identifier(object)) => {
                keys(&it.id).into_iter().for_each(|(key, span)| self.add_member(object, &key, span));
            }
            _ => {}
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if let (Expression::Identifier(callee), [argument]) = (&it.callee, &it.arguments[..])
            && callee.name == "require"
            && self.symbol(callee).is_none()
            && let Some(argument) = argument.as_expression()
        {
            self.add_call(argument, Vec::new());
        }
        self.probe(it.callee.as_member_expression().filter(|_| it.optional));
        walk::walk_call_expression(self, it);
    }

    fn visit_ts_external_module_reference(&mut self, it: &TSExternalModuleReference<'a>) {
        self.imports.push(import_of(&it.expression));
    }

    fn visit_ts_import_type(&mut self, it: &TSImportType<'a>) {
        // Tools write declaration files full of these, and rewrite them on their next run.
        let optional = self.language.is_typescript_definition();
        let names = match &it.qualifier {
            Some(TSImportTypeQualifier::Identifier(id)) if !optional => {
                vec![ImportedName::new(&id.name, &id.name, id.span)]
            }
            _ => Vec::new(),
        };
        self.imports.push(Import { names, type_only: true, optional, ..import_of(&it.source) });
        walk::walk_ts_import_type(self, it);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        match &it.object {
            Expression::Identifier(object) => self.add_member(object, &it.property.name, it.property.span),
            object => self.visit_expression(object),
        }
    }

    fn visit_jsx_opening_element(&mut self, it: &JSXOpeningElement<'a>) {
        if let JSXElementName::MemberExpression(name) = &it.name
            && let JSXMemberExpressionObject::IdentifierReference(object) = &name.object
        {
            self.add_member(object, &name.property.name, name.property.span);
        }
        walk::walk_jsx_opening_element(self, it);
    }

    fn visit_ts_qualified_name(&mut self, it: &TSQualifiedName<'a>) {
        match &it.left {
            TSTypeName::IdentifierReference(object) => self.add_member(object, &it.right.name, it.right.span),
            left => self.visit_ts_type_name(left),
        }
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        self.probe(it.left.as_member_expression());
        walk::walk_assignment_expression(self, it);
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        self.probe(it.argument.as_member_expression());
        walk::walk_unary_expression(self, it);
    }

    fn visit_logical_expression(&mut self, it: &LogicalExpression<'a>) {
        self.probe(it.left.as_member_expression());
        walk::walk_logical_expression(self, it);
    }

    fn visit_conditional_expression(&mut self, it: &ConditionalExpression<'a>) {
        self.probe(it.test.as_member_expression());
        walk::walk_conditional_expression(self, it);
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.probe(it.test.as_member_expression());
        walk::walk_if_statement(self, it);
    }

    fn visit_try_statement(&mut self, it: &TryStatement<'a>) {
        self.try_depth += 1;
        walk::walk_try_statement(self, it);
        self.try_depth -= 1;
    }
}
