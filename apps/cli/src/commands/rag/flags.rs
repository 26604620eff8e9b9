//! The flags of `rag`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::settings::{KnowledgeArgs, ModelArgs};

#[derive(Subcommand)]
pub(crate) enum RagCommand {
    /// Index what has changed in knowledge/ and the repository
    Index(IndexArgs),
    /// Search the knowledge, as a run would
    Query(QueryArgs),
    /// Pack the cache as a tar.gz, for others to import
    Export {
        #[arg(short, long, value_name = "FILE", default_value = "frontagent-rag-cache.tar.gz")]
        output: PathBuf,
    },
    /// Take the cache from an export
    Import {
        #[arg(value_name = "FILE|URL")]
        from: String,
        /// Replace this project's cache
        #[arg(long)]
        force: bool,
    },
}

#[derive(Args)]
pub(crate) struct IndexArgs {
    /// First forget every passage, also those of an import or of an earlier repository
    #[arg(long)]
    pub(super) rebuild: bool,
    #[command(flatten)]
    pub(super) shared: SharedArgs,
}

#[derive(Args)]
pub(crate) struct QueryArgs {
    /// A question, or words to look for
    #[arg(required = true)]
    pub(super) text: Vec<String>,
    /// Only in these files or folders
    #[arg(long, value_name = "PATH,…", value_delimiter = ',')]
    pub(super) path: Vec<String>,
    /// Only in files with these extensions
    #[arg(long = "type", value_name = "EXT,…", value_delimiter = ',')]
    pub(super) types: Vec<String>,
    /// Only in this source
    #[arg(long, ignore_case = true, value_parser = ["knowledge", "repo"])]
    pub(super) source: Option<String>,
    #[command(flatten)]
    pub(super) shared: SharedArgs,
}

#[derive(Args)]
pub(super) struct SharedArgs {
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) knowledge: KnowledgeArgs,
    #[command(flatten)]
    pub(super) model: ModelArgs,
}
