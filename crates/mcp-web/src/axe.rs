//! Getting axe-core: the project's own, or one that npm fetches into the user's cache on first use.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::platform::{find_program, search_path};

use crate::browser::Browser;
use crate::install::cache;
use crate::limits::{AXE_INSTALL_TIMEOUT, AXE_RETRY_PAUSE};
use crate::page::despite_reloads;

const PACKAGE: &str = "axe-core@4.14.1";
const SCRIPT: &str = "node_modules/axe-core/axe.min.js";

/// Puts it into the open page.
pub(crate) async fn load(browser: &Browser) -> anyhow::Result<()> {
    let loader = loader(browser.access.root.as_deref()).await?;
    let tab = browser.tab();
    let no_arguments = serde_json::json!([]);
    despite_reloads(|| browser.run(&tab, &loader, &no_arguments)).await.map(drop)
}

/// A function that leaves axe under a symbol, and the page's own `axe`, `define` and `module` as they were.
async fn loader(root: Option<&Path>) -> anyhow::Result<String> {
    let given = std::env::var_os("AXE_CORE_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let path = match given.or(root.map(|root| root.join(SCRIPT)).filter(|own| own.is_file())) {
        Some(path) => path,
        None => fetched_unless_just_failed()
            .await
            .context("can't get axe-core. Install it in the project, or set AXE_CORE_PATH")?,
    };
    let source = std::fs::read_to_string(&path).with_context(|| format!("can't read {}", path.display()))?;
    Ok(format!(
        "() => {{ const own = window.axe; (function (define, module) {{\n{source}\n}}).call(window); \
         window[Symbol.for('mcp-web.axe')] = window.axe; window.axe = own }}"
    ))
}

/// With no network, each page of a run would otherwise wait for npm again.
async fn fetched_unless_just_failed() -> anyhow::Result<PathBuf> {
    static FAILURE: Mutex<Option<(Instant, String)>> = Mutex::new(None);
    if let Some((_, why)) = locked(&FAILURE).as_ref().filter(|(when, _)| when.elapsed() < AXE_RETRY_PAUSE) {
        bail!("{why}");
    }
    fetched().await.inspect_err(|error| *locked(&FAILURE) = Some((Instant::now(), format!("{error:#}"))))
}

async fn fetched() -> anyhow::Result<PathBuf> {
    let cache = cache().context("there is no cache folder")?;
    let folder = cache.join(PACKAGE);
    if !folder.join(SCRIPT).is_file() {
        std::fs::create_dir_all(&cache)?;
        let scratch = tempfile::tempdir_in(&cache)?;
        let mut npm = tokio::process::Command::new(find_program("npm").context("npm is not installed")?);
        npm.args(["install", PACKAGE, "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", "."]);
        npm.current_dir(&scratch).env("PATH", search_path()).stdin(Stdio::null()).kill_on_drop(true);
        let output =
            tokio::time::timeout(AXE_INSTALL_TIMEOUT, npm.output()).await.context("npm took too long")??;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "npm says: {}", complaint.lines().next().unwrap_or_default());
        // Another server may have been quicker.
        drop(std::fs::rename(&scratch, &folder));
    }
    Ok(folder.join(SCRIPT))
}
