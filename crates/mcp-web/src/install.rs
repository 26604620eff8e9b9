//! Finding the browsers and ChromeDriver.

use std::path::PathBuf;

use anyhow::Context;
use etcetera::BaseStrategy;
use frontagent_mcp_kit::platform::{CHROMES, find_program};

const FIREFOXES: &[&str] = &["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];

pub(crate) fn chromium() -> anyhow::Result<PathBuf> {
    program("Chrome, Chromium or Edge", "CHROME_PATH", "chrome", CHROMES, "Debian: apt install chromium")
}

/// A browser can do without one.
pub(crate) fn chromedriver() -> Option<PathBuf> {
    program("ChromeDriver", "CHROMEDRIVER_PATH", "chromedriver", &["chromedriver"], "").ok()
}

pub(crate) fn firefox() -> anyhow::Result<PathBuf> {
    program("Firefox", "FIREFOX_PATH", "firefox", FIREFOXES, "Debian: apt install firefox-esr")
}

/// A setting that names a Chromium says that no other browser is wanted.
pub(crate) fn is_chromium_set() -> bool {
    std::env::var_os("CHROME_PATH").is_some_and(|path| !path.is_empty())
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
