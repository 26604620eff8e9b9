//! `sdd/forbidden-package`: an import of a package that the spec forbids, or a dependency on one.

use oxc::span::Span;

use crate::diagnostic::Finding;
use crate::module::{Import, Module};
use crate::paths::file_name;
use crate::{Guard, Manifest, Rule};

pub(super) fn in_import(guard: &Guard, import: &Import) -> Option<Finding> {
    guard.spec.forbids_package(&import.specifier).map(|entry| forbidden(entry, import.span))
}

pub(super) fn in_manifest(guard: &Guard, file: &str, module: &Module) -> Vec<Finding> {
    let manifest =
        (file_name(file) == "package.json").then(|| Manifest::parse(&module.source).ok()).flatten();
    let check = |(name, range): (String, String)| {
        // `"dates": "npm:moment@2"` installs moment under another name.
        let real = range.strip_prefix("npm:").map(|real| {
            real.rsplit_once('@').filter(|(name, _)| !name.is_empty()).map_or(real, |(name, _)| name)
        });
        let entry = guard.spec.forbids_package(real.unwrap_or(&name))?;
        let at = module.source.rfind(&format!("\"{name}\"")).unwrap_or_default();
        Some(forbidden(entry, Span::sized(at as u32 + 1, name.len() as u32)))
    };
    manifest.into_iter().flat_map(|manifest| manifest.dependencies).filter_map(check).collect()
}

fn forbidden(entry: &str, span: Span) -> Finding {
    Finding::error(Rule::ForbiddenPackage, span, format!("sdd.yaml forbids the package `{entry}`"))
        .help("do without it")
}
