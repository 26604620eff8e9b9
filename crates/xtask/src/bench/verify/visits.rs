//! The cost of visiting pages: against a Playwright script, and as their number grows.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::{print_ratio, timed_verify, verify_command};
use crate::bench::npm::installed;
use crate::shell::{Run, command, say};

const EVERY_PAGE: [&str; 4] = ["--all", "--fresh", "--only", "browser"];
const FEW_PAGES: usize = 10;

/// Each side starts the dev server itself. With no repository there is no base, so each page is visited once.
pub(super) fn against_playwright(app: &Path) -> anyhow::Result<()> {
    say("Measuring a visit to every page");
    fs::remove_dir_all(app.join(".git"))?;
    let (ours, report) = timed_verify(app, &EVERY_PAGE)?;
    let mut visits = Vec::new();
    for page in report["pages"].as_array().into_iter().flatten() {
        for view in page["views"].as_array().into_iter().flatten() {
            visits.push(json!({ "path": page["path"], "width": view["width"], "dark": view["dark"] }));
        }
    }
    ensure!(!visits.is_empty(), "no page was seen: {report}");

    let peer = installed("bench-verify", json!({ "playwright-core": "1", "axe-core": "4" }))?;
    fs::write(peer.join("visits.mjs"), include_str!("visits.mjs"))?;
    let browser = match std::env::var("CHROME_PATH") {
        Ok(path) => path,
        Err(_) => command("which chromium").read().context("set CHROME_PATH")?.trim().to_owned(),
    };
    let mut script = Command::new("node");
    script.arg(peer.join("visits.mjs")).arg(browser).arg(Value::from(visits.clone()).to_string());
    let started = Instant::now();
    script.current_dir(app).run()?;
    print_ratio(
        &format!("{} visits, to Playwright", visits.len()),
        ours,
        started.elapsed().as_secs_f64(),
        1.0,
    );
    Ok(())
}

pub(super) fn as_pages_grow(scratch: &Path) -> anyhow::Result<()> {
    say("Measuring ten times the pages");
    let (few, few_memory) = visit_generated(&scratch.join("few"), FEW_PAGES)?;
    let (many, many_memory) = visit_generated(&scratch.join("many"), FEW_PAGES * 10)?;
    print_ratio(&format!("{} pages, to {FEW_PAGES}", FEW_PAGES * 10), many, few, 12.0);
    println!("{:<28}{many_memory:>7.0} MiB, and {few_memory:.0} MiB for {FEW_PAGES}", "its peak memory");
    Ok(())
}

/// The seconds that it takes, and the most mebibytes that `frontagent` itself holds.
fn visit_generated(site: &Path, pages: usize) -> anyhow::Result<(f64, f64)> {
    const SERVER: &str = "import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
const server = createServer(async ({ url }, response) => {
  response.setHeader('content-type', 'text/html')
  response.end(await readFile(url === '/' ? 'index.html' : `.${url}`).catch(() => void (response.statusCode = 404)))
})
server.listen(0, '127.0.0.1', () => console.log(`Local: http://127.0.0.1:${server.address().port}/`))
";
    fs::create_dir(site)?;
    fs::write(site.join("serve.mjs"), SERVER)?;
    fs::write(site.join("package.json"), json!({ "scripts": { "dev": "node serve.mjs" } }).to_string())?;
    for number in 0..pages {
        let rows: String = (0..40).map(|row| format!("<li>Row {row} of page {number}")).collect();
        let name = if number == 0 { "index.html".to_owned() } else { format!("page-{number}.html") };
        fs::write(
            site.join(name),
            format!("<!doctype html><html lang=en><title>Page</title><main><ul>{rows}</ul></main>"),
        )?;
    }

    let report = site.with_extension("json");
    let started = Instant::now();
    let mut verify = verify_command(site, &EVERY_PAGE)?
        .stdout(fs::File::create(&report)?)
        .stderr(Stdio::null())
        .spawn()?;
    let mut most_kibibytes = 0.0_f64;
    while verify.try_wait()?.is_none() {
        let size = command(&format!("ps -o rss= -p {}", verify.id())).read().unwrap_or_default();
        most_kibibytes = most_kibibytes.max(size.trim().parse().unwrap_or_default());
        std::thread::sleep(Duration::from_millis(250));
    }
    let took = started.elapsed().as_secs_f64();
    let report: Value = serde_json::from_slice(&fs::read(report)?)?;
    ensure!(report["pages"].as_array().map(Vec::len) == Some(pages), "not every page was seen: {report}");
    Ok((took, most_kibibytes / 1024.0))
}
