//! What the guard found before the first change, and what package.json said. The journal keeps it.

use std::collections::{BTreeMap, BTreeSet};

use frontagent_guard::Guard;
use frontagent_mcp_kit::locked;
use frontagent_verify::shell;
use serde::{Deserialize, Serialize};

use crate::journal::Note;
use crate::session::{DiskTurn, Session};
use crate::{Diagnostic, Error, Plan, Severity};

#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Baseline {
    diagnostics: Vec<Diagnostic>,
    /// Those that package.json named.
    pub(super) packages: BTreeSet<String>,
    /// The scripts of package.json that the checks run, by name.
    pub(crate) check_scripts: BTreeMap<String, String>,
}

impl Session {
    /// Files can be generated meanwhile; `turn` keeps them off the disk.
    pub(crate) async fn take_baseline(&self, turn: DiskTurn<'_>, plan: &Plan) -> Result<(), Error> {
        if self.progress().baseline.is_some() {
            return Ok(());
        }
        self.install_if_missing(&turn, plan).await?;
        self.record_running_server().await?;
        let scan = self.scan();
        let commands = [&scan.type_check, &scan.lint, &scan.build, &scan.test];
        let mut check_scripts = scan.manifest.scripts.clone();
        check_scripts
            .retain(|name, _| commands.into_iter().flatten().any(|line| line.ends_with(&format!(" {name}"))));
        let packages = scan.manifest.dependencies.keys().cloned().collect();
        let baseline = Baseline { diagnostics: self.guard_baseline(), packages, check_scripts };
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
        let if_missing = (!scan.is_installed).then_some(scan.install);
        let Some(install) = was_cut_short.or(if_missing).or(for_template).filter(|_| self.options.verify)
        else {
            return Ok(());
        };
        self.notice(format!("the packages aren't installed; running `{install}`"))?;
        self.ledger.note(Note::Installing { command: Some(install.clone()) })?;
        // A package manager takes a half-written package for a whole one.
        let install = if is_again { format!("rm -rf node_modules && {install}") } else { install };
        let state = self.run_check_command(turn, &install).await?;
        self.ledger.note(Note::Installing { command: None })?;
        shell::failure(&install, &state).map_or(Ok(()), |failure| self.notice(failure))
    }

    /// An old error is still old in a file that the run has moved.
    pub(super) fn old_diagnostics(&self) -> Vec<Diagnostic> {
        let progress = self.progress();
        let mut diagnostics = progress.baseline.clone().unwrap_or_default().diagnostics;
        let plans = progress.plan.iter().chain(progress.attempts.iter().flat_map(|attempt| &attempt.plan));
        let moves = plans
            .flat_map(|plan| &plan.steps)
            .filter(|step| step.action == "move_file" && progress.finished.contains(step.id()));
        for (from, to) in moves.filter_map(|step| step.text("from").zip(step.text("to"))) {
            for found in &mut diagnostics {
                if let Some(rest) = found.file.strip_prefix(from)
                    && (rest.is_empty() || rest.starts_with('/'))
                {
                    found.file = format!("{to}{rest}");
                }
            }
        }
        diagnostics
    }

    /// The files that had errors before the run.
    pub(crate) fn old_faulty_files(&self) -> BTreeSet<String> {
        let mut files = locked(&self.old_faulty_files).clone();
        files.extend(self.old_diagnostics().into_iter().filter(Diagnostic::is_error).map(|found| found.file));
        files
    }
}
