//! What the checks have found, and what a heal is told of it.

use std::path::PathBuf;

use frontagent_verify::Evidence;
use frontagent_verify::limits::MAX_PROBLEMS;
use frontagent_verify::steps::Step as AcceptanceStep;

use crate::failure::Failure;
use crate::limits::MAX_FAILURE_SCREENSHOTS;
use crate::{Check, CheckOutcome, CheckResult, RunOptions, Screenshot};

const IN_ORDER: [Check; 9] = [
    Check::Guard,
    Check::Types,
    Check::Lint,
    Check::Build,
    Check::Tests,
    Check::Browser,
    Check::Acceptance,
    Check::Audit,
    Check::Visual,
];

#[derive(Default)]
pub(crate) struct Verification {
    pub(crate) results: Vec<CheckResult>,
    pub(crate) evidence: Evidence,
    pub(crate) screenshots: Vec<Screenshot>,
    /// The one of `screenshots` that shows the change best.
    pub(crate) best_screenshot: Option<PathBuf>,
    /// The steps that were tried, as they were given.
    pub(crate) acceptance: Vec<serde_json::Map<String, serde_json::Value>>,
}

impl Verification {
    pub(crate) fn with(&self, outcome: CheckOutcome) -> Option<&CheckResult> {
        self.results.iter().find(|result| result.outcome == outcome)
    }

    /// Returns a copy of all that a report needs.
    pub(crate) fn without_evidence(&self) -> Self {
        let mut evidence = Evidence::default();
        evidence.url.clone_from(&self.evidence.url);
        let best_screenshot = self.best_screenshot.clone();
        Self {
            results: self.results.clone(),
            evidence,
            screenshots: self.screenshots.clone(),
            best_screenshot,
            acceptance: self.acceptance.clone(),
        }
    }

    fn result_of(&self, check: Check) -> Option<&CheckResult> {
        self.results.iter().find(|result| result.check == check)
    }

    /// Every check, with a reason for each that didn't run.
    pub(crate) fn completed(&self, options: &RunOptions) -> Vec<CheckResult> {
        let mut all = self.results.clone();
        for check in IN_ORDER.into_iter().filter(|check| self.result_of(*check).is_none()) {
            all.push(CheckResult::new(check, CheckOutcome::Skipped, self.why_not_run(check, options)));
        }
        all.sort_by_key(|result| result.check);
        all
    }

    fn why_not_run(&self, check: Check, options: &RunOptions) -> &str {
        match (check, self.result_of(Check::Browser)) {
            (Check::Guard, _) => "the run stopped before it",
            (_, Some(browser)) if browser.outcome == CheckOutcome::Skipped => &browser.detail,
            (_, Some(_)) if self.evidence.url.is_empty() => "no page could be opened",
            (Check::Acceptance, Some(_)) => {
                "the plan has no acceptance steps, so nothing was typed or submitted"
            }
            _ if options.dry_run => "a dry run has none",
            _ if options.is_chat && self.results.len() == 1 => "ask for them, or use /run",
            _ if !options.verify && !options.is_chat => "verification is off",
            _ => "the run stopped before it",
        }
    }

    /// A reader must know that what held is not quite what the plan first asked for.
    pub(crate) fn mention_reworded(&mut self, planned: &[AcceptanceStep], current: &[AcceptanceStep]) {
        let only_in = |steps: &[AcceptanceStep], others: &[AcceptanceStep]| {
            let expectations = steps.iter().filter(|step| step.action.is_expectation());
            let own = expectations.filter(|step| others.iter().all(|other| other.action != step.action));
            own.map(|step| format!("`{step}`")).collect::<Vec<_>>().join(", ")
        };
        let lost = only_in(planned, current);
        if !lost.is_empty()
            && let Some(result) = self.results.iter_mut().find(|result| result.check == Check::Acceptance)
        {
            result.detail += &format!("\nthe model corrected {lost} to {}", only_in(current, planned));
        }
    }

    /// It is named after the first check that failed, and has the problems of all. Returns `None` if none did.
    pub(crate) fn failure(&self) -> Option<Failure> {
        let first = self.with(CheckOutcome::Failed)?.check;
        let headline = match first {
            Check::Browser => "the page fails".to_owned(),
            Check::Acceptance => "an acceptance step doesn't hold".to_owned(),
            Check::Tests | Check::TeamTests => format!("the {} fail", first.name()),
            check => format!("the {} fails", check.name()),
        };
        let mut failure = Failure {
            headline,
            phase: if first >= Check::Browser { "browser" } else { "verify" }.to_owned(),
            acceptance_step: self.evidence.failed_step,
            screenshots: self.screenshots_of_problems(),
            old_faulty_files: self.evidence.old_faulty_files.clone(),
            ..Failure::default()
        };
        let failed: Vec<_> =
            self.results.iter().filter(|result| result.outcome == CheckOutcome::Failed).collect();
        for result in &failed {
            // A hundred type errors must not crowd out what the browser found.
            failure.problems.extend(result.problems.iter().take(MAX_PROBLEMS / failed.len()).cloned());
        }
        for (check, log) in &self.evidence.logs {
            // The browser's log has the stacks of the acceptance steps too.
            let has_failed = |result: &&CheckResult| {
                result.check == *check || *check == Check::Browser && result.check == Check::Acceptance
            };
            if failed.iter().any(has_failed) && !log.trim().is_empty() {
                failure.logs.push((format!("From the {}", check.name()), log.clone()));
            }
        }
        Some(failure)
    }

    fn screenshots_of_problems(&self) -> Vec<(String, PathBuf)> {
        let after: Vec<_> = self.screenshots.iter().filter(|shot| !shot.before).collect();
        let mut chosen = Vec::new();
        for result in self.results.iter().filter(|result| result.check >= Check::Browser) {
            for problem in &result.problems {
                let mut at_width =
                    after.iter().filter(|shot| problem.width.is_none_or(|width| width == shot.width));
                // The last picture at a width is of where the steps ended.
                let shot = if result.check == Check::Acceptance {
                    at_width.next_back()
                } else {
                    at_width.find(|shot| problem.page_name().is_none_or(|page| page == shot.scene))
                };
                if let Some(shot) = shot {
                    let picture = (format!("{}, {} px wide", shot.scene, shot.width), shot.path.clone());
                    if !chosen.contains(&picture) {
                        chosen.push(picture);
                    }
                }
            }
        }
        chosen.truncate(MAX_FAILURE_SCREENSHOTS);
        chosen
    }
}
