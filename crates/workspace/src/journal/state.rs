//! What a run has done to the project, as its journal's records add up.

use std::collections::{BTreeMap, BTreeSet};

use super::record::Record;

#[derive(Default)]
pub struct State {
    /// The files that the run is known to have changed.
    pub changed: BTreeSet<String>,
    /// Those of them that it wrote itself, and not through a command.
    pub written: BTreeSet<String>,
    /// The command of an install that was begun, and not seen to end.
    pub unfinished_install: Option<String>,
    /// The git tree and the branch from before the first change.
    pub origin: Option<(String, String)>,
    pub is_undone: bool,
    /// The writes that were begun and not seen to end, by step.
    pub(crate) writing: BTreeMap<String, Write>,
    pub(crate) open_command: Option<OpenCommand>,
    /// The command and the snapshot of [`Record::Interrupted`].
    pub(crate) interrupted: Option<(String, String)>,
    /// A write or a command has begun, so the run may have a snapshot.
    pub(crate) has_acted: bool,
    /// When it was undone, in microseconds since 1970. It is `None` unless that can be taken back.
    pub(crate) undone_at: Option<u64>,
    /// How often it was resumed or redone. An undo that follows either keeps what it overwrites apart.
    pub(crate) revivals: usize,
    is_finished: bool,
    /// The files of [`Record::Formatting`], until its command starts.
    to_format: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Write {
    pub(crate) path: String,
    pub(crate) hash: String,
    pub(crate) created: bool,
}

#[derive(Clone)]
pub(crate) struct OpenCommand {
    pub(crate) command: String,
    pub(crate) step_id: Option<String>,
    pub(crate) checkpoint: String,
    pub(crate) last_alive: Option<u64>,
    /// It installs the project's packages, so a change to the lockfile is its work.
    pub(crate) is_install: bool,
    /// The files that it was told to format.
    pub(crate) formats: Vec<String>,
}

impl State {
    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Whether an undo could have anything to put back.
    pub(crate) fn has_standing_changes(&self) -> bool {
        let was_cut_short = self.open_command.is_some() || !self.is_finished && !self.writing.is_empty();
        !self.is_undone && (self.has_changed() || was_cut_short)
    }

    pub(super) fn apply(&mut self, record: Record) {
        match record {
            Record::Writing { step_id, path, hash, created } => {
                self.writing.insert(step_id, Write { path, hash, created });
                self.has_acted = true;
            }
            Record::FileWritten { step_id, path, .. } => {
                self.writing.remove(&step_id);
                self.changed.insert(path.clone());
                self.written.insert(path);
            }
            Record::CommandStarted { command, step_id, checkpoint } => {
                self.open_command = Some(OpenCommand {
                    command,
                    step_id,
                    checkpoint,
                    last_alive: None,
                    is_install: self.unfinished_install.is_some(),
                    formats: std::mem::take(&mut self.to_format),
                });
                self.has_acted = true;
            }
            Record::CommandFinished { changed_files, .. } => {
                self.open_command = None;
                self.changed.extend(changed_files);
            }
            Record::Installing { command } => self.unfinished_install = command,
            Record::Formatting { files } => self.to_format = files,
            Record::Interrupted { command, snapshot } => {
                self.interrupted = snapshot.map(|snapshot| (command, snapshot));
            }
            Record::LastAlive { at } => {
                if let Some(open) = &mut self.open_command {
                    open.last_alive = Some(at);
                }
            }
            Record::Repository { tree, branch } => self.origin = Some((tree, branch)),
            Record::Undone { at } => self.undone_at = Some(at),
            Record::RunUndone { .. } => self.is_undone = true,
            Record::RunRedone { .. } => {
                self.is_undone = false;
                self.undone_at = None;
                self.revivals += 1;
            }
            Record::RunResumed {} => {
                self.is_finished = false;
                self.revivals += 1;
            }
            Record::RunFinished { changed_files } => {
                self.is_finished = true;
                self.changed = changed_files.into_iter().collect();
            }
            Record::Notice { .. } => {}
        }
    }
}
