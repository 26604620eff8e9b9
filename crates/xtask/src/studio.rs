//! The studio, on the demo's model.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use crate::build::{self, debug_program};
use crate::local_model::Ollama;
use crate::shell::cache;

pub(crate) fn run(flags: &[OsString]) -> anyhow::Result<ExitCode> {
    build::workspace()?;
    let frontagent = debug_program("frontagent")?;
    let mut studio = Command::new(debug_program("frontagent-studio")?);
    let _ollama = Ollama::unless_configured(&frontagent, &mut studio)?;
    if !flags.iter().any(|flag| flag.to_string_lossy().starts_with("--data")) {
        studio.arg("--data").arg(cache("studio")?);
    }
    let status = studio.args(flags).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
