//! One rule a file.

mod missing_export;
pub(crate) mod placeholder;
mod references;
pub(crate) mod sdd;
mod undeclared_package;
mod undefined_name;
mod unresolved_import;

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;

use crate::declared::Reach;
use crate::diagnostic::Finding;
use crate::limits::{MAX_HELPED_ERRORS, MAX_SUGGESTIONS};
use crate::module::{Import, Module};
use crate::paths::{is_code, is_declarations};
use crate::resolve::{Entry, Target, is_relative};
use crate::scope::Scope;
use crate::{Guard, Rule, Severity};

/// The file that the rules are judging.
pub(crate) struct Subject<'g> {
    pub(crate) guard: &'g Guard,
    pub(crate) file: &'g str,
    pub(crate) path: PathBuf,
    pub(crate) module: &'g Module,
    pub(crate) scope: Arc<Scope>,
    helped: Cell<usize>,
}

impl Subject<'_> {
    /// A suggestion costs a search, and a file with hundreds of errors needs no more of them.
    fn has_time_to_help(&self) -> bool {
        self.helped.replace(self.helped.get() + 1) < MAX_HELPED_ERRORS
    }

    /// Some `declare module` vouches for it.
    fn is_declared(&self, import: &Import) -> bool {
        let has = |declared: &crate::declared::Declared| declared.has_module(import.path());
        !is_relative(&import.specifier) && has(&self.guard.declared(&self.path, Reach::Everything, has))
    }
}

/// The file's findings, and notes about other files that kept some of it from being checked.
pub(crate) fn run(guard: &Guard, file: &str, module: &Module) -> (Vec<Finding>, Vec<(String, Finding)>) {
    let path = guard.absolute(file);
    let subject = Subject { guard, file, scope: guard.scope(&path), path, module, helped: Cell::new(0) };
    let (mut findings, mut lacks_packages) = (module.findings.clone(), false);
    findings.extend(sdd::in_file(&subject));
    for import in &module.imports {
        let target = guard.target(&subject.path, import);
        if let Some(breach) = sdd::in_import(&subject, import, &target) {
            findings.push(breach);
            continue;
        }
        if let Target::Package { name, entry } = &target {
            if let Some(undeclared) = undeclared_package::check(&subject, import, name, entry) {
                findings.push(undeclared);
                continue;
            }
            lacks_packages |= *entry == Entry::NotInstalled && subject.scope.declares(name);
        }
        match unresolved_import::check(&subject, import, &target) {
            Some(unresolved) => findings.push(unresolved),
            None => findings.extend(missing_export::check(&subject, import, &target)),
        }
    }
    findings.extend(undefined_name::check(&subject));
    findings.extend(references::check(&subject));
    // Compilers pass over declaration files, so a bad import there breaks no build.
    let is_harmless = |found: &&mut Finding| {
        matches!(found.rule, Rule::UnresolvedImport | Rule::UndeclaredPackage | Rule::MissingExport)
    };
    if is_declarations(file) {
        findings.iter_mut().filter(is_harmless).for_each(|found| found.severity = Severity::Warning);
    }
    (findings, Vec::from_iter(note(&subject, lacks_packages)))
}

fn note(subject: &Subject, lacks_packages: bool) -> Option<(String, Finding)> {
    let guard = subject.guard;
    let is_bare =
        || subject.scope.dependencies().all(|name| guard.installed(&subject.scope.folder, name).is_none());
    let fault = is_code(subject.file).then(|| guard.tsconfig_fault(&subject.path)).flatten();
    // Before an install, a tsconfig that extends a package's or a generated one is no news.
    if lacks_packages || fault.is_some() && subject.scope.dependencies().next().is_some() && is_bare() {
        let note =
            Finding::skipped("some dependencies aren't installed, so their exports and types are unknown");
        return Some(("package.json".to_owned(), note.help("install them, and check again")));
    }
    let (config, why) = fault?;
    let note = Finding::skipped(format!("imports through aliases, because this config {why}"));
    Some((
        guard.relative(&config)?,
        note.help("mend it, or run the framework's dev server once to generate what it extends"),
    ))
}

/// The candidates that `wanted` may be a slip for, the likeliest first.
pub(crate) fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let other_case =
        |name: &str| name.starts_with(char::is_uppercase) != wanted.starts_with(char::is_uppercase);
    let wanted = wanted.to_lowercase();
    let could_be = |candidate: &&str| candidate.len().abs_diff(wanted.len()) <= wanted.len() / 2;
    let score = |candidate: &'a str| {
        let lower = candidate.to_lowercase();
        (1.0 - strsim::osa_distance(&wanted, &lower) as f64 / wanted.len().max(lower.len()) as f64, candidate)
    };
    let mut scored: Vec<_> =
        candidates.into_iter().filter(could_be).map(score).filter(|(score, _)| *score >= 0.7).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then((other_case(a.1), a.1).cmp(&(other_case(b.1), b.1))));
    scored.into_iter().map(|(_, candidate)| candidate).take(3).collect()
}

pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(MAX_SUGGESTIONS).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::diagnostics;

    #[test]
    fn packages_that_arent_installed_get_one_note() {
        let project = Project::declaring(&["react", "zod"]);
        project.write("a.ts", "import { anything } from 'react'\nimport 'zod/v4'\nexport let a: React.FC");
        project.write("b.ts", "export { z } from 'zod'");
        let found = diagnostics(&project);
        assert_eq!(found.len(), 1, "{found:?}");
        assert_eq!((&found[0]["severity"], &found[0]["file"]), (&"note".into(), &"package.json".into()));
    }
}
