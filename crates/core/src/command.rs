//! A command can write too. Each runs between a checkpoint and a comparison, so that undo and the spec cover it.

use std::sync::atomic::Ordering;

use frontagent_mcp_kit::file::{Checkpoint, Rollback};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use frontagent_mcp_kit::text::tail;

use crate::limits::{COMMAND_TIMEOUT, MAX_FAILURE_BYTES};
use crate::session::{DiskTurn, Session};
use crate::{ApprovalRequest, Error, Event};

pub(crate) struct Ran {
    pub(crate) state: CommandState,
    /// Why all its changes were rolled back, if they were.
    pub(crate) reverted: Option<String>,
}

impl Session {
    pub(crate) async fn run_command(
        &self,
        turn: &DiskTurn<'_>,
        mut command: RunCommand,
    ) -> Result<Ran, Error> {
        if !command.background && command.wait_for.is_none() {
            command.timeout = command.timeout.or(Some(COMMAND_TIMEOUT.as_millis() as u64));
        }
        self.begin_command(turn, &command.command).await?;
        let answer = self.servers.call(command).await;
        let reverted = self.end_command(true).await?;
        Ok(Ran { state: answer?.typed, reverted })
    }

    pub(crate) async fn begin_command(&self, _: &DiskTurn<'_>, command: &str) -> Result<(), Error> {
        let checkpoint = self.servers.call(Checkpoint::default()).await?.typed.snapshot_id;
        self.emit(Event::CommandStarted { command: command.to_owned(), checkpoint: checkpoint.clone() })?;
        *locked(&self.open_checkpoint) = Some(checkpoint);
        Ok(())
    }

    /// Adds the command's changes to the run's snapshot. If the spec forbids one, rolls all back and says why.
    pub(crate) async fn end_command(&self, can_ask: bool) -> Result<Option<String>, Error> {
        let Some(checkpoint) = locked(&self.open_checkpoint).clone() else { return Ok(None) };
        self.has_snapshot.store(true, Ordering::Relaxed);
        let comparison = Rollback { snapshot_id: checkpoint.clone(), dry_run: true, ..Rollback::default() };
        let changes = self.servers.call(comparison).await?.typed;
        let mut objection = changes.changed.iter().find_map(|path| self.project.protection(path));
        for file in changes.diffs {
            let Some(rule) = self.project.approval_rule(&file.path).filter(|_| objection.is_none()) else {
                continue;
            };
            let what = format!("its change to {}", file.path);
            let request =
                ApprovalRequest::Change { path: file.path, reason: rule.reason.clone(), diff: file.diff };
            objection = match can_ask {
                true => self.require_approval(&what, request).await.err().map(|error| error.to_string()),
                false => Some(format!("{what} was not approved")),
            };
        }
        if objection.is_some() {
            self.servers.call(Rollback { snapshot_id: checkpoint.clone(), ..Rollback::default() }).await?;
        }
        let kept =
            self.servers.call(Checkpoint { since: Some(checkpoint), batch: self.run_id.clone() }).await?;
        *locked(&self.open_checkpoint) = None;
        self.guard().refresh();
        self.emit(Event::CommandFinished { changed_files: kept.typed.changed })?;
        Ok(objection)
    }
}

/// How a command failed, with the end of its output. `None` if it didn't.
pub(crate) fn failure(command: &str, state: &CommandState) -> Option<String> {
    let how = match state.exit_code {
        _ if state.timed_out => "timed out".to_owned(),
        None | Some(0) => return None,
        Some(code) => format!("exited with {code}"),
    };
    let is_frame = |line: &&str| line.trim_start().starts_with("at ") && line.contains("node_modules");
    let output: Vec<_> =
        state.output.lines().filter(|line| !line.trim().is_empty() && !is_frame(line)).collect();
    Some(format!("`{command}` {how}\n{}", tail(&output.join("\n"), MAX_FAILURE_BYTES)).trim_end().to_owned())
}
