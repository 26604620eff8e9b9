//! The three browser servers: each on the same Chromium, and each in its own words.

use std::path::{Path, PathBuf};

use anyhow::Context;
use frontagent_platform::CHROMES;
use serde_json::json;

use super::client::{Client, Reply};
use super::launch::{DEVTOOLS, Launch, PLAYWRIGHT};
use crate::shell::cache;

const NO_CALLS_HOME: [&str; 2] = ["--disable-background-networking", "--disable-component-update"];

pub(super) struct Browser {
    pub(super) server: Launch,
    pub(super) navigate: fn(&mut Client, &str) -> anyhow::Result<Reply>,
    pub(super) snapshot: fn(&mut Client) -> anyhow::Result<Reply>,
    /// Takes a reference from the last snapshot.
    pub(super) click: fn(&mut Client, &str) -> anyhow::Result<Reply>,
}

/// Ours comes first. Whatever they write goes in `folder`.
pub(super) fn all(folder: &Path) -> anyhow::Result<[Browser; 3]> {
    let chromium = chromium()?;
    // Chromium won't start as root with its sandbox.
    let sandbox = !nix::unistd::geteuid().is_root();
    Ok([
        ours(folder, &chromium)?,
        playwright(folder, &chromium, sandbox)?,
        devtools(folder, &chromium, sandbox)?,
    ])
}

/// Ours, as on a machine that has only the browser.
pub(super) fn without_driver(folder: &Path) -> anyhow::Result<Browser> {
    let ours = ours(folder, &chromium()?)?;
    Ok(Browser { server: ours.server.env("CHROMEDRIVER_PATH", "no-such-driver"), ..ours })
}

/// The one that `mcp-web` would choose, so that its driver matches.
fn chromium() -> anyhow::Result<PathBuf> {
    if let Some(path) = std::env::var_os("CHROME_PATH").filter(|path| !path.is_empty()) {
        let found = which::which(&path)
            .with_context(|| format!("CHROME_PATH is {}, which is no program", path.display()))?;
        return Ok(std::path::absolute(found)?);
    }
    let downloaded = cache("browser")?.join("chrome").canonicalize().ok();
    downloaded
        .or_else(|| CHROMES.iter().find_map(|name| which::which(name).ok()))
        .context("Chromium was not found. Install it (Debian: apt install chromium chromium-driver), or set CHROME_PATH")
}

fn ours(folder: &Path, chromium: &Path) -> anyhow::Result<Browser> {
    Ok(Browser {
        server: Launch::ours("mcp-web", folder)?.env("CHROME_PATH", chromium).env("HEADLESS", "true"),
        navigate: |client, url| client.call("browser_navigate", json!({ "url": url })),
        snapshot: |client| client.call("get_page_structure", json!({})),
        click: |client, id| client.call("browser_click", json!({ "selector": format!("ref={id}") })),
    })
}

fn playwright(folder: &Path, chromium: &Path, sandbox: bool) -> anyhow::Result<Browser> {
    let options = json!({ "executablePath": chromium, "chromiumSandbox": sandbox, "args": NO_CALLS_HOME });
    std::fs::write(
        folder.join("playwright.json"),
        json!({ "browser": { "launchOptions": options } }).to_string(),
    )?;
    Ok(Browser {
        server: Launch::peer(&PLAYWRIGHT, folder)?.args([
            "--headless",
            "--isolated",
            "--config",
            "playwright.json",
        ]),
        navigate: |client, url| client.call("browser_navigate", json!({ "url": url })),
        // Its actions write their snapshots to files, but this tool returns the whole text.
        snapshot: |client| client.call("browser_snapshot", json!({})),
        click: |client, id| client.call("browser_click", json!({ "target": id })),
    })
}

fn devtools(folder: &Path, chromium: &Path, sandbox: bool) -> anyhow::Result<Browser> {
    let flags = NO_CALLS_HOME.into_iter().chain((!sandbox).then_some("--no-sandbox"));
    let server = Launch::peer(&DEVTOOLS, folder)?
        .args([
            "--headless",
            "--isolated",
            "--no-usage-statistics",
            "--no-performance-crux",
            "--executable-path",
        ])
        .args([chromium])
        .args(flags.map(|flag| format!("--chrome-arg={flag}")))
        .env("CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS", "1")
        .env("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS", "1")
        .env("CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY", "1");
    Ok(Browser {
        server,
        navigate: |client, url| client.call("navigate_page", json!({ "pageId": 1, "url": url })),
        snapshot: |client| client.call("take_snapshot", json!({ "pageId": 1 })),
        click: |client, id| client.call("click", json!({ "pageId": 1, "uid": id })),
    })
}
