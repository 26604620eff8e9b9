//! What it costs only to start, with every heavy crate linked.

use std::process::{Command, Stdio};
use std::time::Instant;

use super::timing::{milliseconds, warm_medians};
use crate::bench::programs::program;
use crate::shell::{Run, command};

const RUNS: usize = 101;

pub(crate) fn run() -> anyhow::Result<()> {
    let (mut help, mut node) = (Command::new(program("frontagent")?), command("node -e 0"));
    help.arg("--help");
    let [ours, nodes] = warm_medians(RUNS, || Ok([time(&mut help)?, time(&mut node)?]))?;
    println!("frontagent --help  {ours:>6.1} ms\nnode -e 0          {nodes:>6.1} ms");
    println!("ratio              {:>6.2}    (the aim is 0.2 or less)", ours / nodes);
    Ok(())
}

fn time(command: &mut Command) -> anyhow::Result<f64> {
    let started = Instant::now();
    command.stdout(Stdio::null()).run()?;
    Ok(milliseconds(started.elapsed()))
}
