//! The globals and modules that a file declares for all the others.

use oxc::ast::ast::*;

use super::assigned::interfaces;
use super::exports::{self, declaration, declared_names, is_only_a_type};
use crate::module::{Ambient, DeclaredModule, Exports};

pub(super) fn collect(program: &Program, is_module: bool) -> Ambient {
    let mut ambient = Ambient::default();
    // A classic script in JavaScript shares its scope only with the page that loads it.
    ambient.add(&program.body, !is_module && program.source_type.is_typescript());
    for comment in program.comments.iter().filter(|comment| comment.is_line()) {
        let text = comment.content_span().source_text(program.source_text);
        let Some(reference) = text.strip_prefix('/').and_then(|text| text.trim().strip_prefix("<reference "))
        else {
            continue;
        };
        let mut parts = reference.split(['"', '\'']);
        match parts.next().map(|attribute| attribute.trim_matches([' ', '='])).zip(parts.next()) {
            Some(("path", path)) => ambient.paths.push(path.to_owned()),
            Some(("types", package)) => ambient.packages.push(package.to_owned()),
            _ => {}
        }
    }
    ambient
}

impl Ambient {
    fn add(&mut self, body: &[Statement], is_global: bool) {
        for statement in body {
            match (statement, declaration(statement)) {
                (_, Some(Declaration::TSGlobalDeclaration(global))) => self.add(&global.body.body, true),
                (_, Some(Declaration::TSExternalModuleDeclaration(module))) => self.add_module(module),
                (_, Some(declared)) if is_global => self.add_global(declared),
                // A module may name `React.FC` with no import, but not `React.useState`.
                (Statement::TSNamespaceExportDeclaration(umd), _) => self.types.push(umd.id.name.to_string()),
                _ if is_global => {
                    let listed = exports::collect(std::slice::from_ref(statement), true).names;
                    self.values.extend(listed.iter().cloned());
                    self.types.extend(listed);
                }
                _ => {}
            }
        }
    }

    fn add_global(&mut self, declared: &Declaration) {
        let names = declared_names(declared);
        if !is_only_a_type(declared) {
            self.values.extend(names.iter().cloned());
        }
        self.types.extend(names);
    }

    fn add_module(&mut self, module: &TSExternalModuleDeclaration) {
        let name = module.id.value.to_string();
        let Some(block) = &module.body else {
            let exports = Exports { open: true, ..Exports::default() };
            return self.modules.push(DeclaredModule { name, exports, interfaces: Vec::new() });
        };
        self.add(&block.body, false);
        let interfaces = if name.starts_with('.') { interfaces(&block.body) } else { Vec::new() };
        self.modules.push(DeclaredModule { name, exports: exports::collect(&block.body, true), interfaces });
    }
}
