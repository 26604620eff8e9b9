//! How often a model gets a task right with FrontAgent, by tests that it never sees.

mod attempt;
mod results;
mod task;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use self::attempt::Agent;
use self::results::Results;
use self::task::Task;
use crate::local_model::Ollama;
use crate::shell::{Run, repository, say};
use crate::{browser, build};

const OWN_TASKS: &str = "crates/xtask/eval/tasks";

#[derive(Args)]
pub(crate) struct EvalArgs {
    /// A folder of other tasks
    #[arg(long, value_name = "FOLDER")]
    tasks: Option<PathBuf>,
    /// Only this many tasks, the easiest first
    #[arg(long, value_name = "N")]
    easiest: Option<usize>,
    /// Only the tasks whose names start so
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    only: Vec<String>,
    /// [default: both]
    #[arg(long, ignore_case = true)]
    mode: Option<Mode>,
    /// Where results and each attempt's events go. An attempt that is there is not made again [default: target/eval]
    #[arg(long, value_name = "FOLDER")]
    results: Option<PathBuf>,
    /// Make those attempts again too
    #[arg(long)]
    fresh: bool,
    /// Ask no model: see that each task fails as it starts, and passes with its solution
    #[arg(long)]
    check: bool,
    /// Time for one attempt
    #[arg(long, default_value_t = 20)]
    minutes: u32,
    /// Measure this binary, and build none
    #[arg(long, value_name = "FILE")]
    frontagent: Option<PathBuf>,
    /// For `frontagent run`, such as --team. The model comes from your variables or config
    #[arg(last = true)]
    flags: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    /// The whole product
    Whole,
    /// With the gate and healing off
    Bare,
}

impl Mode {
    fn name(self) -> &'static str {
        match self {
            Self::Whole => "whole",
            Self::Bare => "bare",
        }
    }
}

pub(crate) fn run(args: &EvalArgs) -> anyhow::Result<()> {
    let mut tasks = Task::all_in(&args.tasks.clone().unwrap_or_else(|| repository().join(OWN_TASKS)))?;
    if let Some(unknown) =
        args.only.iter().find(|start| !tasks.iter().any(|task| task.name.starts_with(*start)))
    {
        anyhow::bail!("no task's name starts with `{unknown}`");
    }
    tasks.retain(|task| args.only.is_empty() || args.only.iter().any(|start| task.name.starts_with(start)));
    tasks.truncate(args.easiest.unwrap_or(usize::MAX));
    if args.check { check(&tasks, 1) } else { measure(&tasks, args) }
}

/// Our judges share no port or file, so they can run side by side. Other people's might.
pub(crate) fn check_own_tasks() -> anyhow::Result<()> {
    check(&Task::all_in(&repository().join(OWN_TASKS))?, std::thread::available_parallelism()?.get())
}

fn check(tasks: &[Task], workers: usize) -> anyhow::Result<()> {
    say(&format!("Checking {} eval tasks against their solutions", tasks.len()));
    // Tasks share projects, and two installs in one folder would collide.
    for task in tasks {
        task.install_packages()?;
    }
    let results = std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for first in 0..workers {
            threads.push(scope.spawn(move || faults_of(tasks.iter().skip(first).step_by(workers))));
        }
        threads.into_iter().map(|thread| thread.join()).collect::<Vec<_>>()
    });
    let mut faults = Vec::new();
    for result in results {
        faults.extend(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("Each fails as it starts, and passes with its solution.");
    Ok(())
}

fn faults_of<'a>(tasks: impl Iterator<Item = &'a Task>) -> anyhow::Result<Vec<String>> {
    let mut faults = Vec::new();
    for task in tasks {
        if let Some(fault) = task.fault()? {
            faults.push(format!("{} {fault}", task.name));
        }
    }
    Ok(faults)
}

fn measure(tasks: &[Task], args: &EvalArgs) -> anyhow::Result<()> {
    ensure!(
        !args.flags.iter().any(|flag| flag.starts_with("--api-key")),
        "flags are kept with the results, so give the key in a variable"
    );
    let program = match &args.frontagent {
        Some(given) => given.canonicalize().with_context(|| format!("can't find {}", given.display()))?,
        None => build::agent()?,
    };
    browser::ensure_installed(&program, false)?;
    let ollama =
        (browser::diagnose(&program, "model")?["status"] == "missing").then(Ollama::start).transpose()?;
    let variables = ollama.as_ref().map(Ollama::variables).transpose()?.unwrap_or_default();
    let setup = [vec![model_of(&program, &variables)?], args.flags.clone()].concat().join(" ");
    let limit = Duration::from_secs(60) * args.minutes;
    let agent = Agent { program, variables, flags: args.flags.clone(), limit };

    let folder = args.results.clone().unwrap_or_else(|| repository().join("target/eval"));
    let mut results = Results::open(&folder, &setup)?;
    let modes = args.mode.map_or(vec![Mode::Whole, Mode::Bare], |mode| vec![mode]);
    say(&format!("{} tasks with {setup}", tasks.len()));
    for task in tasks {
        for mode in &modes {
            if args.fresh || results.find(task, *mode).is_none() {
                let outcome = agent.attempt(task, *mode, &results.log_of(task, *mode))?;
                results.add(task, *mode, outcome)?;
            }
            results.find(task, *mode).iter().for_each(|attempt| println!("{attempt}"));
        }
    }
    println!(
        "\n{}\n\nEach attempt's events and judgement are in {}",
        results.table(tasks, &modes),
        folder.display()
    );
    Ok(())
}

/// Its name alone, as a private Ollama has a new port each time.
fn model_of(program: &Path, variables: &[(&str, String)]) -> anyhow::Result<String> {
    let info = Command::new(program).arg("info").envs(variables.iter().cloned()).read()?;
    let name = info.lines().find_map(|line| line.trim().strip_prefix("Model")?.split_whitespace().next());
    Ok(name.context("`frontagent info` names no model")?.to_owned())
}
