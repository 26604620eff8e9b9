//! Every attempt so far, one a line, so that a stopped eval can go on.

use std::fmt;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::Mode;
use super::attempt::Outcome;
use super::task::Task;

#[derive(Serialize, Deserialize)]
pub(super) struct Attempt {
    /// The model and the flags.
    setup: String,
    task: String,
    kind: String,
    mode: Mode,
    #[serde(flatten)]
    outcome: Outcome,
}

pub(super) struct Results {
    file: File,
    logs: PathBuf,
    setup: String,
    attempts: Vec<Attempt>,
}

impl Results {
    pub(super) fn open(folder: &Path, setup: &str) -> anyhow::Result<Self> {
        let logs = folder.join(setup.replace(|letter: char| !letter.is_alphanumeric(), "-"));
        std::fs::create_dir_all(&logs).with_context(|| format!("can't create {}", logs.display()))?;
        let mut file =
            File::options().read(true).append(true).create(true).open(folder.join("results.jsonl"))?;
        let text = std::io::read_to_string(&file)?;
        // A killed eval may leave half a line, whose attempt is made again.
        if !text.is_empty() && !text.ends_with('\n') {
            writeln!(file)?;
        }
        let attempts = text.lines().filter_map(|line| serde_json::from_str::<Attempt>(line).ok());
        Ok(Self {
            file,
            logs,
            setup: setup.to_owned(),
            attempts: attempts.filter(|attempt| attempt.setup == setup).collect(),
        })
    }

    pub(super) fn log_of(&self, task: &Task, mode: Mode) -> PathBuf {
        self.logs.join(format!("{}.{}", task.name, mode.name()))
    }

    /// The latest.
    pub(super) fn find(&self, task: &Task, mode: Mode) -> Option<&Attempt> {
        self.attempts.iter().rfind(|attempt| attempt.task == task.name && attempt.mode == mode)
    }

    pub(super) fn add(&mut self, task: &Task, mode: Mode, outcome: Outcome) -> anyhow::Result<()> {
        let attempt = Attempt {
            setup: self.setup.clone(),
            task: task.name.clone(),
            kind: task.kind.clone(),
            mode,
            outcome,
        };
        writeln!(self.file, "{}", serde_json::to_string(&attempt)?)?;
        self.attempts.push(attempt);
        Ok(())
    }

    pub(super) fn table(&self, tasks: &[Task], modes: &[Mode]) -> String {
        let row = |mode: &Mode| {
            let outcomes: Vec<_> = tasks
                .iter()
                .filter_map(|task| self.find(task, *mode))
                .map(|attempt| &attempt.outcome)
                .collect();
            format!(
                "{:6}{:>10}{:>17}{:>10}{:>8.0} s",
                mode.name(),
                format!("{} of {}", outcomes.iter().filter(|outcome| outcome.passed).count(), outcomes.len()),
                outcomes.iter().filter(|outcome| outcome.is_false_success()).count(),
                outcomes.iter().map(|outcome| outcome.tokens).sum::<u64>(),
                outcomes.iter().map(|outcome| outcome.seconds).sum::<f64>(),
            )
        };
        let heading = format!("{:>16}{:>17}{:>10}{:>10}", "passes", "false successes", "tokens", "time");
        [heading].into_iter().chain(modes.iter().map(row)).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Outcome { passed, exit, tokens, seconds } = self.outcome;
        let verdict = match () {
            () if passed => "passed",
            () if self.outcome.is_false_success() => "FALSE SUCCESS",
            () => "failed",
        };
        let exit = exit.map_or("out of time".to_owned(), |exit| format!("exit {exit}"));
        write!(
            out,
            "{:26} {:9}{:6}{verdict:14}{exit:12}{tokens:>7} tokens{seconds:>6.0} s",
            self.task,
            self.kind,
            self.mode.name()
        )
    }
}
