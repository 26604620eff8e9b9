//! Joining the reports of several packages into one, with one result for each check.

use std::collections::BTreeMap;

use frontagent_mcp_kit::monorepo::{Monorepo, name_of, path_of};
use frontagent_workspace::Change;

use crate::{Check, CheckOutcome, CheckResult, Evidence, Options, Problem, Report};

/// From the outcome that counts most to the one that counts least.
const BY_WEIGHT: [CheckOutcome; 5] = [
    CheckOutcome::Failed,
    CheckOutcome::Unavailable,
    CheckOutcome::FailedBefore,
    CheckOutcome::Passed,
    CheckOutcome::Skipped,
];
/// Packages whose results one check's detail spells out.
const MOST_DETAILS: usize = 8;

pub(super) struct Merger<'a> {
    options: &'a Options,
    monorepo: &'a Monorepo,
    report: Report,
    results: BTreeMap<Check, Vec<CheckResult>>,
    /// The result of the steps in the app where they got furthest.
    acceptance: Option<CheckResult>,
}

impl<'a> Merger<'a> {
    pub(super) fn new(options: &'a Options, monorepo: &'a Monorepo, change: &Change) -> Self {
        Self {
            options,
            monorepo,
            report: Report::of_change(change),
            results: BTreeMap::new(),
            acceptance: None,
        }
    }

    pub(super) fn have_steps_held(&self) -> bool {
        self.acceptance.as_ref().is_some_and(|result| result.outcome == CheckOutcome::Passed)
    }

    /// Returns the package's folder, unless the user has started in it and so needs no telling.
    fn label_of(&self, folder: &str) -> Option<String> {
        let is_own = self.monorepo.path_of(folder) == self.options.root;
        (!is_own && !folder.is_empty()).then(|| folder.to_owned())
    }

    fn labelled(&self, folder: &str, text: &str) -> String {
        match self.label_of(folder) {
            Some(label) => format!("{label}: {text}"),
            None => text.to_owned(),
        }
    }

    /// Returns what the user's folder calls the file that the package calls `file`.
    fn renamed(&self, folder: &str, file: &str) -> String {
        let path = path_of(file, &self.monorepo.path_of(folder));
        name_of(&path, &self.options.root, &self.monorepo.top).unwrap_or_else(|| file.to_owned())
    }

    /// Returns a package's result in the user's terms.
    pub(super) fn of_package(&self, folder: &str, result: &CheckResult) -> CheckResult {
        if result.problems.is_empty() {
            return CheckResult::new(result.check, result.outcome, self.labelled(folder, &result.detail));
        }
        let mut problems = result.problems.clone();
        for problem in &mut problems {
            problem.package = self.label_of(folder);
            match problem.file.take() {
                Some(file) => {
                    let renamed = self.renamed(folder, &file);
                    if problem.message.starts_with(&file) {
                        problem.message.replace_range(..file.len(), &renamed);
                    }
                    problem.file = Some(renamed);
                }
                None if problem.page.is_none() => problem.message = self.labelled(folder, &problem.message),
                None => {}
            }
        }
        CheckResult::failed(result.check, problems)
    }

    pub(super) fn add(&mut self, folder: &str, mut report: Report) {
        let label = self.label_of(folder);
        for result in &report.checks {
            let result = self.of_package(folder, result);
            if result.check == Check::Acceptance {
                self.add_acceptance(result, &mut report.evidence);
            } else {
                self.results.entry(result.check).or_default().push(result);
            }
        }
        for mut page in report.pages {
            page.package.clone_from(&label);
            self.report.pages.push(page);
        }
        for mut page in report.pages_not_seen {
            page.package.clone_from(&label);
            self.report.pages_not_seen.push(page);
        }
        for note in &report.notes {
            self.report.notes.push(self.labelled(folder, note));
        }
        for file in &report.evidence.old_faulty_files {
            let file = self.renamed(folder, file);
            self.report.evidence.old_faulty_files.insert(file);
        }
        for (check, log) in &report.evidence.logs {
            let heading = label.as_ref().map(|label| format!("In {label}:\n")).unwrap_or_default();
            self.report.evidence.logs.entry(*check).or_default().extend([heading.as_str(), log]);
        }
        if self.report.evidence.url.is_empty() {
            self.report.evidence.url = report.evidence.url;
        }
    }

    fn add_acceptance(&mut self, result: CheckResult, evidence: &mut Evidence) {
        let own = &mut self.report.evidence;
        let progress = |evidence: &Evidence| evidence.failed_step.unwrap_or(usize::MAX);
        let was_tried = !evidence.url.is_empty();
        let is_better =
            result.outcome == CheckOutcome::Passed || was_tried && progress(evidence) > progress(own);
        if self.acceptance.is_some() && !is_better {
            return;
        }
        self.acceptance = Some(result);
        own.url.clone_from(&evidence.url);
        own.transcripts = std::mem::take(&mut evidence.transcripts);
        own.scenes = std::mem::take(&mut evidence.scenes);
        own.held_writes = std::mem::take(&mut evidence.held_writes);
        own.failed_step = evidence.failed_step;
        own.steps_prove_nothing = evidence.steps_prove_nothing;
    }

    pub(super) fn finish(mut self) -> Report {
        if self.results.is_empty() {
            let skipped =
                CheckResult::new(Check::Browser, CheckOutcome::Skipped, "the change reaches no package");
            self.results.insert(Check::Browser, vec![skipped]);
        }
        for (check, results) in &self.results {
            let mut result = joined(*check, results, &mut self.report.notes);
            if *check == Check::Tests && self.options.needs_tests && result.outcome == CheckOutcome::Skipped {
                result.outcome = CheckOutcome::Unavailable;
            }
            self.report.checks.push(result);
        }
        self.report.checks.extend(self.acceptance);
        self.report.checks.sort_by_key(|result| result.check);
        self.report.pages.sort_by_key(|page| !page.changed);
        self.report
    }
}

/// A failure hides that the check could not run elsewhere, so that goes into `notes`.
fn joined(check: Check, results: &[CheckResult], notes: &mut Vec<String>) -> CheckResult {
    let with = |outcome| results.iter().filter(move |result| result.outcome == outcome);
    let outcome = BY_WEIGHT.into_iter().find(|outcome| with(*outcome).next().is_some());
    let outcome = outcome.unwrap_or(CheckOutcome::Skipped);
    if outcome == CheckOutcome::Failed {
        notes.extend(with(CheckOutcome::Unavailable).map(|result| format!("not checked: {}", result.detail)));
        let mut problems = Vec::<Problem>::new();
        for problem in with(outcome).flat_map(|result| &result.problems) {
            // Each app that uses a package finds the same type error in it.
            let is_repeat = |known: &Problem| {
                problem.page.is_none() && known.place() == problem.place() && known.message == problem.message
            };
            if !problems.iter().any(is_repeat) {
                problems.push(problem.clone());
            }
        }
        return CheckResult::failed(check, problems);
    }
    let mut details: Vec<_> = with(outcome).map(|result| result.detail.clone()).collect();
    if details.len() > MOST_DETAILS {
        let more = details.split_off(MOST_DETAILS).len();
        details.push(format!("and {more} more"));
    }
    CheckResult::new(check, outcome, details.join("\n"))
}
