//! Proving a run's change with `frontagent_verify`. The base is the project as the run found it.

mod baseline;
mod checks;
mod format;
mod playwright;
mod screenshots;
mod teamwork;
mod visual;

use std::path::PathBuf;

pub(crate) use baseline::Baseline;
use frontagent_verify::Evidence;
pub(crate) use playwright::slug;

use crate::plan::AcceptanceStep;
use crate::session::Session;
use crate::{Check, CheckOutcome, CheckResult, Diagnostic, Error, Event, RunOptions, Screenshot};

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
}

impl Verification {
    pub(crate) fn with(&self, outcome: CheckOutcome) -> Option<&CheckResult> {
        self.results.iter().find(|result| result.outcome == outcome)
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
}

impl Session {
    /// Only the guard runs where verification is off, as it is in a chat until it is asked for.
    pub(crate) async fn verify(&self, acceptance: &[AcceptanceStep]) -> Result<Verification, Error> {
        if self.options.verify {
            self.format_written_files().await?;
            return self.verify_fully(acceptance).await;
        }
        self.verify_with_guard().await
    }

    pub(crate) async fn verify_fully(&self, acceptance: &[AcceptanceStep]) -> Result<Verification, Error> {
        let mut verification = self.verify_with_guard().await?;
        // Every other check would only repeat a broken import or a missing package.
        if verification.with(CheckOutcome::Failed).is_some() {
            return Ok(verification);
        }
        let report = self.run_checks(acceptance).await?;
        self.keep_screenshots(&report, &mut verification)?;
        for note in report.notes {
            self.notice_once(note)?;
        }
        for page in report.pages_not_seen {
            self.notice_once(format!("{} was not seen: {}", page.route, page.why))?;
        }
        verification.results.extend(report.checks);
        verification.evidence = report.evidence;

        if !verification.evidence.url.is_empty() && verification.with(CheckOutcome::Failed).is_none() {
            self.emit(Event::CheckStarted { check: Check::Visual, baseline: false })?;
            let result = self.visual_review(&verification.screenshots).await?;
            self.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
            verification.results.push(result);
        }
        Ok(verification)
    }

    async fn verify_with_guard(&self) -> Result<Verification, Error> {
        let _turn = self.disk_turn().await;
        self.emit(Event::CheckStarted { check: Check::Guard, baseline: false })?;
        let result = self.guard_check(&self.old_diagnostics());
        self.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
        Ok(Verification { results: vec![result], ..Verification::default() })
    }

    /// The gate judged each file against promises. This judges all of them against what was really written.
    pub(crate) fn guard_check(&self, before: &[Diagnostic]) -> CheckResult {
        let uninstalled = self.uninstalled_packages();
        let guard = self.guard();
        let files = guard.sources();
        frontagent_verify::judge_guard(before, guard.check(&files), files.len(), &uninstalled)
    }

    /// Those that the run has added to package.json.
    pub(crate) fn uninstalled_packages(&self) -> Vec<String> {
        let old = self.progress().baseline.as_ref().map(|baseline| baseline.packages.clone());
        let scan = self.scan();
        let Some(old) = old else { return Vec::new() };
        if !self.options.verify || scan.is_plug_and_play {
            return Vec::new();
        }
        let added = scan.manifest.dependencies.into_keys().filter(|package| !old.contains(package));
        added.filter(|package| self.guard().installed_version(package).is_none()).collect()
    }
}
