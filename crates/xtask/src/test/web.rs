//! The linter and the type checker on the web code, and the tests of the game's runtime.

use crate::shell::{Run, command, npm_install, repository, say};

const WITH_PACKAGES: [&str; 5] =
    ["examples/shop", "examples/webhook", "crates/testkit/node", "crates/game", "apps/studio/web"];
const TOOLS: &str = "examples/shop/node_modules/.bin";

/// It also installs the npm packages that the Rust tests use.
pub(super) fn check() -> anyhow::Result<()> {
    for folder in WITH_PACKAGES {
        npm_install(folder)?;
    }
    say("Linting and type-checking the web code, and testing the game's runtime");
    command(&format!("node {TOOLS}/oxlint --deny-warnings examples crates apps")).run()?;
    for project in ["examples/shop", "crates/mcp-web/src/page"] {
        command(&format!("node {TOOLS}/tsc --build {project}")).run()?;
    }
    for (script, folder) in
        [("typecheck", "apps/studio/web"), ("typecheck", "crates/game"), ("test", "crates/game")]
    {
        command(&format!("npm run {script}")).current_dir(repository().join(folder)).run()?;
    }
    Ok(())
}
