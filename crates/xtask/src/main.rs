//! The project's chores: `cargo xtask demo`, `studio`, `test`, `eval`, `frameworks`, `bench`, `dist`, `docs`
//! and `catalogue`.
#![expect(clippy::print_stdout, reason = "a chore talks to the person who ran it")]

mod bench;
mod browser;
mod build;
mod catalogue;
mod demo;
mod dist;
mod docs;
mod eval;
mod frameworks;
mod local_model;
mod shell;
mod studio;
mod system;
mod test;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::build::Profile;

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
    Test(test::TestArgs),
    /// Build with link-time optimisation, and make the archive and the npm packages
    Dist(dist::DistArgs),
    /// Rewrite the docs that are generated from the code
    Docs,
    /// Refresh the snapshot of what each model can do and costs, from LiteLLM's list
    Catalogue {
        /// A copy of that list [default: the one in LiteLLM's newest package, which pip downloads]
        list: Option<PathBuf>,
    },
    /// Measure how many tasks a model gets right, with and without the gate and healing
    Eval(eval::EvalArgs),
    /// Try doctor, verify, run and undo on a fresh project of each framework
    Frameworks(frameworks::FrameworksArgs),
    /// Measure a part against its peers
    Bench {
        #[command(subcommand)]
        part: Part,
        /// The build to measure
        #[arg(long, global = true, value_enum, default_value_t = Profile::Release)]
        profile: Profile,
        /// Measure that profile's binaries as they are
        #[arg(long, global = true)]
        no_build: bool,
    },
    #[command(hide = true)]
    PeakMemory { line: Vec<OsString> },
}

#[derive(Subcommand)]
enum Part {
    /// The app builder's time to a first preview, against `npm create vite`, an install and `npm run dev`
    Builder,
    /// The guard's verdict on Tailwind's classes, against each app's own compiler
    Classes {
        /// Apps with their packages installed, which are not changed
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// A game's design against its critical path, with a scripted model
    Game,
    /// The guard's speed, and the faults that it finds, against tsc, native TypeScript, oxlint and Biome
    Guard {
        /// A TypeScript project with its packages installed, which is not changed [default: a generated one]
        folder: Option<PathBuf>,
    },
    /// The knowledge base: its answers on real docs with real models, and its speed against ripgrep
    Rag {
        /// [default: both]
        only: Option<bench::Measure>,
        /// For `frontagent rag`, such as another --rag-embedding-model
        #[arg(last = true)]
        flags: Vec<String>,
    },
    /// A run's own time, what it gains by writing files side by side, and a command's cost in a large project
    Run,
    /// `verify` on one package of a hundred, against that package and its dependants alone
    Monorepo,
    /// The MCP servers' speed and size, against the usual servers of each kind and ripgrep
    Servers {
        /// The servers to measure [default: all]
        kinds: Vec<bench::Kind>,
    },
    /// How long `frontagent --help` takes, against `node -e 0`
    Start,
    /// The studio under 500 conversations at once, on SQLite or on the PostgreSQL of DATABASE_URL
    Studio,
    /// `verify` on a change to one page, and its visits against a Playwright script
    Verify(bench::VerifyArgs),
}

impl Part {
    /// The programs that its benchmark starts.
    fn programs(&self) -> &'static [&'static str] {
        match self {
            Self::Builder | Self::Studio => &["frontagent-studio", "mcp-file", "mcp-shell", "mcp-web"],
            Self::Game | Self::Monorepo | Self::Run | Self::Verify(_) => {
                &["frontagent", "mcp-file", "mcp-shell", "mcp-web"]
            }
            Self::Guard { .. } => &["frontagent", "gate_time"],
            Self::Classes { .. } | Self::Rag { .. } | Self::Start => &["frontagent"],
            Self::Servers { .. } => &["mcp-file", "mcp-shell", "mcp-web"],
        }
    }
}

fn main() -> ExitCode {
    let succeeded = |()| ExitCode::SUCCESS;
    let outcome = match Chore::parse() {
        Chore::Demo { task } => demo::run(task.as_deref()),
        Chore::Studio { flags } => studio::run(&flags),
        Chore::Test(args) => test::run(&args).map(succeeded),
        Chore::Bench { part, profile, no_build } => measure(part, profile, !no_build).map(succeeded),
        Chore::PeakMemory { line } => bench::peak_memory(&line).map(succeeded),
        Chore::Eval(args) => eval::run(&args).map(succeeded),
        Chore::Frameworks(args) => frameworks::run(&args).map(succeeded),
        Chore::Dist(args) => dist::run(args).map(succeeded),
        Chore::Catalogue { list } => catalogue::refresh(list.as_deref()).map(succeeded),
        Chore::Docs => docs::write().map(succeeded),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn measure(part: Part, profile: Profile, builds: bool) -> anyhow::Result<()> {
    if builds {
        profile.build(part.programs())?;
    }
    bench::measure_programs_in(profile.folder()?);
    match part {
        Part::Builder => bench::builder(),
        Part::Classes { folders } => bench::classes(&folders),
        Part::Game => bench::game(),
        Part::Guard { folder } => bench::guard(folder),
        Part::Rag { only, flags } => bench::rag(only, &flags),
        Part::Monorepo => bench::monorepo(),
        Part::Run => bench::run(),
        Part::Servers { kinds } => bench::servers(&kinds),
        Part::Start => bench::start(),
        Part::Studio => bench::studio(),
        Part::Verify(args) => bench::verify(&args),
    }
}
