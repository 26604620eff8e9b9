//! Rewrites the files that are made from the code: those of `docgen`, and the types of the studio's UI.

use std::fs;
use std::process::Command;

use anyhow::ensure;

use crate::build::{self, debug_program};
use crate::shell::{Run, repository};

pub(crate) fn write() -> anyhow::Result<()> {
    build::workspace_with_tests()?;
    Command::new(debug_program("docgen")?).run()?;

    let types = Command::new(debug_program("frontagent-studio")?).arg("types").read()?;
    ensure!(!types.is_empty(), "the studio printed no types");
    // Writing the same text would have the studio's UI built again.
    let file = repository().join("apps/studio/web/src/api/types.ts");
    if fs::read_to_string(&file).ok().as_ref() != Some(&types) {
        fs::write(file, types)?;
    }
    Ok(())
}

/// Needs the workspace built. One of the studio's tests checks the UI's types.
pub(crate) fn ensure_current() -> anyhow::Result<()> {
    Command::new(debug_program("docgen")?).arg("--check").run()
}
