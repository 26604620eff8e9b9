//! What a script exports.

use oxc::ast::ast::*;

use crate::module::Exports;

pub(super) fn collect(program: &Program) -> Exports {
    // CommonJS and declaration files export more than their `export` statements show.
    let is_module = program.body.iter().any(Statement::is_module_declaration);
    let kind = program.source_type;
    let mut exports = Exports {
        open: kind.is_typescript_definition() || !is_module && kind.is_javascript(),
        ..Exports::default()
    };
    let exported = |specifier: &ExportSpecifier| specifier.exported.name().to_string();
    for statement in &program.body {
        match statement {
            Statement::ExportDeclaration(export) => exports.names.extend(declared_names(&export.declaration)),
            Statement::ExportNamedDeclaration(export) => {
                exports.names.extend(export.specifiers.iter().map(exported))
            }
            Statement::ExportFromDeclaration(export) => {
                exports.names.extend(export.specifiers.iter().map(exported))
            }
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(namespace) => drop(exports.names.insert(namespace.name().to_string())),
                None => exports.stars.push(export.source.value.to_string()),
            },
            Statement::ExportDefaultDeclaration(export) => {
                exports.names.insert("default".to_owned());
                exports.default_name = default_name(&export.declaration);
                exports.private.extend(exports.default_name.clone());
            }
            Statement::TSExportAssignment(_) => exports.open = true,
            other => {
                let value = other.as_declaration().filter(|declaration| !declaration.is_type());
                exports.private.extend(value.map(declared_names).unwrap_or_default());
            }
        }
    }
    exports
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

fn default_name(declaration: &ExportDefaultDeclarationKind) -> Option<String> {
    match declaration {
        ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
            function.id.as_ref().map(|id| id.name.to_string())
        }
        ExportDefaultDeclarationKind::ClassDeclaration(class) => {
            class.id.as_ref().map(|id| id.name.to_string())
        }
        ExportDefaultDeclarationKind::Identifier(id) => Some(id.name.to_string()),
        _ => None,
    }
}
