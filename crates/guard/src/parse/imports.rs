//! Every way in which a script names another module.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::Scoping;
use oxc::span::GetSpan;

use crate::module::{Import, ImportedName};

pub(super) fn collect(program: &Program, scoping: &Scoping) -> (Vec<Import>, Vec<(String, Span)>) {
    let mut collector = Collector { scoping, imports: Vec::new(), free_names: Vec::new(), try_depth: 0 };
    collector.visit_program(program);
    (collector.imports, collector.free_names)
}

struct Collector<'s> {
    scoping: &'s Scoping,
    imports: Vec<Import>,
    free_names: Vec<(String, Span)>,
    try_depth: usize,
}

fn import_of(source: &StringLiteral) -> Import {
    Import::new(&source.value, source.span.shrink(1))
}

impl Collector<'_> {
    /// A call's argument, if it is the same on every run.
    fn add_call(&mut self, argument: &Expression) {
        let specifier = match argument {
            Expression::StringLiteral(text) => Some(text.value),
            Expression::TemplateLiteral(template) => template.single_quasi(),
            _ => None,
        };
        let import = specifier.map(|specifier| Import::new(&specifier, argument.span().shrink(1)));
        self.imports.extend(import.map(|import| Import { optional: self.try_depth > 0, ..import }));
    }
}

impl<'a> Visit<'a> for Collector<'_> {
    fn visit_import_declaration(&mut self, it: &ImportDeclaration<'a>) {
        let specifiers = it.specifiers.as_ref().map_or(&[][..], |specifiers| specifiers);
        let name = |specifier: &ImportDeclarationSpecifier| {
            let (name, span) = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    (named.imported.name().to_string(), named.imported.span())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(default) => {
                    ("default".to_owned(), default.span)
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => return None,
            };
            let local = specifier.local();
            let used = !self.scoping.symbol_is_unused(local.symbol_id());
            Some(ImportedName { name, local: local.name.to_string(), span, used })
        };
        let names: Vec<_> = specifiers.iter().filter_map(name).collect();
        let type_only = it.import_kind.is_type();
        let plain = matches!(specifiers, [only] if only.span() == only.local().span) && !type_only;
        let sole_clause =
            plain.then(|| Span::new(it.span.start + "import".len() as u32, it.source.span.start));
        self.imports.push(Import { names, sole_clause, type_only, ..import_of(&it.source) });
    }

    fn visit_export_from_declaration(&mut self, it: &ExportFromDeclaration<'a>) {
        let name = |specifier: &ExportSpecifier| ImportedName {
            name: specifier.local.name().to_string(),
            local: specifier.exported.name().to_string(),
            span: specifier.local.span(),
            used: true,
        };
        let names = it.specifiers.iter().map(name).collect();
        self.imports.push(Import {
            names,
            re_export: true,
            type_only: it.export_kind.is_type(),
            ..import_of(&it.source)
        });
    }

    fn visit_export_all_declaration(&mut self, it: &ExportAllDeclaration<'a>) {
        self.imports.push(Import {
            re_export: true,
            type_only: it.export_kind.is_type(),
            ..import_of(&it.source)
        });
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.add_call(&it.source);
        walk::walk_import_expression(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if let (Expression::Identifier(callee), [argument]) = (&it.callee, &it.arguments[..])
            && callee.name == "require"
            && self.scoping.get_reference(callee.reference_id()).symbol_id().is_none()
            && let Some(argument) = argument.as_expression()
        {
            self.add_call(argument);
        }
        walk::walk_call_expression(self, it);
    }

    fn visit_ts_external_module_reference(&mut self, it: &TSExternalModuleReference<'a>) {
        self.imports.push(import_of(&it.expression));
    }

    fn visit_ts_import_type(&mut self, it: &TSImportType<'a>) {
        self.imports.push(Import { type_only: true, ..import_of(&it.source) });
        walk::walk_ts_import_type(self, it);
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        if it.reference_id.get().is_some_and(|id| self.scoping.get_reference(id).symbol_id().is_none()) {
            self.free_names.push((it.name.to_string(), it.span));
        }
    }

    fn visit_try_statement(&mut self, it: &TryStatement<'a>) {
        self.try_depth += 1;
        walk::walk_try_statement(self, it);
        self.try_depth -= 1;
    }
}
