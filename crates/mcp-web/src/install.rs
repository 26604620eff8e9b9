//! Finding the browsers and ChromeDriver.

use std::path::PathBuf;

use anyhow::Context;
use etcetera::BaseStrategy;
use frontagent_mcp_kit::platform::find_program;

const CHROMES: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];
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
