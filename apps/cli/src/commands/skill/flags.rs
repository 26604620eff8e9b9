//! The subcommands of `skill`.

use clap::{Args, Subcommand};

use crate::args::ModelArgs;

#[derive(Subcommand)]
pub(crate) enum SkillCommand {
    /// List the skills that a run here would find
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Start a skill in the project's skills/ folder
    Scaffold { name: String },
    /// Write first cases for when a skill should trigger
    InitEvals(InitEvalsArgs),
    /// Write first cases for what a skill should make a model write
    InitBehaviorEvals(InitEvalsArgs),
    /// Score a skill on its cases
    Benchmark(LabArgs),
    /// Have the model write a candidate, and score it on cases that the model never saw
    Improve(LabArgs),
    /// Make a candidate the skill, and keep the old version
    Promote {
        name: String,
        /// The candidate's id, as `improve` printed it. Without one, the candidates are listed
        id: Option<String>,
        /// Even if it scores worse, or the skill has changed since it was written
        #[arg(long)]
        force: bool,
    },
}

#[derive(Args)]
pub(crate) struct InitEvalsArgs {
    pub(super) name: String,
    /// Replace the cases that are there
    #[arg(long)]
    pub(super) force: bool,
    #[command(flatten)]
    pub(super) model: ModelArgs,
}

#[derive(Args)]
pub(crate) struct LabArgs {
    pub(super) name: String,
    /// Judge what a model writes with the skill too, and not only its triggers
    #[arg(long)]
    pub(super) behavior: bool,
    /// Print the results as JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) model: ModelArgs,
}
