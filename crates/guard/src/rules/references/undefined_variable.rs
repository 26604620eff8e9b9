//! `undefined-variable`: a CSS variable that is read with no fallback, and that nothing sets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{did_you_mean, likeliest};
use crate::diagnostic::Finding;
use crate::limits::MAX_SEARCHED_PACKAGE_FILES;
use crate::paths::extension;
use crate::rules::Subject;
use crate::{Guard, Rule};

/// A library starts its variables with its initials, as in `--bs-primary`. These short starts are plain words.
const SHORT_WORDS: [&str; 16] = [
    "bg", "fg", "gap", "max", "min", "top", "red", "nav", "app", "btn", "tab", "row", "col", "box", "bar",
    "my",
];
/// How else a variable starts, and a part of the name of the package that sets it. Most use that very name.
const OTHER_NAMES: [(&str, &str); 7] = [
    ("bprogress", "progress"),
    ("radix", "reka-ui"),
    ("reka", "radix"),
    ("removed", "radix"),
    ("shiki", "astro"),
    ("shiki", "rehype-pretty-code"),
    ("vscode", "vscode"),
];
/// These set variables under plain names such as `--anchor-width`, so their files are searched.
const SET_PLAIN_NAMES: [&str; 9] = [
    "@base-ui",
    "@headlessui",
    "react-aria",
    "@ark-ui",
    "@zag-js",
    "sonner",
    "vaul",
    "geist",
    "@floating-ui",
];
/// These make a variable of each token in a theme, under any name.
const MAKE_VARIABLES: [&str; 9] = [
    "@chakra-ui/react",
    "@mui/joy",
    "@mui/material",
    "@pandacss/dev",
    "@stitches/react",
    "@vanilla-extract/css",
    "unocss",
    "@fluentui/react-components",
    "@nuxt/ui",
];

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, module, scope, .. } = subject;
    let references = &module.references;
    // A library leaves variables for its users to set.
    let is_library = scope.manifests.first().is_some_and(|manifest| !manifest.exports.is_null());
    if references.variables_read.is_empty() || is_library || scope.declares_any(&MAKE_VARIABLES) {
        return Vec::new();
    }
    let tailwind = guard.tailwind(scope);
    if tailwind.is_none() && scope.declares("tailwindcss") {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for span in &references.variables_read {
        let name = span.source_text(&module.source);
        let is_in_theme = || tailwind.as_ref().is_some_and(|tailwind| tailwind.may_set_variable(name));
        if references.variables_set.iter().any(|own| own == name)
            || is_in_theme()
            || is_named_after_package(subject, name)
        {
            continue;
        }
        let definitions = guard.definitions();
        if definitions.has_unread_styles || definitions.variables.may_have(name) {
            continue;
        }
        if let Some(tailwind) = &tailwind {
            tailwind.read_plugins(guard);
        }
        if is_in_theme() || is_set_by_package(subject, name) {
            continue;
        }
        let mut help = "set it, or give a fallback after a comma".to_owned();
        if subject.has_time_to_help() {
            let of_theme = tailwind
                .iter()
                .filter(|tailwind| tailwind.is_version_4())
                .flat_map(|tailwind| tailwind.theme.names());
            let known: Vec<_> = definitions.variables.iter().chain(of_theme).collect();
            help = likeliest(name, &known).map_or(help, did_you_mean);
        }
        findings.push(
            Finding::reference(Rule::UndefinedVariable, *span, format!("nothing sets `{name}`"))
                .pending()
                .help(help),
        );
    }
    findings
}

fn is_named_after_package(subject: &Subject, name: &str) -> bool {
    let first = name.trim_start_matches('-').split(['-', '_']).next().unwrap_or_default();
    let is_initials = first.len() <= 3 && name.matches('-').count() > 2 && !SHORT_WORDS.contains(&first);
    is_initials
        || subject.scope.dependencies().any(|package| {
            let mut words = package.split(['@', '/', '-', '.']).filter(|word| !word.is_empty());
            let is_own_name =
                words.next() == Some(first) || package.ends_with(&format!("-{first}")) && first.len() > 5;
            is_own_name || OTHER_NAMES.iter().any(|(start, part)| *start == first && package.contains(part))
        })
}

/// Searches the main file of each package, and the whole of those that are known for plain names.
fn is_set_by_package(subject: &Subject, name: &str) -> bool {
    let Subject { guard, scope, path, .. } = subject;
    scope.dependencies().any(|package| {
        let Some(folder) = guard.installed(&scope.folder, package) else {
            return scope.manifests[0].runtime_dependencies.iter().any(|own| own == package);
        };
        let set = guard.caches.package_variables.get(&folder, || {
            let files =
                if SET_PLAIN_NAMES.iter().any(|start| package.starts_with(start) || package.ends_with(start))
                {
                    files_of(&folder)
                } else if scope
                    .manifests
                    .iter()
                    .any(|manifest| manifest.runtime_dependencies.iter().any(|own| own == package))
                {
                    Vec::from_iter(guard.resolvers.code(path, package))
                } else {
                    Vec::new()
                };
            files.iter().flat_map(|file| variables_in(guard, file)).collect::<BTreeSet<_>>().into()
        });
        set.contains(name)
    })
}

fn files_of(folder: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    let is_code =
        |path: &PathBuf| ["js", "mjs", "css", "svelte"].contains(&extension(&path.to_string_lossy()));
    walk.map(ignore::DirEntry::into_path).filter(is_code).take(MAX_SEARCHED_PACKAGE_FILES).collect()
}

fn variables_in(guard: &Guard, file: &Path) -> Vec<String> {
    let text = guard.text_of(file).unwrap_or_default();
    let name_at = |(at, _): (usize, &str)| {
        let rest = &text[at..];
        let name =
            &rest[..rest.find(|letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter))?];
        (!text[..at].ends_with("var(") && !text[..at].ends_with('-')).then(|| name.to_owned())
    };
    text.match_indices("--").filter_map(name_at).collect()
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::{judge, with_tailwind};

    #[test]
    fn a_variable_may_be_set_by_a_stylesheet_a_script_a_template_or_a_package() {
        let project = Project::declaring(&["kit", "slider", "@radix-ui/react-menu"]);
        project.install(
            "kit",
            "",
            &[("kit.css", "@import './tokens.css';"), ("tokens.css", ":root{--ink:0}")],
        );
        project.install("slider", "", &[("index.js", "a.style.setProperty('--thumb', 1)")]);
        project.install("@radix-ui/react-menu", "", &[]);
        let script = "import 'kit/kit.css'\nexport const A = ({ a }) => <p style={{ '--drag': 1, [`--chart-${a}`]: 1 }} className={`${a}--${a}`} />";
        let right = "a { top: var(--gutter) var(--drag) var(--chart-2) var(--ink) var(--thumb) var(--radix-width) var(--given) }
b { top: var(--offset, 0); left: var(--gutter, var(--spare)) /* var(--gone) */ }";
        judge(
            &project,
            &[
                ("base.scss", ":root { --gutter: 1px; --color-brand: red } // --gone: 1", &[]),
                ("a.tsx", script, &[]),
                ("A.svelte", "<p style:--given=1></p>", &[]),
                ("right.css", right, &[]),
                (
                    "wrong.css",
                    "a { color: var(--brand-color);\ntop: var( --gone ) }",
                    &["did you mean `--color-brand`?", "undefined-variable@2"],
                ),
                (
                    "wrong.tsx",
                    "export const A = () => <p style={{ top: 'var(--guter)' }} />",
                    &["did you mean `--gutter`?"],
                ),
                (
                    "Wrong.vue",
                    "<template><p style=\"top: var(--gone)\" /></template>",
                    &["nothing sets `--gone`"],
                ),
            ],
        );
    }

    #[test]
    fn a_package_that_makes_variables_of_a_theme_may_set_any() {
        for package in super::MAKE_VARIABLES {
            let project = Project::declaring(&[package]);
            project.install(package, "", &[]);
            judge(&project, &[("a.css", "a { color: var(--palette-text-primary) }", &[])]);
        }
    }

    #[test]
    fn tailwinds_theme_sets_variables_and_a_class_may_read_one() {
        let page = "export const A = () => <p className='p-(--spacing) [--own:1] w-(--own) h-(--gone) m-[var(--color-red-500)]' />";
        judge(
            &with_tailwind(4),
            &[("a.css", "@import 'tailwindcss';", &[]), ("a.tsx", page, &["nothing sets `--gone`"])],
        );
    }

    #[test]
    fn a_stylesheet_of_another_site_or_a_wholly_computed_name_may_set_anything() {
        for (file, text) in [
            ("index.html", "<link rel=stylesheet href=https://cdn.example/kit.css>"),
            ("a.ts", "export const set = (name) => document.body.style.setProperty(`--${name}`, '')"),
        ] {
            judge(&Project::declaring(&[]), &[(file, text, &[]), ("a.css", "a { top: var(--any) }", &[])]);
        }
    }
}
