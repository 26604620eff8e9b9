//! `sdd/impure`: in a directory that must be pure, code that reads or changes the world outside its arguments.

use frontagent_sdd::Spec;
use oxc::ast::ast::*;

use super::uses::{self, Root, Use};
use crate::Rule;
use crate::diagnostic::Finding;
use crate::globals::is_hook_name;
use crate::parse::{Script, declaration};
use crate::paths::is_test;

const WORLD: &str = "fetch XMLHttpRequest WebSocket EventSource Worker document navigator location history localStorage \
    sessionStorage indexedDB caches console alert confirm prompt open setTimeout setInterval requestAnimationFrame \
    addEventListener dispatchEvent matchMedia innerWidth innerHeight scrollTo scrollX scrollY";
const CHANCE_AND_TIME: [[&str; 2]; 5] = [
    ["Math", "random"],
    ["Date", "now"],
    ["performance", "now"],
    ["crypto", "randomUUID"],
    ["crypto", "getRandomValues"],
];
const IO_MODULES: [&str; 8] = ["fs", "child_process", "http", "https", "net", "axios", "ky", "node-fetch"];

pub(super) fn check(spec: &Spec, script: &Script) -> Vec<Finding> {
    let Some((rule, _)) =
        spec.directory_rule(script.path).filter(|(rule, _)| rule.must_be_pure && !is_test(script.path))
    else {
        return Vec::new();
    };
    let used = uses::collect(script).all.into_iter().filter(is_effect);
    let mut effects: Vec<_> =
        used.map(|found| (found.span, format!("uses `{}`", found.parts.join(".")))).collect();
    for import in script.module.imports.iter().filter(|import| !import.type_only) {
        let package = import.specifier.trim_start_matches("node:").split('/').next().unwrap_or_default();
        effects.extend(
            IO_MODULES.contains(&package).then(|| (import.span, format!("imports `{}`", import.specifier))),
        );
    }
    for statement in &script.program.body {
        if let Statement::ImportDeclaration(import) = statement
            && import.specifiers.is_none()
        {
            effects.push((import.source.span, format!("imports `{}` for its effects", import.source.value)));
        }
        effects.extend(changed_state(script, statement));
    }
    let finding = |(span, effect)| {
        Finding::error(
            Rule::Impure,
            span,
            format!("code in `{}` must be pure, and this {effect}", rule.directory.as_str()),
        )
        .help("take it as a parameter, or move this code to another folder")
    };
    effects.into_iter().map(finding).collect()
}

fn is_effect(found: &Use) -> bool {
    match (found.root, &found.parts[..]) {
        (Root::Global, ["Date"]) => found.arguments == Some(0),
        (Root::Global, [name]) => WORLD.split_whitespace().any(|global| global == *name),
        (Root::Global, [object, member]) => CHANCE_AND_TIME.contains(&[object, member]),
        (Root::Imported, [.., name]) => is_hook_name(name) && found.arguments.is_some(),
        _ => false,
    }
}

/// Each top-level variable of `statement` that some function assigns to.
fn changed_state(script: &Script, statement: &Statement) -> Vec<(Span, String)> {
    let Some(Declaration::VariableDeclaration(variables)) = declaration(statement) else { return Vec::new() };
    let scoping = script.scoping;
    let is_changed = |binding: &&BindingIdentifier| {
        let mut writes =
            scoping.get_resolved_references(binding.symbol_id()).filter(|reference| reference.is_write());
        writes.any(|write| {
            scoping.scope_ancestors(write.scope_id()).any(|scope| scoping.scope_flags(scope).is_function())
        })
    };
    let bindings = variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers());
    bindings
        .filter(is_changed)
        .map(|binding| (binding.span, format!("keeps state in `{}`", binding.name)))
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::fixture::{judge, with_spec};

    #[test]
    fn pure_code_touches_nothing_outside() {
        let impure: &[&str] = &["sdd/impure"];
        judge(
            &with_spec("directory_structure: { utils: { must_be_pure: true } }"),
            &[
                (
                    "utils/near.ts",
                    "export function a(document: string, at: number, node: typeof fetch) {\nlet n = 0\nn += Math.max(1, +new Date(at))\nreturn document + 'localStorage' }",
                    &[],
                ),
                ("outside.ts", "fetch('/')", &[]),
                ("utils/io.ts", "export const a = () => window.localStorage.getItem('a')", impure),
                (
                    "utils/time.ts",
                    "export const a = () => [Date.now(), new Date(), Math.random()]",
                    &["Date.now", "`Date`", "Math.random"],
                ),
                ("utils/state.ts", "let n = 0\nexport const next = () => n++", &["keeps state in `n`"]),
                ("utils/hook.ts", "import { useRef } from 'react'\nexport const a = () => useRef()", impure),
                ("utils/http.ts", "export { get } from 'axios'", impure),
            ],
        );
    }
}
