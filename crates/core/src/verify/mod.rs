//! Proving the change: the guard, the project's own checks, then the page. Each is held against a baseline
//! from before the change, so that only new errors count.

mod acceptance;
mod browser;
mod dev_server;
mod scripts;

use std::path::PathBuf;

use frontagent_mcp_kit::shell::RunCommand;
use frontagent_mcp_kit::text::{count, shorten};

use self::browser::Page;
use self::scripts::ScriptRun;
use crate::limits::MAX_FAILURE_BYTES;
use crate::session::{DiskTurn, Session};
use crate::{Check, CheckOutcome, CheckResult, Diagnostic, Error, Event, Plan, command};

const IN_ORDER: [Check; 4] = [Check::Guard, Check::Types, Check::Build, Check::Browser];

#[derive(Default)]
pub(crate) struct Baseline {
    diagnostics: Vec<Diagnostic>,
    types: Option<ScriptRun>,
    build: Option<ScriptRun>,
    /// `Err` if the dev server didn't start.
    pages: Option<Result<Vec<Page>, String>>,
}

#[derive(Default)]
pub(crate) struct Verification {
    pub(crate) results: Vec<CheckResult>,
    pub(crate) screenshot: Option<PathBuf>,
}

impl Verification {
    pub(crate) fn with(&self, outcome: CheckOutcome) -> Option<&CheckResult> {
        self.results.iter().find(|result| result.outcome == outcome)
    }

    /// Every check, with a reason for each that didn't run.
    pub(crate) fn completed(mut self, verify: bool) -> Vec<CheckResult> {
        for check in IN_ORDER.into_iter().skip(self.results.len()) {
            let why = if verify || check == Check::Guard {
                "the run stopped before it"
            } else {
                "verification is off"
            };
            self.results.push(CheckResult::new(check, CheckOutcome::Skipped, why));
        }
        if self.screenshot.is_some() && self.results.iter().all(|result| result.check != Check::Acceptance) {
            let why = "the page was loaded, but nothing on it was clicked or typed";
            self.results.push(CheckResult::new(Check::Acceptance, CheckOutcome::Skipped, why));
        }
        self.results.push(CheckResult::new(
            Check::Tests,
            CheckOutcome::Skipped,
            "the project's own tests are not run",
        ));
        self.results
    }
}

impl Session {
    /// Call before any file is promised.
    pub(crate) fn guard_baseline(&self) -> Baseline {
        let guard = self.guard();
        Baseline { diagnostics: guard.check(&guard.sources()), ..Baseline::default() }
    }

    /// Files can be generated meanwhile; `turn` keeps them off the disk.
    pub(crate) async fn complete_baseline(
        &self,
        turn: DiskTurn<'_>,
        baseline: &mut Baseline,
        plan: &Plan,
    ) -> Result<(), Error> {
        if !self.options.verify {
            return Ok(());
        }
        let scan = self.scan();
        self.install_if_missing(&turn).await?;
        for (check, script, run) in [
            (Check::Types, scan.type_check, &mut baseline.types),
            (Check::Build, scan.build, &mut baseline.build),
        ] {
            let Some(script) = script else { continue };
            self.emit(Event::CheckStarted { check, baseline: true })?;
            let result = run.insert(self.run_script(&turn, &script).await?).judge(check, None);
            self.emit(Event::CheckFinished { result, baseline: true })?;
        }
        if let Some(dev) = scan.dev {
            self.emit(Event::CheckStarted { check: Check::Browser, baseline: true })?;
            let look = self.look(&turn, &dev, &acceptance::paths(plan), false).await?;
            self.emit(Event::CheckFinished { result: look.judge(None), baseline: true })?;
            baseline.pages = look.into_baseline();
        }
        Ok(())
    }

    /// Stops at the first check that fails, as the later ones would only repeat it.
    pub(crate) async fn verify(&self, baseline: &Baseline, plan: &Plan) -> Result<Verification, Error> {
        let turn = self.disk_turn().await;
        self.rescan()?;
        let (scan, mut verification, mut acceptance) = (self.scan(), Verification::default(), None);
        for check in IN_ORDER.into_iter().take(if self.options.verify { IN_ORDER.len() } else { 1 }) {
            self.emit(Event::CheckStarted { check, baseline: false })?;
            let skipped = |why| CheckResult::new(check, CheckOutcome::Skipped, why);
            let result = match (check, &scan.type_check, &scan.build, &scan.dev) {
                (Check::Guard, ..) => self.guard_check(baseline),
                (Check::Types, Some(script), ..) => {
                    self.run_script(&turn, script).await?.judge(check, baseline.types.as_ref())
                }
                (Check::Types, ..) => skipped("the project has none"),
                (Check::Build, _, Some(script), _) => {
                    self.run_script(&turn, script).await?.judge(check, baseline.build.as_ref())
                }
                (Check::Build, ..) => skipped("package.json has no build script"),
                (.., Some(dev)) => {
                    let look = self.look(&turn, dev, &acceptance::paths(plan), true).await?;
                    verification.screenshot = look.screenshot.clone();
                    acceptance = Some(acceptance::judge(plan, look.pages()));
                    look.judge(baseline.pages.as_ref())
                }
                _ if scan.has_page => CheckResult::new(
                    check,
                    CheckOutcome::Unavailable,
                    "package.json has no dev script to serve the page",
                ),
                _ => skipped("the project has no page"),
            };
            self.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
            verification.results.push(result);
            if verification.with(CheckOutcome::Failed).is_some() {
                return Ok(verification);
            }
        }
        if self.options.verify && !plan.acceptance.is_empty() {
            let result = acceptance.unwrap_or_else(|| acceptance::judge(plan, &[]));
            self.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
            verification.results.push(result);
        }
        Ok(verification)
    }

    /// The gate judged each file against promises. This judges all of them against what was really written.
    fn guard_check(&self, baseline: &Baseline) -> CheckResult {
        let guard = self.guard();
        let files = guard.sources();
        let errors = Diagnostic::new_errors(&baseline.diagnostics, guard.check(&files));
        if errors.is_empty() {
            return CheckResult::new(
                Check::Guard,
                CheckOutcome::Passed,
                format!("no new error in {}", count(files.len(), "file")),
            );
        }
        let lines: Vec<_> = errors.iter().map(ToString::to_string).collect();
        CheckResult::new(Check::Guard, CheckOutcome::Failed, shorten(&lines.join("\n"), MAX_FAILURE_BYTES))
    }

    async fn install_if_missing(&self, turn: &DiskTurn<'_>) -> Result<(), Error> {
        let Some(install) = self.scan().install else { return Ok(()) };
        self.notice(format!("the packages aren't installed; running `{install}`"))?;
        let state = self.run_tool_command(turn, &install).await?;
        command::failure(&install, &state).map_or(Ok(()), |failure| self.notice(failure))
    }

    /// A command that the project itself names. A build may well touch a protected file; that is undone, not held against it.
    async fn run_tool_command(
        &self,
        turn: &DiskTurn<'_>,
        command: &str,
    ) -> Result<frontagent_mcp_kit::shell::CommandState, Error> {
        let ran = self
            .run_command(turn, RunCommand { command: command.to_owned(), ..RunCommand::default() })
            .await?;
        self.mention_revert(command, ran.reverted)?;
        Ok(ran.state)
    }

    fn mention_revert(&self, command: &str, reverted: Option<String>) -> Result<(), Error> {
        reverted.map_or(Ok(()), |why| {
            self.notice(format!("the changes made while `{command}` ran were undone: {why}"))
        })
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
