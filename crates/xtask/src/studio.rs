//! The studio, on the demo's model.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use crate::local_model::Ollama;
use crate::shell::{build_with_studio, cache};

pub(crate) fn run(flags: &[OsString]) -> anyhow::Result<ExitCode> {
    let frontagent = build_with_studio()?;
    let mut studio = Command::new(frontagent.with_file_name("frontagent-studio"));
    let _ollama = Ollama::unless_configured(&frontagent, &mut studio)?;
    if !flags.iter().any(|flag| flag.to_string_lossy().starts_with("--data")) {
        studio.arg("--data").arg(cache("studio")?);
    }
    let status = studio.args(flags).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
