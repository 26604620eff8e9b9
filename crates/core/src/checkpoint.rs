//! A command can write too. Each runs between a checkpoint and a comparison, so that undo and the spec cover it.
//!
//! All that changes during a step's command is taken for its work. During a check, only the tool's output is.

use frontagent_mcp_kit::file::{Changes, Checkpoint, FileDiff, Rollback, snapshot_of_run};
use frontagent_mcp_kit::text::first_few;

use crate::gate::Rewrite;
use crate::journal::{Note, OpenCommand};
use crate::session::{DiskTurn, Session};
use crate::set_aside::set_aside;
use crate::tool_output::ToolOutput;
use crate::{Error, Event};

/// How a command's changes are to be taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Succeeded,
    Failed,
    /// The run is being stopped, so nobody can be asked.
    Cancelled,
}

impl Ending {
    pub(crate) fn of<T, E>(outcome: &Result<T, E>) -> Self {
        if outcome.is_ok() { Self::Succeeded } else { Self::Failed }
    }
}

impl Session {
    /// `step_id` is `None` for one of the checks.
    pub(crate) async fn begin_command(
        &self,
        _: &DiskTurn<'_>,
        step_id: Option<&str>,
        command: &str,
    ) -> Result<(), Error> {
        let checkpoint = self.take_checkpoint().await?;
        self.emit(Event::CommandStarted {
            command: command.to_owned(),
            step_id: step_id.map(str::to_owned),
            checkpoint,
        })
    }

    /// A run needs one checkpoint at a time, so each takes the place of the last.
    pub(crate) async fn take_checkpoint(&self) -> Result<String, Error> {
        let batch = Some(snapshot_of_run(&self.ledger.run_id, "checkpoint"));
        Ok(self.servers.call(Checkpoint { batch, ..Checkpoint::default() }).await?.typed.snapshot_id)
    }

    /// Adds the command's changes to the run's snapshot. If one may not stand, rolls all back and says why.
    pub(crate) async fn end_command(&self, ending: Ending) -> Result<Option<Error>, Error> {
        let Some(open) = self.progress().open_command.clone() else { return Ok(None) };
        let comparison =
            Rollback { snapshot_id: open.checkpoint.clone(), dry_run: true, ..Rollback::default() };
        let mut files = self.servers.call(comparison).await?.typed.diffs;
        let mut only = None;
        if open.step_id.is_none() {
            files = self.output_among(files, &open)?;
            only = Some(files.iter().map(|file| file.path.clone()).collect());
        }

        let objection = self.objection_to(files, &open, ending).await;
        if objection.is_some() {
            self.take_back_command(&open, only.clone()).await?;
        } else if ending == Ending::Cancelled && open.step_id.is_some() {
            let batch = Some(self.ledger.new_snapshot_id("interrupted"));
            let since = Some(open.checkpoint.clone());
            let own = self.servers.call(Checkpoint { since, batch, ..Checkpoint::default() });
            let snapshot = Some(own.await?.typed.snapshot_id);
            self.ledger.note(Note::Interrupted { command: open.command.clone(), snapshot })?;
        }

        let recording =
            Checkpoint { since: Some(open.checkpoint), only, batch: self.batch(), as_previewed: true };
        let Changes { changed, unrestorable, .. } = self.servers.call(recording).await?.typed;
        if !unrestorable.is_empty() {
            self.notice(format!(
                "`{}` changed what has no copy, so `undo` can't put it back: {}",
                open.command,
                first_few(&unrestorable)
            ))?;
        }
        // Even with no change in sight, it may have installed a package.
        self.refresh();
        let succeeded = ending == Ending::Succeeded && objection.is_none();
        self.emit(Event::CommandFinished { step_id: open.step_id, succeeded, changed_files: changed })?;
        Ok(objection)
    }

    /// The files that a check wrote. The user is told of the others, which stay theirs.
    fn output_among(&self, files: Vec<FileDiff>, check: &OpenCommand) -> Result<Vec<FileDiff>, Error> {
        if files.is_empty() {
            return Ok(files);
        }
        let output = ToolOutput::in_project(&self.project.root, check);
        let (written, saved): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| output.includes(&file.path));
        if !saved.is_empty() {
            let paths: Vec<_> = saved.into_iter().map(|file| file.path).collect();
            self.notice(format!(
                "changed while `{}` ran, and taken for your own work, which is neither undone nor committed: {}",
                check.command,
                first_few(&paths)
            ))?;
        }
        Ok(written)
    }

    async fn objection_to(&self, files: Vec<FileDiff>, open: &OpenCommand, ending: Ending) -> Option<Error> {
        if let Some(why) = files.iter().find_map(|file| self.project.protection(&file.path)) {
            return Some(Error::Failed(why));
        }
        if open.step_id.is_some() && self.must_keep_checks() {
            let rewrites: Vec<_> = files.iter().map(Rewrite::of_diff).collect();
            if let Some(why) = self.weakening(&rewrites) {
                return Some(Error::Failed(why));
            }
        }
        for file in files.into_iter().filter(|file| self.project.approval_rule(&file.path).is_some()) {
            if ending == Ending::Cancelled {
                return Some(Error::Stopped(format!("its change to {} was not approved", file.path)));
            }
            if let Err(refusal) = self.approve_change(&file.path, || file.diff).await {
                return Some(refusal);
            }
        }
        None
    }

    /// What the user saved meanwhile can't be told from the command's work, so a copy of everything is kept.
    async fn take_back_command(&self, open: &OpenCommand, only: Option<Vec<String>>) -> Result<(), Error> {
        let batch = Some(self.ledger.new_snapshot_id("refused"));
        let rollback = Rollback { snapshot_id: open.checkpoint.clone(), only, batch, ..Rollback::default() };
        let overwritten = self.servers.call(rollback).await?.typed.copies;
        if let Some(folder) = set_aside(&self.project.root, &self.ledger.run_id, &overwritten)? {
            self.notice(format!("the files as `{}` left them are in {folder}", open.command))?;
        }
        Ok(())
    }
}

/// The error of a step whose changes were rolled back.
pub(crate) fn undone(what: &str, objection: Option<Error>) -> Result<(), Error> {
    match objection {
        None => Ok(()),
        Some(Error::Failed(why)) => Err(Error::Failed(format!("{what} was undone: {why}"))),
        Some(why) => Err(Error::Stopped(format!("{what} was undone: {why}"))),
    }
}
