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

fn is_undefined(subject: &Subject, free: &FreeName) -> bool {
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
        let target = found.file.as_ref().map(|other| guard.root.join(other));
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
