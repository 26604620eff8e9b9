//! One run of one task, and its judgement.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::bail;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Mode;
use super::task::Task;
use crate::shell::Run;

pub(super) struct Agent {
    pub(super) program: PathBuf,
    pub(super) variables: Vec<(&'static str, String)>,
    pub(super) flags: Vec<String>,
    pub(super) limit: Duration,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Outcome {
    /// The hidden tests did.
    pub(super) passed: bool,
    /// `None` if its time ran out.
    pub(super) exit: Option<i32>,
    pub(super) tokens: u64,
    pub(super) seconds: f64,
}

impl Outcome {
    pub(super) fn is_false_success(&self) -> bool {
        self.exit == Some(0) && !self.passed
    }
}

impl Agent {
    /// `log` is the start of the names of the files that it leaves.
    pub(super) fn attempt(&self, task: &Task, mode: Mode, log: &Path) -> anyhow::Result<Outcome> {
        let project = task.lay_out()?;
        let [events, errors, judgement] =
            ["jsonl", "stderr.txt", "judge.txt"].map(|ending| log.with_added_extension(ending));
        let mut run = Command::new(&self.program);
        run.current_dir(project.path()).envs(self.variables.iter().cloned());
        run.args(["run", "--yes", "--json"]).args(&self.flags);
        if mode == Mode::Bare {
            run.args(["--measure-without-gate", "--max-recovery-attempts", "0"]);
        }
        run.args(["--", &task.words]).stdout(File::create(&events)?).stderr(File::create(&errors)?);
        let started = Instant::now();
        let exit = run.status_within(self.limit)?;
        let seconds = started.elapsed().as_secs_f64();

        let events = std::fs::read_to_string(events)?;
        let events = events.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let replies: Vec<_> = events.filter(|event| event["type"] == "model_replied").collect();
        // That says nothing about the model, so it is no result.
        if replies.is_empty() && exit.is_some() {
            bail!("{} got no reply from the model:\n{}", task.name, std::fs::read_to_string(errors)?.trim());
        }
        let counts = replies
            .iter()
            .flat_map(|reply| ["inputTokens", "outputTokens"].map(|kind| reply["usage"][kind].as_u64()));
        let passed = task.passes(project.path(), File::create(judgement)?)?;
        Ok(Outcome { passed, exit, tokens: counts.flatten().sum(), seconds })
    }
}
