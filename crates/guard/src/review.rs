//! Judging a change before it is made. Only what the change adds counts, so an untidy project stays workable.

use std::collections::HashMap;

use oxc::span::Span;

use crate::diagnostic::{Finding, locate};
use crate::disk::Proposal;
use crate::fix::{add_import, apply_fixes, import_line};
use crate::limits::MAX_FIX_ROUNDS;
use crate::module::{Module, NAMESPACE, Usage};
use crate::{Diagnostic, Guard, Outline, Rule, Severity};

#[derive(Debug, Default)]
pub struct Review {
    /// The proposed text with the safe fixes applied.
    pub content: String,
    /// What those fixes mended.
    pub fixed: Vec<Diagnostic>,
    /// New errors in the file itself.
    pub errors: Vec<Diagnostic>,
    /// New references that lead nowhere, in it or to it, which a change to another file could yet mend.
    pub pending: Vec<Diagnostic>,
    /// New errors in files that import it.
    pub broken_importers: Vec<Diagnostic>,
    pub outline: Outline,
}

impl Guard {
    /// What would be wrong if `file` held `content`. It must export each of `required_exports`.
    pub fn review(&mut self, file: &str, content: &str, required_exports: &[String]) -> Review {
        self.review_in(MAX_FIX_ROUNDS, file, content, required_exports)
    }

    /// A review that fixes nothing. As no check of the whole project need follow, it also looks at what refers to the file.
    pub fn preview(&mut self, file: &str, content: &str) -> Review {
        self.review_in(0, file, content, &[])
    }

    /// All that would be wrong in `file` if it held `content`, old faults too.
    pub fn check_proposed(&mut self, file: &str, content: &str) -> Vec<Diagnostic> {
        let promise = self.propose(file, Some(Proposal::Text(content.into())));
        let found = self.check_file(file);
        self.propose(file, promise);
        found
    }

    fn review_in(
        &mut self,
        fix_rounds: usize,
        file: &str,
        content: &str,
        required_exports: &[String],
    ) -> Review {
        let path = self.absolute(file);
        let promise = self.propose(file, None);
        let existed = path.is_file();
        let (mut before, old_exports) =
            (if existed { self.check_file(file) } else { Vec::new() }, self.all_exports(&path));
        // A syntax error hides every other fault, so an old one excuses nothing.
        before.retain(|old| old.rule != Rule::Syntax);

        let old = self.module(&path);
        let mut review = Review { content: content.to_owned(), ..Review::default() };
        for round in 0..=fix_rounds {
            self.propose(file, Some(Proposal::Text(review.content.as_str().into())));
            let (mut found, lost) = (self.check_file(file), self.lost_imports(file, &old));
            // The import that the file had is a surer answer than any that a search finds.
            found.retain(|found| lost.iter().all(|lost| lost.message != found.message));
            found.extend([lost, self.broken_promises(file, required_exports)].concat());
            review.errors = Diagnostic::new_errors(&before, found);
            if round == fix_rounds || !apply_fixes(&mut review.content, &review.errors, &mut review.fixed) {
                break;
            }
        }

        review.pending = review.errors.extract_if(.., |found| found.is_pending).collect();
        review.outline = self.outline(file);
        let exports = self.all_exports(&path);
        if existed
            && (old_exports.open && !exports.open
                || old_exports.names.iter().any(|name| !exports.may_have(name)))
        {
            let mut importers = self.importers(&[file.to_owned()]);
            importers.retain(|importer| {
                importer != file && self.disk.proposal(&self.absolute(importer)).is_none()
            });
            let after = self.check(&importers);
            self.propose(file, None);
            review.broken_importers = Diagnostic::new_errors(&self.check(&importers), after);
            review.broken_importers.retain(|found| !found.is_pending);
        }
        if existed && fix_rounds == 0 {
            review.pending.extend(self.references_broken_by(file, &review.content));
        }
        for found in &mut review.pending {
            found.severity = Severity::Warning;
        }
        self.propose(file, promise);
        review
    }

    /// Returns the references in other files that lead nowhere once `file` holds `content`, and did not before.
    fn references_broken_by(&mut self, file: &str, content: &str) -> Vec<Diagnostic> {
        let changed = [file.to_owned()];
        self.propose(file, Some(Proposal::Text(content.into())));
        let after = self.references_to(&changed, &changed);
        if after.is_empty() {
            return after;
        }
        self.propose(file, None);
        Diagnostic::new_errors(&self.references_to(&changed, &changed), after)
    }

    /// Names that the file imported before the change, and now uses with no import, even where a global has that name.
    fn lost_imports(&self, file: &str, old: &Module) -> Vec<Diagnostic> {
        let module = self.module(&self.absolute(file));
        let imported = old.imports.iter().filter(|import| !import.re_export);
        let lost = imported
            .flat_map(|import| import.names.iter().map(move |name| (import, name)))
            .filter_map(|(import, name)| {
                let free = module.free_names.iter().find(|free| free.name == name.local)?;
                let only_as_type = module
                    .free_names
                    .iter()
                    .all(|other| other.name != free.name || other.usage == Usage::Type);
                let is_type = only_as_type && name.name != NAMESPACE;
                let line = import_line(&name.local, &name.name, &import.specifier, is_type);
                let finding =
                    Finding::error(Rule::UndefinedName, free.span, format!("`{}` is not defined", free.name));
                let fix = add_import(&module, &line, free.import_at);
                Some(Finding { fix, ..finding.help(format!("add `{line}`")) })
            });
        locate(file, &module.source, self.enforced(file, lost.collect()))
    }

    fn broken_promises(&self, file: &str, required: &[String]) -> Vec<Diagnostic> {
        let path = self.absolute(file);
        let (module, exports) = (self.module(&path), self.all_exports(&path));
        let broken = required.iter().filter(|name| !exports.may_have(name)).map(|name| {
            let finding = Finding::error(
                Rule::MissingExport,
                Span::default(),
                format!("the plan needs this file to export `{name}`"),
            );
            if !module.exports.private.contains(name) || !crate::paths::is_script(file) {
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
        let serious = after.into_iter().filter(|found| found.is_error() || found.stops_gate);
        let mut new: Vec<_> = serious.filter(|found| is_new(found)).collect();
        // Markup that has moved to another file takes its old references with it.
        let mut moved = HashMap::<_, usize>::new();
        for ((_, rule, message), left) in
            old.into_iter().filter(|((_, rule, _), _)| rule.is_about_references())
        {
            *moved.entry((rule, message)).or_default() += left;
        }
        new.retain(|found| match moved.get_mut(&(found.rule, found.message.clone())) {
            Some(left @ 1..) => {
                *left -= 1;
                false
            }
            _ => true,
        });
        new.into_iter().map(|found| Self { severity: Severity::Error, ..found }).collect()
    }
}
