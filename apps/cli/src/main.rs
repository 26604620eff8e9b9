//! The `frontagent` command: arguments in, events rendered.

mod approver;
mod args;
mod commands;
mod files;
mod render;
mod retriever;
mod settings;
mod trace;

use std::process::ExitCode;

use clap::CommandFactory;
use frontagent_core::Error;
use frontagent_rag::RagError;
use frontagent_skills::SkillError;

use crate::args::{Cli, Command};

/// The exit statuses that scripts rely on.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Unverified = 3,
    Interrupted = 130,
}

fn main() -> ExitCode {
    let Cli { directory, command } = frontagent_manual::parse();
    let filter = tracing_subscriber::EnvFilter::from_env("FRONTAGENT_LOG")
        .add_directive("async_openai=off".parse().expect("valid"))
        .add_directive("rmcp=off".parse().expect("valid"));
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();

    let outcome = match command {
        _ if !directory.is_dir() => Err(anyhow::anyhow!("{} is not an existing folder", directory.display())),
        Command::Check(args) => commands::check(&directory, args),
        Command::Validate(args) => commands::validate(&directory, args),
        Command::Prompt(args) => commands::prompt(&directory, args),
        Command::Mcp(command) => commands::mcp(&directory, command),
        Command::Hooks(command) => commands::hooks(&directory, command),
        Command::Info(args) => block_on(commands::info(&directory, *args)),
        Command::Run(args) => block_on(commands::run(&directory, *args)),
        Command::Chat(args) => block_on(commands::chat(&directory, *args)),
        Command::Acp(args) => block_on(commands::acp(*args)),
        Command::Verify(args) => block_on(commands::verify(&directory, *args)),
        Command::Review(args) => block_on(commands::review(&directory, *args)),
        Command::Trust(args) => commands::trust(&directory, args),
        Command::Resume(args) => block_on(commands::resume(&directory, *args)),
        Command::Rag(command) => block_on(commands::rag(&directory, *command)),
        Command::Skill(command) => block_on(commands::skill(&directory, *command)),
        #[cfg(feature = "games")]
        Command::Game(command) => block_on(commands::game(&directory, *command)),
        #[cfg(not(feature = "games"))]
        Command::Game { .. } => Err(anyhow::anyhow!(
            "this build of frontagent has no games. Install it again with `--features games`"
        )),
        Command::Runs(args) => commands::runs(&directory, args),
        Command::Show(args) => commands::show(&directory, args),
        Command::Init(args) => block_on(commands::init(&directory, args)),
        Command::Undo(args) => block_on(commands::undo(&directory, args)),
        Command::Redo(args) => block_on(commands::redo(&directory, args)),
        Command::Doctor(args) => block_on(commands::doctor(&directory, *args)),
        Command::Completions { shell } => {
            render::print(frontagent_manual::completions(Cli::command(), shell).trim_end());
            Ok(Exit::Done)
        }
    };
    ExitCode::from(outcome.unwrap_or_else(|error| explain(&error)) as u8)
}

fn block_on<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    // `mcp serve` carries out a run on one of these threads, which then needs as much stack as the main one.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(8 << 20).build()?;
    let outcome = runtime.block_on(command);
    // A question that Ctrl-C left unanswered is still reading stdin.
    runtime.shutdown_background();
    outcome
}

fn explain(error: &anyhow::Error) -> Exit {
    let (message, exit) = match error.downcast_ref() {
        Some(Error::NoModel) => (settings::no_model_help(), Exit::BadInput),
        Some(Error::Cancelled) => return Exit::Interrupted,
        Some(Error::Failed(_) | Error::Stopped(_)) => (format!("{error:#}"), Exit::Failed),
        _ if error.downcast_ref().is_some_and(SkillError::is_failure) => (format!("{error:#}"), Exit::Failed),
        _ if matches!(error.downcast_ref(), Some(RagError::Failed(_))) => {
            (format!("{error:#}"), Exit::Failed)
        }
        _ => (format!("{error:#}"), Exit::BadInput),
    };
    render::print_error(&message);
    exit
}
