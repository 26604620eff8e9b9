//! `missing-export`: an import of a name that the module doesn't export.

use std::path::Path;

use super::{nearest, quoted};
use crate::diagnostic::Finding;
use crate::exports::AllExports;
use crate::module::{Import, ImportedName};
use crate::{Guard, Rule};

pub(super) fn check(guard: &Guard, import: &Import, target: &Path) -> Vec<Finding> {
    if import.names.is_empty() || !crate::paths::is_script(&target.to_string_lossy()) {
        return Vec::new();
    }
    let exports = guard.all_exports(target);
    let missing = import.names.iter().filter(|name| !exports.may_have(&name.name));
    missing.map(|name| report(guard, import, name, target, &exports)).collect()
}

fn report(
    guard: &Guard,
    import: &Import,
    wanted: &ImportedName,
    target: &Path,
    exports: &AllExports,
) -> Finding {
    let ImportedName { name, local, span, .. } = wanted;
    let owner = guard.relative(target).unwrap_or_else(|| import.specifier.clone());
    let what = if name == "default" { "default export".to_owned() } else { format!("export `{name}`") };
    let finding = Finding::error(Rule::MissingExport, *span, format!("{owner} has no {what}"));
    let rewritten = |finding: Finding, clause: String| match import.sole_clause {
        Some(span) => finding.fix(span, format!(" {clause} from ")),
        None => finding,
    };
    let names = || exports.names.iter().map(String::as_str);

    if name == "default" && exports.names.contains(local) {
        return rewritten(
            finding.help(format!("import it by name: `{{ {local} }}`")),
            format!("{{ {local} }}"),
        );
    }
    if guard.module(target).exports.default_name.as_ref() == Some(name) {
        return rewritten(
            finding.help(format!("`{name}` is its default export: import it without braces")),
            name.clone(),
        );
    }
    match nearest(if name == "default" { local } else { name }, names()).first() {
        Some(meant) => finding.help(format!("did you mean `{meant}`?")),
        None if exports.names.is_empty() => finding.help("it exports nothing"),
        None => finding.help(format!("it exports {}", quoted(names()))),
    }
}
