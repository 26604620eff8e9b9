//! The project's chores: `cargo xtask demo`, `studio`, `test`, `eval`, `bench` and `docs`.
#![expect(clippy::print_stdout, reason = "a chore talks to the person who ran it")]

mod bench;
mod browser;
mod demo;
mod docs;
mod eval;
mod local_model;
mod shell;
mod studio;
mod system;
mod test;
mod tool_tables;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Run a task on a copy of examples/shop with a real model, setting up whatever is missing
    Demo {
        /// Another task, in plain words
        task: Option<String>,
    },
    /// Build and start the studio, on the same model as the demo
    Studio {
        /// For `frontagent-studio`, such as --port 8080
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        flags: Vec<OsString>,
    },
    /// Install what the tests need, then check formatting, lints and docs, and run every test
    Test,
    /// Rewrite the docs that are generated from the code
    Docs,
    /// Measure how many tasks a model gets right, with and without the gate and healing
    Eval(eval::EvalArgs),
    /// Measure a part against its peers
    #[command(subcommand)]
    Bench(Part),
    #[command(hide = true)]
    PeakMemory { line: Vec<OsString> },
}

#[derive(Subcommand)]
enum Part {
    /// The app builder's time to a first preview, against `npm create vite`, an install and `npm run dev`
    Builder {
        /// Measure the release binaries as they are
        #[arg(long)]
        no_build: bool,
    },
    /// A game's design against its critical path, with a scripted model
    Game {
        /// Measure the release binary as it is
        #[arg(long)]
        no_build: bool,
    },
    /// The guard's speed, and the faults that it finds, against tsc, native TypeScript and oxlint
    Guard {
        /// A TypeScript project with its packages installed, which is not changed [default: a generated one]
        folder: Option<PathBuf>,
    },
    /// The knowledge base: its answers on real docs with real models, and its speed against ripgrep
    Rag {
        /// [default: both]
        only: Option<bench::Measure>,
        /// Measure the release binary as it is
        #[arg(long)]
        no_build: bool,
        /// For `frontagent rag`, such as another --rag-embedding-model
        #[arg(last = true)]
        flags: Vec<String>,
    },
    /// A run's own time, and what it gains by writing files side by side, with a scripted model
    Run,
    /// The MCP servers' speed and size, against the usual servers of each kind and ripgrep
    Servers {
        /// The servers to measure [default: all]
        kinds: Vec<bench::Kind>,
        /// Measure the release binaries as they are
        #[arg(long)]
        no_build: bool,
    },
    /// The studio under 500 conversations at once, on SQLite or on the PostgreSQL of DATABASE_URL
    Studio {
        /// Measure the release binaries as they are
        #[arg(long)]
        no_build: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Demo { task } => demo::run(task.as_deref()),
        Chore::Studio { flags } => studio::run(&flags),
        Chore::Bench(Part::Studio { no_build }) => bench::studio(!no_build).map(|()| ExitCode::SUCCESS),
        Chore::Bench(Part::Builder { no_build }) => bench::builder(!no_build).map(|()| ExitCode::SUCCESS),
        Chore::Bench(Part::Game { no_build }) => bench::game(!no_build).map(|()| ExitCode::SUCCESS),
        Chore::Test => test::run().map(|()| ExitCode::SUCCESS),
        Chore::Bench(Part::Guard { folder }) => bench::guard(folder).map(|()| ExitCode::SUCCESS),
        Chore::Bench(Part::Servers { kinds, no_build }) => {
            bench::servers(&kinds, !no_build).map(|()| ExitCode::SUCCESS)
        }
        Chore::Bench(Part::Rag { only, no_build, flags }) => {
            bench::rag(only, !no_build, &flags).map(|()| ExitCode::SUCCESS)
        }
        Chore::Bench(Part::Run) => bench::run().map(|()| ExitCode::SUCCESS),
        Chore::PeakMemory { line } => bench::peak_memory(&line).map(|()| ExitCode::SUCCESS),
        Chore::Eval(args) => eval::run(&args).map(|()| ExitCode::SUCCESS),
        Chore::Docs => docs::write().map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
