//! `undeclared-package`: an import of a package that no `package.json` above the file asks for.

use super::{nearest, quoted, unresolved_import};
use crate::diagnostic::Finding;
use crate::module::Import;
use crate::{Guard, Rule};

pub(super) fn check(guard: &Guard, file: &str, import: &Import, package: &str) -> Option<Finding> {
    let path = guard.root.join(file);
    let manifests: Vec<_> = guard.manifests_above(&path).map(|(_, manifest)| manifest).collect();
    let types = format!("@types/{}", package.trim_start_matches('@').replace('/', "__"));
    let declared = manifests.iter().any(|manifest| {
        manifest.declares(package)
            || manifest.name.as_deref() == Some(package)
            || import.type_only && manifest.declares(&types)
    });
    if declared || import.optional || guard.promised_packages.contains(package) {
        return None;
    }
    let known = || manifests.iter().flat_map(|manifest| manifest.dependencies.keys().map(String::as_str));
    let finding =
        Finding::error(Rule::UndeclaredPackage, import.span, format!("`{package}` is not in package.json"));
    // `components/Button` is more often a path that lacks its `./` than a package.
    if import.specifier.len() > package.len()
        && let Some(mended) = unresolved_import::with_same_name(guard, file, import, finding.clone())
    {
        return Some(mended);
    }
    Some(match nearest(package, known()).first() {
        Some(meant) => finding.help(format!("did you mean `{meant}`?")),
        None if manifests.is_empty() => return None,
        None => finding.help(format!(
            "install it, or do with {}",
            quoted(known().filter(|name| !name.starts_with("@types/")))
        )),
    })
}
