//! Putting in order what a killed or interrupted run left half done.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, SystemTime};

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::{Changes, Checkpoint, Rollback, content_hash, last_changes_since};
use frontagent_mcp_kit::monorepo::path_of;
use frontagent_mcp_kit::platform::last_touched;
use frontagent_text::first_few;

use crate::journal::{Journal, OpenCommand, Record};
use crate::set_aside::set_aside;
use crate::tool_output::ToolOutput;
use crate::{Workspace, WorkspaceError};

/// Call it before a run goes on from its journal.
pub async fn recover(workspace: &Workspace) -> Result<(), WorkspaceError> {
    let overwritten = workspace.journal.new_snapshot_id("killed");
    settle(&workspace.journal, &workspace.project.root, &workspace.servers, overwritten).await
}

/// The snapshot `batch` gets what this overwrites.
pub(crate) async fn settle(
    journal: &Journal,
    root: &Path,
    servers: &Servers,
    batch: String,
) -> Result<(), WorkspaceError> {
    let open = journal.state().open_command.clone();
    if let Some(open) = open {
        take_back(journal, root, servers, open, batch).await?;
    }
    let writing = journal.state().writing.clone();
    for (step_id, write) in writing {
        if std::fs::read(root.join(&write.path)).is_ok_and(|bytes| content_hash(&bytes) == write.hash) {
            journal.record(Record::FileWritten {
                step_id,
                path: write.path,
                created: write.created,
                fixed: Vec::new(),
            })?;
        }
    }
    Ok(())
}

/// What the command had written goes, so that it can run again from its start. What changed after it died stays,
/// and so does what the user saved during a check.
async fn take_back(
    journal: &Journal,
    root: &Path,
    servers: &Servers,
    open: OpenCommand,
    batch: String,
) -> Result<(), WorkspaceError> {
    let rollback = || Rollback { snapshot_id: open.checkpoint.clone(), ..Rollback::default() };
    let changed = servers.call(Rollback { dry_run: true, ..rollback() }).await?.typed.changed;
    let death = Death::of(&open, root, servers).await;
    let output = open.step_id.is_none().then(|| ToolOutput::in_project(root, &open));
    let (own, kept): (Vec<_>, Vec<_>) = changed.into_iter().partition(|path| {
        !death.came_before_change_to(path) && output.as_ref().is_none_or(|output| output.includes(path))
    });

    let only = output.is_some().then_some(own);
    let restoring = Rollback { keep: kept.clone(), only, batch: Some(batch), ..rollback() };
    let restored = servers.call(restoring).await?.typed;
    tell(journal, root, &open.command, &restored, &kept)?;

    if open.step_id.is_some() {
        // If the command deleted one of these after all, the checkpoint has the last copy.
        let deleted = kept.into_iter().filter(|path| root.join(path).symlink_metadata().is_err());
        let recording = Checkpoint {
            since: Some(open.checkpoint.clone()),
            only: Some(deleted.collect()),
            batch: Some(journal.new_snapshot_id("deleted")),
            as_previewed: false,
        };
        let copies = servers.call(recording).await?.typed.copies;
        if let Some(folder) = set_aside(root, &journal.run_id, &copies)? {
            let names = first_few(&Vec::from_iter(copies.into_keys()));
            journal.notice(format!("left deleted, with a copy in {folder}: {names}"))?;
        }
    }
    // What can't be put back joins the run's changes, so that an undo names it too.
    let lost = restored.unrestorable;
    let batch = Some(journal.run_id.clone());
    servers
        .call(Checkpoint {
            since: Some(open.checkpoint),
            only: Some(lost.clone()),
            batch,
            as_previewed: false,
        })
        .await?;
    journal.record(Record::CommandFinished { step_id: open.step_id, succeeded: false, changed_files: lost })
}

/// The moment at which a killed run's command was last alive.
struct Death<'a> {
    root: &'a Path,
    time: SystemTime,
    /// The files that are still as they were changed by then. Empty if the file server was killed too.
    changed_by_then: HashSet<String>,
}

impl<'a> Death<'a> {
    async fn of(open: &OpenCommand, root: &'a Path, servers: &Servers) -> Self {
        let snapshot_id = last_changes_since(&open.checkpoint);
        let mut changed_by_then = HashSet::new();
        if let Ok(last) = servers.call(Rollback { snapshot_id, dry_run: true, ..Rollback::default() }).await {
            changed_by_then.extend(last.typed.changed);
            for path in &last.typed.conflicts {
                changed_by_then.remove(path);
            }
        }
        let time = SystemTime::UNIX_EPOCH + Duration::from_micros(open.last_alive.unwrap_or_default());
        Self { root, time, changed_by_then }
    }

    fn came_before_change_to(&self, path: &str) -> bool {
        let file = path_of(path, self.root);
        let mut folders = file.ancestors().skip(1);
        if file.symlink_metadata().is_err() {
            // A deleted file has no time of its own, but its going moves that of the folder above it.
            return !self.changed_by_then.contains(path)
                && folders.find(|folder| folder.is_dir()).is_some_and(|folder| self.was_written_in(folder));
        }
        // Moving a folder touches nothing inside it, and leaves its time of writing as it was.
        let was_moved = |folder: &Path| self.was_touched(folder) && !self.was_written_in(folder);
        self.was_touched(&file) || folders.take_while(|folder| !self.root.starts_with(folder)).any(was_moved)
    }

    fn was_touched(&self, path: &Path) -> bool {
        last_touched(path).is_some_and(|time| time > self.time)
    }

    fn was_written_in(&self, folder: &Path) -> bool {
        folder.metadata().and_then(|folder| folder.modified()).is_ok_and(|time| time > self.time)
    }
}

/// A step's command that Ctrl-C cut short kept its changes, for the user to see. It is now to run again.
pub async fn take_back_interrupted(workspace: &Workspace) -> Result<(), WorkspaceError> {
    let Workspace { journal, servers, .. } = workspace;
    let Some((command, snapshot_id)) = journal.state().interrupted.clone() else { return Ok(()) };
    let rollback =
        || Rollback { snapshot_id: snapshot_id.clone(), batch: workspace.batch(), ..Rollback::default() };
    let keep = servers.call(Rollback { dry_run: true, ..rollback() }).await?.typed.conflicts;
    let restored = servers.call(Rollback { keep: keep.clone(), ..rollback() }).await?.typed;
    journal.record(Record::Interrupted { command: command.clone(), snapshot: None })?;
    workspace.refresh();
    tell(journal, &workspace.project.root, &command, &restored, &keep)
}

fn tell(
    journal: &Journal,
    root: &Path,
    command: &str,
    restored: &Changes,
    kept: &[String],
) -> Result<(), WorkspaceError> {
    let mut news = String::new();
    if !restored.changed.is_empty() {
        news += &format!(", so its changes were taken back: {}", first_few(&restored.changed));
    }
    if let Some(folder) = set_aside(root, &journal.run_id, &restored.copies)? {
        news += &format!("\nthe files as it left them are in {folder}");
    }
    if !restored.unrestorable.is_empty() {
        news += &format!(
            "\ntoo large to have a copy, and so not put back: {}",
            first_few(&restored.unrestorable)
        );
    }
    if !kept.is_empty() {
        news += &format!("\ntaken for your own work, and so left as they are: {}", first_few(kept));
    }
    if news.is_empty() {
        return Ok(());
    }
    journal.notice(format!("`{command}` was cut short{news}"))
}
