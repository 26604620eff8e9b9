//! How far a run has come.

use std::collections::{BTreeMap, BTreeSet};

use super::Note;
use crate::agent::HandOver;
use crate::team::Handed;
use crate::verify::Baseline;
use crate::{Event, Plan, Problem, RunOptions, RunReport, Usage};

#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) options: Option<RunOptions>,
    pub(crate) plan: Option<Plan>,
    pub(crate) has_started_project: bool,
    pub(crate) unfinished_install: Option<String>,
    /// The files of [`Note::Formatting`], until its command starts.
    to_format: Vec<String>,
    pub(crate) baseline: Option<Baseline>,
    /// The git tree and the branch from before the first change.
    pub(crate) origin: Option<(String, String)>,
    /// Steps that need not run again.
    pub(crate) finished: BTreeSet<String>,
    /// By step: writes that were begun, and not seen to end.
    pub(crate) writing: BTreeMap<String, Write>,
    pub(crate) open_command: Option<OpenCommand>,
    /// The command and the snapshot of [`Note::Interrupted`].
    pub(crate) interrupted: Option<(String, String)>,
    /// A write or a command has begun, so the run may have a snapshot.
    pub(crate) has_acted: bool,
    /// Files that the run is known to have changed.
    pub(crate) changed: BTreeSet<String>,
    /// Those of them that it wrote itself, and not through a command.
    pub(crate) written: BTreeSet<String>,
    pub(crate) attempts: Vec<Attempt>,
    /// How many were made before the run last ended. A run that failed gets as many again.
    pub(crate) spent_attempts: usize,
    pub(crate) fingerprints: Vec<String>,
    /// By the roles of a team that have finished.
    pub(crate) handed: Vec<Handed>,
    /// A role is at work on what the checks sent back.
    pub(crate) is_role_mending: bool,
    pub(crate) usage: Usage,
    pub(crate) branch: Option<String>,
    pub(crate) pull_request: Option<String>,
    pub(crate) report: Option<RunReport>,
    pub(crate) is_undone: bool,
    /// When it was undone, in microseconds since 1970. `None` unless that can be taken back.
    pub(crate) undone_at: Option<u64>,
    /// How often it was resumed or redone. An undo that follows either keeps what it overwrites apart.
    pub(crate) revivals: usize,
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

/// One round of healing.
#[derive(Clone, Default)]
pub(crate) struct Attempt {
    pub(crate) number: usize,
    pub(crate) phase: String,
    pub(crate) failed_steps: Vec<String>,
    pub(crate) failed_acceptance_step: Option<usize>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) plan: Option<Plan>,
    pub(crate) replacing: Vec<String>,
    pub(crate) is_over: bool,
    /// Why its own steps failed.
    pub(crate) error: Option<String>,
}

impl Progress {
    pub(super) fn apply(&mut self, event: &Event) {
        match event {
            Event::RunResumed { .. } => {
                self.report = None;
                self.revivals += 1;
            }
            Event::ModelReplied { usage, .. } => self.usage += *usage,
            Event::PlanReady { plan } => self.take_plan(plan),
            Event::ProjectStarted { .. } => self.has_started_project = true,
            Event::FileWritten { step_id, path, .. } => {
                self.writing.remove(step_id);
                self.finished.insert(step_id.clone());
                self.changed.insert(path.clone());
                self.written.insert(path.clone());
            }
            Event::CommandStarted { command, step_id, checkpoint } => {
                self.open_command = Some(OpenCommand {
                    command: command.clone(),
                    step_id: step_id.clone(),
                    checkpoint: checkpoint.clone(),
                    last_alive: None,
                    is_install: self.unfinished_install.is_some(),
                    formats: std::mem::take(&mut self.to_format),
                });
                self.has_acted = true;
            }
            Event::CommandFinished { step_id, succeeded, changed_files } => {
                self.open_command = None;
                self.finished.extend(step_id.clone().filter(|_| *succeeded));
                self.changed.extend(changed_files.iter().cloned());
            }
            Event::StepFinished { step_id, error: None } => drop(self.finished.insert(step_id.clone())),
            Event::HealStarted { attempt, phase, failed_steps, problems, .. } => {
                self.attempts.push(Attempt {
                    number: *attempt,
                    phase: phase.clone(),
                    failed_steps: failed_steps.clone(),
                    problems: problems.clone(),
                    ..Attempt::default()
                })
            }
            Event::HealFinished { replaced_steps, error } => {
                self.finished.extend(replaced_steps.iter().cloned());
                if let Some(attempt) = self.attempts.last_mut() {
                    (attempt.is_over, attempt.error) = (true, error.clone());
                }
            }
            Event::RoleStarted { round, .. } => self.is_role_mending = *round > 1,
            Event::RoleFinished { role, text, tests, acceptance } => self.handed.push(Handed {
                role: role.clone(),
                over: HandOver { text: text.clone(), acceptance: acceptance.clone() },
                tests: tests.clone(),
            }),
            Event::Committed { branch, .. } => self.branch = Some(branch.clone()),
            Event::PullRequestReady { url, .. } => self.pull_request = Some(url.clone()),
            Event::RunFinished(report) => {
                self.spent_attempts = self.attempts.len();
                self.fingerprints.clear();
                self.changed = report.changed_files.iter().cloned().collect();
                self.report = Some(RunReport::clone(report));
            }
            Event::RunUndone { .. } => self.is_undone = true,
            Event::RunRedone { .. } => {
                self.is_undone = false;
                self.undone_at = None;
                self.revivals += 1;
            }
            _ => {}
        }
    }

    pub(super) fn note(&mut self, note: Note) {
        match note {
            Note::Journal { options, .. } => self.options = Some(*options),
            Note::Baseline(baseline) => self.baseline = Some(*baseline),
            Note::Repository { tree, branch } => self.origin = Some((tree, branch)),
            Note::Writing { step_id, path, hash, created } => {
                self.writing.insert(step_id, Write { path, hash, created });
                self.has_acted = true;
            }
            Note::LastAlive { at } => {
                self.open_command.iter_mut().for_each(|open| open.last_alive = Some(at))
            }
            Note::Undone { at } => self.undone_at = Some(at),
            Note::Installing { command } => self.unfinished_install = command,
            Note::Formatting { files } => self.to_format = files,
            Note::FailedAcceptanceStep { index } => {
                if let Some(attempt) = self.attempts.last_mut() {
                    attempt.failed_acceptance_step = Some(index);
                }
            }
            Note::Interrupted { command, snapshot } => {
                self.interrupted = snapshot.map(|snapshot| (command, snapshot))
            }
            Note::Fingerprint { hash } => self.fingerprints.push(hash),
            Note::Replacing { steps } => {
                self.attempts.last_mut().into_iter().for_each(|last| last.replacing = steps.clone())
            }
            Note::Waived { step_id } => drop(self.finished.insert(step_id)),
        }
    }

    pub(crate) fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// The work in hand is to make a check pass.
    pub(crate) fn is_mending(&self) -> bool {
        self.is_role_mending || self.open_attempt().is_some()
    }

    /// The attempt that has begun and not ended.
    pub(crate) fn open_attempt(&self) -> Option<&Attempt> {
        self.attempts.last().filter(|attempt| !attempt.is_over)
    }

    fn take_plan(&mut self, plan: &Plan) {
        match self.attempts.last_mut().filter(|attempt| !attempt.is_over) {
            Some(attempt) => attempt.plan = Some(plan.clone()),
            None => self.plan = Some(plan.clone()),
        }
    }
}

impl Attempt {
    pub(crate) fn failure(&self) -> String {
        Problem::all_in_words(&self.problems)
    }
}
