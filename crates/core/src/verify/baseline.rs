//! Noting the project as it is before the first change.

use std::collections::BTreeMap;

use frontagent_workspace::journal::Record;
use frontagent_workspace::{Project, Scan, shell};

use super::checks::record_running_server;
use crate::context::Context;
use crate::gate::Gate;
use crate::log::{Baseline, Note};
use crate::{Diagnostic, Error, Sandbox, Severity};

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
    let mut scripts_of_packages = BTreeMap::new();
    for (folder, other) in context.workspace.other_scans().iter() {
        scripts_of_packages.insert(format!("{folder}/package.json"), check_scripts(other));
    }
    let baseline = Baseline {
        diagnostics: guard_baseline(context.project()),
        has_references: true,
        packages: scan.manifest.dependencies.keys().cloned().collect(),
        check_scripts: check_scripts(&scan),
        scripts_of_packages,
    };
    context.log.note(Note::Baseline(baseline.into()))
}

fn check_scripts(scan: &Scan) -> BTreeMap<String, String> {
    let commands = [&scan.type_check, &scan.lint, &scan.build, &scan.test];
    let mut scripts = scan.manifest.scripts.clone();
    scripts.retain(|name, _| {
        commands.into_iter().flatten().any(|line| line.split(' ').any(|word| word == name))
    });
    scripts
}

/// Says before any request which checks can't start. If an install is broken so that none can, the run stops there.
pub(crate) fn mention_unstartable_checks(context: &Context) -> Result<(), Error> {
    let options = &context.options;
    // A sandbox and an environment have programs of their own.
    let runs_here = options.sandbox == Sandbox::None && context.host.environment.is_none();
    if !options.verify || options.dry_run || !runs_here {
        return Ok(());
    }
    let root = &context.project().root;
    let has_programs = root.ancestors().any(|folder| folder.join("node_modules/.bin").is_dir());
    let own = (String::new(), context.workspace.scan());
    for (folder, scan) in [own].iter().chain(context.workspace.other_scans().iter()) {
        for unstartable in scan.unstartable_commands(&root.join(folder)) {
            if !has_programs && !scan.manifest.dependencies.is_empty() && options.plan.is_none() {
                return Err(Error::Input(format!("{unstartable}. Run `{}`, and try again", scan.install)));
            }
            context.log.notice_once(unstartable.to_string())?;
        }
    }
    Ok(())
}

/// It uses a guard of its own, as the run's may hold promises.
pub(crate) fn guard_baseline(project: &Project) -> Vec<Diagnostic> {
    let guard = project.new_guard();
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
