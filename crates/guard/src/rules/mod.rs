//! One rule a file.

mod forbidden_package;
mod missing_export;
pub(crate) mod placeholder;
mod undeclared_package;
mod unresolved_import;

use crate::Guard;
use crate::diagnostic::Finding;
use crate::limits::MAX_SUGGESTIONS;
use crate::module::Module;
use crate::resolve::Target;

pub(crate) fn run(guard: &Guard, file: &str, module: &Module) -> Vec<Finding> {
    let path = guard.root.join(file);
    let mut findings = module.findings.clone();
    findings.extend(forbidden_package::in_manifest(guard, file, module));
    for import in &module.imports {
        match guard.resolve(&path, &import.specifier) {
            Target::File(target) => findings.extend(missing_export::check(guard, import, &target)),
            Target::Package { name } => {
                let undeclared = || undeclared_package::check(guard, file, import, &name);
                findings.extend(forbidden_package::in_import(guard, import).or_else(undeclared));
            }
            Target::Missing if !import.optional => {
                findings.push(unresolved_import::report(guard, file, import))
            }
            Target::Missing | Target::Unknown => {}
        }
    }
    findings
}

/// The candidates that `wanted` may be a slip for, the likeliest first.
fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let wanted = wanted.to_lowercase();
    let score = |candidate: &'a str| {
        (strsim::normalized_damerau_levenshtein(&wanted, &candidate.to_lowercase()), candidate)
    };
    let mut scored: Vec<_> = candidates.into_iter().map(score).filter(|(score, _)| *score >= 0.7).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, candidate)| candidate).take(3).collect()
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(MAX_SUGGESTIONS).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
