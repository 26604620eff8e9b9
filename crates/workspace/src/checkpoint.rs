//! A command can write too. Each runs between a checkpoint and a comparison, so that undo and the spec cover it.
//!
//! All that changes during a step's command is taken for its work. During a check, only the tool's output is.

use frontagent_mcp_kit::file::{Changes, Checkpoint, FileDiff, Rollback, snapshot_of_run};
use frontagent_text::first_few;

use crate::journal::{OpenCommand, Record};
use crate::set_aside::set_aside;
use crate::tool_output::ToolOutput;
use crate::{Workspace, WorkspaceError, WriteLock};

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Succeeded,
    Failed,
    /// The run is being stopped, so nobody can be asked.
    Cancelled,
}

/// What a command has changed. None of these files is protected.
pub struct CommandChanges {
    pub files: Vec<FileDiff>,
    /// The command was a step's, and not one of the checks.
    pub is_step: bool,
    pub ending: Ending,
}

/// The caller's rules for what a command may change.
pub trait Policy: Sync {
    /// An error rolls all the changes back.
    fn admit(&self, changes: CommandChanges) -> impl Future<Output = Result<(), WorkspaceError>> + Send;
}

/// Runs a step's `work`, which is called `what`. What it writes is then a part of the run's changes.
pub async fn watch<T>(
    lock: &WriteLock<'_>,
    step_id: &str,
    what: &str,
    policy: &impl Policy,
    work: impl Future<Output = Result<T, WorkspaceError>>,
) -> Result<T, WorkspaceError> {
    begin(lock, Some(step_id), what).await?;
    let outcome = work.await;
    let ending = if outcome.is_ok() { Ending::Succeeded } else { Ending::Failed };
    match end(lock, ending, policy).await? {
        Some(objection) => Err(undone(what, objection)),
        None => outcome,
    }
}

/// Returns the error of a step whose changes were rolled back.
pub fn undone(what: &str, objection: WorkspaceError) -> WorkspaceError {
    let message = format!("{what} was undone: {objection}");
    match objection {
        WorkspaceError::Failed(_) => WorkspaceError::Failed(message),
        _ => WorkspaceError::Stopped(message),
    }
}

/// `step_id` is `None` for one of the checks.
pub async fn begin(lock: &WriteLock<'_>, step_id: Option<&str>, command: &str) -> Result<(), WorkspaceError> {
    let checkpoint = take(lock).await?;
    let step_id = step_id.map(str::to_owned);
    lock.journal.record(Record::CommandStarted { command: command.to_owned(), step_id, checkpoint })
}

/// A run needs one checkpoint at a time, so each takes the place of the last.
pub(crate) async fn take(workspace: &Workspace) -> Result<String, WorkspaceError> {
    let batch = Some(snapshot_of_run(&workspace.journal.run_id, "checkpoint"));
    Ok(workspace.servers.call(Checkpoint { batch, ..Checkpoint::default() }).await?.typed.snapshot_id)
}

/// Adds the open command's changes to the run's snapshot. If one may not stand, it rolls all back and returns why.
pub async fn end(
    workspace: &Workspace,
    ending: Ending,
    policy: &impl Policy,
) -> Result<Option<WorkspaceError>, WorkspaceError> {
    let Workspace { journal, servers, .. } = workspace;
    let Some(open) = journal.state().open_command.clone() else { return Ok(None) };
    let is_step = open.step_id.is_some();
    let comparison = Rollback { snapshot_id: open.checkpoint.clone(), dry_run: true, ..Rollback::default() };
    let mut files = servers.call(comparison).await?.typed.diffs;
    let mut only = None;
    if !is_step {
        files = output_among(workspace, files, &open)?;
        only = Some(files.iter().map(|file| file.path.clone()).collect());
    }

    let objection = match files.iter().find_map(|file| workspace.project.protection(&file.path)) {
        Some(why) => Some(WorkspaceError::Failed(why)),
        None => policy.admit(CommandChanges { files, is_step, ending }).await.err(),
    };
    if objection.is_some() {
        take_back(workspace, &open, only.clone()).await?;
    } else if ending == Ending::Cancelled && is_step {
        let batch = Some(journal.new_snapshot_id("interrupted"));
        let own = Checkpoint { since: Some(open.checkpoint.clone()), batch, ..Checkpoint::default() };
        let snapshot = Some(servers.call(own).await?.typed.snapshot_id);
        journal.record(Record::Interrupted { command: open.command.clone(), snapshot })?;
    }

    let recording =
        Checkpoint { since: Some(open.checkpoint), only, batch: workspace.batch(), as_previewed: true };
    let Changes { changed, unrestorable, .. } = servers.call(recording).await?.typed;
    if !unrestorable.is_empty() {
        journal.notice(format!(
            "`{}` changed what has no copy, so `undo` can't put it back: {}",
            open.command,
            first_few(&unrestorable)
        ))?;
    }
    // Even with no change in sight, it may have installed a package.
    workspace.refresh();
    let succeeded = ending == Ending::Succeeded && objection.is_none();
    journal.record(Record::CommandFinished { step_id: open.step_id, succeeded, changed_files: changed })?;
    Ok(objection)
}

/// Returns the files that a check wrote. The user is told of the others, which stay theirs.
fn output_among(
    workspace: &Workspace,
    files: Vec<FileDiff>,
    check: &OpenCommand,
) -> Result<Vec<FileDiff>, WorkspaceError> {
    if files.is_empty() {
        return Ok(files);
    }
    let output = ToolOutput::in_project(&workspace.project.root, check);
    let (written, saved): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| output.includes(&file.path));
    if !saved.is_empty() {
        let paths: Vec<_> = saved.into_iter().map(|file| file.path).collect();
        workspace.journal.notice(format!(
            "changed while `{}` ran, and taken for your own work, which is neither undone nor committed: {}",
            check.command,
            first_few(&paths)
        ))?;
    }
    Ok(written)
}

/// What the user saved meanwhile can't be told from the command's work, so a copy of everything is kept.
async fn take_back(
    workspace: &Workspace,
    open: &OpenCommand,
    only: Option<Vec<String>>,
) -> Result<(), WorkspaceError> {
    let journal = &workspace.journal;
    let batch = Some(journal.new_snapshot_id("refused"));
    let rollback = Rollback { snapshot_id: open.checkpoint.clone(), only, batch, ..Rollback::default() };
    let overwritten = workspace.servers.call(rollback).await?.typed.copies;
    if let Some(folder) = set_aside(&workspace.project.root, &journal.run_id, &overwritten)? {
        journal.notice(format!("the files as `{}` left them are in {folder}", open.command))?;
    }
    Ok(())
}
