//! Finding the browser and its driver.

use std::path::PathBuf;

use anyhow::Context;
use etcetera::BaseStrategy;

const BROWSERS: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

pub(crate) struct Install {
    pub(crate) browser: PathBuf,
    pub(crate) driver: PathBuf,
}

impl Install {
    pub(crate) fn find() -> anyhow::Result<Self> {
        Ok(Self {
            browser: program("Chrome or Chromium", "CHROME_PATH", "chrome", BROWSERS)?,
            driver: program("ChromeDriver", "CHROMEDRIVER_PATH", "chromedriver", &["chromedriver"])?,
        })
    }
}

/// The setting, then the matching pair that `cargo xtask` links into the cache, then `PATH`.
fn program(what: &str, setting: &str, cached: &str, names: &[&str]) -> anyhow::Result<PathBuf> {
    if let Some(path) = std::env::var_os(setting).filter(|path| !path.is_empty()) {
        return which::which(&path)
            .with_context(|| format!("{setting} is {}, which is no program", path.display()));
    }
    let cache =
        etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir().join("frontagent/browser"));
    let cached = cache.and_then(|cache| cache.join(cached).canonicalize().ok());
    cached.or_else(|| names.iter().find_map(|name| which::which(name).ok())).with_context(|| {
        format!("{what} was not found. Install it (Debian: apt install chromium chromium-driver), or set {setting}")
    })
}
