//! A self-hosted agent chat and app builder for a team: core behind a web app.

mod allowance;
mod auth;
mod blobs;
mod builder;
mod cluster;
mod config;
mod confined;
mod db;
mod documents;
mod error;
mod flags;
mod images;
mod launcher;
mod limits;
mod platform;
mod project_state;
mod reply;
mod routes;
mod serve;
mod shutdown;
mod skills;
mod studio;
mod text;
mod tools;
mod types;
mod workspace;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, bail};
use tracing_subscriber::EnvFilter;

use crate::flags::{Chore, Flags};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run() -> anyhow::Result<()> {
    match dotenvy::from_path(".env") {
        // The parser's own message quotes the line, which may hold a key.
        Err(dotenvy::Error::LineParse(..)) => {
            bail!("a line of .env is not NAME=value. Put quotes around a value that has spaces")
        }
        Err(error) if !error.not_found() => return Err(error).context("can't read .env"),
        _ => {}
    }
    let flags: Flags = frontagent_manual::parse();
    match &flags.chore {
        Some(Chore::ReadDocument { name }) => documents::print_text(name),
        Some(Chore::Types) => Ok(std::io::stdout().write_all(types::typescript().as_bytes())?),
        None => {
            let filter =
                EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("warn,sqlx=error"));
            tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
            tokio::runtime::Runtime::new()?.block_on(serve::until_told_to_stop(flags))
        }
    }
}
