//! How each check stood before the first change. The journal keeps it, as it can't be taken again.

use std::collections::{BTreeMap, BTreeSet};

use frontagent_guard::Guard;
use serde::{Deserialize, Serialize};

use super::scripts::ScriptRun;
use super::tour::Look;
use crate::journal::Note;
use crate::session::{DiskTurn, Session};
use crate::{Check, Diagnostic, Error, Event, Plan, Screenshot, Severity, command};

#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Baseline {
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) scripts: BTreeMap<Check, ScriptRun>,
    pub(super) look: Option<Look>,
    /// Those that package.json named.
    pub(super) packages: BTreeSet<String>,
    /// The scripts of package.json that the checks run, by name.
    pub(crate) check_scripts: BTreeMap<String, String>,
}

impl Baseline {
    pub(crate) fn screenshots(&self) -> &[Screenshot] {
        self.look.as_ref().and_then(Look::tour).map_or(&[], |tour| &tour.screenshots)
    }

    pub(crate) fn faulty_files(&self) -> BTreeSet<String> {
        let in_scripts =
            self.scripts.values().flat_map(|run| &run.errors).filter_map(|error| error.problem.file.clone());
        self.diagnostics
            .iter()
            .filter(|found| found.is_error())
            .map(|found| found.file.clone())
            .chain(in_scripts)
            .collect()
    }
}

impl Session {
    /// Files can be generated meanwhile; `turn` keeps them off the disk.
    pub(crate) async fn take_baseline(&self, turn: DiskTurn<'_>, plan: &Plan) -> Result<(), Error> {
        if self.progress().baseline.is_some() {
            return Ok(());
        }
        self.install_if_missing(&turn, plan).await?;
        let (scan, diagnostics) = (self.scan(), self.guard_baseline());
        let mut check_scripts = scan.manifest.scripts.clone();
        check_scripts.retain(|name, _| {
            [Check::Types, Check::Build, Check::Tests]
                .iter()
                .flat_map(|check| scan.script(*check))
                .any(|line| line.ends_with(&format!(" {name}")))
        });
        let packages = scan.manifest.dependencies.keys().cloned().collect();
        let mut baseline = Baseline { diagnostics, packages, check_scripts, ..Baseline::default() };
        // A template is known to pass.
        if self.options.verify && plan.template.is_none() && self.host.venue.is_none() {
            for check in [Check::Types, Check::Build, Check::Tests] {
                let Some(script) = scan.script(check) else { continue };
                self.emit(Event::CheckStarted { check, baseline: true })?;
                let mut run = self.run_script(&turn, check, script).await?;
                // Old type errors would keep the bundler from ever running, and so hide what the change does to it.
                let is_stopped_by_types =
                    check == Check::Build && !run.errors.is_empty() && !self.task.is_to_fix(check);
                if let Some(bundle) =
                    scan.bundle.as_ref().filter(|_| is_stopped_by_types && scan.type_check.is_some())
                {
                    run = self.run_script(&turn, check, bundle).await?;
                }
                self.emit(Event::CheckFinished { result: run.judge(check, None), baseline: true })?;
                baseline.scripts.insert(check, run);
            }
            if scan.dev.is_some() || self.task.url.is_some() {
                self.emit(Event::CheckStarted { check: Check::Browser, baseline: true })?;
                baseline.look = self.look(&turn, &plan.acceptance_steps(), true).await?;
                let results = baseline.look.iter().map(|look| look.judge(None));
                results
                    .into_iter()
                    .try_for_each(|result| self.emit(Event::CheckFinished { result, baseline: true }))?;
            }
        }
        self.ledger.note(Note::Baseline(baseline.into()))
    }

    /// By a guard of its own, as the run's may hold promises.
    pub(crate) fn guard_baseline(&self) -> Vec<Diagnostic> {
        let guard = Guard::new(&self.project.root, self.project.spec.clone());
        let mut found = guard.check(&guard.sources());
        found.retain(|found| found.severity != Severity::Note);
        found
    }

    async fn install_if_missing(&self, turn: &DiskTurn<'_>, plan: &Plan) -> Result<(), Error> {
        let was_cut_short = self.progress().unfinished_install.clone();
        let (scan, is_again) = (self.scan(), was_cut_short.is_some());
        // A new project may have been started over the packages of one that was undone.
        let for_template = plan.template.as_ref().map(|_| format!("{} install", scan.package_manager));
        let Some(install) = was_cut_short.or(scan.install).or(for_template).filter(|_| self.options.verify)
        else {
            return Ok(());
        };
        self.notice(format!("the packages aren't installed; running `{install}`"))?;
        self.ledger.note(Note::Installing { command: Some(install.clone()) })?;
        // A package manager takes a half-written package for a whole one.
        let install = if is_again { format!("rm -rf node_modules && {install}") } else { install };
        let state = self.run_check_command(turn, &install).await?;
        self.ledger.note(Note::Installing { command: None })?;
        command::failure(&install, &state).map_or(Ok(()), |failure| self.notice(failure))
    }

    /// An old error is still old in a file that the run has moved.
    pub(super) fn baseline_as_moved(&self) -> Baseline {
        let progress = self.progress();
        let mut baseline = progress.baseline.clone().unwrap_or_default();
        let plans = progress.plan.iter().chain(progress.attempts.iter().flat_map(|attempt| &attempt.plan));
        let moves = plans
            .flat_map(|plan| &plan.steps)
            .filter(|step| step.action == "move_file" && progress.finished.contains(step.id()));
        for (from, to) in moves.filter_map(|step| step.text("from").zip(step.text("to"))) {
            let in_scripts = baseline
                .scripts
                .values_mut()
                .flat_map(|run| &mut run.errors)
                .filter_map(|error| error.problem.file.as_mut());
            for file in baseline.diagnostics.iter_mut().map(|found| &mut found.file).chain(in_scripts) {
                if let Some(rest) =
                    file.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('/'))
                {
                    *file = format!("{to}{rest}");
                }
            }
        }
        baseline
    }
}
