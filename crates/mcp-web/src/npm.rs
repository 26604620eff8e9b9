//! Scripts that npm fetches into the user's cache on first use.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::platform::{find_program, search_path};

use crate::install::cache;
use crate::limits::{FETCH_RETRY_PAUSE, FETCH_TIMEOUT};

pub(crate) struct NpmScript {
    /// With its exact version.
    package: &'static str,
    /// Its path from the folder that the package is installed in.
    pub(crate) path: &'static str,
    /// When and why the last fetch failed.
    failure: Mutex<Option<(Instant, String)>>,
}

impl NpmScript {
    pub(crate) const fn new(package: &'static str, path: &'static str) -> Self {
        Self { package, path, failure: Mutex::new(None) }
    }

    /// A failure stands for a while. With no network, each page of a run would otherwise wait for npm again.
    pub(crate) async fn fetched(&self) -> anyhow::Result<PathBuf> {
        if let Some((when, why)) = &*locked(&self.failure)
            && when.elapsed() < FETCH_RETRY_PAUSE
        {
            bail!("{why}");
        }
        let fetched = self.fetch().await;
        fetched.inspect_err(|error| *locked(&self.failure) = Some((Instant::now(), format!("{error:#}"))))
    }

    async fn fetch(&self) -> anyhow::Result<PathBuf> {
        let cache = cache().context("there is no cache folder")?;
        let folder = cache.join(self.package);
        if !folder.join(self.path).is_file() {
            std::fs::create_dir_all(&cache)?;
            let scratch = tempfile::tempdir_in(&cache)?;
            let mut npm = tokio::process::Command::new(find_program("npm").context("npm is not installed")?);
            npm.args(["install", self.package, "--prefix", "."]);
            npm.args(["--ignore-scripts", "--no-audit", "--no-fund", "--legacy-peer-deps"]);
            npm.current_dir(&scratch).env("PATH", search_path()).stdin(Stdio::null()).kill_on_drop(true);
            let output =
                tokio::time::timeout(FETCH_TIMEOUT, npm.output()).await.context("npm took too long")??;
            let complaint = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "npm says: {}", complaint.lines().next().unwrap_or_default());
            // Another server may have been quicker.
            drop(std::fs::rename(&scratch, &folder));
        }
        Ok(folder.join(self.path))
    }
}
