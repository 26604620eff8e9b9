//! Everything that CI runs.

use crate::shell::{Run, command, npm_install, repository, say};
use crate::{browser, docs, eval, system};

pub(crate) fn run() -> anyhow::Result<()> {
    say("Checking the format");
    command("cargo fmt --all --check").run()?;
    docs::ensure_current()?;

    npm_install("examples/shop")?;
    npm_install("examples/webhook")?;
    npm_install("crates/testkit/node")?;
    npm_install("crates/game")?;
    npm_install("apps/studio/web")?;
    say("Linting and type-checking the web code, and testing the game's runtime");
    let tools = "examples/shop/node_modules/.bin";
    command(&format!("node {tools}/oxlint --deny-warnings examples crates apps")).run()?;
    for project in ["examples/shop", "crates/mcp-web/src/page", "crates/core/src/verify"] {
        command(&format!("node {tools}/tsc --build {project}")).run()?;
    }
    for (script, folder) in
        [("typecheck", "apps/studio/web"), ("typecheck", "crates/game"), ("test", "crates/game")]
    {
        command(&format!("npm run {script}")).current_dir(repository().join(folder)).run()?;
    }

    say("Linting the Rust code");
    command("cargo clippy --workspace --all-targets --locked -- -D warnings").run()?;

    // With the tests, as their dependencies' features would otherwise have much of it built twice.
    say("Building FrontAgent and its tests");
    command("cargo build --workspace --all-targets --locked").run()?;
    browser::ensure_installed(&std::env::current_exe()?.with_file_name("frontagent"))?;
    system::ensure_installed()?;
    say("Running the tests");
    command("cargo test --workspace --locked --no-fail-fast").run()?;
    eval::check_own_tasks()
}
