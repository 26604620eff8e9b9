//! Proving the change: the guard, the project's own checks, then the page. Each is held against a baseline
//! from before the change, so that only new errors count.

mod acceptance;
mod audit;
mod baseline;
mod controls;
mod dev_server;
mod output;
mod page;
mod playwright;
mod scripts;
mod sight;
mod teamwork;
mod tour;
mod visual;

use std::path::PathBuf;

pub(crate) use baseline::Baseline;
use frontagent_mcp_kit::text::count;
pub(crate) use output::located;
pub(crate) use playwright::slug;

use self::tour::{Look, Tour};
use crate::plan::AcceptanceStep;
use crate::session::{DiskTurn, Session};
use crate::{Check, CheckOutcome, CheckResult, Diagnostic, Error, Event, Problem, RunOptions, Screenshot};

const IN_ORDER: [Check; 8] = [
    Check::Guard,
    Check::Types,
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
    look: Option<Look>,
}

impl Verification {
    pub(crate) fn with(&self, outcome: CheckOutcome) -> Option<&CheckResult> {
        self.results.iter().find(|result| result.outcome == outcome)
    }

    /// Every check, with a reason for each that didn't run.
    pub(crate) fn completed(&self, options: &RunOptions) -> Vec<CheckResult> {
        let unreached =
            IN_ORDER.into_iter().filter(|check| self.results.iter().all(|result| result.check != *check));
        let unreached = unreached.map(|check| {
            let why = match check {
                Check::Guard => "the run stopped before it",
                _ if options.dry_run => "a dry run has none",
                _ if options.is_chat && self.results.len() == 1 => "ask for them, or use /run",
                _ if !options.verify && !options.is_chat => "verification is off",
                _ => "the run stopped before it",
            };
            CheckResult::new(check, CheckOutcome::Skipped, why)
        });
        self.results.iter().cloned().chain(unreached).collect()
    }

    pub(crate) fn screenshots(&self) -> &[Screenshot] {
        self.tour().map_or(&[], |tour| &tour.screenshots)
    }

    /// The first page that the steps led to, or else the one that they began on.
    pub(crate) fn best_screenshot(&self) -> Option<PathBuf> {
        let first_width = |shot: &&Screenshot| shot.width == self.screenshots()[0].width;
        self.screenshots().iter().filter(first_width).take(2).last().map(|shot| shot.path.clone())
    }

    fn tour(&self) -> Option<&Tour> {
        self.look.as_ref().and_then(Look::tour)
    }
}

impl Session {
    /// Stops at the first check that fails, as the later ones would only repeat it.
    pub(crate) async fn verify(&self, acceptance: &[AcceptanceStep]) -> Result<Verification, Error> {
        self.run_checks(if self.options.verify { &IN_ORDER } else { &IN_ORDER[..1] }, acceptance).await
    }

    /// Even where verification is off, as it is in a chat until it is asked for.
    pub(crate) async fn verify_fully(&self, acceptance: &[AcceptanceStep]) -> Result<Verification, Error> {
        self.run_checks(&IN_ORDER, acceptance).await
    }

    async fn run_checks(
        &self,
        checks: &[Check],
        acceptance: &[AcceptanceStep],
    ) -> Result<Verification, Error> {
        let turn = self.disk_turn().await;
        let (baseline, mut verification) = (self.baseline_as_moved(), Verification::default());
        for check in checks.iter().copied() {
            if !(Check::Types..=Check::Tests).contains(&check) || self.scan().script(check).is_some() {
                self.emit(Event::CheckStarted { check, baseline: false })?;
            }
            let result = match check {
                Check::Guard => self.guard_check(&baseline.diagnostics),
                Check::Types | Check::Build | Check::Tests => {
                    self.script_check(&turn, check, &baseline).await?
                }
                _ => self.page_check(&turn, check, acceptance, &baseline, &mut verification).await?,
            };
            self.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
            verification.results.push(result);
            if verification.with(CheckOutcome::Failed).is_some() {
                break;
            }
        }
        Ok(verification)
    }

    /// The gate judged each file against promises. This judges all of them against what was really written.
    pub(crate) fn guard_check(&self, before: &[Diagnostic]) -> CheckResult {
        let uninstalled = self.uninstalled_packages().into_iter().map(|package| Problem {
            file: Some("package.json".to_owned()),
            ..Problem::unplaced(format!("package.json names `{package}`, which is not installed"))
        });
        let guard = self.guard();
        let files = guard.sources();
        let now = guard.check(&files);
        let old = now.iter().filter(|found| found.is_error()).count();
        let errors = Diagnostic::new_errors(before, now);
        match uninstalled.chain(errors.iter().map(Problem::from)).collect::<Vec<_>>() {
            problems if problems.is_empty() => {
                let old = if old == 0 {
                    String::new()
                } else {
                    format!("; {} from before the run", count(old, "error"))
                };
                CheckResult::new(
                    Check::Guard,
                    CheckOutcome::Passed,
                    format!("no new error in {}{old}", count(files.len(), "file")),
                )
            }
            problems => CheckResult::failed(Check::Guard, problems),
        }
    }

    /// Those that the run has added to package.json.
    pub(crate) fn uninstalled_packages(&self) -> Vec<String> {
        let old = self.progress().baseline.as_ref().map(|baseline| baseline.packages.clone());
        let Some(old) = old.filter(|_| self.options.verify) else { return Vec::new() };
        let scan = self.scan();
        let added = scan
            .manifest
            .dependencies
            .into_keys()
            .filter(|package| !old.contains(package) && !scan.is_plug_and_play);
        added.filter(|package| self.guard().installed_version(package).is_none()).collect()
    }

    /// The browser's check takes the tour, and those after it read what it saw.
    async fn page_check(
        &self,
        turn: &DiskTurn<'_>,
        check: Check,
        acceptance: &[AcceptanceStep],
        baseline: &Baseline,
        verification: &mut Verification,
    ) -> Result<CheckResult, Error> {
        let result = |outcome, why| Ok(CheckResult::new(check, outcome, why));
        if check == Check::Browser {
            verification.look = self.look(turn, acceptance, false).await?;
        }
        let before = baseline.look.as_ref().and_then(Look::tour);
        match (check, &verification.look, verification.tour()) {
            (Check::Browser, Some(look), _) => Ok(look.judge(baseline.look.as_ref())),
            (Check::Browser, None, _) if self.scan().has_page => {
                result(CheckOutcome::Unavailable, "package.json has no dev script to serve the page")
            }
            (Check::Acceptance, _, Some(_)) if acceptance.is_empty() => result(
                CheckOutcome::Skipped,
                "the plan has no acceptance steps, so nothing was clicked or typed",
            ),
            (Check::Acceptance, _, Some(tour)) => {
                // An agent's steps come after the baseline.
                Ok(acceptance::judge(acceptance, tour, before.filter(|_| !self.options.is_for_agents())))
            }
            (Check::Acceptance, ..) if !acceptance.is_empty() => {
                result(CheckOutcome::Unavailable, "no page could be opened")
            }
            (Check::Audit, _, Some(tour)) => Ok(audit::judge(tour, before)),
            (Check::Visual, _, Some(tour)) => self.visual_review(tour, before).await,
            (_, None, _) if !self.scan().has_page => result(CheckOutcome::Skipped, "the project has no page"),
            _ => result(CheckOutcome::Skipped, "no page could be opened"),
        }
    }
}

/// What is left of `after` once each of `before` has cancelled one with its key.
fn newly<'a, T>(before: &[T], after: &'a [T], key: impl Fn(&T) -> String) -> Vec<&'a T> {
    let mut old = std::collections::HashMap::<_, usize>::new();
    before.iter().for_each(|item| *old.entry(key(item)).or_default() += 1);
    let is_new =
        |item: &&T| old.get_mut(&key(item)).filter(|left| **left > 0).map(|left| *left -= 1).is_none();
    after.iter().filter(is_new).collect()
}
