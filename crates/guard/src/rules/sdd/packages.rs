//! `sdd/forbidden-package` and `sdd/required-package`.

use frontagent_sdd::covers_package;
use oxc::span::Span;

use crate::diagnostic::Finding;
use crate::module::Import;
use crate::paths::{file_name, is_installed};
use crate::resolve::Target;
use crate::rules::Subject;
use crate::{Manifest, Rule, package_name};

pub(super) fn in_import(subject: &Subject, import: &Import, target: &Target) -> Option<Finding> {
    let specifier = import.path().trim_start_matches('~').trim_start_matches("npm:");
    let entry = match target {
        Target::File(path) if is_installed(path) => {
            subject.guard.spec.forbids_package(path.to_str()?.rsplit("/node_modules/").next()?)
        }
        // Through an alias, the project's own file may have a package's name.
        Target::File(_) if !package_name(specifier).is_some_and(|name| subject.scope.declares(name)) => None,
        _ => subject.guard.spec.forbids_package(specifier),
    };
    entry.map(|entry| forbidden(entry, import.span))
}

pub(super) fn in_manifest(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, file, module, .. } = subject;
    let Some(manifest) =
        (file_name(file) == "package.json").then(|| Manifest::parse(&module.source).ok()).flatten()
    else {
        return Vec::new();
    };
    let place = |name: &str| {
        let at = module.source.rfind(&format!("\"{name}\""));
        at.map_or(Span::default(), |at| Span::sized(at as u32 + 1, name.len() as u32))
    };
    let check = |(name, range): (&String, &String)| {
        // `"dates": "npm:moment@2"` installs moment under another name.
        let real = range.strip_prefix("npm:").map(|real| {
            real.rsplit_once('@').filter(|(name, _)| !name.is_empty()).map_or(real, |(name, _)| name)
        });
        Some(forbidden(guard.spec.forbids_package(real.unwrap_or(name))?, place(name)))
    };
    let mut findings: Vec<_> = manifest.dependencies.iter().filter_map(check).collect();
    let is_declared = |entry: &&String| {
        guard
            .own_packages()
            .any(|(_, manifest)| manifest.dependencies.keys().any(|name| covers_package(entry, name)))
    };
    for entry in
        guard.spec.required_packages.iter().filter(|entry| *file == "package.json" && !is_declared(entry))
    {
        let message = format!("sdd.yaml requires the package `{entry}`");
        findings.push(
            Finding::error(Rule::RequiredPackage, place("dependencies"), message)
                .help("add it to package.json"),
        );
    }
    findings
}

fn forbidden(entry: &str, span: Span) -> Finding {
    Finding::error(Rule::ForbiddenPackage, span, format!("sdd.yaml forbids the package `{entry}`"))
        .help("do without it")
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn packages_forbidden_and_required() {
        let project = Project::declaring(&["moment", "moment-like", "react"]);
        project.write(
            "sdd.yaml",
            "techStack: { forbiddenPackages: [moment, '@mui/*'], requiredPackages: [react, zod] }",
        );
        let forbidden: &[&str] = &["sdd/forbidden-package"];
        judge(
            &project,
            &[
                (
                    "package.json",
                    &project.read("package.json"),
                    &["requires the package `zod`", "forbids the package `moment`"],
                ),
                ("subpath.js", "import 'moment/locale/de'", forbidden),
                ("required.cjs", "require('moment')", forbidden),
                ("lazy.js", "import('@mui/material')", forbidden),
                ("moment.js", "import 'moment-like'\nexport const a = 'moment' // import 'moment'", &[]),
                ("own.js", "import './moment'", &[]),
            ],
        );
    }
}
