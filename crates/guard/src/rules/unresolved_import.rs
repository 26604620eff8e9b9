//! `unresolved-import`: a path that leads to no file.

use super::nearest;
use crate::diagnostic::Finding;
use crate::module::Import;
use crate::paths::{file_name, importable, relative_specifier};
use crate::{Guard, Rule};

pub(super) fn report(guard: &Guard, file: &str, import: &Import) -> Finding {
    let finding = Finding::error(
        Rule::UnresolvedImport,
        import.span,
        format!("there is no file `{}`", import.specifier),
    );
    with_same_name(guard, file, import, finding.clone()).unwrap_or_else(|| {
        let others = || guard.files().iter().filter(|other| *other != file).map(|other| importable(other));
        let similar = nearest(wanted_name(import), others().map(file_name));
        match similar.first().and_then(|name| others().find(|other| file_name(other) == *name)) {
            Some(meant) => finding.help(format!("did you mean `{}`?", relative_specifier(file, meant))),
            None => finding.help("import only files that exist, or write that code here"),
        }
    })
}

/// Points at the files of that name elsewhere. If just one has all that is imported, the fix is safe.
pub(super) fn with_same_name(
    guard: &Guard,
    file: &str,
    import: &Import,
    finding: Finding,
) -> Option<Finding> {
    let same_name = |other: &&String| {
        *other != file && file_name(importable(other)).eq_ignore_ascii_case(wanted_name(import))
    };
    let namesakes: Vec<_> = guard.files().iter().filter(same_name).collect();
    let fits = |other: &&&String| {
        let exports = guard.all_exports(&guard.root.join(other));
        import.names.iter().all(|name| exports.may_have(&name.name) || exports.may_have(&name.local))
    };
    let fitting: Vec<_> = namesakes.iter().filter(fits).collect();
    let meant = relative_specifier(file, importable(fitting.first().copied().or(namesakes.first())?));
    let finding = finding.help(format!("did you mean `{meant}`?"));
    let safe = fitting.len() == 1 && !import.names.is_empty() && !import.specifier.contains('?');
    Some(if safe { finding.fix(import.span, meant) } else { finding })
}

fn wanted_name(import: &Import) -> &str {
    file_name(importable(import.specifier.split('?').next().unwrap_or_default()))
}
