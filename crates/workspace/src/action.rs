//! The changes that can be made to a project. Each is journalled first, and then made by an MCP server.

use frontagent_mcp_kit::client::Server;
use frontagent_mcp_kit::file::{CreateFile, DeleteFile, MoveFile, content_hash};
use frontagent_mcp_kit::shell::{CommandState, RunCommand};

use crate::checkpoint::{self, Ending, Policy};
use crate::gate::ClearedFile;
use crate::journal::Record;
use crate::limits::COMMAND_TIMEOUT;
use crate::{ProjectPath, WorkspaceError, WriteLock, shell};

pub enum Action {
    /// The file server refuses it if the file is no longer as the gate saw it.
    Write(ClearedFile),
    Move {
        from: ProjectPath,
        to: ProjectPath,
        overwrite: bool,
    },
    Delete(ProjectPath),
    /// The workspace's environment installs these packages, as `line` asks.
    Install {
        line: String,
        packages: Vec<String>,
    },
}

impl Action {
    pub async fn apply(
        self,
        lock: &WriteLock<'_>,
        step_id: &str,
        policy: &impl Policy,
    ) -> Result<(), WorkspaceError> {
        let batch = lock.batch();
        // A move and a deletion are watched as a command is, since a folder may hold any file that has a rule.
        match self {
            Self::Write(file) => write(lock, step_id, file).await,
            Self::Move { from, to, overwrite } if lock.options.dry_run => {
                pretend_move(lock, &from, &to, overwrite)
            }
            Self::Move { from, to, overwrite } => {
                let what = format!("move_file {from} to {to}");
                let call = MoveFile {
                    from: from.to_string(),
                    to: to.to_string(),
                    overwrite,
                    batch,
                    ..MoveFile::default()
                };
                let work = async { Ok(lock.servers.call(call).await?) };
                checkpoint::watch(lock, step_id, &what, policy, work).await.map(drop)
            }
            Self::Delete(path) if lock.options.dry_run => pretend_deletion(lock, &path),
            Self::Delete(path) => {
                let call =
                    DeleteFile { path: path.to_string(), recursive: true, batch, ..DeleteFile::default() };
                let work = async { Ok(lock.servers.call(call).await?) };
                checkpoint::watch(lock, step_id, &format!("delete_file {path}"), policy, work).await.map(drop)
            }
            Self::Install { line, packages } => {
                let Some(environment) = lock.environment() else {
                    return Err(WorkspaceError::Failed(format!("nothing here can run `{line}`")));
                };
                // A sandbox in the cloud installs only when it starts.
                lock.servers.stop(Server::Shell).await;
                let work = async { environment.install(&packages).await.map_err(WorkspaceError::Failed) };
                checkpoint::watch(lock, step_id, &line, policy, work).await
            }
        }
    }
}

async fn write(lock: &WriteLock<'_>, step_id: &str, file: ClearedFile) -> Result<(), WorkspaceError> {
    let path = file.path.to_string();
    if file.is_unchanged() {
        // The guard may still count on what the plan had promised for it.
        if lock.options.dry_run {
            lock.guard().assume(&path, &file.content);
        } else {
            lock.guard().changed(&path);
        }
        return Ok(());
    }
    // A command may have laid a link since the path was looked up.
    let real = lock.project.path(&path).map_err(WorkspaceError::Failed)?;
    if let Some(why) = lock.project.protection(real.as_str()) {
        return Err(WorkspaceError::Failed(why));
    }
    let created = file.is_new();
    if lock.options.dry_run {
        lock.pretend(&path, Some(file.content));
    } else {
        let hash = content_hash(file.content.as_bytes());
        lock.journal.record(Record::Writing {
            step_id: step_id.to_owned(),
            path: path.clone(),
            hash,
            created,
        })?;
        let call = CreateFile {
            path: path.clone(),
            content: file.content,
            overwrite: !created,
            expected_hash: file.base.map(|base| content_hash(base.as_bytes())),
            batch: lock.batch(),
        };
        lock.servers.call(call).await?;
        lock.guard().changed(&path);
    }
    lock.journal.record(Record::FileWritten { step_id: step_id.to_owned(), path, created, fixed: file.fixed })
}

fn pretend_move(
    lock: &WriteLock,
    from: &ProjectPath,
    to: &ProjectPath,
    overwrite: bool,
) -> Result<(), WorkspaceError> {
    if !overwrite && lock.read(to).is_ok_and(|text| text.is_some()) {
        return Err(WorkspaceError::Failed(format!("{to} exists")));
    }
    if lock.project.absolute(from).is_dir() {
        return lock.journal.notice(format!("left out of a dry run: move_file {from}"));
    }
    lock.pretend(to.as_str(), lock.read(from)?);
    lock.pretend(from.as_str(), None);
    Ok(())
}

fn pretend_deletion(lock: &WriteLock, path: &ProjectPath) -> Result<(), WorkspaceError> {
    if lock.project.absolute(path).is_dir() {
        return lock.journal.notice(format!("left out of a dry run: delete_file {path}"));
    }
    lock.pretend(path.as_str(), None);
    Ok(())
}

/// How a command went.
pub struct Ran {
    pub state: CommandState,
    /// Why all its changes were rolled back, if they were.
    pub objection: Option<WorkspaceError>,
}

/// Runs a command between a checkpoint and a comparison. `step_id` is `None` for one of the checks.
pub async fn run_command(
    lock: &WriteLock<'_>,
    step_id: Option<&str>,
    mut command: RunCommand,
    policy: &impl Policy,
) -> Result<Ran, WorkspaceError> {
    let is_foreground = !command.background && command.wait_for.is_none();
    if is_foreground && command.timeout.is_none() {
        command.timeout = Some(COMMAND_TIMEOUT.as_millis() as u64);
    }
    if let Some(environment) = lock.environment() {
        let most = environment.command_timeout().as_millis() as u64;
        command.timeout = Some(command.timeout.unwrap_or(most).min(most));
    }
    checkpoint::begin(lock, step_id, &command.command).await?;
    let outcome = send_command(lock, command).await;
    let succeeded = outcome.as_ref().is_ok_and(|state| shell::failure("", state).is_none());
    let objection =
        checkpoint::end(lock, if succeeded { Ending::Succeeded } else { Ending::Failed }, policy).await?;
    Ok(Ran { state: outcome?, objection })
}

async fn send_command(lock: &WriteLock<'_>, command: RunCommand) -> Result<CommandState, WorkspaceError> {
    if let Some(environment) = lock.environment() {
        environment.before_command().await.map_err(WorkspaceError::Failed)?;
    }
    let state = lock.servers.call(command).await?.typed;
    if let Some(environment) = lock.environment() {
        environment.after_command().await.map_err(WorkspaceError::Failed)?;
    }
    Ok(state)
}
