//! `cargo xtask test`: everything that CI runs, or only what a change calls for.

mod changes;
mod nextest;
mod packages;
mod selection;
mod suites;
mod web;

use clap::Args;

use self::packages::Packages;
use self::selection::Selection;
use crate::build::{self, debug_program};
use crate::shell::{Run, command, say};
use crate::{browser, docs, eval, system};

/// `frontagent` with none of its optional parts. Naming the workspace shares most dependencies with the full build.
const LEAN: &str = "--locked --workspace --no-default-features";

#[derive(Args)]
pub(crate) struct TestArgs {
    /// Run only the tests for what is uncommitted, or has changed since REV, on one browser and one database
    #[arg(long, value_name = "REV", num_args = 0..=1, default_missing_value = "HEAD")]
    changed: Option<String>,
    /// Say which tests the change calls for, and run nothing
    #[arg(long, requires = "changed")]
    dry_run: bool,
}

pub(crate) fn run(args: &TestArgs) -> anyhow::Result<()> {
    let Some(revision) = &args.changed else {
        return check(&Selection::everything());
    };
    let files = changes::since(revision)?;
    if files.is_empty() {
        say(&format!("Nothing has changed since {revision}. To test commits, name a revision before them"));
        return Ok(());
    }
    let selection = Selection::for_change(&files, &Packages::of_workspace()?);
    if !args.dry_run {
        check(&selection)?;
    }
    print!("{selection}");
    Ok(())
}

fn check(selection: &Selection) -> anyhow::Result<()> {
    say("Checking the format");
    command("cargo fmt --all --check").run()?;
    web::check()?;
    say("Linting the Rust code");
    command("cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;

    // This comes before the full build, as each leaves its own `frontagent` in the target folder.
    if selection.has_lean_build {
        say("Linting and testing the build without embedded models, games and traces");
        command(&format!("cargo clippy {LEAN} --bin frontagent --test lean -- -D warnings")).run()?;
        // Traces tell of games, so either feature alone has code of its own.
        for feature in ["games", "traces"] {
            let features = format!("--features frontagent/{feature}");
            command(&format!("cargo clippy {LEAN} {features} --bin frontagent --test lean -- -D warnings"))
                .run()?;
        }
        command(&format!("cargo test {LEAN} --test lean")).run()?;
    }
    build::workspace_with_tests()?;
    docs::ensure_current()?;

    if let Some(filter) = selection.filter() {
        browser::ensure_installed(&debug_program("frontagent")?, true)?;
        system::ensure_installed()?;
        nextest::ensure_installed()?;
        say("Running the tests");
        nextest::run(&filter)?;
        say("Running the examples in doc comments");
        command("cargo test --locked --workspace --doc --quiet").run()?;
    }
    if selection.has_eval_tasks {
        eval::check_own_tasks()?;
    }
    Ok(())
}
