//! Getting a browser and its driver.

use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::shell::{Run, cache, command, has, say};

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

pub(crate) fn ensure_installed(frontagent: &Path) -> anyhow::Result<()> {
    if diagnose(frontagent, "browser")?["status"] == "ok" {
        return Ok(());
    }
    // Ubuntu's package is a snap, which a driver can't start from a scratch profile.
    let is_debian = std::fs::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"));
    let is_root = command("id -u").read()?.trim() == "0";
    if is_debian && (is_root || has("sudo")) {
        from_debian(if is_root { "" } else { "sudo " })?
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

fn from_debian(sudo: &str) -> anyhow::Result<()> {
    say(&format!(
        "No browser was found. Installing chromium and chromium-driver with {sudo}apt-get (about 300 MB)"
    ));
    command(&format!("{sudo}apt-get update -q")).run()?;
    command(&format!("{sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends chromium chromium-driver fonts-liberation")).run()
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
