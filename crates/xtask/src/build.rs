//! Building the programs, each way that a chore needs them.

use std::path::PathBuf;

use anyhow::Context;
use clap::ValueEnum;

use crate::shell::{Run, command, say};

/// `frontagent`, and the servers that it starts.
const AGENT: &str = "-p frontagent -p frontagent-mcp-file -p frontagent-mcp-shell -p frontagent-mcp-web";

/// An optimised profile in the workspace's `Cargo.toml`.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Profile {
    /// What `cargo install` builds
    Release,
    /// What the packages hold, with link-time optimisation
    Dist,
}

impl Profile {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Dist => "dist",
        }
    }

    /// Where cargo puts this profile's programs.
    pub(crate) fn folder(self) -> anyhow::Result<PathBuf> {
        let xtask = std::env::current_exe()?;
        Ok(xtask.parent().context("no target folder")?.with_file_name(self.name()))
    }

    /// Builds these programs, and returns their folder.
    pub(crate) fn build(self, programs: &[&str]) -> anyhow::Result<PathBuf> {
        say(&format!("Building {} with the {} profile", programs.join(", "), self.name()));
        // The packages decide the dependencies' features. Naming all of them lets each build reuse the last.
        let mut build =
            command(&format!("cargo build --locked {AGENT} -p frontagent-studio -p frontagent-guard"));
        build.args(["--profile", self.name()]);
        for program in programs {
            build.args(["--bin", program]);
        }
        build.run()?;
        self.folder()
    }
}

/// One of the workspace's programs, which cargo puts beside this one.
pub(crate) fn debug_program(name: &str) -> anyhow::Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(name))
}

/// Builds the agent with none of its optional parts, and returns the path of `frontagent`.
pub(crate) fn lean_agent() -> anyhow::Result<PathBuf> {
    say("Building FrontAgent, without embedded models, games and traces");
    let mut build = command(&format!("cargo build --locked {AGENT} --no-default-features"));
    // Both only pay when the code is edited and built again.
    build.args(["--config", "profile.dev.debug=false", "--config", "profile.dev.incremental=false"]).run()?;
    debug_program("frontagent")
}

/// Builds the whole agent, and returns the path of `frontagent`.
pub(crate) fn agent() -> anyhow::Result<PathBuf> {
    say("Building FrontAgent");
    command(&format!("cargo build --locked {AGENT}")).run()?;
    debug_program("frontagent")
}

pub(crate) fn workspace() -> anyhow::Result<()> {
    say("Building FrontAgent");
    command("cargo build --locked --workspace").run()
}

/// The tests' dependencies turn on other features, so a build without them would share little with this one.
pub(crate) fn workspace_with_tests() -> anyhow::Result<()> {
    say("Building FrontAgent and its tests");
    command("cargo build --locked --workspace --all-targets --profile test").run()
}
