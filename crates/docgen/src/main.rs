//! Writes the files that are made from the code: the page of limits, the spec's JSON Schema and the
//! servers' tables of tools. With `--check`, it only fails if one is stale.
//!
//! It is apart from `xtask`, which runs it, so that other chores don't wait for the crates that it reads.

mod limits_page;
mod tool_tables;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};

fn main() -> ExitCode {
    let only_checks = std::env::args().any(|argument| argument == "--check");
    if let Err(error) = generate(only_checks) {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn generate(only_checks: bool) -> anyhow::Result<()> {
    let mut files = tool_tables::pages()?;
    files.push(("docs/limits.md", limits_page::page()?));
    files.push(("sdd/sdd.schema.json", frontagent_sdd::json_schema()));
    for (name, text) in files {
        let path = repository().join(name);
        if fs::read_to_string(&path).is_ok_and(|present| present == text) {
            continue;
        }
        ensure!(!only_checks, "{name} is stale. Run `cargo xtask docs`");
        fs::write(&path, text).with_context(|| format!("can't write {name}"))?;
    }
    Ok(())
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}
