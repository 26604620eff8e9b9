//! Parts of FrontAgent against their peers. Only figures from one run on one machine are compared.

mod builder;
mod endpoint;
mod game;
mod guard;
mod npm;
mod process;
mod rag;
mod run;
mod servers;
mod studio;
mod timing;

use std::path::PathBuf;

use anyhow::Context;

pub(crate) use self::builder::run as builder;
pub(crate) use self::game::run as game;
pub(crate) use self::guard::{peak_memory, run as guard};
pub(crate) use self::rag::{Measure, run as rag};
pub(crate) use self::run::run;
pub(crate) use self::servers::{Kind, run as servers};
pub(crate) use self::studio::run as studio;

/// Where `cargo build --release` puts binaries.
fn release_folder() -> anyhow::Result<PathBuf> {
    Ok(std::env::current_exe()?.parent().context("no target folder")?.with_file_name("release"))
}
