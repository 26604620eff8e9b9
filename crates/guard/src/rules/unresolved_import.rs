//! `unresolved-import`: a path that leads to no file.

use nodejs_built_in_modules::BUILTINS;

use super::{Subject, nearest, quoted};
use crate::Rule;
use crate::diagnostic::Finding;
use crate::module::{Import, ImportKind, NAMESPACE};
use crate::paths::{extension, file_name, importable, is_code, is_script, relative_specifier};
use crate::resolve::{Entry, Target, is_relative};

pub(super) fn check(subject: &Subject, import: &Import, target: &Target) -> Option<Finding> {
    let package = match target {
        Target::Missing => None,
        Target::Package { name, entry: Entry::NoSuchPath } => Some(name),
        _ => return None,
    };
    if import.optional || import.kind == ImportKind::Script && subject.is_declared(import) {
        return None;
    }
    let error = |message: String| Finding::error(Rule::UnresolvedImport, import.span, message);
    if let Some(package) = package {
        let subpath = import.path().split_once(package).map_or("", |(_, subpath)| subpath);
        let what = if subpath.is_empty() { "main entry".to_owned() } else { format!("`{}`", &subpath[1..]) };
        return Some(
            error(format!("the package `{package}` has no {what}"))
                .help(other_subpaths(subject, package, subpath)),
        );
    }
    if let Some(name) = import.specifier.strip_prefix("node:") {
        let meant = nearest(name, BUILTINS.iter().copied())
            .first()
            .map(|meant| format!("did you mean `node:{meant}`?"));
        let help = meant.unwrap_or("if it is a global, such as `fetch`, it needs no import".to_owned());
        return Some(error(format!("Node has no module `{name}`")).help(help));
    }
    let finding = error(format!("there is no file `{}`", import.path()));
    if !subject.has_time_to_help() {
        return Some(finding);
    }
    Some(with_same_name(subject, import, finding.clone()).unwrap_or_else(|| {
        let similar =
            subject.guard.index().named_like(import.path()).iter().find(|other| *other != subject.file);
        let meant = exporter(subject, import).or(similar.map(String::as_str));
        finding.help(match meant {
            Some(meant) => format!("did you mean `{}`?", specifier_for(subject, import, meant)),
            None if import.names.is_empty() => "create it, or remove this line".to_owned(),
            None => "import only files that exist, or write that code here".to_owned(),
        })
    }))
}

fn other_subpaths(subject: &Subject, package: &str, wanted: &str) -> String {
    let guard = subject.guard;
    let Some(folder) = guard.installed(&subject.scope.folder, package) else {
        return format!("import from `{package}`");
    };
    let manifest = guard.manifest_in(&folder);
    let listed = manifest.as_ref().and_then(|manifest| manifest.subpaths()).unwrap_or_default();
    let mut offered: Vec<_> =
        listed.iter().map(|key| key[1..].to_owned()).filter(|key| !key.ends_with(".json")).collect();
    let parent = wanted.rsplit_once('/').map_or("", |(parent, _)| parent);
    if offered.is_empty() {
        let siblings =
            std::fs::read_dir(folder.join(parent.trim_start_matches('/'))).into_iter().flatten().flatten();
        offered.extend(
            siblings.map(|entry| format!("{parent}/{}", importable(&entry.file_name().to_string_lossy()))),
        );
    }
    let namesake = offered
        .iter()
        .map(String::as_str)
        .filter(|other| file_name(other) == file_name(wanted))
        .min_by_key(|other| other.len());
    match namesake.or(nearest(wanted, offered.iter().map(String::as_str)).first().copied()) {
        Some(meant) => format!("did you mean `{package}{meant}`?"),
        None if listed.is_empty() => format!("import from `{package}`, or a file that it has"),
        None => {
            let whole: Vec<_> = offered.iter().map(|subpath| format!("{package}{subpath}")).collect();
            format!("it offers {}", quoted(whole.iter().map(String::as_str)))
        }
    }
}

/// The one file that exports the first imported name.
fn exporter<'s>(subject: &'s Subject, import: &Import) -> Option<&'s str> {
    match subject.guard.names().providers(&import.names.first()?.local) {
        [only] => only.file.as_deref().filter(|file| *file != subject.file),
        _ => None,
    }
}

/// Points at the files of that name elsewhere. If just one has all that is imported, the fix is safe.
pub(super) fn with_same_name(subject: &Subject, import: &Import, finding: Finding) -> Option<Finding> {
    let guard = subject.guard;
    let namesakes: Vec<_> =
        guard.index().named(import.path()).iter().filter(|other| *other != subject.file).collect();
    let fits = |other: &&&String| {
        let exports = guard.all_exports(&guard.absolute(other));
        let has = |name: &str| exports.may_have(name) || name == NAMESPACE;
        import.names.iter().all(|name| has(&name.name) || has(&name.local))
    };
    let fitting: Vec<_> = namesakes.iter().take(50).filter(fits).collect();
    let meant = specifier_for(subject, import, fitting.first().copied().or(namesakes.first())?);
    let finding = finding.help(format!("did you mean `{meant}`?"));
    // With no names to go by, a namesake in another folder may be another thing altogether.
    let by_names = !import.names.is_empty() && is_code(namesakes[0]) && namesakes.len() <= 50;
    let is_safe = fitting.len() == 1
        && meant != import.path()
        && (by_names || meant.eq_ignore_ascii_case(import.path()));
    let span = oxc::span::Span::sized(import.span.start, import.path().len() as u32);
    let is_as_written =
        span.end <= import.span.end && span.source_text(&subject.module.source) == import.path();
    Some(if is_safe && is_as_written && !meant.contains(['\'', '"', '`', '\\', '\n']) {
        finding.fix(span, meant)
    } else {
        finding
    })
}

/// How `import` should name `file`: through the same alias if that leads there, with its extension if it had one.
fn specifier_for(subject: &Subject, import: &Import, file: &str) -> String {
    let written = import.path();
    let mut named = importable(file).to_owned();
    if is_script(written) && is_script(file) {
        let ending = if import.kind == ImportKind::Script { extension(written) } else { extension(file) };
        named =
            format!("{}.{ending}", file.strip_suffix(extension(file)).unwrap_or(file).trim_end_matches('.'));
    }
    let alias = written.split('/').next().filter(|_| !is_relative(written) && file_name(written) != written);
    let tails = std::iter::once(&named[..]).chain(named.match_indices('/').map(|(at, _)| &named[at + 1..]));
    let leads_there = |specifier: &String| {
        let trial = Import { kind: import.kind, ..Import::new(specifier, import.span) };
        subject.guard.target(&subject.path, &trial) == Target::File(subject.guard.absolute(file))
    };
    let aliased = alias.and_then(|alias| tails.map(|tail| format!("{alias}/{tail}")).find(leads_there));
    aliased.unwrap_or_else(|| relative_specifier(subject.file, &named))
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    const MISSING: &[&str] = &["unresolved-import"];

    #[test]
    fn tsconfig_paths_hold_through_extends_and_references() {
        let project = Project::declaring(&[]);
        judge(
            &project,
            &[
                (
                    "tsconfig.json",
                    r#"{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }"#,
                    &[],
                ),
                (
                    "tsconfig.app.json",
                    r#"{ "extends": "./tsconfig.base.json", "include": ["src"], } // ours"#,
                    &[],
                ),
                (
                    "tsconfig.base.json",
                    r#"{ "compilerOptions": { "baseUrl": "src", "paths": { "@ui/*": ["ui/*"] } } }"#,
                    &[],
                ),
                ("src/ui/Button.ts", "export const Button = 1", &[]),
                (
                    "src/good.ts",
                    "export * from '@ui/Button'\nexport * from 'ui/Button'\nexport * from './ui/Button.js'",
                    &[],
                ),
                ("src/alias.ts", "export { Button } from '@ui/Buton'", &["did you mean `@ui/Button`?"]),
                ("src/base.ts", "export * from 'ui/Card'", MISSING),
                ("src/case.ts", "export * from './ui/button'", &["did you mean `./ui/Button`?"]),
                ("src/no-alias.ts", "export * from '~/ui/Button'", MISSING),
            ],
        );
    }

    #[test]
    fn jsconfig_and_the_imports_field_are_followed() {
        judge(
            &Project::with(&[]),
            &[
                ("package.json", r##"{ "imports": { "#lib/*": "./lib/*.js" } }"##, &[]),
                ("jsconfig.json", r#"{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }"#, &[]),
                ("lib/a.js", "export const a = 1", &[]),
                ("good.js", "export { a } from '@/lib/a'\nexport { a as b } from '#lib/a'", &[]),
                (
                    "bad.js",
                    "import '@/lib/b'\nimport '#lib/b'",
                    &["unresolved-import@1", "unresolved-import@2"],
                ),
            ],
        );
    }

    #[test]
    fn a_package_offers_what_its_exports_field_says() {
        let project = Project::declaring(&["kit", "old"]);
        let exports =
            r#""exports": { ".": "./a.js", "./server": { "node": "./a.js" }, "./icons/*": "./icons/*.js" }"#;
        project.install("kit", exports, &[("a.js", ""), ("hidden.js", ""), ("icons/x.js", "")]);
        project.install("old", "", &[("index.js", ""), ("debounce.js", "")]);
        project.install("transitive", "", &[("index.js", "")]);
        judge(
            &project,
            &[
                (
                    "good.js",
                    "import 'kit'\nimport 'kit/server'\nimport 'kit/icons/x'\nimport 'old/debounce'",
                    &[],
                ),
                ("hidden.js", "import 'kit/hidden.js'", &["it offers `kit`, `kit/server`"]),
                ("icon.js", "import 'kit/icons/y'", MISSING),
                ("typo.js", "import 'old/debonce'", &["did you mean `old/debounce`?"]),
                ("borrowed.js", "import 'transitive'", &["only installed because another package needs it"]),
                ("optional.js", "try { require('fsevents') } catch {}", &[]),
            ],
        );
    }

    #[test]
    fn workspaces_resolve_whether_or_not_they_are_linked() {
        for (root, linked) in [(r#"{ "workspaces": ["packages/*"] }"#, false), ("{}", false), ("{}", true)] {
            let project = Project::with(&[("package.json", root)]);
            if linked {
                project.link("packages/web/node_modules/@our/ui", "../../../ui");
            }
            judge(
                &project,
                &[
                    (
                        "packages/ui/package.json",
                        r#"{ "name": "@our/ui", "exports": { ".": "./src/index.ts" } }"#,
                        &[],
                    ),
                    ("packages/ui/src/index.ts", "export const Button = 1", &[]),
                    ("packages/web/package.json", r#"{ "dependencies": { "@our/ui": "workspace:*" } }"#, &[]),
                    ("packages/web/good.ts", "export { Button } from '@our/ui'", &[]),
                    (
                        "packages/web/bad.ts",
                        "export { Card } from '@our/ui'\nimport '@our/ui/card'",
                        &["missing-export@1", "unresolved-import@2"],
                    ),
                ],
            );
        }
    }

    #[test]
    fn assets_virtual_modules_and_built_ins() {
        let project = Project::declaring(&["vite"]);
        project.write(".gitignore", "*.gen.ts\ngenerated/\n");
        judge(
            &project,
            &[
                ("public/logo.svg", "<svg/>", &[]),
                ("src/a.svg", "<svg/>", &[]),
                (
                    "src/env.d.ts",
                    "declare module '*.png'\ndeclare module 'icons/*'\ndeclare module 'virtual:info' { export const at: string }",
                    &[],
                ),
                (
                    "src/good.ts",
                    "import a from './a.svg?raw'\nimport b from '/logo.svg'\nimport c from 'icons/home'\nimport { at } from 'virtual:info'\nimport { any } from 'virtual:other'",
                    &[],
                ),
                ("src/node.ts", "import 'fs/promises'\nimport 'node:test'", &[]),
                ("src/unbuilt.ts", "import './routes.gen'\nimport './generated/client'", &[]),
                (
                    "src/image.ts",
                    "import a from './hero.png?url'\nimport b from '/gone.svg'",
                    &["unresolved-import@1", "unresolved-import@2"],
                ),
                ("src/virtual.ts", "import { when } from 'virtual:info'", &["missing-export"]),
                (
                    "src/invented.ts",
                    "import 'node:fetch'\nimport 'fs/magic'",
                    &["Node has no module", "unresolved-import@2"],
                ),
            ],
        );
    }

    #[test]
    fn what_a_host_or_a_tool_supplies_is_no_error() {
        let project = Project::declaring(&["next", "webpack"]);
        project.install("hoisted", "", &[("index.js", "")]);
        project.write(".npmrc", "shamefully-hoist = true\r\n");
        judge(
            &project,
            &[
                ("webpack.config.js", "module.exports = { resolve: { alias: {}, modules: ['src'] } }", &[]),
                (
                    "index.html",
                    r#"<script type=importmap>{ "imports": { "three": "//a", "three/": "//a/" } }</script><script src=/_host/a.js></script>"#,
                    &[],
                ),
                ("src/parts/Card.ts", "export {}", &[]),
                ("src/more.ts", "export {}\ndeclare module './parts/Card' { interface Extra {} }", &[]),
                (
                    "src/a.ts",
                    "import 'three'\nimport 'three/addons'\nimport 'parts/Card'\nimport 'hoisted'\nimport '../.next/types/routes.d.ts'\nimport type { Extra } from './parts/Card'",
                    &[],
                ),
                ("src/a.scss", "a { b: image-url('a.png') }\n@supports (mask: url(a.svg)) {}", &[]),
                ("src/stale.d.ts", "import './gone'", &["warning unresolved-import"]),
            ],
        );
    }
}
