//! Judging a change before it is made. Only what the change adds counts, so an untidy project stays workable.

use std::collections::HashMap;

use oxc::span::Span;

use crate::diagnostic::{Finding, locate};
use crate::disk::Proposal;
use crate::limits::MAX_FIX_ROUNDS;
use crate::module::Module;
use crate::{Diagnostic, Guard, Outline, Rule, Severity};

#[derive(Debug, Default)]
pub struct Review {
    /// The proposed text with the safe fixes applied.
    pub content: String,
    /// What those fixes mended.
    pub fixed: Vec<Diagnostic>,
    /// New errors in the file itself.
    pub errors: Vec<Diagnostic>,
    /// New errors in files that import it.
    pub broken_importers: Vec<Diagnostic>,
    pub outline: Outline,
}

impl Guard {
    /// What would be wrong if `file` held `content`. It must export each of `required_exports`.
    pub fn review(&mut self, file: &str, content: &str, required_exports: &[String]) -> Review {
        let path = self.root.join(file);
        let promise = self.propose(file, None);
        let existed = path.is_file();
        let (mut before, old_exports) =
            (if existed { self.check_file(file) } else { Vec::new() }, self.all_exports(&path));
        // A syntax error hides every other fault, so an old one excuses nothing.
        before.retain(|old| old.rule != Rule::Syntax);

        let old = self.module(&path);
        let mut review = Review { content: content.to_owned(), ..Review::default() };
        for round in 0..=MAX_FIX_ROUNDS {
            self.propose(file, Some(Proposal::Text(review.content.as_str().into())));
            let found = [
                self.check_file(file),
                self.broken_promises(file, required_exports),
                self.lost_imports(file, &old),
            ]
            .concat();
            review.errors = Diagnostic::new_errors(&before, found);
            if round == MAX_FIX_ROUNDS || !apply_fixes(&mut review.content, &review.errors, &mut review.fixed)
            {
                break;
            }
        }

        review.outline = self.outline(file);
        let exports = self.all_exports(&path);
        if existed && old_exports.names.iter().any(|name| !exports.may_have(name)) {
            let mut importers = self.importers(&[file.to_owned()]);
            importers.retain(|importer| {
                importer != file && self.disk.proposal(&self.root.join(importer)).is_none()
            });
            let after = self.check(&importers);
            self.propose(file, None);
            review.broken_importers = Diagnostic::new_errors(&self.check(&importers), after);
        }
        self.propose(file, promise);
        review
    }

    /// Names that the file imported before the change, and now uses with no import.
    fn lost_imports(&self, file: &str, old: &Module) -> Vec<Diagnostic> {
        let module = self.module(&self.root.join(file));
        let imported = old.imports.iter().filter(|import| !import.re_export);
        let lost = imported
            .flat_map(|import| import.names.iter().map(move |name| (import, name)))
            .filter_map(|(import, name)| {
                let (local, span) = module.free_names.iter().find(|(free, _)| *free == name.local)?;
                let clause = match name.name.as_str() {
                    "default" => local.clone(),
                    same if same == local => format!("{{ {local} }}"),
                    other => format!("{{ {other} as {local} }}"),
                };
                let line = format!(
                    "import {}{clause} from '{}'",
                    if import.type_only { "type " } else { "" },
                    import.specifier
                );
                let finding = Finding::error(Rule::UndefinedName, *span, format!("`{local}` is not defined"));
                Some(
                    finding
                        .help(format!("add `{line}`"))
                        .fix(Span::empty(module.first_statement), line + "\n"),
                )
            });
        locate(file, &module.source, lost.collect())
    }

    fn broken_promises(&self, file: &str, required: &[String]) -> Vec<Diagnostic> {
        let path = self.root.join(file);
        let (module, exports) = (self.module(&path), self.all_exports(&path));
        let broken = required.iter().filter(|name| !exports.may_have(name)).map(|name| {
            let finding = Finding::error(
                Rule::MissingExport,
                Span::default(),
                format!("the plan needs this file to export `{name}`"),
            );
            if !module.exports.private.contains(name) {
                return finding;
            }
            let lead = if module.source.ends_with('\n') { "" } else { "\n" };
            finding.fix(Span::empty(module.source.len() as u32), format!("{lead}export {{ {name} }}\n"))
        });
        locate(file, &module.source, broken.collect())
    }
}

impl Diagnostic {
    /// The errors of `after` that `before` doesn't account for, wherever their lines have moved.
    /// A new placeholder counts even as a warning: a person may leave such a note, a model may not.
    pub fn new_errors(before: &[Self], after: Vec<Self>) -> Vec<Self> {
        let mut old = HashMap::<_, usize>::new();
        for diagnostic in before {
            *old.entry((diagnostic.file.clone(), diagnostic.rule, diagnostic.message.clone()))
                .or_default() += 1;
        }
        let mut is_new = |diagnostic: &Self| {
            let left = old
                .entry((diagnostic.file.clone(), diagnostic.rule, diagnostic.message.clone()))
                .or_default();
            let excused = *left > 0;
            *left = left.saturating_sub(1);
            !excused
        };
        let serious = after.into_iter().filter(|found| found.is_error() || found.rule == Rule::Placeholder);
        serious
            .filter(|found| is_new(found))
            .map(|found| Self { severity: Severity::Error, ..found })
            .collect()
    }
}

/// Applies the fixes that don't overlap, adds their diagnostics to `fixed`, and returns whether there were any.
fn apply_fixes(content: &mut String, errors: &[Diagnostic], fixed: &mut Vec<Diagnostic>) -> bool {
    let mark = content.len() - content.trim_start_matches('\u{feff}').len();
    let mut fixes: Vec<_> = errors.iter().filter_map(|error| Some((error.fix.as_ref()?, error))).collect();
    fixes.sort_by_key(|(fix, _)| (fix.span.start, &fix.text));
    fixes.dedup_by_key(|(fix, _)| *fix);
    let mut untouched_until = u32::MAX;
    for (fix, error) in fixes.iter().rev() {
        if fix.span.end <= untouched_until {
            let text =
                if content.contains("\r\n") { fix.text.replace('\n', "\r\n") } else { fix.text.clone() };
            content.replace_range(mark + fix.span.start as usize..mark + fix.span.end as usize, &text);
            untouched_until = fix.span.start;
            fixed.push((*error).clone());
        }
    }
    !fixes.is_empty()
}
