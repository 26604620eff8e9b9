//! The project's chores: `cargo xtask demo`, `test` and `docs`.
#![expect(clippy::print_stdout, reason = "a chore talks to the person who ran it")]

mod browser;
mod demo;
mod docs;
mod local_model;
mod shell;
mod test;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Run a task on a copy of examples/shop with a real model, setting up whatever is missing
    Demo {
        /// Another task, in plain words
        task: Option<String>,
    },
    /// Install what the tests need, then check formatting, lints and docs, and run every test
    Test,
    /// Rewrite the docs that are generated from the code
    Docs,
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Demo { task } => demo::run(task.as_deref()),
        Chore::Test => test::run().map(|()| ExitCode::SUCCESS),
        Chore::Docs => docs::write().map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
