//! Running the rules over many files.

use std::collections::HashSet;
use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::diagnostic::{Finding, locate};
use crate::parse::worker_stack_bytes;
use crate::paths::{Kind, kind};
use crate::{Diagnostic, Guard, Rule, Severity, package_name, rules};

static WORKERS: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(worker_stack_bytes()).build().ok());

pub(crate) fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*WORKERS {
        Some(workers) => workers.install(work),
        None => work(),
    }
}

impl Guard {
    /// The diagnostics in the order of `files`, then each note once.
    pub fn check(&self, files: &[String]) -> Vec<Diagnostic> {
        let mut by_file: Vec<_> = in_parallel(|| {
            // The rules share work that needs every file, and would wait for each other to read them.
            files.par_iter().for_each(|file| drop(self.module(&self.absolute(file))));
            let order = self.slowest_first(files).into_iter();
            order.par_bridge().map(|index| (index, self.check_file(&files[index]))).collect()
        });
        by_file.sort_by_key(|(index, _)| *index);
        let found = by_file.into_iter().flat_map(|(_, found)| found);
        let (mut notes, mut found): (Vec<_>, Vec<_>) =
            found.partition(|found| found.severity == Severity::Note);
        notes.sort_by(|a, b| (&a.file, &a.message).cmp(&(&b.file, &b.message)));
        notes.dedup();
        found.extend(notes);
        found
    }

    /// The first file to import a package waits while that is read. Were it among the last, the other threads would idle.
    fn slowest_first(&self, files: &[String]) -> Vec<usize> {
        let mut packages = HashSet::new();
        let mut first = Vec::new();
        let mut later = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let module = self.module(&self.absolute(file));
            let known = packages.len();
            let specifiers = module.imports.iter().map(|import| &import.specifier);
            packages.extend(specifiers.filter(|specifier| package_name(specifier).is_some()).cloned());
            if packages.len() > known {
                first.push(index);
            } else {
                later.push(index);
            }
        }
        [first, later].concat()
    }

    /// A note for each link that a check of the whole project passes over.
    pub fn skipped_links(&self) -> Vec<Diagnostic> {
        let matters = |link: &&String| kind(link) != Kind::Other || !self.root.join(link).is_file();
        let links =
            self.listing().links.iter().filter(|link| !self.spec.enforcement.excludes(link)).filter(matters);
        links.flat_map(|link| locate(link, "", vec![Finding::skipped("links are not followed")])).collect()
    }

    /// What the spec says against a file of this name and place, whatever it holds.
    pub fn check_path(&self, file: &str) -> Vec<Diagnostic> {
        locate(file, "", self.enforced(file, rules::sdd::in_path(&self.spec, file)))
    }

    /// What the spec says against changing `file` at all.
    pub fn check_change(&self, file: &str) -> Vec<Diagnostic> {
        locate(file, "", self.enforced(file, Vec::from_iter(rules::sdd::in_change(&self.spec, file))))
    }

    pub(crate) fn check_file(&self, file: &str) -> Vec<Diagnostic> {
        let module = self.module(&self.absolute(file));
        let (findings, notes) = rules::run(self, file, &module);
        let mut found = locate(file, &module.source, self.enforced(file, findings));
        found.extend(notes.into_iter().flat_map(|(about, note)| locate(&about, "", vec![note])));
        found
    }

    /// Only the spec can waive, lower or raise a rule; no comment can.
    pub(crate) fn enforced(&self, file: &str, mut findings: Vec<Finding>) -> Vec<Finding> {
        let enforcement = &self.spec.enforcement;
        // A file that the spec excludes is only ever here at the gate, where code may still not be left out.
        let is_excluded = !findings.is_empty() && enforcement.excludes(file);
        findings.retain(|found| {
            !enforcement.waives(found.rule.name(), file) && (!is_excluded || found.rule == Rule::Placeholder)
        });
        for found in &mut findings {
            if enforcement.only_warns(found.rule.name()) {
                found.severity = Severity::Warning;
                found.stops_gate &= !found.is_reference;
            } else if found.is_reference && enforcement.raises(found.rule.name()) {
                found.severity = Severity::Error;
            }
        }
        findings
    }
}
