//! `undeclared-package`: an import of a package that no `package.json` above the file asks for.

use super::{Subject, nearest, quoted, unresolved_import};
use crate::diagnostic::Finding;
use crate::manifest::types_package;
use crate::module::Import;
use crate::paths::importable;
use crate::resolve::Entry;
use crate::{Rule, Severity};

pub(super) fn check(subject: &Subject, import: &Import, package: &str, entry: &Entry) -> Option<Finding> {
    let Subject { guard, scope, .. } = subject;
    let is_allowed = scope.declares(package)
        || import.optional
        || scope.manifests.is_empty()
        || scope.manifests.iter().any(|manifest| manifest.name.as_deref() == Some(package))
        || import.type_only && scope.declares(&types_package(package))
        || scope.provides(package)
        || scope.hoists_all && *entry != Entry::NotInstalled
        || guard.promised_packages.contains(package)
        // Packages also declare modules just to add to them, so this vouches only for what is no package.
        || *entry == Entry::NotInstalled && (may_be_alias(subject, import) || subject.is_declared(import));
    if is_allowed {
        return None;
    }
    let finding =
        Finding::error(Rule::UndeclaredPackage, import.span, format!("`{package}` is not in package.json"));
    // npm and Yarn install a workspace's packages at its root, where all of it finds them.
    let is_hoisted = scope.manifests.iter().any(|manifest| manifest.has_workspaces);
    if is_hoisted && guard.own_packages().any(|(_, sibling)| sibling.declares(package)) {
        return Some(
            finding
                .at_level(Severity::Warning)
                .help("only another package of the workspace lists it; add it here too"),
        );
    }
    // `components/Button` is more often a path that lacks its `./` than a package.
    if *entry == Entry::NotInstalled
        && import.specifier.len() > package.len()
        && let Some(mended) = unresolved_import::with_same_name(subject, import, finding.clone())
    {
        return Some(mended);
    }
    let is_usable = |name: &&str| !name.starts_with("@types/") && guard.spec.forbids_package(name).is_none();
    let others = || scope.dependencies().filter(is_usable);
    Some(finding.help(match nearest(package, others()).first() {
        _ if *entry != Entry::NotInstalled => {
            "it is only installed because another package needs it; add it".to_owned()
        }
        Some(meant) => format!("did you mean `{meant}`?"),
        None if others().next().is_none() => "install it, or do without it".to_owned(),
        None => format!("install it, or do with {}", quoted(others())),
    }))
}

/// Where aliases can't all be read, a specifier that ends like one of the project's files may be one.
fn may_be_alias(subject: &Subject, import: &Import) -> bool {
    let specifier = importable(import.path());
    let tail = specifier.split_once('/').map_or(specifier, |(_, tail)| tail).trim_start_matches('@');
    subject.guard.has_unknown_aliases(&subject.path) && !subject.guard.index().named(tail).is_empty()
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::{diagnostics, judge};

    #[test]
    fn a_siblings_package_is_within_reach_only_where_it_is_hoisted() {
        for (root, level) in [(r#"{ "workspaces": ["*"] }"#, "warning"), ("{}", "error")] {
            judge(
                &Project::with(&[("package.json", root)]),
                &[
                    ("ui/package.json", r#"{ "dependencies": { "clsx": "1" } }"#, &[]),
                    ("web/package.json", "{}", &[]),
                    ("web/a.js", "import 'clsx'", &[&format!("{level} undeclared-package")]),
                ],
            );
        }
    }

    #[test]
    fn a_federated_remote_is_known_from_a_config_that_a_script_names() {
        let scripts = r#"{ "scripts": { "dev": "rspack serve --config=config/dev.js" } }"#;
        judge(
            &Project::with(&[("package.json", scripts)]),
            &[
                ("config/dev.js", "export default { remotes: { cart: 'cart@/entry.js' } }", &[]),
                (
                    "config/webpack.common.js",
                    "export default { remotes: { search: 'search@/entry.js' } }",
                    &[],
                ),
                ("src/a.js", "import 'cart/Button'\nimport 'search/Box'\nimport 'other/Box'", &["`other`"]),
            ],
        );
    }

    #[test]
    fn flow_needs_no_pragma_where_the_project_uses_it() {
        let typed = "export function double(count: number): number { return count * 2 }";
        judge(
            &Project::declaring(&["flow-bin"]),
            &[("typed.js", typed, &[]), ("broken.js", "export const a = (", &["error syntax"])],
        );
        judge(&Project::declaring(&[]), &[("typed.js", typed, &["error syntax"])]);
    }

    #[test]
    fn a_forbidden_package_is_never_suggested() {
        let project = Project::declaring(&["dayjs", "moment"]);
        project.write("sdd.yaml", "techStack: { forbiddenPackages: [moment] }");
        for import in ["import 'momnt'", "import 'date-fns'"] {
            project.write("a.js", import);
            let found = diagnostics(&project);
            let help = found.iter().find(|found| found["file"] == "a.js").map(|found| &found["help"]);
            assert_eq!(help.unwrap(), "install it, or do with `dayjs`");
        }
    }
}
