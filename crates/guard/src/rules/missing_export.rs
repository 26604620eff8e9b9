//! `missing-export`: an import of a name that the module doesn't export, or a use of such a member.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Subject, nearest, quoted, undefined_name};
use crate::declared::{Declared, Reach};
use crate::diagnostic::Finding;
use crate::exports::AllExports;
use crate::module::{Import, ImportedName, NAMESPACE, Origin, Usage};
use crate::paths::{is_declarations, is_installed};
use crate::resolve::{Entry, Target};
use crate::{Rule, package_name};

/// What every function or object has.
const INHERITED: [&str; 9] =
    ["call", "apply", "bind", "name", "length", "prototype", "constructor", "toString", "hasOwnProperty"];

/// A module, as some file names it.
struct Source<'s> {
    from: &'s Path,
    specifier: &'s str,
    /// `None` for one that is only declared.
    entry: Option<PathBuf>,
}

pub(super) fn check(subject: &Subject, import: &Import, target: &Target) -> Vec<Finding> {
    let entry = match target {
        // With a query, a loader decides what the module exports.
        _ if import.names.is_empty() || import.specifier.contains('?') => return Vec::new(),
        Target::File(path) | Target::Package { entry: Entry::File(path), .. } => Some(path.clone()),
        // JavaScript may use a newer Node than the installed types know.
        Target::Builtin | Target::Unknown if subject.module.is_typescript => None,
        _ => return Vec::new(),
    };
    let source = Source { from: &subject.path, specifier: &import.specifier, entry };
    let mut findings = Vec::new();
    for name in &import.names {
        let is_passed_on =
            matches!(subject.module.exports.origins.get(&name.name), Some(Origin::From { .. }));
        if is_passed_on && source.entry.as_ref() == Some(&subject.path) {
            let message = format!("this file imports `{}` from itself, and never defines it", name.local);
            findings.push(
                Finding::error(Rule::MissingExport, name.span, message)
                    .help("remove the import, and write it here"),
            );
        }
        match lacks(subject, &source, import, &name.name) {
            Some(exports) => findings.push(report_import(subject, &source, import, name, &exports)),
            None if name.members.is_empty() => {}
            None => findings.extend(check_members(subject, &source, import, name)),
        }
    }
    findings
}

fn check_members(subject: &Subject, source: &Source, import: &Import, name: &ImportedName) -> Vec<Finding> {
    let guard = subject.guard;
    let Some((from, specifier)) = guard.module_behind(source.from, source.specifier, &name.name) else {
        return Vec::new();
    };
    let behind = Source { entry: guard.entry(&from, &specifier), from: &from, specifier: &specifier };
    let members = name.members.iter().filter(|(member, _)| !INHERITED.contains(&member.as_str()));
    let missing = members.filter_map(|(member, span)| {
        let exports = lacks(subject, &behind, import, member)?;
        let owner = owner(subject, if is_installed(&from) { source } else { &behind });
        let finding = Finding::error(Rule::MissingExport, *span, format!("{owner} has no export `{member}`"));
        Some(if subject.has_time_to_help() { finding.help(alternatives(member, &exports)) } else { finding })
    });
    missing.collect()
}

/// What the module does export, if `name` is certainly not among it.
fn lacks(subject: &Subject, source: &Source, import: &Import, name: &str) -> Option<Arc<AllExports>> {
    let guard = subject.guard;
    let declared = |declared: &Declared| AllExports::declared(source.specifier, |name| declared.blocks(name));
    let is_declared = |found: &Declared| found.has_module(source.specifier) && declared(found).has(name);
    if name == NAMESPACE {
        return None;
    }
    let Some(entry) = &source.entry else {
        let may_lack = name != "default" && !source.specifier.starts_with('.');
        let mut reaches = [Reach::Named, Reach::Everything].into_iter().filter(|_| may_lack).map(|reach| {
            Some(declared(&guard.declared(&subject.path, reach, is_declared)))
                .filter(|exports| !exports.may_have(name))
        });
        return reaches.next()?.and_then(|_| reaches.next()?).map(Arc::new);
    };
    let exports = guard.exports_as(entry, source.specifier);
    let is_excused = exports.may_have(name)
        || has_second_opinion(subject, source, import, entry, name)
        || guard.declared(&subject.path, Reach::Named, |_| true).adds_to(&entry.to_string_lossy(), name)
        || name != "default"
            && !source.specifier.starts_with('.')
            && is_declared(&guard.declared(&subject.path, Reach::Everything, is_declared));
    (!is_excused).then_some(exports)
}

/// Types can lag behind the code, and the code lacks the types.
fn has_second_opinion(subject: &Subject, source: &Source, import: &Import, entry: &Path, name: &str) -> bool {
    let guard = subject.guard;
    if !is_declarations(&entry.to_string_lossy()) {
        let types = guard.resolvers.types(source.from, source.specifier).filter(|types| types != entry);
        // JavaScript declares its types in comments.
        let may_be_jsdoc = import.type_only
            && entry.extension().is_some_and(|kind| kind.to_string_lossy().contains("js") && kind != "json");
        return may_be_jsdoc || types.is_some_and(|types| guard.all_exports(&types).may_have(name));
    }
    let specifier = source.specifier;
    let Some(code) = guard.resolvers.code(source.from, specifier).filter(|code| code != entry) else {
        return name == "default";
    };
    let exports = guard.all_exports(&code);
    let mentions = || {
        !guard.module(&code).exports.stars.is_empty()
            || std::fs::read_to_string(&code).is_ok_and(|text| text.contains(name))
    };
    exports.has(name) || exports.open && (name == "default" || !subject.module.is_typescript && mentions())
}

fn owner(subject: &Subject, source: &Source) -> String {
    let guard = subject.guard;
    let own_file =
        source.entry.as_ref().filter(|entry| !is_installed(entry)).and_then(|entry| guard.relative(entry));
    let version = package_name(source.specifier)
        .and_then(|name| guard.manifest_in(&guard.installed(&subject.scope.folder, name)?)?.version.clone());
    own_file.unwrap_or_else(|| {
        format!("{} {}", source.specifier, version.unwrap_or_default()).trim_end().to_owned()
    })
}

fn report_import(
    subject: &Subject,
    source: &Source,
    import: &Import,
    wanted: &ImportedName,
    exports: &AllExports,
) -> Finding {
    let ImportedName { name, local, span, .. } = wanted;
    let what = if name == "default" { "default export".to_owned() } else { format!("export `{name}`") };
    let finding =
        Finding::error(Rule::MissingExport, *span, format!("{} has no {what}", owner(subject, source)));
    let rewritten = |finding: Finding, clause: String| match import.sole_clause {
        Some(span) => finding.fix(span, format!(" {clause} from ")),
        None => finding,
    };
    if name == "default" && exports.names.contains(local) {
        return rewritten(
            finding.help(format!("import it by name: `{{ {local} }}`")),
            format!("{{ {local} }}"),
        );
    }
    let default_name =
        source.entry.as_ref().and_then(|entry| subject.guard.module(entry).exports.default_name.clone());
    if default_name.as_ref() == Some(name) {
        let how = if import.re_export {
            format!("write `{{ default as {local} }}`")
        } else {
            "import it without braces".to_owned()
        };
        return rewritten(finding.help(format!("`{name}` is its default export: {how}")), name.clone());
    }
    if !subject.has_time_to_help() {
        return finding;
    }
    let name = if name == "default" { local } else { name };
    let is_typo = !nearest(name, exports.names.iter().map(String::as_str)).is_empty();
    let elsewhere = undefined_name::import_lines(subject, name, Usage::Value).into_iter().next();
    finding.help(match elsewhere.filter(|found| found.is_likely || !is_typo) {
        Some(found) => format!("it is elsewhere: `{}`", found.line),
        None => alternatives(name, exports),
    })
}

fn alternatives(wanted: &str, exports: &AllExports) -> String {
    let names = || exports.names.iter().map(String::as_str).filter(|name| !name.starts_with('_'));
    if let Some(meant) = nearest(wanted, names()).first() {
        return format!("did you mean `{meant}`?");
    }
    // The shortest names that share most of its words.
    let wanted_words = words(wanted);
    let shared = |name: &str| {
        words(name).iter().filter(|word| wanted_words.contains(word)).map(String::len).sum::<usize>()
    };
    let mut related: Vec<_> =
        names().map(|name| (std::cmp::Reverse(shared(name)), name.len(), name)).collect();
    related.retain(|(shared, ..)| shared.0 > 2);
    related.sort_unstable();
    match names().count() {
        0 => "it exports nothing".to_owned(),
        count if count <= crate::limits::MAX_SUGGESTIONS || related.is_empty() => {
            format!("it exports {}", quoted(names()))
        }
        _ => format!("the closest are {}", quoted(related.iter().take(5).map(|(.., name)| *name))),
    }
}

fn words(name: &str) -> Vec<String> {
    heck::ToSnakeCase::to_snake_case(name).split('_').map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    const MISSING: &[&str] = &["missing-export"];

    #[test]
    fn real_packages_are_held_to_their_installed_types() {
        judge(
            &Project::shop_without_spec(),
            &[
                (
                    "src/good.tsx",
                    "import React, * as All from 'react'\nimport { ShoppingCart, type LucideIcon } from 'lucide-react'\nexport const a: React.FC = () => <All.Suspense>{React.useId()}<ShoppingCart /></All.Suspense>\nexport type B = LucideIcon",
                    &[],
                ),
                (
                    "src/icon.ts",
                    "export { ShopingCart } from 'lucide-react'",
                    &["did you mean `ShoppingCart`?"],
                ),
                ("src/hook.ts", "export { useFetch } from 'react'", &["has no export `useFetch`"]),
                (
                    "src/member.ts",
                    "import React from 'react'\nReact.useStat(0)",
                    &["did you mean `useState`?"],
                ),
                ("src/elsewhere.ts", "export { createRoot } from 'react-dom'", &["from 'react-dom/client'"]),
            ],
        );
    }

    #[test]
    fn barrels_cycles_and_namespaces() {
        judge(
            &Project::declaring(&[]),
            &[
                ("a.ts", "export * from './b'\nexport const a = 1\nexport default 1", &[]),
                ("b.ts", "export * from './a'\nexport * as tools from './tools'", &[]),
                ("tools.ts", "export const saw = 1\nexport interface Kit {}", &[]),
                ("data.json", r#"{ "title": "x" }"#, &[]),
                (
                    "good.ts",
                    "import { a, tools } from './b'\nimport { title } from './data.json'\nconst { saw } = tools\nlet kit: tools.Kit",
                    &[],
                ),
                ("default.ts", "import b from './b'", &["has no default export"]),
                ("torn.ts", "export * from './gone'", &["unresolved-import"]),
                ("through-torn.ts", "import { a } from './torn'", MISSING),
                ("ring.ts", "import { c } from './a'", MISSING),
                (
                    "member.ts",
                    "import { tools } from './a'\ntools.drill",
                    &["tools.ts has no export `drill`"],
                ),
                ("type.ts", "import * as tools from './tools'\nlet a: tools.Box", MISSING),
                ("lazy.ts", "export const { drill } = await import('./tools')", MISSING),
                ("key.ts", "import { name } from './data.json'", MISSING),
                ("probe.js", "import * as tools from './tools'\nif (tools.drill) tools.drill()", &[]),
            ],
        );
    }

    #[test]
    fn declarations_in_each_of_their_styles() {
        let project = Project::declaring(&["dash", "server", "script", "loose", "late"]);
        project.install("dash", "", &[("index.js", "module.exports = make()")]);
        project.install(
            "@types/dash",
            "",
            &[
                (
                    "index.d.ts",
                    "/// <reference path='./more.d.ts' />\nexport = _\ndeclare const _: _.Static\ndeclare namespace _ { interface Static {} }",
                ),
                (
                    "more.d.ts",
                    "import _ = require('./index')\ndeclare module './index' { interface Static { debounce(): void } }",
                ),
            ],
        );
        project.install(
            "server",
            "",
            &[(
                "index.d.ts",
                "declare function s(): void\ndeclare namespace s { function json(): void }\nexport = s",
            )],
        );
        project.install(
            "script",
            "",
            &[("index.d.ts", "declare module 'script' { export function mount(): void }")],
        );
        project.install("loose", "", &[("index.d.ts", "export const a: 1\ninterface Unlisted {}")]);
        project.install(
            "late",
            "",
            &[
                ("plain.js", "export const b = 1"),
                ("index.d.ts", "export const a: 1"),
                ("index.js", "export const a = 1, untyped = 2"),
            ],
        );
        judge(
            &project,
            &[
                ("extra.d.ts", "export {}\ndeclare module 'loose' { export const added: 1 }", &[]),
                (
                    "good.ts",
                    "import _, { debounce } from 'dash'\nimport server, { json } from 'server'\nimport { mount } from 'script'\nimport { Unlisted, added } from 'loose'\nimport { untyped } from 'late'\nimport { b } from 'late/plain'\n_.debounce.call(server.bind)",
                    &[],
                ),
                (
                    "dash.ts",
                    "import { debounced } from 'dash'",
                    &["dash 1.0.0 has no export `debounced`; did you mean `debounce`?"],
                ),
                ("server.ts", "import server from 'server'\nserver.yaml()", MISSING),
                ("script.ts", "import { render } from 'script'", MISSING),
                ("late.ts", "import late from 'late'", &["has no default export"]),
            ],
        );
    }

    #[test]
    fn a_package_with_no_types_is_held_to_its_code() {
        let project = Project::declaring(&["esm", "cjs", "dynamic"]);
        project.install(
            "esm",
            "",
            &[("index.js", "export * from './more.js'"), ("more.js", "export const a = 1")],
        );
        project.install(
            "cjs",
            "",
            &[
                ("index.js", "module.exports = require('./more')"),
                ("more.js", "exports.a = 1\nObject.defineProperty(exports, 'b', {})"),
            ],
        );
        project.install("dynamic", "", &[("index.js", "exports.a = 1\nfill(exports)")]);
        judge(
            &project,
            &[
                (
                    "good.js",
                    "import { a } from 'esm'\nimport whole, { a as c, b } from 'cjs'\nimport { any } from 'dynamic'\nwhole.later",
                    &[],
                ),
                ("esm.js", "import { b } from 'esm'", MISSING),
                ("cjs.js", "import { c } from 'cjs'", MISSING),
            ],
        );
    }
}
