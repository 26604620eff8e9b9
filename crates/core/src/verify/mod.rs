//! Proving a run's change with `frontagent_verify`. The base is the project as the run found it.

mod baseline;
mod checks;
mod format;
mod playwright;
mod screenshots;
mod teamwork;
mod verification;
mod visual;

use frontagent_verify::steps::Step as AcceptanceStep;

pub(crate) use self::baseline::{guard_baseline, mention_unstartable_checks, old_diagnostics, take_baseline};
pub(crate) use self::checks::{app_options, check_as_it_is, running_server};
pub(crate) use self::playwright::emit_test;
pub(crate) use self::teamwork::{start_check, team_tests_check};
pub(crate) use self::verification::Verification;
use crate::context::Context;
use crate::{Check, CheckOutcome, CheckResult, Diagnostic, Error, Event, Problem, Rule};

/// Only the guard runs where verification is off, as it is in a chat until it is asked for.
pub(crate) async fn verify(context: &Context, acceptance: &[AcceptanceStep]) -> Result<Verification, Error> {
    if !context.options.verify {
        return verify_with_guard(context).await;
    }
    format::format_written_files(context).await?;
    verify_fully(context, acceptance).await
}

pub(crate) async fn verify_fully(
    context: &Context,
    acceptance: &[AcceptanceStep],
) -> Result<Verification, Error> {
    let mut verification = verify_with_guard(context).await?;
    // Every other check would only repeat a broken import or a missing package.
    if verification.results[0].problems.iter().any(is_broken_import)
        || !uninstalled_packages(context).is_empty()
    {
        return Ok(verification);
    }
    let report = checks::run_checks(context, acceptance).await?;
    screenshots::keep(context, &report, &mut verification)?;
    for note in report.notes {
        context.log.notice_once(note)?;
    }
    for page in report.pages_not_seen {
        context.log.notice_once(format!("{} was not seen: {}", page.name(), page.why))?;
    }
    verification.results.extend(report.checks);
    verification.evidence = report.evidence;

    if !verification.evidence.url.is_empty() && verification.with(CheckOutcome::Failed).is_none() {
        context.log.emit(Event::CheckStarted { check: Check::Visual, baseline: false })?;
        let result = visual::review(context, &verification.screenshots).await?;
        context.log.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
        verification.results.push(result);
    }
    Ok(verification)
}

async fn verify_with_guard(context: &Context) -> Result<Verification, Error> {
    let _lock = context.workspace.write_lock().await;
    context.log.emit(Event::CheckStarted { check: Check::Guard, baseline: false })?;
    let result = guard_check(context, &old_diagnostics(context));
    context.log.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
    Ok(Verification { results: vec![result], ..Verification::default() })
}

pub(crate) fn is_broken_import(problem: &Problem) -> bool {
    let rules = [Rule::MissingExport, Rule::UnresolvedImport];
    rules.iter().any(|rule| problem.message.contains(&format!("[{}]", rule.name())))
}

/// The gate judged each file against promises. This judges all of them against what was really written.
pub(crate) fn guard_check(context: &Context, before: &[Diagnostic]) -> CheckResult {
    let uninstalled = uninstalled_packages(context);
    let guard = context.workspace.guard();
    let files = guard.sources();
    let mut now = guard.check(&files);
    if context.log.progress().baseline.as_ref().is_some_and(|baseline| !baseline.has_references) {
        now.retain(|found| {
            found.is_error() || !found.rule.is_about_references() && found.rule != Rule::UndefinedName
        });
    }
    frontagent_verify::judge_guard(before, now, files.len(), &uninstalled)
}

/// Returns those that the run has added to package.json, and not installed.
pub(crate) fn uninstalled_packages(context: &Context) -> Vec<String> {
    let old = context.log.progress().baseline.as_ref().map(|baseline| baseline.packages.clone());
    let scan = context.workspace.scan();
    let Some(old) = old else { return Vec::new() };
    if !context.options.verify || scan.is_plug_and_play {
        return Vec::new();
    }
    let added = scan.manifest.dependencies.into_keys().filter(|package| !old.contains(package));
    added.filter(|package| !context.workspace.guard().is_installed(package)).collect()
}
