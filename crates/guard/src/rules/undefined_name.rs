//! `undefined-name`: a name or a component that nothing declares or imports.

use rustc_hash::FxHashSet;

use super::{Subject, nearest};
use crate::Rule;
use crate::declared::{Declared, Reach};
use crate::diagnostic::Finding;
use crate::fix::{add_import, import_line};
use crate::globals::{
    is_hook_name, is_host_global, is_macro, is_rune, is_runtime_global, is_test_global, is_word_part,
};
use crate::module::{FreeName, NAMESPACE, Usage};
use crate::paths::{extension, importable, is_declarations, is_test, relative_specifier};

/// Packages whose names mean the same in every project that has them.
const FRAMEWORKS: [&str; 6] = ["react", "vue", "svelte", "solid-js", "preact/hooks", "vitest"];

/// Their best-known exports, for a project whose packages aren't installed yet.
const REACT_HOOKS: [&str; 7] =
    ["useState", "useEffect", "useRef", "useMemo", "useCallback", "useContext", "useReducer"];

/// A build writes their declarations.
const NEXT_TYPES: [&str; 3] = ["PageProps", "LayoutProps", "RouteContext"];

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let mut reported = FxHashSet::default();
    let undefined = subject.module.free_names.iter().filter(|free| is_undefined(subject, free));
    undefined.filter(|free| reported.insert(&free.name)).filter_map(|free| report(subject, free)).collect()
}

pub(super) fn is_undefined(subject: &Subject, free: &FreeName) -> bool {
    let Subject { guard, file, path, scope, module, .. } = subject;
    let name = free.name.as_str();
    let is_among_tests = || is_test(file) || file.to_lowercase().contains("setup");
    // `<Image>` and `<Map>` are a browser's classes, and no components.
    let is_built_in = is_runtime_global(name) && free.usage != Usage::Component
        || is_macro(extension(file), name)
        || file.contains(".svelte") && is_rune(name)
        || file.ends_with(".svelte") && is_store_value(name, &module.source)
        || scope.declares("next") && NEXT_TYPES.contains(&name)
        || !module.is_typescript && is_host_global(name)
        || is_test_global(name) && is_among_tests() && scope.has_test_globals()
        || scope.config.defines(name);
    if is_built_in {
        return false;
    }
    let has = |declared: &Declared| {
        declared.values.contains(name) || free.usage == Usage::Type && declared.types.contains(name)
    };
    if is_runtime_global(name) {
        return !scope.auto_imports();
    }
    let declared = guard.declared(path, Reach::Everything, has);
    // Until a tool has written down what it imports by itself, that could be anything.
    let is_written_down =
        || ["ref", "useState", "defineEventHandler"].iter().any(|usual| declared.values.contains(*usual));
    let is_unknowable = scope.auto_imports() && !is_written_down()
        || free.usage == Usage::Type
            && (!declared.has_library || declared.is_incomplete || scope.lacks_types);
    if has(&declared) || is_unknowable {
        return false;
    }
    drop(declared);
    // What such a tool has written down is older than the project's newest export.
    !(scope.auto_imports() && guard.names().providers(name).iter().any(|provider| provider.file.is_some()))
}

/// Svelte's `$cart`, in a file that has a `cart`.
fn is_store_value(name: &str, source: &str) -> bool {
    let mut words = source.split(|c| !is_word_part(c));
    name.starts_with("$$") || name.strip_prefix('$').is_some_and(|store| words.any(|word| word == store))
}

fn report(subject: &Subject, free: &FreeName) -> Option<Finding> {
    let name = &free.name;
    let finding = Finding::error(Rule::UndefinedName, free.span, format!("`{name}` is not defined"));
    let has_time = subject.has_time_to_help();
    let lines = if has_time { import_lines(subject, name, free.usage) } else { Vec::new() };
    let meant =
        has_time.then(|| nearest(name, subject.module.bindings.split(' ')).first().copied()).flatten();
    let meant = meant.filter(|meant| meant != name);
    if may_come_from_outside(subject)
        && free.usage != Usage::Component
        && !is_hook_name(name)
        && meant.is_none()
        && !lines.iter().any(|line| line.is_likely)
    {
        return None;
    }
    let is_vouched_for =
        lines.is_empty() && has_time && compiler_is_silenced(&subject.module.source, free.span.start);
    let finding = if is_vouched_for { finding.only_at_gate() } else { finding };
    let Some(best) = lines.first().filter(|best| best.is_likely || meant.is_none()) else {
        return Some(finding.help(
            meant.map_or("declare it, or import it".to_owned(), |meant| format!("did you mean `{meant}`?")),
        ));
    };
    let options: Vec<_> = lines.iter().take(3).map(|found| format!("`{}`", found.line)).collect();
    let finding = finding.help(format!("add {}", options.join(" or ")));
    // A plain word such as `data` is more often a variable that was forgotten.
    let is_distinct = free.usage != Usage::Value || name.contains(char::is_uppercase);
    let is_safe = lines.len() == 1 && best.is_likely && is_distinct;
    Some(Finding {
        fix: add_import(subject.module, &best.line, free.import_at).filter(|_| is_safe),
        ..finding
    })
}

/// With such a comment a person says that the name comes from somewhere, and the project builds.
fn compiler_is_silenced(source: &str, at: u32) -> bool {
    let line_above = source[..at as usize].rsplit('\n').nth(1).unwrap_or_default();
    source.contains("// @ts-nocheck")
        || line_above.contains("@ts-ignore")
        || line_above.contains("@ts-expect-error")
}

/// A script tag, or types that aren't installed, could define any name.
fn may_come_from_outside(subject: &Subject) -> bool {
    let declared = subject.guard.declared(&subject.path, Reach::Named, |_| true);
    declared.is_incomplete
        || subject.scope.lacks_global_types
        || !subject.module.is_typescript && declared.loads_scripts
}

pub(super) struct ImportLine {
    pub(super) line: String,
    /// The project uses or exports the name that way, or it is a framework's.
    pub(super) is_likely: bool,
}

/// The statements that would bring in `name`, the likeliest first.
pub(super) fn import_lines(subject: &Subject, name: &str, usage: Usage) -> Vec<ImportLine> {
    let Subject { guard, file, path, scope, .. } = subject;
    let line = |export: &str, specifier: &str, is_likely| ImportLine {
        line: import_line(name, export, specifier, usage == Usage::Type && export != NAMESPACE),
        is_likely,
    };
    let mut providers: Vec<_> = guard.names().providers(name).iter().take(32).collect();
    providers.retain(|found| found.file.as_deref() != Some(file) && (usage == Usage::Type || !found.is_type));
    // One that is imported through a barrel is also exported by its own file.
    if providers
        .iter()
        .any(|found| found.uses > 0 && found.file.as_deref().is_some_and(|file| file.contains("index.")))
    {
        providers.retain(|found| found.uses > 0);
    }
    providers.sort_by_key(|found| std::cmp::Reverse(found.uses));
    let known = providers.iter().filter_map(|found| {
        let target = found.file.as_ref().map(|other| guard.absolute(other));
        let works_here = |specifier: &String| {
            guard
                .entry(path, specifier)
                .is_some_and(|entry| target.as_ref().is_none_or(|target| *target == entry))
        };
        let relative = || Some(relative_specifier(file, importable(found.file.as_ref()?)));
        Some(line(&found.export, &found.specifier.clone().filter(works_here).or_else(relative)?, true))
    });
    let known: Vec<_> = known.collect();
    if !known.is_empty() {
        return known;
    }
    let is_declared =
        |specifier: &&str| crate::package_name(specifier).is_some_and(|package| scope.declares(package));
    let exports_it = |specifier: &&str| match guard.entry(path, specifier) {
        Some(entry) => {
            is_declarations(&entry.to_string_lossy())
                && guard.exports_as(&entry, specifier).names.contains(name)
                || *specifier == "react" && guard.all_exports(&entry).names.contains(name)
        }
        None => *specifier == "react" && REACT_HOOKS.contains(&name),
    };
    if name == "React" && scope.declares("react") {
        return vec![line(NAMESPACE, "react", true)];
    }
    let of_framework: Vec<_> = FRAMEWORKS.into_iter().filter(is_declared).filter(exports_it).collect();
    if !of_framework.is_empty() {
        return of_framework.into_iter().map(|package| line(name, package, true)).collect();
    }
    let libraries = scope
        .manifests
        .iter()
        .take(1)
        .flat_map(|manifest| &manifest.runtime_dependencies)
        .map(String::as_str);
    libraries.filter(exports_it).take(3).map(|package| line(name, package, is_hook_name(name))).collect()
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    const UNDEFINED: &[&str] = &["undefined-name"];

    #[test]
    fn names_are_held_to_the_runtime_the_library_and_ambient_types() {
        judge(
            &Project::shop_without_spec(),
            &[
                ("src/env.d.ts", "declare const __VERSION__: string\ninterface Settings {}", &[]),
                ("src/more.ts", "export {}\ndeclare global { var analytics: unknown }", &[]),
                (
                    "src/good.tsx",
                    "export const a = (init: Partial<RequestInit>, s: Settings): React.ReactNode =>\n[fetch, process.env, new Image(), __VERSION__, analytics] as const",
                    &[],
                ),
                ("src/hook.tsx", "export const a = useState(0)", &["add `import { useState } from 'react'`"]),
                (
                    "src/own.tsx",
                    "export const a = <Hero />",
                    &["add `import { Hero } from './components/Hero'`"],
                ),
                ("src/icon.tsx", "export const a = <Image />", &["from 'lucide-react'"]),
                ("src/typo.ts", "const total = 1\nexport const a = totl", &["did you mean `total`?"]),
                ("src/type.ts", "export let a: Basket", UNDEFINED),
                ("src/umd.ts", "export const a = React.useId()", &["add `import * as React from 'react'`"]),
                ("src/type-as-value.tsx", "export const a = <Settings />", UNDEFINED),
            ],
        );
    }

    #[test]
    fn test_globals_are_for_tests_whose_runner_has_them() {
        const TEST: &str = "export {}\ntest('a', () => {})";
        judge(&Project::declaring(&["jest"]), &[("a.test.js", TEST, &[]), ("a.js", TEST, UNDEFINED)]);
        let vitest = Project::declaring(&["vitest"]);
        judge(&vitest, &[("a.test.js", TEST, UNDEFINED)]);
        judge(&vitest, &[("vitest.config.js", "export default { test: { globals: true } }", &[])]);
    }

    #[test]
    fn javascript_may_get_a_global_from_its_tools_or_its_page() {
        let project = Project::declaring(&["react"]);
        judge(
            &project,
            &[
                ("vite.config.js", "export default { define: { __BUILD__: '1' } }", &[]),
                ("setter.js", "export {}\nwindow.shared = 1", &[]),
                (
                    "good.js",
                    "/* global legacy */\nexport default [__BUILD__, shared, legacy, typeof maybe !== 'undefined' && maybe]",
                    &[],
                ),
                ("classic.js", "jQuery('a')", &[]),
                ("foreign.js", "export default gtag('event')", UNDEFINED),
            ],
        );
        judge(
            &project,
            &[
                ("index.html", "<script src='https://example.com/tag.js'></script>", &[]),
                ("hook.js", "export default useState(0)", UNDEFINED),
            ],
        );
    }

    #[test]
    fn components_have_their_compilers_macros() {
        judge(
            &Project::declaring(&["vue", "svelte"]),
            &[
                (
                    "Good.vue",
                    "<script lang='ts'>const shared = 1</script>\n<script setup lang='ts' generic='T extends Array<1>'>\ndefineProps<{ a: T }>(); shared\n</script>\n<template><Registered /></template>",
                    &[],
                ),
                (
                    "Bad.vue",
                    "<template><p /></template>\n<script setup>\nconst a = ref(0)\n</script>",
                    &["undefined-name@3"],
                ),
                (
                    "Good.svelte",
                    "<script>\nimport Other from './Bad.svelte'\nlet store, a = $state($store)\n$: doubled = a * 2\nconsole.log(doubled, row)\n</script>\n{#snippet row(Icon)}<Icon />{/snippet}<Other />{'<Text>'}",
                    &[],
                ),
                (
                    "Bad.svelte",
                    "<script>\n$stat(0)\n</script>\n<Missing />",
                    &["undefined-name@2", "undefined-name@4"],
                ),
                (
                    "Good.astro",
                    "---\nif (!Astro.props.a) return Astro.redirect('/')\n---\n<Fragment /><script type='application/ld+json'>{ a: b }</script>",
                    &[],
                ),
                (
                    "Bad.astro",
                    "---\nconst a = nope\n---\n<Card />",
                    &["undefined-name@2", "undefined-name@4"],
                ),
                ("state.svelte.js", "export const a = $state(0)", &[]),
            ],
        );
    }

    #[test]
    fn nuxt_imports_by_itself_what_it_has_written_down_and_what_the_project_exports() {
        let project = Project::declaring(&["nuxt"]);
        const PAGE: &str = "<script setup>\nref(useCart())\nuseInvented()\n</script>";
        project.write("composables/useCart.ts", "export const useCart = () => 1");
        judge(&project, &[("app.vue", PAGE, &[])]);
        project.write(".nuxt/nuxt.d.ts", "/// <reference path='types/imports.d.ts' />");
        project.write(".nuxt/types/imports.d.ts", "export {}\ndeclare global { const ref: unknown }");
        judge(&project, &[("app.vue", PAGE, &["`useInvented` is not defined"])]);
    }
}
