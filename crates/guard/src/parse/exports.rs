//! What a script, or a block of declarations, exports.

use oxc::ast::ast::*;
use rustc_hash::FxHashMap;

use super::assigned;
use crate::module::{Exports, NAMESPACE, Origin};

/// `is_ambient` is for a `.d.ts` file or a `declare` block.
pub(super) fn collect(body: &[Statement], is_ambient: bool) -> Exports {
    let imported = imported_names(body);
    // There, as TypeScript has it, everything is exported until one statement says what is.
    let exports_all = is_ambient && !body.iter().any(lists_exports);
    let mut exports = Exports::default();
    for statement in body {
        match statement {
            Statement::ExportDeclaration(export) => exports.declare(&export.declaration),
            Statement::ExportNamedDeclaration(export) => {
                for ExportSpecifier { local, exported, .. } in &export.specifiers {
                    exports.add(&exported.name(), imported.get(local.name().as_str()).copied());
                    if exported.name() == "default" {
                        exports.default_name = Some(local.name().to_string());
                    }
                }
            }
            Statement::ExportFromDeclaration(export) => {
                for ExportSpecifier { local, exported, .. } in &export.specifiers {
                    exports.add(&exported.name(), Some((&export.source.value, &local.name())));
                }
            }
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => exports.add(&name.name(), Some((&export.source.value, NAMESPACE))),
                None => exports.stars.push(export.source.value.to_string()),
            },
            Statement::ExportDefaultDeclaration(export) => {
                let name = default_name(&export.declaration);
                exports.add("default", name.and_then(|name| imported.get(name)).copied());
                exports.default_name = name.map(str::to_owned);
                exports.private.extend(exports.default_name.clone());
            }
            Statement::TSExportAssignment(export) => {
                assigned::add(&mut exports, &export.expression, body, &imported)
            }
            other => match other.as_declaration() {
                Some(declaration) if exports_all => exports.declare(declaration),
                Some(declaration) if !is_ambient && !declaration.is_type() => {
                    exports.private.extend(declared_names(declaration));
                }
                _ => {}
            },
        }
    }
    exports
}

impl Exports {
    fn add(&mut self, name: &str, from: Option<(&str, &str)>) {
        self.names.insert(name.to_owned());
        let origin =
            from.map(|(specifier, name)| Origin::From { specifier: specifier.into(), name: name.into() });
        self.origins.extend(origin.map(|origin| (name.to_owned(), origin)));
    }

    fn declare(&mut self, declaration: &Declaration) {
        for name in declared_names(declaration) {
            if !is_only_a_type(declaration) {
                self.origins.remove(&name);
            } else if !self.names.contains(&name) {
                self.origins.insert(name.clone(), Origin::Type);
            }
            self.names.insert(name);
        }
    }
}

pub(super) fn is_only_a_type(declaration: &Declaration) -> bool {
    matches!(declaration, Declaration::TSInterfaceDeclaration(_) | Declaration::TSTypeAliasDeclaration(_))
}

/// The parser leaves this to the compiler, because overloads and interfaces may repeat it.
pub(super) fn second_default(body: &[Statement]) -> Option<Span> {
    let mut values = body.iter().filter_map(|statement| match statement {
        Statement::ExportDefaultDeclaration(export) if !export.declaration.is_typescript_syntax() => {
            Some(export.span)
        }
        _ => None,
    });
    values.nth(1).map(|span| Span::sized(span.start, "export default".len() as u32))
}

fn lists_exports(statement: &Statement) -> bool {
    match statement {
        Statement::ExportDefaultDeclaration(export) => export.declaration.is_expression(),
        Statement::ExportNamedDeclaration(_)
        | Statement::ExportFromDeclaration(_)
        | Statement::ExportAllDeclaration(_)
        | Statement::TSExportAssignment(_) => true,
        _ => false,
    }
}

/// Each local name, with its specifier and the name that it has there.
pub(super) type Imported<'s> = FxHashMap<&'s str, (&'s str, &'s str)>;

fn imported_names<'s>(body: &'s [Statement]) -> Imported<'s> {
    let mut names = Imported::default();
    for statement in body {
        names.extend(required(statement).map(|(local, specifier)| (local, (specifier, NAMESPACE))));
        let Statement::ImportDeclaration(import) = statement else { continue };
        for specifier in import.specifiers.iter().flatten() {
            names.insert(
                specifier.local().name.as_str(),
                (import.source.value.as_str(), imported_name(specifier)),
            );
        }
    }
    names
}

pub(crate) fn imported_name<'s>(specifier: &'s ImportDeclarationSpecifier) -> &'s str {
    match specifier {
        ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.name().as_str(),
        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => "default",
        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => NAMESPACE,
    }
}

/// The two names in `import local = require("specifier")`.
pub(super) fn required<'s>(statement: &'s Statement) -> Option<(&'s str, &'s str)> {
    let Statement::TSImportEqualsDeclaration(import) = statement else { return None };
    let TSModuleReference::ExternalModuleReference(module) = &import.module_reference else { return None };
    Some((import.id.name.as_str(), module.expression.value.as_str()))
}

/// The declaration in a statement, exported or not.
pub(crate) fn declaration<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Declaration<'a>> {
    match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        other => other.as_declaration(),
    }
}

pub(crate) fn declared_names(declaration: &Declaration) -> Vec<String> {
    match declaration {
        Declaration::VariableDeclaration(variables) => {
            let bindings =
                variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers());
            bindings.map(|binding| binding.name.to_string()).collect()
        }
        other => Vec::from_iter(other.id().map(|id| id.name.to_string())),
    }
}

fn default_name<'s>(declaration: &'s ExportDefaultDeclarationKind) -> Option<&'s str> {
    match declaration {
        ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
            Some(function.id.as_ref()?.name.as_str())
        }
        ExportDefaultDeclarationKind::ClassDeclaration(class) => Some(class.id.as_ref()?.name.as_str()),
        ExportDefaultDeclarationKind::Identifier(id) => Some(id.name.as_str()),
        _ => None,
    }
}
