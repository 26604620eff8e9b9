//! The knowledge base: how well it finds answers in real docs, and how fast it is at 100,000 passages.

mod corpus;
mod quality;
mod speed;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::ensure;
use clap::ValueEnum;
use serde_json::Value;

use super::timing::milliseconds;
use crate::bench::programs::program;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Measure {
    Quality,
    Speed,
}

pub(crate) fn run(only: Option<Measure>, flags: &[String]) -> anyhow::Result<()> {
    let labels: Value = serde_json::from_str(include_str!("questions.json"))?;
    let project = corpus::project(&labels["corpus"])?;
    if only != Some(Measure::Quality) {
        speed::run(&project, &labels["questions"])?;
    }
    if only != Some(Measure::Speed) {
        quality::run(&project, &labels["questions"], flags)?;
    }
    Ok(())
}

/// What `frontagent rag` prints, and its milliseconds from start to end. A skipped stage is an error here.
fn rag(project: &Path, arguments: &[&str]) -> anyhow::Result<(Value, f64)> {
    let mut command = Command::new(program("frontagent")?);
    command.current_dir(project).arg("rag").args(arguments).args(["--json", "--disable-rag-query-rewrite"]);
    // No chat model is asked. One is named so that the user's own settings don't choose the embeddings.
    command.args(["--provider", "anthropic", "--api-key", "none"]);
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("FRONTAGENT_RAG_"))
    {
        command.env_remove(name);
    }
    let started = Instant::now();
    let output = command.output()?;
    let took = milliseconds(started.elapsed());
    ensure!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((serde_json::from_slice(&output.stdout)?, took))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
