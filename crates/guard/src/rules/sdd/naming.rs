//! `sdd/naming`: a top-level name that breaks the convention for its kind.

use frontagent_sdd::{Convention, Spec};

use super::top_level::{Item, Sort, items};
use crate::Rule;
use crate::diagnostic::Finding;
use crate::globals::is_hook_name;
use crate::parse::Script;
use crate::paths::{importable, is_declarations, is_test};

/// Frameworks look these up by name.
const DICTATED: &str = "default revalidate dynamic dynamicParams runtime fetchCache preferredRegion maxDuration alt \
    contentType prerender ssr csr trailingSlash partial";
/// A function that starts so makes JSX for a component, and isn't one.
const HELPER_VERBS: [&str; 10] =
    ["render", "get", "with", "create", "make", "build", "format", "to", "wrap", "highlight"];
const REACT_HOOKS: [&str; 8] = [
    "useEffect",
    "useLayoutEffect",
    "useState",
    "useReducer",
    "useRef",
    "useMemo",
    "useCallback",
    "useContext",
];

pub(super) fn check(spec: &Spec, script: &Script) -> Vec<Finding> {
    let naming = &spec.naming;
    let all = [
        &naming.components,
        &naming.hooks,
        &naming.utils,
        &naming.constants,
        &naming.interfaces,
        &naming.type_aliases,
        &naming.enums,
    ];
    if all.iter().all(|convention| convention.is_none())
        || is_declarations(script.path)
        || is_test(script.path)
    {
        return Vec::new();
    }
    let mut items = items(script);
    items.dedup_by_key(|item| item.name);
    let is_in = |folders: &[&str]| importable(script.path).split('/').any(|part| folders.contains(&part));
    // Beside a hook, a file may export what serves it.
    let lacks_its_hook = is_in(&["hooks", "composables"])
        && script.path.contains("s/")
        && !items.iter().any(|item| is_hook_name(item.name));
    let kind = |item: &Item| -> Option<(&str, &Option<Convention>)> {
        Some(match item.sort {
            Sort::Interface => ("interface", &naming.interfaces),
            Sort::TypeAlias => ("type", &naming.type_aliases),
            Sort::Enum => ("enum", &naming.enums),
            Sort::Literal if !script.is_instance => ("constant", &naming.constants),
            Sort::Table if item.is_exported && is_in(&["constants"]) => ("constant", &naming.constants),
            Sort::Function if is_hook_name(item.name) || item.name.starts_with("use_") => {
                ("hook", &naming.hooks)
            }
            Sort::Function if is_component(item) => ("component", &naming.components),
            Sort::Function if calls_react(item, script) || item.is_exported && lacks_its_hook => {
                ("hook", &naming.hooks)
            }
            Sort::Function if item.is_exported && is_in(&["utils", "util", "lib", "helpers"]) => {
                ("util", &naming.utils)
            }
            _ => return None,
        })
    };
    let breach = |item: &Item| {
        let is_dictated = DICTATED.split_whitespace().any(|name| name == item.name)
            || item.name == "Props" && script.is_instance;
        let (kind, convention) = kind(item).filter(|_| !is_dictated)?;
        let convention = convention.as_ref().filter(|convention| !convention.fits(item.name))?;
        let finding = Finding::error(
            Rule::Naming,
            item.span,
            format!("the {kind} `{}` is not {convention}", item.name),
        );
        Some(finding.help(format!("call it `{}`", convention.respell(item.name))))
    };
    items.iter().filter_map(breach).collect()
}

fn is_component(item: &Item) -> bool {
    let is_capital = item.name.starts_with(char::is_uppercase);
    let is_helper = HELPER_VERBS
        .iter()
        .filter_map(|verb| item.name.strip_prefix(verb))
        .any(|rest| !rest.starts_with(char::is_lowercase));
    match item.body.returns_jsx {
        true => is_capital || item.is_exported && !is_helper,
        // One may render only its children, or nothing.
        false => is_capital && !item.body.hooks.is_empty() && !item.name.starts_with("Use"),
    }
}

/// In React only hooks and components may call a hook.
fn calls_react(item: &Item, script: &Script) -> bool {
    !item.body.returns_jsx
        && item.body.hooks.iter().any(|hook| REACT_HOOKS.contains(hook))
        && script.module.imports.iter().any(|import| import.specifier.contains("react"))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{judge, with_spec};

    #[test]
    fn names_keep_the_convention_of_their_kind() {
        let spec = "naming_conventions:
  components: PascalCase
  hooks: camelCase with 'use' prefix
  utils: camelCase
  constants: SCREAMING_SNAKE_CASE
  types: { interface: PascalCase with 'I' prefix, type_alias: PascalCase }";
        let near = "import { useState, createContext } from 'react'
        export const MAX_ITEMS = 3, Theme = createContext(1), revalidate = 60
        export const renderRow = () => <tr />
        export function Provider({ children }) { const local = 1; useState(local); return children }
        export const useCart = () => useState(0)
        interface IItem {} type Item = IItem";
        judge(
            &with_spec(spec),
            &[
                ("near.tsx", near, &[]),
                ("Near.vue", "<script setup>\nconst title = 'a'\n</script>", &[]),
                (
                    "component.tsx",
                    "export const productCard = () => <p />",
                    &["the component `productCard` is not PascalCase; call it `ProductCard`"],
                ),
                (
                    "hook.ts",
                    "import { useState } from 'react'\nexport function cart() { return useState(0) }",
                    &["call it `useCart`"],
                ),
                ("utils/text.ts", "export function Format_date() {}", &["call it `formatDate`"]),
                ("constant.ts", "const maxItems = 60 * 2", &["call it `MAX_ITEMS`"]),
                ("types.ts", "interface Item {}\ntype item_id = 1", &["call it `IItem`", "sdd/naming@2"]),
            ],
        );
    }
}
