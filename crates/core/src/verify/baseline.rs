//! Noting the project as it is before the first change.

use frontagent_guard::Guard;
use frontagent_workspace::journal::Record;
use frontagent_workspace::{Project, shell};

use super::checks::record_running_server;
use crate::context::Context;
use crate::gate::Gate;
use crate::log::{Baseline, Note};
use crate::{Diagnostic, Error, Severity};

/// Files can be generated meanwhile, as `gate` keeps them off the disk.
pub(crate) async fn take_baseline(context: &Context, gate: Gate<'_>) -> Result<(), Error> {
    if context.log.progress().baseline.is_some() {
        return Ok(());
    }
    if context.options.verify {
        install_if_missing(context, &gate).await?;
        record_running_server(context).await?;
    }
    let scan = context.workspace.scan();
    let commands = [&scan.type_check, &scan.lint, &scan.build, &scan.test];
    let mut check_scripts = scan.manifest.scripts.clone();
    check_scripts
        .retain(|name, _| commands.into_iter().flatten().any(|line| line.ends_with(&format!(" {name}"))));
    let packages = scan.manifest.dependencies.keys().cloned().collect();
    let baseline = Baseline {
        diagnostics: guard_baseline(context.project()),
        has_references: true,
        packages,
        check_scripts,
    };
    context.log.note(Note::Baseline(baseline.into()))
}

/// It uses a guard of its own, as the run's may hold promises.
pub(crate) fn guard_baseline(project: &Project) -> Vec<Diagnostic> {
    let guard = Guard::new(&project.root, project.spec.clone());
    let mut found = guard.check(&guard.sources());
    found.retain(|found| found.severity != Severity::Note);
    found
}

async fn install_if_missing(context: &Context, gate: &Gate<'_>) -> Result<(), Error> {
    let journal = &context.workspace.journal;
    let scan = context.workspace.scan();
    let unfinished = journal.state().unfinished_install.clone();
    let install = match &unfinished {
        Some(install) => install.clone(),
        None if !scan.is_installed => scan.install,
        // A new project may have been started over the packages of one that was undone.
        None if context.log.progress().has_started_project => format!("{} install", scan.package_manager),
        None => return Ok(()),
    };
    context.log.notice(format!("the packages aren't installed; running `{install}`"))?;
    journal.record(Record::Installing { command: Some(install.clone()) })?;
    // A package manager takes a half-written package for a whole one.
    let line = if unfinished.is_some() { format!("rm -rf node_modules && {install}") } else { install };
    context.user.approve_checks(vec![line.clone()]).await?;
    let state = gate.run_check(&line).await?;
    journal.record(Record::Installing { command: None })?;
    match shell::failure(&line, &state) {
        Some(failure) => context.log.notice(failure),
        None => Ok(()),
    }
}

/// An old error is still old in a file that the run has moved.
pub(crate) fn old_diagnostics(context: &Context) -> Vec<Diagnostic> {
    let progress = context.log.progress();
    let mut diagnostics = progress.baseline.clone().unwrap_or_default().diagnostics;
    for (from, to) in progress.moves() {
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
