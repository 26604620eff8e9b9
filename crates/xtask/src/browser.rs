//! Getting a browser and its driver.

use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::shell::{Run, cache, command, say};
use crate::system::{apt_install, can_use_apt};

/// What `frontagent doctor` finds for one of its checks.
pub(crate) fn diagnose(frontagent: &Path, check: &str) -> anyhow::Result<Value> {
    let report: Value =
        serde_json::from_str(&std::process::Command::new(frontagent).args(["doctor", "--json"]).read()?)?;
    let mut checks = report["checks"].as_array().into_iter().flatten();
    checks
        .find(|finding| finding["name"] == check)
        .cloned()
        .with_context(|| format!("doctor has no check {check}"))
}

/// Only the tests need a driver, as they drive the browser both with one and without.
pub(crate) fn ensure_installed(frontagent: &Path, needs_driver: bool) -> anyhow::Result<()> {
    // Firefox would pass too, and the tests need both.
    let has_chrome =
        diagnose(frontagent, "browser")?["detail"].as_str().is_some_and(|name| name.starts_with("chrom"));
    if has_chrome && (!needs_driver || has_driver()) {
        return Ok(());
    }
    // Ubuntu's package is a snap, which a driver can't start from a scratch profile.
    let is_debian = std::fs::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"));
    if is_debian && can_use_apt() {
        apt_install("chromium chromium-driver fonts-liberation")?
    } else {
        chrome_for_testing()?
    }
    let finding = diagnose(frontagent, "browser")?;
    ensure!(
        finding["status"] == "ok",
        "the browser still doesn't start: {}",
        finding["detail"].as_str().unwrap_or_default()
    );
    Ok(())
}

fn has_driver() -> bool {
    std::env::var_os("CHROMEDRIVER_PATH").is_some()
        || which::which("chromedriver").is_ok()
        || cache("browser").is_ok_and(|folder| folder.join("chromedriver").exists())
}

fn chrome_for_testing() -> anyhow::Result<()> {
    let folder = cache("browser")?;
    say(&format!(
        "No browser was found. Downloading Chrome for Testing and its driver to {} (about 200 MB)",
        folder.display()
    ));
    for name in ["chrome", "chromedriver"] {
        let mut install = command(&format!("npx --yes @puppeteer/browsers@2 install {name}@stable --path"));
        // It prints `NAME@VERSION PATH`.
        let printed = install.arg(folder.join("downloads")).stderr(std::process::Stdio::inherit()).read()?;
        let (_, program) = printed
            .lines()
            .last()
            .and_then(|line| line.split_once(' '))
            .with_context(|| format!("can't download {name}"))?;
        let _ = std::fs::remove_file(folder.join(name));
        std::os::unix::fs::symlink(program, folder.join(name))?;
    }
    Ok(())
}
