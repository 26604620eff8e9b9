//! Finding the browsers and ChromeDriver.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, bail};
use etcetera::BaseStrategy;
use frontagent_mcp_kit::platform::{CHROMES, find_program};

use crate::limits::VERSION_TIMEOUT;

const FIREFOXES: &[&str] = &["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];

/// The browser, and its driver.
pub(crate) fn chromium() -> anyhow::Result<(PathBuf, PathBuf)> {
    Ok((
        program(
            "Chrome or Chromium",
            "CHROME_PATH",
            "chrome",
            CHROMES,
            "Debian: apt install chromium chromium-driver",
        )?,
        program(
            "ChromeDriver",
            "CHROMEDRIVER_PATH",
            "chromedriver",
            &["chromedriver"],
            "Debian: apt install chromium-driver; macOS: brew install chromedriver; Firefox needs none",
        )?,
    ))
}

/// Chrome updates itself and its driver doesn't, which is the usual reason that the two won't start.
pub(crate) async fn ensure_same_version(browser: &Path, driver: &Path) -> anyhow::Result<()> {
    match tokio::join!(major_version(browser), major_version(driver)) {
        (Some(wanted), Some(found)) if wanted != found => bail!(
            "{} is version {found}, and the browser is {wanted}. Update both, or get the driver with \
             `npx @puppeteer/browsers install chromedriver@{wanted}` and set CHROMEDRIVER_PATH",
            driver.display()
        ),
        _ => Ok(()),
    }
}

async fn major_version(program: &Path) -> Option<u32> {
    let asking = tokio::process::Command::new(program)
        .arg("--version")
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .output();
    let output = tokio::time::timeout(VERSION_TIMEOUT, asking).await.ok()?.ok()?;
    String::from_utf8_lossy(&output.stdout).split(' ').find_map(|word| word.split_once('.')?.0.parse().ok())
}

pub(crate) fn firefox() -> anyhow::Result<PathBuf> {
    program("Firefox", "FIREFOX_PATH", "firefox", FIREFOXES, "Debian: apt install firefox-esr")
}

/// A setting that names a Chromium says that no other browser is wanted.
pub(crate) fn is_chromium_set() -> bool {
    ["CHROME_PATH", "CHROMEDRIVER_PATH"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|path| !path.is_empty()))
}

pub(crate) fn cache() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("frontagent"))
}

/// The setting, then the one that `cargo xtask` links into the cache, then `PATH`.
fn program(what: &str, setting: &str, cached: &str, names: &[&str], how: &str) -> anyhow::Result<PathBuf> {
    if let Some(path) = std::env::var_os(setting).filter(|path| !path.is_empty()) {
        return find_program(&path)
            .with_context(|| format!("{setting} is {}, which is no program", path.display()));
    }
    let cached = cache().and_then(|cache| cache.join("browser").join(cached).canonicalize().ok());
    cached
        .or_else(|| names.iter().find_map(find_program))
        .with_context(|| format!("{what} was not found. Install it ({how}), or set {setting}"))
}
