//! cargo-nextest, which runs the tests of all programs side by side. Its settings are in `.config/nextest.toml`.

use std::thread::available_parallelism;

use crate::shell::{Run, command, has, say};

const VERSION: &str = "0.9.143";

pub(super) fn ensure_installed() -> anyhow::Result<()> {
    if has("cargo-nextest") {
        return Ok(());
    }
    say(&format!("Installing cargo-nextest {VERSION} with cargo"));
    // It only starts other programs, so optimising it would cost minutes and gain nothing.
    command(&format!("cargo install --locked --debug cargo-nextest@{VERSION}")).run()
}

/// `filter` is a nextest filterset.
pub(super) fn run(filter: &str) -> anyhow::Result<()> {
    let mut nextest = command("cargo nextest run --locked --workspace --no-tests=warn");
    nextest.args(["--filterset", filter]);
    if std::env::var_os("NEXTEST_TEST_THREADS").is_none() {
        // Tests often wait for a page or a timer, so one for each core would leave the cores idle.
        let threads = available_parallelism()?.get() + 1;
        nextest.arg(format!("--test-threads={threads}"));
    }
    nextest.run()
}
