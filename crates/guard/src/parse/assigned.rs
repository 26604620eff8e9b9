//! What `export = name` exports: the members of everything that has that name.

use oxc::ast::ast::*;

use super::exports::{self, Imported, declaration, declared_names};
use crate::module::{Exports, NAMESPACE};

pub(super) fn add(exports: &mut Exports, value: &Expression, body: &[Statement], imported: &Imported) {
    exports.assigned = true;
    let name = value.get_identifier_reference().map_or("", |id| id.name.as_str());
    if let Some((specifier, NAMESPACE)) = imported.get(name) {
        return exports.stars.push((*specifier).to_owned());
    }
    let namesakes: Vec<_> = body
        .iter()
        .filter_map(declaration)
        .filter(|found| declared_names(found).iter().any(|id| id == name))
        .collect();
    exports.open |= namesakes.is_empty();
    for namesake in namesakes {
        match namesake {
            Declaration::TSNamespaceDeclaration(namespace) => match &namespace.body {
                TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                    exports.absorb(&exports::collect(&block.body, true))
                }
                TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                    exports.names.insert(inner.id.name.to_string());
                }
            },
            Declaration::ClassDeclaration(class) => {
                exports.open |= class.heritage.is_some();
                let statics = class.body.body.iter().filter(|member| member.r#static());
                exports.names.extend(statics.filter_map(|member| Some(member.static_name()?.into_owned())));
            }
            Declaration::VariableDeclaration(variables) => add_variable(exports, variables, body),
            Declaration::FunctionDeclaration(_) => {}
            other => exports.open |= !exports::is_only_a_type(other),
        }
    }
}

fn add_variable(exports: &mut Exports, variables: &VariableDeclaration, body: &[Statement]) {
    let annotation = match &variables.declarations[..] {
        [only] => only.type_annotation.as_ref().map(|annotation| &annotation.type_annotation),
        _ => None,
    };
    let shape = match annotation {
        Some(TSType::TSTypeLiteral(literal)) => return exports.absorb(&members(&literal.members)),
        Some(TSType::TSTypeReference(reference)) => match &reference.type_name {
            TSTypeName::IdentifierReference(id) => id.name.as_str(),
            TSTypeName::QualifiedName(name) => name.right.name.as_str(),
            TSTypeName::ThisExpression(_) => "",
        },
        _ => "",
    };
    let parts: Vec<_> = interfaces(body).into_iter().filter(|(name, _)| name == shape).collect();
    exports.open |= parts.is_empty();
    parts.iter().for_each(|(_, members)| exports.absorb(members));
    exports.shape = Some(shape.to_owned());
}

/// Each interface in `body` or its namespaces, with its members as exports.
pub(super) fn interfaces(body: &[Statement]) -> Vec<(String, Exports)> {
    let found = |declaration: &Declaration| match declaration {
        Declaration::TSInterfaceDeclaration(interface) => {
            let mut members = members(&interface.body.body);
            members.open |= !interface.extends.is_empty();
            vec![(interface.id.name.to_string(), members)]
        }
        Declaration::TSNamespaceDeclaration(namespace) => match &namespace.body {
            TSNamespaceDeclarationBody::TSModuleBlock(block) => interfaces(&block.body),
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(_) => Vec::new(),
        },
        _ => Vec::new(),
    };
    body.iter().filter_map(declaration).flat_map(found).collect()
}

fn members(signatures: &[TSSignature]) -> Exports {
    let mut members = Exports::default();
    for signature in signatures {
        let key = match signature {
            TSSignature::TSPropertySignature(property) => &property.key,
            TSSignature::TSMethodSignature(method) => &method.key,
            other => {
                members.open |= matches!(other, TSSignature::TSIndexSignature(_));
                continue;
            }
        };
        members.names.extend(key.static_name().map(String::from));
    }
    members
}

impl Exports {
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.names.extend(other.names.iter().cloned());
        self.stars.extend(other.stars.iter().cloned());
        self.open |= other.open;
    }
}
